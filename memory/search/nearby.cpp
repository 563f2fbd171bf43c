#include "memory/search/nearby.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace pmm::search {

std::unordered_map<SymbolId, Reach> reached_from(const Graph& graph, std::span<const SymbolId> origins,
                                                 std::initializer_list<EdgeKind> kinds, unsigned steps) {
  constexpr std::size_t kMostSymbols = 2000;
  std::unordered_map<SymbolId, Reach> reached;
  std::vector<SymbolId> frontier(origins.begin(), origins.end());
  for (unsigned step = 1; step <= steps; ++step) {
    for (const SymbolId id : std::exchange(frontier, {})) {
      if (step > 1 && reached.size() > kMostSymbols) break;
      const Symbol& symbol = graph.symbol(id);
      for (const Edge& edge : graph.edges_from(id.file)) {
        if (!std::ranges::contains(kinds, edge.kind)) continue;
        const bool inside = id.tag == 0 || (edge.line >= symbol.first_line && edge.line <= symbol.end_line);
        if (edge.kind == EdgeKind::inherit ? edge.from != id : !inside) continue;
        const Reach reach{step, step == 1 ? edge : reached.at(id).first};
        if (!reached.try_emplace(edge.to, reach).second) continue;
        const Symbol& target = graph.symbol(edge.to);
        if (is_callable(target.kind) || edge.kind == EdgeKind::inherit) frontier.push_back(edge.to);
        const Symbol& owner = graph.outline(edge.to.file).symbols[target.parent];
        if (is_type(owner.kind) && edge.kind != EdgeKind::inherit)
          reached.try_emplace({edge.to.file, owner.tag}, reach);
      }
    }
  }
  return reached;
}

}  // namespace pmm::search
