#include "cli/claude/mcp.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "support/embedded.hpp"
#include "support/format.hpp"
#include "support/json_input.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

enum class Fault { parse = -32700, request = -32600, method = -32601, parameters = -32602 };

/// The newest first.
constexpr std::array<std::string_view, 4> kRevisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

constexpr std::string_view kInstructions =
    "A call graph of this repository, true of the files as they are now, and the notes anchored to it. Prefer it to "
    "grep for definitions, callers and what a change affects. A symbol is name, Type.name or path#Type.name. "
    "`root` names another worktree of the repository, and `budget` is the answer's size in tokens.";

/// A command, and the flags that it offers beside its positional parameters. Every definition is in every request to
/// the model, so they are few. None overrides the gate or rewrites a note.
struct Tool {
  std::string_view command;
  std::string_view flags;
};

constexpr std::array kTools{
    Tool{"map", "budget"},     Tool{"where", "budget"},
    Tool{"callers", "budget"}, Tool{"callees", "budget"},
    Tool{"deps", "budget"},    Tool{"impact", "diff budget"},
    Tool{"check", "budget"},   Tool{"cold-test", ""},
    Tool{"recall", "budget"},  Tool{"remember", "kind title state update shared requested"},
};

std::string name_of(const Tool& tool) {
  std::string name(tool.command);
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

const Command& command_of(const Tool& tool) {
  for (const Command& command : all_commands())
    if (command.name == tool.command) return command;
  fail("no command {}", tool.command);
}

bool takes_list(const Parameter& parameter) {
  return parameter.form == Parameter::Form::positionals || parameter.form == Parameter::Form::options;
}

/// The global ones, which the instructions explain once, lose their help.
std::vector<Parameter> parameters_of(const Tool& tool) {
  const std::vector<std::string_view> flags = split(tool.flags, ' ');
  const auto offered = [&](const Parameter& parameter) {
    return parameter.is_positional() || parameter.name == "root" || std::ranges::contains(flags, parameter.name);
  };
  std::vector<Parameter> parameters;
  for (const Parameter& parameter : command_of(tool).parameters)
    if (offered(parameter)) parameters.push_back(parameter);
  for (const Parameter& parameter : global_parameters())
    if (offered(parameter)) parameters.push_back({.name = parameter.name, .form = parameter.form});
  return parameters;
}

std::string_view type_of(const Parameter& parameter) {
  if (parameter.form == Parameter::Form::flag) return "boolean";
  if (parameter.form == Parameter::Form::number) return "integer";
  return takes_list(parameter) ? "array" : "string";
}

Json definition_of(const Tool& tool) {
  Json schema{{"type", "object"}};
  for (const Parameter& parameter : parameters_of(tool)) {
    Json& property = schema["properties"][std::string(parameter.name)] = {{"type", type_of(parameter)}};
    if (takes_list(parameter)) property["items"] = {{"type", "string"}};
    if (!parameter.choices.empty()) {
      property["enum"] = parameter.choices;
    } else if (!parameter.is_positional() && !parameter.help.empty()) {
      property["description"] = parameter.help;
    }
    if (parameter.required) schema["required"].push_back(parameter.name);
  }
  // Without `alwaysLoad`, Claude Code hides a tool until the model searches for it.
  return {{"name", name_of(tool)},
          {"description", command_of(tool).summary},
          {"inputSchema", schema},
          {"_meta", {{"anthropic/alwaysLoad", true}}}};
}

std::vector<std::string> values_of(const Parameter& parameter, const Json& given) {
  const std::string_view type = type_of(parameter);
  if (type == "boolean" && given.is_boolean()) return {};
  if (type == "integer" && given.is_number_unsigned()) return {dump(given)};
  if (parameter.form == Parameter::Form::optional_option && given == true) return {};

  // One string will do for a list.
  const bool shaped =
      (given.is_string() && is_one_of(type, {"string", "array"})) || (given.is_array() && type == "array");
  if (!shaped || !std::all_of(given.begin(), given.end(), [](const Json& item) { return item.is_string(); }))
    fail("`{}` must be of type {}", parameter.name, type == "array" ? "array of strings" : type);
  std::vector<std::string> values(given.begin(), given.end());
  for (const std::string& value : values) {
    const std::vector<std::string>& choices = parameter.choices;
    if (value.contains('\0')) fail("`{}` holds a NUL character", parameter.name);
    if (!choices.empty() && !std::ranges::contains(choices, value))
      fail("`{}` must be one of {}", parameter.name, joined(choices, ", "));
  }
  return values;
}

/// These tools run without approval, so they reach no further than the worktrees of the server's own project.
fs::path worktree_at(const fs::path& folder, const Arguments& defaults) {
  const Workspace own = Invocation(defaults).project().workspace();
  if (!fs::is_directory(own.root / folder)) fail("root {}: no such folder", folder.native());
  const Workspace other = Workspace::around(own.root / folder);
  const bool related =
      other.checkout && (own.checkout ? own.checkout->common_folder == other.checkout->common_folder
                                      : is_within(other.checkout->common_folder.native(), own.root.native()));
  if (!related && !is_within(other.root.native(), own.root.native()))
    fail("root {} is not a worktree of {}", folder.native(), own.root.native());
  return other.root;
}

Arguments arguments_for(const Tool& tool, const Json& given, const Arguments& defaults) {
  const std::vector<Parameter> parameters = parameters_of(tool);
  std::vector<std::string> names;
  Arguments arguments = defaults;
  for (const Parameter& parameter : parameters) {
    const Json& value = value_at(given, names.emplace_back(parameter.name));
    const bool absent = value.empty() || value == false;
    if (absent && parameter.required) fail("`{}` is required", parameter.name);
    if (!absent) arguments.set(parameter.name, values_of(parameter, value));
  }
  for (const auto& member : given.items())
    if (!std::ranges::contains(names, member.key()))
      fail("{} takes {}, not `{}`", name_of(tool), joined(names, ", "), one_line(member.key(), 80));
  if (given.contains("root") && arguments.has("root"))
    arguments.set("root", {worktree_at(arguments.text("root"), defaults)});
  return arguments;
}

Json call(const Tool& tool, const Json& given, const Arguments& defaults) {
  std::string text;
  bool failed = false;
  try {
    execute(command_of(tool), arguments_for(tool, given, defaults), {},
            [&](const Reply& reply) { text = (reply.text ? reply.text() : "") + reply.diagnostic; });
  } catch (const std::exception& failure) {
    text = failure.what();
    failed = true;
  }
  return {{"content", Json::array({{{"type", "text"}, {"text", printable(text)}}})}, {"isError", failed}};
}

Json refusal(const Json& id, Fault fault, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(fault)}, {"message", message}}}};
}

