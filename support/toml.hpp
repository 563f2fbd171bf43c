#pragma once

#include <string_view>

#include "support/json.hpp"

namespace pmm {

/// Fails with `name:line: cause` if the text is malformed.
Json parse_toml(std::string_view text, std::string_view name);

}  // namespace pmm
