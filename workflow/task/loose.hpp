// Telling someone's work from what tools leave behind in a task's worktree.
#pragma once

#include <string>
#include <vector>

#include "workflow/task/task.hpp"

namespace pmm {

/// What a worktree holds besides its last commit. A folder that git ignores as a whole is one entry.
struct Loose {
  std::vector<std::string> modified;
  std::vector<std::string> untracked;
  std::vector<std::string> ignored;

  static Loose in(const fs::path& worktree);
  /// The untracked and ignored entries that have come since `earlier`.
  std::vector<std::string> made_since(const Loose& earlier) const;
  /// The modified and untracked files, less caches and by-products.
  std::vector<std::string> uncommitted(const Task& task) const;
  /// What removing the worktree would lose: all but caches and the ignored by-products.
  std::vector<std::string> unsaved(const Task& task) const;
};

/// The by-products that someone has written to since the last setup or gate run, which makes them work.
std::vector<std::string> edited_by_products(const Task& task);

}  // namespace pmm
