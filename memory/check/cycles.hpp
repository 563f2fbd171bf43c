// Cycles in a directed graph.
#pragma once

#include <cstddef>
#include <vector>

namespace pmm::rules {

/// For each node, those that it has an edge to.
using Successors = std::vector<std::vector<std::size_t>>;

/// For each group of nodes that reach one another, the shortest way from its first node back to itself.
std::vector<std::vector<std::size_t>> find_cycles(const Successors& successors);

}  // namespace pmm::rules
