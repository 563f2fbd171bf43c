// `pmm refresh`: what has happened since the model was last verified.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct Development {
  std::string kind;    ///< `dependency`, `module`, `route` or `comment`.
  std::string change;  ///< `added`, `removed` or `changed`.
  std::string file;
  std::uint32_t line = 0;
  std::string text;
};

struct Review {
  std::string verified;   ///< The `Last verified` date; empty if there is none, and then so is the rest.
  bool is_blank = false;  ///< The state file has no entries yet.
  std::size_t commits = 0;
  std::vector<Development> developments;
  std::vector<std::string> limits;  ///< What could not be compared, and why.
};

/// Compares the working tree with the commit that was last verified. Runs git, within the project's deadline.
Review review(Project& project);

/// Every HACK, WORKAROUND and the like in the project's own code, new or not.
std::vector<Development> warning_comments(Project& project);

}  // namespace pmm
