#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "support/files.hpp"

namespace pmm {

constexpr std::size_t kMaxLineBytes = 8 << 20;

/// Calls `visit` with each line of a file from the last to the first, until it returns false, in bounded memory.
/// It passes over empty lines and those longer than `kMaxLineBytes`. What is not a readable regular file has none.
void read_backwards(const fs::path& path, const std::function<bool(std::string_view line)>& visit);

}  // namespace pmm
