// `pmm init`: the three artifacts and the git hook. It creates what is missing and overwrites nothing.
#pragma once

#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct InitStep {
  enum class Outcome { created, kept, manual };

  Outcome outcome = Outcome::kept;
  std::string path;
  std::string advice;  ///< What was done beyond creating the file, or what a person must do.
};

std::vector<InitStep> init(Project& project);

}  // namespace pmm
