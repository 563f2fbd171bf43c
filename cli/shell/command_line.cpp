#include "cli/shell/command_line.hpp"

#include <algorithm>

#include "support/ascii.hpp"

namespace pmm {
namespace {

const Command* find_subcommand(const Command* parent, std::string_view word) {
  for (const Command* command : subcommands(parent))
    if (last_word(*command) == word) return command;
  return nullptr;
}

}  // namespace

bool looks_like_option(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  const std::size_t start = name.find_first_not_of('-');
  return (start == 1 || start == 2) && is_letter(name[start]) && name.find_first_of(" \n") == std::string_view::npos;
}

std::string_view last_word(const Command& command) { return command.name.substr(command.name.rfind(' ') + 1); }

std::vector<const Command*> subcommands(const Command* parent) {
  const std::string prefix = parent == nullptr ? "" : std::string(parent->name) + ' ';
  std::vector<const Command*> found;
  for (const Command& command : all_commands())
    if (command.name.starts_with(prefix) && command.name.size() == prefix.size() + last_word(command).size())
      found.push_back(&command);
  return found;
}

CommandLine::CommandLine(WordSpan words) {
  auto word = words.begin();
  for (; word != words.end(); ++word) {
    if (const Command* deeper = find_subcommand(command, *word)) {
      command = deeper;
      continue;
    }
    if (!looks_like_option(*word)) break;
    rest.push_back(*word);
    const Parameter* option = parameter(*word);
    if (option != nullptr && option->needs_value() && word + 1 != words.end()) rest.push_back(*++word);
  }
  rest.insert(rest.end(), word, words.end());
}

std::vector<const Parameter*> CommandLine::parameters() const {
  std::vector<const Parameter*> all;
  if (command != nullptr)
    for (const Parameter& own : command->parameters) all.push_back(&own);
  for (const Parameter& global : global_parameters())
    if (std::none_of(all.begin(), all.end(), [&](const Parameter* own) { return own->name == global.name; }))
      all.push_back(&global);
  return all;
}

const Parameter* CommandLine::parameter(std::string_view word) const {
  for (const Parameter* known : parameters()) {
    const bool named = word.starts_with("--") ? word.substr(2) == known->name : word == std::string{'-', known->letter};
    if (named && !known->is_positional()) return known;
  }
  return nullptr;
}

}  // namespace pmm
