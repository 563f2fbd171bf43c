// How much of a candidate the repository tells already.
#pragma once

#include <string>
#include <vector>

#include "memory/cold_test/candidate.hpp"
#include "memory/cold_test/cold_test.hpp"
#include "memory/search/corpus.hpp"
#include "memory/search/search.hpp"

namespace pmm::cold {

struct Evidence {
  bool derivable = false;       ///< Every clause of any weight is told.
  std::vector<Reason> reasons;  ///< The strongest first, whether or not they suffice.
  std::string figures;          ///< What the verdict rests on, for `-v`.
};

/// `search` is for the candidate's keywords in the corpus. Passages of `own_file`, where it is stored, do not count.
Evidence weigh_evidence(Project& project, const search::Corpus& corpus, const Candidate& candidate,
                        const search::Search& search, std::string_view own_file = {});

}  // namespace pmm::cold
