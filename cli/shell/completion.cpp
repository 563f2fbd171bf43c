#include "cli/shell/completion.hpp"

#include <set>

#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMostSymbols = 200;
constexpr std::chrono::milliseconds kPatience(300);

/// The names that begin so, if the index can tell in the time of a key press.
std::set<std::string> symbols_starting(std::string_view prefix) {
  std::set<std::string> names;
  try {
    Project project(Workspace::around(fs::current_path()), {.deadline = Deadline(kPatience)});
    const Graph& graph = project.graph();
    for (const FileId file : graph.files())
      for (const std::string_view name : graph.names(file))
        if (name.starts_with(prefix) && names.size() < kMostSymbols) names.emplace(name);
  } catch (const Error&) {
    names.clear();
  }
  return names;
}

}  // namespace

std::string complete(WordSpan words) {
  if (words.empty()) return "";
  const std::string& partial = words.back();
  const CommandLine line(words.first(words.size() - 1).subspan(words.size() > 1 && words[0] == "help" ? 1 : 0));
  std::string text;
  const auto offer = [&](std::string_view word, std::string_view description = {}) {
    // Names come from the repository, and bash would put one with a shell's syntax on the command line as it is.
    if (word.starts_with(partial) && shell_quote(word) == word) text += formatted("{}\t{}\n", word, description);
  };

  const Parameter* pending = line.rest.empty() ? nullptr : line.parameter(line.rest.back());
  if (pending != nullptr && pending->needs_value()) {
    for (const std::string& choice : pending->choices) offer(choice);
    return text;
  }
  for (const Command* command : subcommands(line.command)) offer(last_word(*command), command->summary);
  for (const Parameter* parameter : line.parameters()) {
    if (!parameter->is_positional()) {
      if (partial.starts_with('-')) offer(formatted("--{}", parameter->name), parameter->help);
    } else if (parameter->value_name == "SYMBOL" && !partial.empty()) {
      for (const std::string& name : symbols_starting(partial)) offer(name);
    } else {
      for (const std::string& choice : parameter->choices) offer(choice);
    }
  }
  return text;
}

}  // namespace pmm
