// What a shell line would do, as far as its words show: where each command runs, and which files it touches.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grammars/shell.hpp"
#include "support/files.hpp"

namespace pmm {

struct FileEffect {
  /// `read` is generous: it is any argument that may be a file and is not known to be used otherwise.
  enum class Action { read, write, remove };

  Action action = Action::read;
  std::string written;  ///< With the variables that the line reveals filled in.
  /// Absolute, with links followed and globs kept. Nothing if it starts from an unknown variable or folder.
  std::optional<fs::path> path;
  bool recursive = false;
};

struct CommandEffects {
  const ShellCommand* command = nullptr;
  std::vector<std::string> words;  ///< With variables filled in likewise.
  std::optional<fs::path> folder;  ///< After the `cd`s before it.
  std::vector<FileEffect> files;
};

/// One for each command of the line, which must outlive them. It starts in `folder`.
std::vector<CommandEffects> effects_of(const ShellLine& line, const fs::path& folder);
std::vector<FileEffect> file_effects(const ShellLine& line, const fs::path& folder);
/// The effect of one path, in which `~` is the home folder.
FileEffect effect_on(FileEffect::Action action, std::string written, const std::optional<fs::path>& folder);

/// A command line split as `getopt` would.
struct Options {
  std::vector<std::string> flags;  ///< `-r` and `-f` for `-rf`, and `--name` for `--name=value`.
  std::vector<std::pair<std::string, std::string>> values;
  std::vector<std::string> operands;

  /// `valued` lists the options that take a value, between spaces. With `first_operand`, options end there.
  enum class Until { end, first_operand };
  Options(std::span<const std::string> arguments, std::string_view valued, Until until = Until::end);

  bool has(std::initializer_list<std::string_view> names) const;
  std::vector<std::string> values_of(std::string_view name) const;
};

/// For a `pmm` command, its words after the program; the subcommand leads the operands, wherever the global flags are.
std::optional<Options> pmm_options(const ShellCommand& command);

struct GitCommand {
  std::string name;  ///< `push`
  std::vector<std::string> arguments;
  std::vector<std::string> configuration;  ///< Each `-c NAME=value`.
  std::optional<fs::path> folder;          ///< After `-C`.
};
std::optional<GitCommand> git_command(const CommandEffects& effects);

}  // namespace pmm
