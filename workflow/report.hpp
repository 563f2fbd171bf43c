// What is known about the code and where that has rotted: the graph, the notes and the tasks, joined.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "memory/check/check.hpp"
#include "query/atlas.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

struct PinnedNote {
  struct Pin {
    std::string path;
    std::optional<std::uint32_t> landmark;  ///< Nothing if it names no symbol, or one that is gone.
  };

  std::string doc;
  std::uint32_t line = 0;
  std::string text;
  Status status = Status::ok;  ///< Its worst anchor's.
  std::vector<Pin> pins;
};

/// Reports get shared, so every text in one has its secrets masked.
struct Report {
  Atlas atlas;
  std::vector<std::uint32_t> central;  ///< The landmarks of the key definitions.
  std::vector<PinnedNote> notes;
  std::vector<Finding> findings;
  std::vector<std::string> limits;
  std::vector<Task> tasks;  ///< The open ones.
};

/// `personal` adds auto-memory and the other notes that git does not share.
enum class Audience { team, personal };

Report report_on(Project& project, Audience audience);

}  // namespace pmm
