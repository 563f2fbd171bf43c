#include "query/deps.hpp"

#include <algorithm>
#include <map>

#include "support/lists.hpp"
#include "support/parallel.hpp"

namespace pmm {
namespace {

/// The dependencies of `from`: on `only`, or on every file if that is `kNoFile`.
std::vector<Dependency> gather(const Graph& graph, FileId from, FileId only) {
  std::map<FileId, Dependency> by_file;
  std::unordered_map<SymbolId, std::uint32_t> uses;
  for (const Edge& edge : graph.edges_from(from)) {
    const FileId to = edge.to.file;
    if (edge.kind == EdgeKind::possible_call || to == from || (only != kNoFile && to != only)) continue;
    Dependency& dependency = by_file.try_emplace(to, Dependency{from, to, edge.line}).first->second;
    dependency.line = std::min(dependency.line, edge.line);
    ++dependency.count;
    if (!is_file(edge.to) && ++uses[edge.to] == 1) dependency.symbols.push_back(edge.to);
  }
  std::vector<Dependency> dependencies;
  for (auto& [to, dependency] : by_file) {
    std::sort(dependency.symbols.begin(), dependency.symbols.end(),
              [&](SymbolId a, SymbolId b) { return std::pair(uses[b], a.tag) < std::pair(uses[a], b.tag); });
    dependencies.push_back(std::move(dependency));
  }
  return dependencies;
}

}  // namespace

std::vector<Dependency> dependencies_of(const Graph& graph, FileId file) {
  std::vector<Dependency> dependencies = gather(graph, file, kNoFile);
  std::ranges::sort(dependencies, {}, [&](const Dependency& one) { return graph.path(one.to); });
  return dependencies;
}

std::vector<Dependency> dependencies_on(const Graph& graph, FileId file) {
  std::vector<FileId> users = graph.dependants(file);
  graph.sort_by_path(users);
  return flattened(parallel_map(users, 32, [&](FileId user) { return gather(graph, user, file); }));
}

}  // namespace pmm
