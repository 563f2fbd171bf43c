#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace pmm {

constexpr std::size_t kFar = SIZE_MAX;

/// Insertions, deletions, replacements and swaps of neighbours; `kFar` if it takes more than `most`.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t most);

}  // namespace pmm
