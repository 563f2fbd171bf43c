// `pmm refresh`: what has happened since the model was last verified.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/project.hpp"
#include "memory/check/check.hpp"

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

struct Agenda {
  Review since;                ///< For a model that is yet to be written, with every warning comment, new or not.
  std::vector<Finding> notes;  ///< The stale and the changed ones.
};

/// What to look at before moving the `Last verified` date.
Agenda agenda(Project& project);

}  // namespace pmm