Json respond(const Json& id, const std::string& method, const Json& parameters, const Arguments& defaults) {
  const auto result = [&](const Json& value) { return Json{{"jsonrpc", "2.0"}, {"id", id}, {"result", value}}; };
  if (method == "ping") return result(Json::object());
  if (method == "initialize") {
    const auto* known = std::find(kRevisions.begin(), kRevisions.end(), text_at(parameters, "protocolVersion"));
    return result({{"protocolVersion", known == kRevisions.end() ? kRevisions.front() : *known},
                   {"capabilities", {{"tools", Json::object()}}},
                   {"serverInfo", {{"name", "pmm"}, {"version", std::string_view(pmm_version)}}},
                   {"instructions", kInstructions}});
  }
  if (method == "tools/list") {
    Json tools;
    for (const Tool& tool : kTools) tools.push_back(definition_of(tool));
    return result({{"tools", tools}});
  }
  // This also answers `server/discover`, after which a newer client falls back on `initialize`.
  if (method != "tools/call") return refusal(id, Fault::method, "Method not found");

  const Json& given = value_at(parameters, "arguments");
  if (!given.is_object() && !given.is_null()) return refusal(id, Fault::parameters, "`arguments` must be an object");
  for (const Tool& tool : kTools)
    if (name_of(tool) == text_at(parameters, "name")) return result(call(tool, given, defaults));
  return refusal(id, Fault::parameters, "Unknown tool: " + one_line(text_at(parameters, "name"), 80));
}

std::optional<Json> answer(const Json& message, const Arguments& defaults) {
  const Json& id = value_at(message, "id");
  const bool identified = id.is_string() || id.is_number();
  const std::string& method = text_at(message, "method");
  if (message.contains("result") || message.contains("error") || (!method.empty() && !message.contains("id")))
    return std::nullopt;
  if (method.empty() || !identified) return refusal(identified ? id : Json(), Fault::request, "Invalid request");
  return respond(id, method, value_at(message, "params"), defaults);
}

/// Takes a standard stream for the protocol alone, so that no command can read or print through it.
Descriptor reserve(int stream) {
  Descriptor own(::fcntl(stream, F_DUPFD_CLOEXEC, 3));
  ::dup2(Descriptor(::open("/dev/null", O_RDWR | O_CLOEXEC)).get(), stream);
  return own;
}

}  // namespace

std::optional<Json> answer_mcp(std::string_view line, const Arguments& defaults) {
  if (trim(line).empty()) return std::nullopt;
  if (line.size() > kMaxMcpMessageBytes) return refusal({}, Fault::request, "A message may have at most 1 MB");
  const Json message = parse_json(line);
  if (message.is_discarded()) return refusal({}, Fault::parse, "Parse error");
  if (!message.is_array() || message.empty()) return answer(message, defaults);

  Json replies;
  for (const Json& part : message)
    if (const std::optional<Json> reply = answer(part, defaults)) replies.push_back(*reply);
  return replies.is_null() ? std::nullopt : std::make_optional(replies);
}

void serve_mcp(const Arguments& defaults) {
  const Descriptor input = reserve(STDIN_FILENO);
  const Descriptor output = reserve(STDOUT_FILENO);
  std::string line;
  const auto finish_line = [&] {
    if (const auto reply = answer_mcp(std::exchange(line, {}), defaults))
      write_all(output.get(), "the output", dump(*reply) + "\n");
  };

  std::array<char, 1 << 16> buffer;
  for (ssize_t count = 0; (count = ::read(input.get(), buffer.data(), buffer.size())) != 0;) {
    if (count < 0 && errno != EINTR) fail_system("read", "the input");
    for (ssize_t at = 0; at < count; ++at) {
      if (buffer[at] == '\n') {
        finish_line();
      } else if (line.size() <= kMaxMcpMessageBytes) {
        line += buffer[at];
      }
    }
  }
  finish_line();
}

}  // namespace pmm
