// When each line of a document was written. Unlike `git blame`, moving or reindenting a line does not renew it,
// and any number of documents cost one pass.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "memory/anchors/history/history.hpp"
#include "memory/notes/documents.hpp"

namespace pmm::anchors {

struct Authorship {
  std::vector<Moment> lines;
  /// For a file that git does not know: when it was last saved. Its lines have the moment before that.
  std::optional<std::int64_t> saved;

  /// When these lines were last edited.
  Moment of(std::uint32_t line, std::uint32_t end_line) const;
};

std::vector<Authorship> find_authorship(const History& history, std::span<const Document> documents);

}  // namespace pmm::anchors
