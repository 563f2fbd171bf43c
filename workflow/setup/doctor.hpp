// `pmm doctor`: each link between a Claude Code session and the project's notes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct Diagnosis {
  /// A warning is for what works, or may be meant so.
  enum class Health { ok, warning, broken };

  Health health = Health::ok;
  std::string detail;
  std::string fix;  ///< Empty if all is well.
  std::string_view link;
};

std::string_view to_string(Diagnosis::Health health);

/// One for each link, whatever state the others are in. It changes nothing but the index.
std::vector<Diagnosis> diagnose(Project& project);

}  // namespace pmm
