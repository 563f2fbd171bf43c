// The graph has no edge to what is gone, so the uses of a deleted symbol are found among the tokens that bear its
// name and that resolve to nothing else.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/impact/changes.hpp"

namespace pmm {

/// A place that still names a deleted symbol.
struct Leftover {
  std::string deleted;  ///< As `Change::spelling`.
  SymbolId from;
  std::uint32_t line = 0;
  bool certain = false;  ///< Otherwise it may mean something else of that name.
};

/// The certain ones first, then by path and line.
std::vector<Leftover> find_leftovers(Project& project, const std::vector<Change>& changes);

}  // namespace pmm
