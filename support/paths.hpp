// Paths from a project's root, as git writes them: `/`-separated, and empty for the root itself.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace pmm {

std::string_view folder_of(std::string_view path);
std::string_view name_of(std::string_view path);
/// With its dot. A name such as `.gitignore` has none.
std::string_view extension_of(std::string_view path);
std::string_view without_extension(std::string_view path);
/// The name without its extension.
inline std::string_view stem_of(std::string_view path) { return name_of(without_extension(path)); }

std::string child_of(std::string_view folder, std::string_view name);
/// `relative` as seen from `folder`, without `.` and `..`; nothing if it leaves the root.
std::optional<std::string> join_path(std::string_view folder, std::string_view relative);
/// The rest of a path that lies below `folder`.
inline std::string_view relative_to(std::string_view folder, std::string_view path) {
  return path.substr(folder.empty() ? 0 : folder.size() + 1);
}

/// Whether `path` is `folder` or below it.
bool is_within(std::string_view path, std::string_view folder);
/// Whether the last segments of `path` are `tail`.
bool ends_with_path(std::string_view path, std::string_view tail);
/// How many folders, from the root down, hold both files.
std::size_t shared_folders(std::string_view one, std::string_view other);

/// Whether the pattern names the path or a folder above it. `*` and `?` stay within a segment, and `**` spans any
/// number of them. A pattern without these is a plain path, so `app/[id].tsx` is a name.
bool covers_path(std::string_view pattern, std::string_view path);

}  // namespace pmm
