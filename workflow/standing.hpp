// How a project stands, and what is most useful to do about it next.
#pragma once

#include <cstddef>
#include <string_view>

#include "index/project.hpp"

namespace pmm {

struct Standing {
  struct Advice {
    std::string_view command;
    std::string_view purpose;  ///< Completes a sentence that starts with the command.
  };

  std::size_t files = 0;
  std::size_t symbols = 0;
  std::size_t documents = 0;
  std::size_t anchors = 0;
  std::size_t stale = 0;
  std::size_t findings = 0;
  bool connected = false;  ///< The Claude Code plugin is installed, for the user or the project.
  Advice next;
};

Standing standing_of(Project& project);

}  // namespace pmm
