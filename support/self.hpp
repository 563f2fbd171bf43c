// Where programs are.
#pragma once

#include <optional>
#include <string_view>

#include "support/files.hpp"

namespace pmm {

/// The real path of the running binary.
fs::path own_executable();
/// What a shell would run for this name. Relative folders of the PATH do not count, since a repository fills them.
std::optional<fs::path> find_on_path(std::string_view program);

}  // namespace pmm
