// Distance in the graph.
#pragma once

#include <initializer_list>
#include <span>
#include <unordered_map>

#include "index/graph.hpp"

namespace pmm::search {

struct Reach {
  unsigned steps = 0;
  Edge first;  ///< The edge that leaves the origin.
};

/// What the definitions use through edges of the given kinds, what that uses, and so on for `steps` steps.
/// A type uses what its members do, and whoever uses a member uses its type. The search stops at a few thousand
/// symbols.
std::unordered_map<SymbolId, Reach> reached_from(const Graph& graph, std::span<const SymbolId> origins,
                                                 std::initializer_list<EdgeKind> kinds, unsigned steps);

}  // namespace pmm::search
