#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"

namespace pmm {

/// The build tools and frameworks that the manifests near the top of the folder name, each once.
std::vector<std::string> tools_and_frameworks(Project& project, std::string_view folder);

}  // namespace pmm
