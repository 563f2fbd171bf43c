#include "query/calls.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <unordered_map>

#include "grammars/source.hpp"
#include "query/purpose.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// What the edges of one kind lead to from `start`, at any distance, nearest first.
std::vector<SymbolId> ancestors(const Graph& graph, SymbolId start, EdgeKind kind) {
  std::vector<SymbolId> found{start};
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const Edge& edge : graph.edges_from(found[next].file))
      if (edge.kind == kind && edge.from == found[next] && std::count(found.begin(), found.end(), edge.to) == 0)
        found.push_back(edge.to);
  found.erase(found.begin());
  return found;
}

/// Keeps the most certain call of each line, and puts them in the order of `callers_of`.
std::vector<Call> arranged(const Graph& graph, std::vector<Call> calls) {
  const auto site = [](const Call& call) { return std::tie(call.from, call.line); };
  std::stable_sort(calls.begin(), calls.end(), [&](const Call& a, const Call& b) {
    return site(a) != site(b) ? site(a) < site(b) : a.how < b.how;
  });
  calls.erase(std::unique(calls.begin(), calls.end(), [&](const Call& a, const Call& b) { return site(a) == site(b); }),
              calls.end());

  std::unordered_map<FileId, Purpose> purposes;
  for (const Call& call : calls)
    if (!purposes.contains(call.from.file)) purposes[call.from.file] = purpose_of(graph.path(call.from.file));
  const auto place = [&](const Call& call) {
    return std::tuple(call.how, purposes[call.from.file], graph.path(call.from.file), call.line, call.from.tag);
  };
  std::sort(calls.begin(), calls.end(), [&](const Call& a, const Call& b) { return place(a) < place(b); });
  return calls;
}

/// A reference to a constructor is the construction of a type that inherits it.
bool is_call(const Graph& graph, const Edge& edge) {
  return edge.kind == EdgeKind::call ||
         (edge.kind == EdgeKind::reference && graph.symbol(edge.to).kind == Kind::constructor);
}

}  // namespace

std::string_view to_string(How how) {
  constexpr std::array kNames{"direct", "dispatch", "reference", "possible"};
  return kNames.at(static_cast<std::size_t>(how));
}

std::vector<Call> resolved_callers_of(const Graph& graph, const Definition& definition) {
  std::vector<SymbolId> own = definition.declarations;
  own.push_back(definition.id);

  if (is_type(graph.symbol(definition.id).kind)) {
    const std::vector<SymbolId> constructors = constructors_of(graph, definition.id);
    own.insert(own.end(), constructors.begin(), constructors.end());
  }

  std::vector<Call> calls;
  for (const SymbolId id : own) {
    for (const Edge& edge : graph.edges_to(id)) {
      if (edge.kind == EdgeKind::import || edge.kind == EdgeKind::override_) continue;

      calls.push_back({edge.from, definition.id, edge.line, is_call(graph, edge) ? How::direct : How::reference});
    }
    if (graph.symbol(id).kind == Kind::constructor) continue;
    for (const SymbolId base : overridden_by(graph, id))
      for (const Edge& edge : graph.edges_to(base))
        if (dispatches(graph, edge)) calls.push_back({edge.from, definition.id, edge.line, How::dispatch});
  }
  return arranged(graph, std::move(calls));
}

std::vector<Call> possible_callers_of(const Graph& graph, std::span<const Definition> definitions) {
  std::vector<Call> calls;
  std::set<std::tuple<std::string_view, std::string_view, Kind>> asked;
  for (const Definition& definition : definitions) {
    const SymbolId id = definition.id;
    // Namesakes share their possible calls, and asking for thousands of them would take quadratic time.
    const bool first = asked.emplace(graph.name(id), language_of(graph.path(id.file)), graph.symbol(id).kind).second;
    if (!first && definitions.size() > kMaxCandidates) continue;
    for (const Edge& edge : graph.possible_calls_to(id)) calls.push_back({edge.from, id, edge.line, How::possible});
  }
  return arranged(graph, std::move(calls));
}

std::vector<Call> callers_of(const Graph& graph, const Definition& definition) {
  std::vector<Call> calls = resolved_callers_of(graph, definition);
  const std::vector<Call> possible = possible_callers_of(graph, {&definition, 1});
  calls.insert(calls.end(), possible.begin(), possible.end());
  return calls;
}

std::vector<Call> callees_of(const Graph& graph, const Definition& definition) {
  const Symbol& outer = graph.symbol(definition.id);
  std::vector<Call> calls;
  const auto add = [&](const Edge& edge, std::vector<SymbolId> targets, How how) {
    targets.resize(std::min(targets.size(), kMaxCandidates));
    for (const SymbolId target : targets) calls.push_back({edge.from, target, edge.line, how});
  };
  for (const Edge& edge : graph.edges_from(definition.id.file)) {
    if (edge.line < outer.first_line || edge.line > outer.end_line || !encloses(graph, definition.id, edge.from))
      continue;
    if (is_call(graph, edge)) {
      add(edge, {edge.to}, How::direct);
      if (graph.symbol(edge.to).kind == Kind::method && dispatches(graph, edge))
        add(edge, heirs_of(graph, edge.to), How::dispatch);
    } else if (edge.kind == EdgeKind::possible_call) {
      add(edge, graph.candidates(edge), How::possible);
    } else if (edge.kind == EdgeKind::reference && is_callable(graph.symbol(edge.to).kind)) {
      add(edge, {edge.to}, How::reference);
    }
  }
  const auto place = [&](const Call& call) {
    return std::tuple(call.how, call.line, graph.path(call.to.file), graph.symbol(call.to).line, call.to.tag);
  };
  std::sort(calls.begin(), calls.end(), [&](const Call& a, const Call& b) { return place(a) < place(b); });
  calls.erase(
      std::unique(calls.begin(), calls.end(), [&](const Call& a, const Call& b) { return place(a) == place(b); }),
      calls.end());
  return calls;
}

bool dispatches(const Graph& graph, const Edge& edge) {
  if (edge.kind != EdgeKind::call && edge.kind != EdgeKind::reference) return false;
  // An override that calls the method with a body that it overrides is calling `super`.
  if (graph.symbol(edge.to).is(Symbol::declaration) || graph.name(edge.from) != graph.name(edge.to)) return true;
  const std::vector<SymbolId> above = overridden_by(graph, edge.from);
  return std::count(above.begin(), above.end(), edge.to) == 0;
}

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

  // Of the types with that name, the one whose path has most in common with the member's.
  const std::string_view path = graph.path(member.file);
  std::optional<SymbolId> best;
  std::pair<bool, std::ptrdiff_t> closest{false, -1};
  for (const SymbolId id : owner.empty() ? std::vector<SymbolId>() : graph.named(owner)) {
    const std::string_view other = graph.path(id.file);
    const std::pair closeness{folder_of(other) == folder_of(path),
                              std::mismatch(path.begin(), path.end(), other.begin(), other.end()).first - path.begin()};
    if (closeness <= closest || !is_type(graph.symbol(id).kind)) continue;
    best = id;
    closest = closeness;
  }
  return best;
}

}  // namespace pmm
