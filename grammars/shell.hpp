// Reading a shell command line without running it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

struct ShellWord {
  /// Without quotes and escapes. `$NAME`, `${NAME}` and `$(…)` stay as written, and so do `~` and globs.
  std::string text;
  bool expands = false;  ///< It holds a variable or a substitution, so `text` is not what the program gets.
  /// Where it is written in the line, for a caller that rewrites it. Meaningless in a `nested` command.
  std::size_t start = 0;
  std::size_t end = 0;
};

struct Redirection {
  enum class Mode { read, write, append };

  Mode mode = Mode::read;
  ShellWord file;
};

/// One program and its arguments. Wrappers that only run what follows them (`sudo`, `env`, `nohup`, `timeout`,
/// `xargs`…) are taken off.
struct ShellCommand {
  std::vector<ShellWord> assignments;  ///< `NAME=value`, before the program or alone.
  std::vector<ShellWord> words;        ///< Empty for a bare assignment or redirection.
  /// Those of the enclosing statements too. Copies of descriptors, such as `2>&1`, are left out.
  std::vector<Redirection> redirections;
  std::string input;    ///< Of a here-document or a here-string.
  bool piped = false;   ///< It reads the output of the command before it.
  bool fed = false;     ///< `xargs` adds arguments that the line does not show.
  bool nested = false;  ///< It comes from a string given to `sh -c` or `eval`.
  /// The subshells around it, outermost first, numbered in order of appearance. A `cd` lasts as long as its subshell.
  std::vector<std::size_t> subshells;

  /// `git` for `/usr/bin/git`; empty if there is no program.
  std::string_view program() const;
};

struct ShellLine {
  /// In the order in which they would run, those in pipelines, lists, loops, functions and substitutions included.
  std::vector<ShellCommand> commands;
  bool understood = true;  ///< False after a syntax error or past the limits: some commands may be missing.
};

constexpr std::size_t kMaxShellBytes = 1 << 20;

ShellLine parse_shell(std::string_view line);

}  // namespace pmm
