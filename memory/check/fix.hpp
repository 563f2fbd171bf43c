// `pmm check --fix`: the repairs that need no judgement.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

/// New text for one file. No line is removed, and new ones come only at the end.
struct Repair {
  std::string doc;
  fs::path file;
  std::string before;
  std::string after;
  std::size_t changes = 0;
};

enum class Writing { dry_run, write };

/// Rewrites anchors whose successor is certain, turns `file:88` into `file#Symbol`, and indexes orphan memories.
/// Each file is replaced atomically, with every other byte kept.
std::vector<Repair> fix(Project& project, Writing writing);

}  // namespace pmm
