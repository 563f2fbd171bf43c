#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct RankedSymbol {
  SymbolId id;
  float score = 0;  ///< The first of a ranking has 1.
};

struct MapRequest {
  std::string folder;  ///< Empty for the whole project.
  /// Symbols, files or words, towards which the ranking leans.
  std::vector<std::string> mentioned;
  std::size_t definitions = 200;  ///< How many to rank.
};

/// The definitions that the rest of the code leans on most, by PageRank, best first.
std::vector<RankedSymbol> key_definitions(Project& project, const MapRequest& request);

}  // namespace pmm
