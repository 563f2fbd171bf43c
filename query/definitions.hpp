// Symbols of one name, as a person counts them.
#pragma once

#include <span>
#include <vector>

#include "index/graph.hpp"

namespace pmm {

/// A symbol, with the prototypes and overload signatures that announce it.
struct Definition {
  SymbolId id;
  std::vector<SymbolId> declarations;
};

/// One entry per definition, those of the product before those of tests.
std::vector<Definition> group_definitions(const Graph& graph, std::span<const SymbolId> symbols);

}  // namespace pmm
