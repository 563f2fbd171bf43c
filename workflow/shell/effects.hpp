// What a shell line would do, as far as its words show: where each command runs, and which files it touches.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammars/shell.hpp"
#include "support/files.hpp"
#include "workflow/shell/options.hpp"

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

  std::string_view program() const { return command->program(); }
  std::span<const std::string> arguments() const { return std::span(words).subspan(words.empty() ? 0 : 1); }
};

/// Stands for whatever the line makes with `mktemp`.
constexpr std::string_view kMadeByMktemp = "/tmp/made-by-mktemp";

/// One for each command of the line, which must outlive them. It starts in `folder`.
std::vector<CommandEffects> effects_of(const ShellLine& line, const fs::path& folder);
/// The effect of one path, in which `~` is the home folder.
FileEffect effect_on(FileEffect::Action action, std::string written, const std::optional<fs::path>& folder);

/// For a `pmm` command, its arguments. The subcommand leads the operands, wherever the global flags are.
std::optional<Options> pmm_options(const CommandEffects& effects);

struct GitCommand {
  std::string name;  ///< `push`
  std::vector<std::string> arguments;
  std::vector<std::string> configuration;  ///< Each `-c NAME=value`.
  std::optional<fs::path> folder;          ///< After `-C`.
};
std::optional<GitCommand> git_command(const CommandEffects& effects);

}  // namespace pmm
