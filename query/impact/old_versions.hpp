// Which files differ between a revision and the working tree.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "index/project.hpp"

namespace pmm {

/// By path, the text of each file that differs, as the revision has it; nothing if it has no such source file.
using OldVersions = std::map<std::string, std::optional<std::string>>;

/// See `diff_against`.
OldVersions old_versions(Project& project, std::string_view revision);

}  // namespace pmm
