// Reading one folder without following links.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "support/hash.hpp"

namespace pmm {

enum class EntryType : std::uint8_t { folder, file, link, other };

/// What the `*at` calls take for a path from the root, which is empty for the root itself.
inline const char* or_here(const char* path) { return *path == '\0' ? "." : path; }

/// Visits each entry, and returns a digest of their names and types. A folder that cannot be read is empty.
Hash read_folder(int root, const char* path, const std::function<void(std::string_view name, EntryType)>& visit);

}  // namespace pmm
