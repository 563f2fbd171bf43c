// Finding the command that a line names, even while the line is still being typed.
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

/// A note's text may begin with a dash too.
bool looks_like_option(std::string_view word);

}  // namespace pmm
