// The stored notes, searchable one by one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/project.hpp"
#include "memory/notes/documents.hpp"
#include "memory/search/text_index.hpp"

namespace pmm::search {

struct IndexedNote {
  Note note;         ///< With secrets masked.
  std::string kind;  ///< From its front matter, or from the name of its file.

  static void fields(auto& self, auto& io) { io(self.note, self.kind); }
};

class NoteIndex {
 public:
  /// The documents must outlive the index.
  NoteIndex(Project& project, std::span<const DocumentFile> documents);

  /// Its sources are the documents, and each passage is one note.
  const TextIndex& index() const { return index_; }
  const DocumentFile& document(PassageId passage) const { return documents_[index_.source_of(passage)]; }
  IndexedNote note(PassageId passage) const;

 private:
  std::span<const DocumentFile> documents_;
  TextIndex index_;
};

}  // namespace pmm::search
