#include "cli/shell/parser.hpp"

#include <CLI/CLI.hpp>

#include "cli/shell/help.hpp"
#include "support/format.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Form = Parameter::Form;

[[noreturn]] void fail_usage(const Command* command, std::string_view problem) {
  if (command == nullptr) fail("{}\nSee 'pmm --help' for the commands.", problem);
  fail("{}\nUsage: {}\nSee 'pmm {} --help' for more.", problem, synopsis(*command), command->name);
}

[[noreturn]] void fail_unknown_command(const Command* parent, std::string_view word) {
  const std::string name = parent == nullptr ? std::string(word) : formatted("{} {}", parent->name, word);
  std::vector<std::string> names;
  for (const Command& command : all_commands()) names.emplace_back(command.name);
  fail_usage(parent, formatted("there is no command '{}'{}", one_line(name, 80), did_you_mean(name, names)));
}

[[noreturn]] void fail_unknown_option(const CommandLine& line, std::string_view word) {
  std::vector<std::string> names;
  for (const Parameter* parameter : line.parameters())
    if (!parameter->is_positional()) names.push_back(formatted("--{}", parameter->name));
  word = word.substr(0, word.find('='));
  fail_usage(line.command, formatted("there is no option {}{}", one_line(word, 80), did_you_mean(word, names)));
}

CLI::Option* declare(CLI::App& app, const Parameter& parameter) {
  const std::string name =
      (parameter.letter != 0 ? formatted("-{},--", parameter.letter) : "--") + std::string(parameter.name);
  if (parameter.form == Form::flag) return app.add_flag(name)->disable_flag_override();
  CLI::Option* option = app.add_option(name)->take_all();
  return parameter.form == Form::optional_option ? option->expected(0, 1) : option;
}

/// Moves the options' values into `arguments`, and returns the other words.
std::vector<std::string> read_options(const CommandLine& line, Arguments& arguments) {
  CLI::App app;
  app.allow_extras()->set_help_flag();
  std::vector<std::pair<std::string_view, const CLI::Option*>> options;
  for (const Parameter* parameter : line.parameters())
    if (!parameter->is_positional()) options.emplace_back(parameter->name, declare(app, *parameter));

  const auto end = std::find(line.rest.begin(), line.rest.end(), "--");
  if (end != line.rest.begin())
    if (const Parameter* last = line.parameter(end[-1]); last != nullptr && last->needs_value())
      fail_usage(line.command, formatted("{} needs a value: {}", end[-1], last->value_name));
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(end), line.rest.rend()));
  } catch (const CLI::ParseError& error) {
    fail_usage(line.command, error.what());
  }
  for (const auto& [name, option] : options)
    if (option->count() > 0) arguments.set(name, option->results());

  std::vector<std::string> others = app.remaining();
  if (line.is_incomplete() && !others.empty() && !looks_like_option(others[0]))
    fail_unknown_command(line.command, others[0]);
  for (const std::string& word : others)
    if (looks_like_option(word)) fail_unknown_option(line, word);
  if (end != line.rest.end()) others.insert(others.end(), end + 1, line.rest.end());
  return others;
}

void read_positionals(const CommandLine& line, WordSpan words, Arguments& arguments) {
  for (const Parameter* parameter : line.parameters()) {
    if (!parameter->is_positional() || words.empty()) continue;
    const WordSpan taken = parameter->form == Form::positionals ? words : words.first(1);
    arguments.set(parameter->name, {taken.begin(), taken.end()});
    words = words.subspan(taken.size());
  }
  if (!words.empty()) fail_usage(line.command, formatted("unexpected argument '{}'", one_line(words[0], 80)));
}

void validate(const CommandLine& line, const Arguments& arguments) {
  for (const Parameter* parameter : line.parameters()) {
    const std::string label =
        parameter->is_positional() ? std::string(parameter->value_name) : formatted("--{}", parameter->name);
    if (parameter->required && !arguments.has(parameter->name)) fail_usage(line.command, label + " is missing");
    if (parameter->form == Form::number) arguments.number(parameter->name);
    const std::vector<std::string>& choices = parameter->choices;
    for (const std::string& value : arguments.all(parameter->name))
      if (!choices.empty() && !std::ranges::contains(choices, value))
        fail("{} takes one of {}, not '{}'{}", label, joined(choices, ", "), value, did_you_mean(value, choices));
  }
}

}  // namespace

ParsedLine parse_request(WordSpan words) {
  const bool asks_help = !words.empty() && words[0] == "help";
  const CommandLine line(words.subspan(asks_help ? 1 : 0));
  ParsedLine request{.command = line.command};
  const std::vector<std::string> others = read_options(line, request.arguments);
  if (asks_help || request.arguments.has("help")) {
    request.wish = ParsedLine::Wish::help;
  } else if (request.arguments.has("version")) {
    request.wish = ParsedLine::Wish::version;
  } else {
    read_positionals(line, others, request.arguments);
    validate(line, request.arguments);
  }
  return request;
}

}  // namespace pmm
