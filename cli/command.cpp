#include "cli/command.hpp"

#include <unistd.h>

#include <charconv>

#include "support/error.hpp"

namespace pmm {

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return std::nullopt;
  return found->second.empty() ? "" : found->second.back();
}

std::optional<std::size_t> Arguments::number(std::string_view name) const {
  const std::optional<std::string> digits = find(name);
  if (!digits) return std::nullopt;
  std::size_t value = 0;
  const char* end = digits->data() + digits->size();
  if (const auto read = std::from_chars(digits->data(), end, value); read.ec != std::errc() || read.ptr != end)
    fail("--{} takes a whole number, not '{}'", name, *digits);
  return value;
}

Invocation::Invocation(Arguments arguments, ProjectOptions options)
    : arguments_(std::move(arguments)), options_(std::move(options)) {}

Project& Invocation::project() {
  if (project_) return *project_;
  options_.exclude = arguments_.all("exclude");
  options_.use_cache = !arguments_.has("no-cache");
  options_.model_folder = arguments_.find("where");
  options_.model_name = arguments_.find("name");
  if (const auto folder = arguments_.find("memory-dir")) options_.memory_folder = fs::absolute(*folder);

  const std::optional<std::string> root = arguments_.find("root");
  if (root && !fs::is_directory(*root)) fail("--root {}: no such folder", *root);
  return project_.emplace(root ? Workspace::at(*root) : Workspace::around(fs::current_path()), options_);
}

const Commands& all_commands() {
  static const Commands all = [] {
    Commands commands;
    for (const auto part :
         {graph_commands, check_commands, remember_commands, claude_commands, task_commands, setup_commands})
      for (Command& command : part()) commands.push_back(std::move(command));
    return commands;
  }();
  return all;
}

const std::vector<Parameter>& global_parameters() {
  using enum Parameter::Form;
  static const std::vector<Parameter> parameters{
      {"root", option, "The project's root, instead of the one around the current folder", "DIR"},
      {"json", flag, "Print one JSON object"},
      {"budget", number, "Cut text to about this many tokens; 0 for no cut", "TOKENS"},
      {"limit", number, "Cut each list to this many entries", "N"},
      {"exclude", options, "Leave out the paths that match", "GLOB"},
      {"no-cache", flag, "Answer from a throwaway index"},
      {"memory-dir", option, "Claude Code's auto-memory folder", "DIR"},
      {"where", option, "The model folder", "DIR"},
      {"name", option, "The project's folder inside the model folder", "PROJECT"},
      {.name = "verbose", .help = "Say what is parsed again, and why", .letter = 'v'},
      {.name = "help", .help = "Describe the command", .letter = 'h'},
      {"version", flag, "Print pmm's version"},
  };
  return parameters;
}

const std::string& standard_input(std::string_view what, std::size_t limit) {
  static const std::string input = read_all(STDIN_FILENO, what, limit);
  return input;
}

void execute(const Command& command, const Arguments& arguments, const ProjectOptions& options,
             const std::function<void(const Reply&)>& deliver) {
  try {
    Invocation invocation(arguments, options);
    deliver(command.run(invocation));
  } catch (const Damaged& damage) {
    if (options.explain) options.explain(formatted("{}: rebuilding", damage.what()));
    Invocation invocation(arguments, options);
    invocation.project().drop_caches();
    deliver(command.run(invocation));
  }
}

}  // namespace pmm
