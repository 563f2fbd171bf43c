#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace pmm {

/// Objects keep the order in which their fields were added.
using Json = nlohmann::ordered_json;

/// Never throws: bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value, int indent = -1);

}  // namespace pmm
