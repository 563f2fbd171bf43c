// The dependencies that a package manifest declares.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pmm {

bool is_manifest(std::string_view path);

/// Each name with its version or other terms, as written. A malformed manifest declares none.
std::map<std::string, std::string> dependencies_in(std::string_view path, std::string_view text);

}  // namespace pmm
