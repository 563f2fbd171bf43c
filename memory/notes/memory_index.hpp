// `MEMORY.md`, which has one line for each memory and is all of them that a new session sees.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "memory/notes/documents.hpp"

namespace pmm {

constexpr std::string_view kIndexLimit = "Claude Code loads only the first 200 lines or 25,000 characters of the index";

/// The first line with any text that is past that limit; 0 if there is none.
std::uint32_t first_unloaded_line(const Document& index);

/// The index in the memory's folder, or in one above; null if there is none yet.
const DocumentFile* index_of(const DocumentFile& memory, std::span<const DocumentFile> documents);
/// The title that the index gives a memory file, or else the file's own name.
std::string_view title_in(std::string_view index, std::string_view file_name);
/// What the first link on a line of an index leads to, as written and without its `#` part; empty if there is none.
std::string_view link_target(std::string_view line);

/// The line for a memory file, without a line end.
std::string index_line(std::string_view title, std::string_view file_name, std::string_view cue);
/// The index with `line` in place of the line that links to `file_name`, or else at its end, in its own line ends.
/// An empty `line` only removes.
std::string with_index_line(std::string_view index, std::string_view file_name, std::string_view line);

}  // namespace pmm
