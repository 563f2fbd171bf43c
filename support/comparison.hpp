// Git's comparisons with the working tree, without the filters and hooks that its configuration names.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace pmm {

class Comparison {
 public:
  /// `folder` is the top of a worktree. Costs one run of `git config`.
  Comparison(const fs::path& folder, const Deadline& deadline);

  /// In place of `git_launch`. Use plumbing, since `git diff` rewrites the index.
  Launch launch(const std::vector<std::string>& arguments) const;
  /// Returns the output, or fails with git's message.
  std::string run(const std::vector<std::string>& arguments) const;
  /// The tracked files that differ from the index. One with a filter does if it was written since git looked at it.
  std::set<std::string> modified() const;

 private:
  Launch git_;
  bool has_filters_ = false;
};

}  // namespace pmm
