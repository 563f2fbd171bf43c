// Everything that a fresh reader of the repository could read: code, comments, docs, manifests and commit messages.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memory/notes/documents.hpp"
#include "memory/search/commits.hpp"
#include "memory/search/text_index.hpp"

namespace pmm::search {

struct Excerpt {
  std::string file;
  std::uint32_t line = 0;
  std::string commit;
  std::string text;  ///< With secrets masked.
};

class Corpus {
 public:
  /// Of the `documents`, only the constitution counts: the other notes are what the corpus is compared with.
  /// They must outlive it.
  Corpus(Project& project, std::span<const DocumentFile> documents);

  const TextIndex& index() const { return *index_; }
  /// Empty for a commit.
  std::string_view path(PassageId passage) const;
  Excerpt excerpt(PassageId passage) const;
  /// The passages of a symbol's definition, with the comment above it.
  PassageRange definition(SymbolId id) const;

 private:
  struct File {
    std::string_view path;
    Genre genre = Genre::code;
    FileId id = kNoFile;
  };

  void add(File file, Hash stamp, std::uint64_t size);
  void add_documents(std::span<const DocumentFile> documents);
  std::string text_of(std::string_view path) const;
  std::vector<Passage> read(std::size_t source, Stemmer& stemmer) const;

  Project& project_;
  std::vector<File> files_;  ///< The first sources; the commits follow.
  std::vector<CommitRange> commits_;
  std::vector<Source> sources_;
  std::vector<std::optional<std::size_t>> source_of_file_;
  std::optional<TextIndex> index_;
};

}  // namespace pmm::search
