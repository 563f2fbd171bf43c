#include "query/definitions.hpp"

#include <algorithm>
#include <map>

#include "query/habits.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"

namespace pmm {
namespace {

// Each of many definitions would otherwise list each of many declarations.
constexpr std::ptrdiff_t kMaxDeclarations = 256;

/// What a declaration shares with its definition. Empty where a symbol without a body is one in its own right.
std::string pairing_key(const Graph& graph, SymbolId id) {
  const std::string_view language = graph.language(id.file);
  if (is_one_of(language, {"python", "typescript"})) return spell(graph, id);
  if (!is_c_family(language)) return {};
  const Outline& outline = graph.outline(id.file);
  const Symbol& symbol = graph.symbol(id);
  if (symbol.is(Symbol::hidden) && symbol.kind == Kind::function) return spell(graph, id);
  // Namespaces are left out, since a definition may rely on `using namespace`.
  std::string key(symbol.name.in(outline.names));
  for (const Symbol* outer = &outline.symbols[symbol.parent]; outer->kind > Kind::module;
       outer = &outline.symbols[outer->parent])
    key = formatted("{}.{}", outer->name.in(outline.names), key);
  return key;
}

}  // namespace

std::vector<Definition> group_definitions(const Graph& graph, std::span<const SymbolId> symbols) {
  std::map<std::string, std::vector<SymbolId>> declared;
  for (const SymbolId id : symbols)
    if (graph.symbol(id).is(Symbol::declaration)) declared[pairing_key(graph, id)].push_back(id);
  declared.erase("");

  std::vector<Definition> definitions;
  std::map<std::string, std::vector<SymbolId>> undefined = declared;
  for (const SymbolId id : symbols) {
    const std::string key = declared.empty() ? "" : pairing_key(graph, id);
    const auto announced = declared.find(key);
    if (announced == declared.end()) {
      definitions.push_back({id, {}});
    } else if (!graph.symbol(id).is(Symbol::declaration)) {
      const auto count = std::min(std::ssize(announced->second), kMaxDeclarations);
      definitions.push_back({id, {announced->second.begin(), announced->second.begin() + count}});
      undefined.erase(key);
    }
  }
  for (const auto& [key, ids] : undefined) definitions.push_back({ids.front(), {ids.begin() + 1, ids.end()}});
  std::stable_sort(definitions.begin(), definitions.end(), [&](const Definition& a, const Definition& b) {
    return a.id.file != b.id.file && purpose_of(graph.path(a.id.file)) < purpose_of(graph.path(b.id.file));
  });
  return definitions;
}

}  // namespace pmm
