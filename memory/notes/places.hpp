// Where a project's notes live. Nothing here needs the tree or the graph, or starts a process.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/project.hpp"

namespace pmm {

constexpr std::string_view kMemoryIndex = "MEMORY.md";
constexpr std::string_view kStateFile = "current-state.md";

/// The spellings that are read, of which the first that exists counts. On macOS they are all one file.
constexpr std::string_view kClaudeNames[] = {"CLAUDE.md", "claude.md", "Claude.md", "CLAUDE.MD"};
constexpr std::string_view kAgentsNames[] = {"AGENTS.md", "agents.md", "Agents.md", "AGENTS.MD"};
constexpr std::string_view kHiddenConstitution = ".claude/CLAUDE.md";
constexpr std::string_view kLocalConstitution = "CLAUDE.local.md";

/// Whether a new file cannot go there, as also where a link leads nowhere.
bool is_taken(const fs::path& path);

/// Whether `pmm init` was run in any worktree of this clone. One `stat`.
bool is_initialised(const Workspace& workspace);
void mark_initialised(const Workspace& workspace);

/// `$CLAUDE_CONFIG_DIR`, or `~/.claude`.
fs::path claude_config_folder();
/// The name under which Claude Code files an absolute path in `projects/`.
std::string client_slug(std::string_view path);

struct AutoMemory {
  fs::path folder;  ///< Absolute. It may not exist yet.
  bool enabled = true;
  /// An `autoMemoryDirectory` that pmm does not follow, because the repository supplies it and it leads outside.
  std::optional<std::string> refused;
};

/// By Claude Code's own rule, unless `--memory-dir` is given.
AutoMemory auto_memory(const Project& project);

/// Paths from the root. Where nothing exists yet, they are where `pmm init` would put it.
struct Model {
  std::string folder;          ///< `docs/mental-model`
  std::string project_folder;  ///< The same, or the `<project>/` inside it.
  bool exists = false;

  std::string state_file() const { return project_folder + "/" + std::string(kStateFile); }
  std::string team_memory() const { return folder + "/memory"; }
};

/// Fails if `--where` or `--name` leads out of the project.
Model find_model(const Project& project);

/// Whether a constitution file at the root names the model folder.
bool points_to_model(const Project& project, const Model& model);

/// Held by every writer of notes, from before it reads what it will replace. One for all worktrees and folders of
/// notes. It is not reentrant, and not waited for past the project's deadline.
[[nodiscard]] FileLock lock_notes(const Project& project);
/// Saves a note's text before it is replaced or removed, and returns where.
fs::path keep_copy(const Project& project, std::string_view name, std::string_view text);

}  // namespace pmm
