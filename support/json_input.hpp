// Reading JSON that another program wrote, which may be malformed and whose fields may come, go or change type.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/json.hpp"

namespace pmm {

constexpr std::size_t kMaxJsonDepth = 64;
constexpr std::size_t kMaxJsonMembers = 2000;  ///< Of one object, where finding a key takes linear time.

/// A value that `is_discarded` if the text is malformed or past the limits.
Json parse_json(std::string_view text);

/// Paths are dotted, as in `tool_input.command`. What is absent or of another type is null, empty, zero or false.
const Json& value_at(const Json& json, std::string_view path);
const std::string& text_at(const Json& json, std::string_view path);
double number_at(const Json& json, std::string_view path);
bool flag_at(const Json& json, std::string_view path);

/// The offset just past the string whose opening quote is at `start`.
std::size_t end_of_json_string(std::string_view text, std::size_t start);

}  // namespace pmm
