#include "query/hierarchy.hpp"

#include <algorithm>
#include <tuple>

#include "query/lookup.hpp"
#include "support/paths.hpp"

namespace pmm {
namespace {

/// What the edges of one kind lead to from `start`, at any distance, nearest first.
std::vector<SymbolId> ancestors(const Graph& graph, SymbolId start, EdgeKind kind) {
  std::vector<SymbolId> found{start};
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const Edge& edge : graph.ancestry_from(found[next].file))
      if (edge.kind == kind && edge.from == found[next] && !std::ranges::contains(found, edge.to))
        found.push_back(edge.to);
  found.erase(found.begin());
  return found;
}

}  // namespace

bool encloses(const Graph& graph, SymbolId outer, SymbolId inner) {
  if (outer.file != inner.file) return false;
  const Outline& outline = graph.outline(inner.file);
  const Symbol* symbol = &graph.symbol(inner);
  while (symbol->tag != outer.tag && symbol->tag != 0) symbol = &outline.symbols[symbol->parent];
  return symbol->tag == outer.tag;
}

std::vector<SymbolId> bases_of(const Graph& graph, SymbolId type) { return ancestors(graph, type, EdgeKind::inherit); }

std::vector<SymbolId> overridden_by(const Graph& graph, SymbolId method) {
  const Kind kind = graph.symbol(method).kind;
  if (kind != Kind::method && kind != Kind::field && kind != Kind::constructor) return {};
  return ancestors(graph, method, EdgeKind::override_);
}

std::vector<SymbolId> constructors_of(const Graph& graph, SymbolId type) {
  std::vector<SymbolId> constructors;
  const Outline& outline = graph.outline(type.file);
  for (const Symbol& symbol : outline.symbols)
    if (symbol.kind == Kind::constructor && outline.symbols[symbol.parent].tag == type.tag)
      constructors.push_back({type.file, symbol.tag});
  // C++ defines them outside the type, under its name.
  for (const SymbolId id : graph.named(graph.name(type)))
    if (graph.symbol(id).kind == Kind::constructor && !encloses(graph, type, id) && owner_of(graph, id) == type)
      constructors.push_back(id);
  return constructors;
}

std::vector<SymbolId> heirs_of(const Graph& graph, SymbolId id) {
  std::vector<SymbolId> heirs;
  for (const Edge& edge : graph.edges_to(id))
    if (edge.kind == EdgeKind::inherit || edge.kind == EdgeKind::override_) heirs.push_back(edge.from);
  return heirs;
}

std::optional<SymbolId> owner_of(const Graph& graph, SymbolId member) {
  const Outline& outline = graph.outline(member.file);
  const Symbol& symbol = graph.symbol(member);
  const Symbol& parent = outline.symbols[symbol.parent];
  if (is_type(parent.kind)) return SymbolId{member.file, parent.tag};

  const std::string_view written = symbol.name.in(outline.names);
  const std::size_t prefix = written.size() - outline.name(symbol).size();
  if (prefix == 0 && parent.kind != Kind::extension) return std::nullopt;
  const std::string_view owner = prefix == 0 ? outline.name(parent) : last_name_of(written.substr(0, prefix - 1));

  if (owner.empty()) return std::nullopt;
  // Of the types with that name, the one nearest to the member. Beside each other, `cart.cpp` is nearest to `cart.h`.
  const std::string_view path = graph.path(member.file);
  const auto nearness = [&](SymbolId type) {
    const std::string_view other = graph.path(type.file);
    return std::tuple(folder_of(other) == folder_of(path), shared_folders(other, path), stem_of(other) == stem_of(path),
                      other == path);
  };
  std::vector<SymbolId> types = graph.named(owner);
  std::erase_if(types, [&](SymbolId id) { return !is_type(graph.symbol(id).kind); });
  return types.empty() ? std::nullopt : std::optional(std::ranges::max(types, {}, nearness));
}

}  // namespace pmm
