#include "query/atlas.hpp"

#include <algorithm>

#include "support/lists.hpp"
#include "support/parallel.hpp"

namespace pmm {
namespace {

bool is_landmark(const Symbol& symbol, const Symbol& parent) {
  if (symbol.is(Symbol::test)) return true;
  if (symbol.is(Symbol::local) || symbol.kind == Kind::module) return false;
  return symbol.kind < Kind::field || (symbol.kind != Kind::field && parent.kind <= Kind::module);
}

void add_landmarks(const Graph& graph, FileId file, Atlas& atlas) {
  const std::vector<Symbol>& symbols = graph.outline(file).symbols;
  std::vector<std::uint32_t> landmarks;
  for (const Symbol& symbol : symbols) {
    const auto next = static_cast<std::uint32_t>(atlas.landmarks.size());
    const std::uint32_t holder = landmarks.empty() ? next : landmarks[symbol.parent];
    const bool own = landmarks.empty() || is_landmark(symbol, symbols[symbol.parent]);
    if (own) atlas.landmarks.push_back({{file, symbol.tag}, holder});
    landmarks.push_back(own ? next : holder);
    atlas.landmark_of[{file, symbol.tag}] = landmarks.back();
  }
}

void add_uses(const Graph& graph, FileId file, Atlas& atlas) {
  std::vector<std::tuple<std::uint32_t, bool, std::uint32_t>> links;
  for (const Edge& edge : graph.edges_from(file))
    if (is_use(edge))
      links.emplace_back(atlas.landmark_of.at(edge.from), edge.kind == EdgeKind::override_,
                         atlas.landmark_of.at(edge.to));
  sort_distinct(links);
  for (const auto& [from, overrides, to] : links)
    if (from != to) (overrides ? atlas.landmarks[from].overrides : atlas.landmarks[from].uses).push_back(to);
}

}  // namespace

Atlas atlas_of(const Graph& graph) {
  const std::span<const FileId> files = graph.files();
  Atlas atlas;
  for (const FileId file : files) add_landmarks(graph, file, atlas);
  parallel_for(files.size(), 16, [&](std::size_t item) { add_uses(graph, files[item], atlas); });
  return atlas;
}

}  // namespace pmm
