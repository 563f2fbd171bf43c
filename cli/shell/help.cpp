#include "cli/shell/help.hpp"

#include <array>

#include "cli/shell/command_line.hpp"
#include "support/embedded.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kTagline = "a call graph that is always fresh, and the notes anchored to it";

constexpr std::array<std::pair<Group, std::string_view>, 5> kGroups{{{Group::graph, "Ask the code"},
                                                                     {Group::notes, "Keep notes true"},
                                                                     {Group::claude, "Work with Claude Code"},
                                                                     {Group::delegation, "Delegate"},
                                                                     {Group::setup, "Set up"}}};
/// Those whose first examples introduce the program.
constexpr std::array<std::string_view, 5> kFirstSteps{"map", "callers", "impact", "init", "check"};

using Rows = std::vector<std::pair<std::string, std::string>>;

/// `-o, --output FILE`, or `SYMBOL...`
std::string spelling(const Parameter& parameter) {
  using enum Parameter::Form;
  if (parameter.is_positional())
    return formatted("{}{}", parameter.value_name, parameter.form == positionals ? "..." : "");
  std::string text = parameter.letter != 0 ? formatted("-{}, ", parameter.letter) : "";
  text.append("--").append(parameter.name);
  if (parameter.form == optional_option) return formatted("{} [{}]", text, parameter.value_name);
  return parameter.form == flag ? text : formatted("{} {}", text, parameter.value_name);
}

Rows rows_of(const std::vector<Parameter>& parameters) {
  Rows rows;
  for (const Parameter& parameter : parameters) {
    std::string& help = rows.emplace_back(spelling(parameter), parameter.help).second;
    if (!parameter.choices.empty()) help += formatted(": {}", joined(parameter.choices, ", "));
    if (parameter.form == Parameter::Form::options) help += " (repeatable)";
  }
  return rows;
}

Rows rows_of(const Command* parent, Group group) {
  Rows rows;
  for (const Command* command : subcommands(parent))
    if (parent != nullptr || command->group == group) rows.emplace_back(last_word(*command), command->summary);
  return rows;
}

std::string table(std::string_view heading, const Rows& rows, std::size_t width = 0) {
  if (rows.empty()) return "";
  for (const auto& [term, meaning] : rows) width = std::max(width, term.size());
  std::string text = formatted("\n{}:\n", heading);
  for (const auto& [term, meaning] : rows) text += formatted("  {:{}}  {}\n", term, width, meaning);
  return text;
}

std::string examples(const std::vector<std::string_view>& lines) {
  return lines.empty() ? "" : formatted("\nExamples:\n  {}\n", joined(lines, "\n  "));
}

std::string overview() {
  std::size_t width = 0;
  std::vector<std::string_view> first_steps;
  for (const Command* command : subcommands(nullptr)) {
    width = std::max(width, command->name.size());
    if (std::ranges::contains(kFirstSteps, command->name)) first_steps.push_back(command->examples.at(0));
  }
  std::string text = formatted("pmm: {}.\n\nUsage: pmm COMMAND [ARGUMENTS] [OPTIONS]\n", kTagline);
  for (const auto& [group, title] : kGroups) text += table(title, rows_of(nullptr, group), width);
  return text + table("Options, before or after any command", rows_of(global_parameters())) + examples(first_steps) +
         "\nSee 'pmm COMMAND --help' for a command's arguments and examples.\n";
}

/// One line of literal text for roff.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      default: escaped += letter;
    }
  }
  return escaped + '\n';
}

std::string roff(const Rows& rows) {
  std::string text;
  for (const auto& [term, meaning] : rows) text += ".TP\n.B " + roff(term) + roff(meaning);
  return text;
}

std::string roff(const Command& command) {
  std::string text = ".SS " + roff(synopsis(command)) + roff(std::string(command.summary) + '.');
  text += roff(rows_of(command.parameters));
  if (command.examples.empty()) return text;
  text += ".PP\n.RS\n.EX\n";
  for (const std::string_view example : command.examples) text += roff(example);
  return text + ".EE\n.RE\n";
}

}  // namespace

std::string synopsis(const Command& command) {
  std::string text = formatted("pmm {}", command.name);
  if (!subcommands(&command).empty()) text += command.run == nullptr ? " COMMAND" : " [COMMAND]";
  bool has_options = false;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.required) {
      text += " " + spelling(parameter);
    } else if (parameter.is_positional()) {
      text += " [" + spelling(parameter) + "]";
    } else {
      has_options = true;
    }
  }
  return has_options ? text + " [OPTIONS]" : text;
}

std::string help_text(const Command* command) {
  if (command == nullptr) return overview();
  return formatted("{}.\n\nUsage: {}\n", command->summary, synopsis(*command)) +
         table("Commands", rows_of(command, command->group)) + table("Arguments", rows_of(command->parameters)) +
         examples(command->examples) + "\nSee 'pmm --help' for the options of every command, such as --json.\n";
}

std::string man_page() {
  std::string text =
      formatted(".TH PMM 1 \"\" \"pmm {}\"\n.SH NAME\npmm \\- {}\n", std::string_view(pmm_version), kTagline);
  text += ".SH SYNOPSIS\n.B pmm\nCOMMAND [ARGUMENTS] [OPTIONS]\n.SH OPTIONS\n" + roff(rows_of(global_parameters()));
  for (const auto& [group, title] : kGroups) {
    text += ".SH " + roff(title);
    for (const Command& command : all_commands())
      if (command.group == group) text += roff(command);
  }
  text += ".SH EXIT STATUS\n" + roff(Rows{{"0", "Done."},
                                          {"1", "Nothing found, findings of severity error, or a note refused."},
                                          {"2", "Wrong usage, or a failure. 'pmm hook' never exits 2."}});
  text += ".SH ENVIRONMENT\n" + roff(Rows{{"PMM_CACHE_DIR", "Where indexes are kept, each in a folder of its own."},
                                          {"NO_COLOR", "If set, no colour is used, even on a terminal."}});
  return text + ".SH FILES\n" +
         roff(Rows{{".pmm.toml", "The project's settings, all optional."},
                   {".codegraphignore", "Paths to leave out of the index, written as in .gitignore."},
                   {".git/pmm/", "The index, which may be deleted at any time."},
                   {".git/pmm-state/", "Tasks, logs and copies of replaced notes."}});
}

}  // namespace pmm
