// Finding the documents, and caching what each of them mentions.
#pragma once

#include <string>
#include <vector>

#include "index/project.hpp"
#include "memory/notes/reading.hpp"

namespace pmm {

/// The cache of what is derived from notes without history.
constexpr const char* kNotesStore = "notes";
/// How far Claude Code follows `@` imports.
constexpr int kImportHops = 4;

/// Sorted by `doc`. Costs a `stat` for each; needs the tree but not the graph.
std::vector<DocumentFile> find_documents(Project& project);

/// What is cached of a document, enough to tell without reading it whether it can bear on a name or a prompt.
struct DocumentSummary : DocumentFile {
  std::vector<std::string> names;     ///< The last part of each path and symbol that it mentions, sorted.
  std::vector<std::string> triggers;  ///< From its front matter.
};

enum class Discovery {
  complete,
  /// Without the tree: the fixed places, and the subfolders in which the last complete search found documents.
  known,
};

/// Past the project's deadline, it saves what it has parsed and throws OutOfTime.
std::vector<DocumentSummary> summarise_documents(Project& project, Discovery discovery);

/// From the cache that either of those has just refreshed.
Reading cached_reading(Project& project, const DocumentFile& found);

}  // namespace pmm
