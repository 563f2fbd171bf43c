// A candidate note, read: its clauses, its keywords and the code that it names.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "memory/search/keywords.hpp"

namespace pmm::cold {

/// Whether one view lies within another of the same text.
inline bool lies_in(std::string_view part, std::string_view whole) {
  return part.data() >= whole.data() && part.data() + part.size() <= whole.data() + whole.size();
}

/// Something that the project has, as the candidate spells it. An ambiguous name has several symbols or files.
struct Name {
  std::string_view text;
  std::vector<SymbolId> symbols;
  std::vector<std::string_view> files;
  bool is_marked = true;  ///< Written as code, and not merely with a capital.
  bool is_vague = false;  ///< It has more meanings than `symbols` lists.
};

struct Clause {
  /// To the clause before. A consequence may add nothing to it, and a contrast is where the news is.
  enum class Link { plain, consequence, contrast };

  std::string_view text;
  Link link = Link::plain;
};

/// Every view is into `text`, which must outlive the candidate.
struct Candidate {
  std::string_view text;
  std::vector<std::string_view> sentences;
  std::vector<Clause> clauses;
  std::vector<search::Keyword> keywords;
  std::vector<Name> names;  ///< In order.

  Candidate(Project& project, std::string_view written);

  bool is_name(const search::Keyword& keyword) const;
};

std::vector<std::string_view> sentences_of(std::string_view text);

}  // namespace pmm::cold
