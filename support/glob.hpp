#pragma once

#include <string_view>

namespace pmm {

/// Whether the pattern names the path or a folder above it. `*` and `?` stay within a segment, and `**` spans any
/// number of them. A pattern without these is a plain path, so `app/[id].tsx` is a name.
bool covers_path(std::string_view pattern, std::string_view path);

}  // namespace pmm
