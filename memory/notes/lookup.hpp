// Finding the note that a user names.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "memory/notes/documents.hpp"

namespace pmm {

struct NoSuchNote : Error {
  using Error::Error;
};

/// By path or by the file's name, with or without `.md`, and failing those by the name in the front matter.
std::vector<const DocumentFile*> memories_named(std::span<const DocumentFile> documents, std::string_view name);

/// By a path from the current folder or the root, or by the name of a memory or of the state file.
/// Throws NoSuchNote if there is none, and fails if there are several.
Document find_document(Project& project, std::string_view written);
/// A line of a heading or of a code block counts as a note of its own. Throws NoSuchNote for a blank one.
Note note_at(const Document& document, std::uint32_t line);

}  // namespace pmm
