// Reading and describing a command line. Everything here derives from the command table.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace pmm {

using WordSpan = std::span<const std::string>;

/// A command line, split into the command that it names and the other words.
struct CommandLine {
  const Command* command = nullptr;  ///< Null if it names none.
  std::vector<std::string> rest;

  /// Global flags may come before and between the command's words.
  explicit CommandLine(WordSpan words);

  /// Whether it takes one more word to name something that can run.
  bool is_incomplete() const { return command == nullptr || command->run == nullptr; }
  /// The command's own parameters, then the global ones that they do not hide.
  std::vector<const Parameter*> parameters() const;
  /// The one that a word such as `--root` or `-v` stands for.
  const Parameter* parameter(std::string_view word) const;
};

/// The commands directly below `parent`, or the top ones for null.
std::vector<const Command*> subcommands(const Command* parent);
/// The `add` of `task add`.
std::string_view last_word(const Command& command);

struct ParsedLine {
  enum class Wish { run, help, version };

  Wish wish = Wish::run;
  const Command* command = nullptr;
  Arguments arguments;
};

/// Fails with a message that names the wrong word, and suggests a near one.
ParsedLine parse_request(WordSpan words);

/// `pmm where SYMBOL [options]`
std::string synopsis(const Command& command);
/// For null, all commands by group.
std::string help_text(const Command* command);
std::string man_page();

/// What can stand as the last word, one `word<TAB>description` a line. Nothing if it is for the shell to offer files.
std::string complete(WordSpan words);

}  // namespace pmm
