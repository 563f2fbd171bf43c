#include "query/calls.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <unordered_map>

#include "query/hierarchy.hpp"
#include "query/purpose.hpp"
#include "support/lists.hpp"

namespace pmm {
namespace {

/// Keeps the most certain call of each line, and puts them in the order of `callers_of`.
std::vector<Call> arranged(const Graph& graph, std::vector<Call> calls) {
  const auto site = [](const Call& call) { return std::pair(call.from, call.line); };
  std::ranges::stable_sort(calls, {}, [&](const Call& call) { return std::pair(site(call), call.how); });
  calls.erase(std::unique(calls.begin(), calls.end(), [&](const Call& a, const Call& b) { return site(a) == site(b); }),
              calls.end());

  std::unordered_map<FileId, Purpose> purposes;
  for (const Call& call : calls)
    if (!purposes.contains(call.from.file)) purposes[call.from.file] = purpose_of(graph.path(call.from.file));
  const auto place = [&](const Call& call) {
    return std::tuple(call.how, purposes[call.from.file], graph.path(call.from.file), call.line, call.from.tag);
  };
  std::ranges::sort(calls, {}, place);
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

  if (is_type(graph.symbol(definition.id).kind)) own.append_range(constructors_of(graph, definition.id));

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
    const bool first = asked.emplace(graph.name(id), graph.language(id.file), graph.symbol(id).kind).second;
    if (!first && definitions.size() > kMaxCandidates) continue;
    for (const Edge& edge : graph.possible_calls_to(id)) calls.push_back({edge.from, id, edge.line, How::possible});
  }
  return arranged(graph, std::move(calls));
}

std::vector<Call> callers_of(const Graph& graph, const Definition& definition) {
  std::vector<Call> calls = resolved_callers_of(graph, definition);
  calls.append_range(possible_callers_of(graph, {&definition, 1}));
  return calls;
}

std::vector<Call> callees_of(const Graph& graph, const Definition& definition) {
  const Symbol& outer = graph.symbol(definition.id);
  std::vector<Call> calls;
  const auto add = [&](const Edge& edge, std::vector<SymbolId> targets, How how) {
    keep_first(targets, kMaxCandidates);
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
  sort_distinct(calls, place);
  return calls;
}

bool dispatches(const Graph& graph, const Edge& edge) {
  if (edge.kind != EdgeKind::call && edge.kind != EdgeKind::reference) return false;
  // An override that calls the method with a body that it overrides is calling `super`.
  if (graph.symbol(edge.to).is(Symbol::declaration) || graph.name(edge.from) != graph.name(edge.to)) return true;
  return !std::ranges::contains(overridden_by(graph, edge.from), edge.to);
}

}  // namespace pmm
