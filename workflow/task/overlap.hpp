// Which open tasks could get in each other's way.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "index/project.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// Two blast radii meet at a symbol that the two tasks' targets reach in this many steps between them.
/// With no such limit, every two tasks would meet at `main`.
constexpr std::size_t kOverlapSteps = 4;

struct TaskOverlap {
  std::string first;
  std::string second;
  std::vector<std::string> symbols;  ///< Where the radii meet, nearest first.
  std::vector<std::string> files;    ///< That both plan to change.
};

struct Overlaps {
  std::vector<TaskOverlap> pairs;
  bool has_more = false;  ///< Only a few are named for each task.
  /// Tasks of which no two overlap, chosen in the order given. One without targets is not among them.
  std::vector<std::string> side_by_side;
};

/// Among the open ones. With `only`, the pairs are those that it is in.
Overlaps find_overlaps(Project& project, std::span<const Task> tasks, std::string_view only = {});

}  // namespace pmm
