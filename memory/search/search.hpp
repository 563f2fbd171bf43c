// One set of keywords against one index: where each occurs, how telling it is, and which passages fit best.
#pragma once

#include <span>
#include <vector>

#include "memory/search/keywords.hpp"
#include "memory/search/text_index.hpp"

namespace pmm::search {

struct Hit {
  PassageId passage = 0;
  float score = 0;
};

/// Keywords are known by their position. The index must outlive the search.
class Search {
 public:
  Search(const TextIndex& index, std::span<const Keyword> keywords);

  /// From near 0 for a keyword that is everywhere to 1 for one that is in at most one passage.
  float rarity(std::size_t keyword) const { return found_[keyword].rarity; }
  /// The strength of the keyword's best phrasing among the passages; 0 if none has it.
  float strength(std::size_t keyword, PassageRange range) const;
  /// The passages that hold any keyword, unsorted, with their BM25 scores.
  std::vector<Hit> hits() const;

 private:
  struct Match {
    PassageId passage = 0;
    float strength = 0;
    std::uint32_t count = 0;
  };
  struct Found {
    std::vector<Match> matches;  ///< Sorted by passage.
    float rarity = 1;
    float weight = 1;
  };

  const TextIndex& index_;
  std::vector<Found> found_;
};

/// Keeps the `count` best, in order. Ties go to the earlier passage.
void keep_best(std::vector<Hit>& hits, std::size_t count);

}  // namespace pmm::search
