// Where a project is on disk. Finding it starts no process and writes nothing.
#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"

namespace pmm {

/// A git worktree. All paths are real and absolute.
struct Checkout {
  fs::path folder;
  fs::path git_folder;     ///< This worktree's own.
  fs::path common_folder;  ///< Shared by all worktrees of the repository.

  bool is_linked() const { return git_folder != common_folder; }

  /// The worktree whose top is exactly `folder`.
  static std::optional<Checkout> at(const fs::path& folder);
  /// The innermost worktree that holds `folder`, a real path.
  static std::optional<Checkout> around(const fs::path& folder);
};

/// Whether the folder holds many unrelated things: `/`, the home folder, or one that all users write to.
bool is_shared_folder(const fs::path& folder);

struct Workspace {
  fs::path root;                     ///< Real and absolute.
  std::optional<Checkout> checkout;  ///< Nothing unless the root is a worktree's top. It may still hold repositories.
  fs::path cache_folder;             ///< Holds only what can be rebuilt. It may not exist yet.
  /// Holds what must last and stay out of git, such as tasks and logs, for all worktrees. It may not exist yet.
  fs::path state_folder;
  /// In a linked worktree, the main one's cache folder, to start warm from.
  std::optional<fs::path> seed_folder;

  /// The project that `folder` belongs to.
  static Workspace around(const fs::path& folder);
  /// The project whose root is `folder`.
  static Workspace at(const fs::path& folder);
};

}  // namespace pmm
