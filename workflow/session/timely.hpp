// Using the index from a hook, which must not keep the agent waiting.
#pragma once

#include <functional>

#include "index/project.hpp"

namespace pmm {

/// What would pass the project's deadline is given up, and left to a background process for the next hook's sake.
class TimelyIndex {
 public:
  explicit TimelyIndex(Project& project) : project_(project) {}

  Project& project() const { return project_; }

  /// Runs `work` with the graph up to date. False if there is no index, it is damaged, or the deadline came first.
  bool consult(const std::function<void()>& work);
  /// The same for work that needs no graph.
  bool attempt(const std::function<void()>& work);
  /// Starts what was given up. Call it last, since it lowers this thread's priority.
  void catch_up() const;

 private:
  Project& project_;
  bool graph_is_late_ = false;
  bool notes_are_late_ = false;
  bool damaged_ = false;
};

}  // namespace pmm
