#include "query/deps.hpp"

#include <algorithm>
#include <map>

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
    if (edge.to.tag != 0 && ++uses[edge.to] == 1) dependency.symbols.push_back(edge.to);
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
  std::sort(dependencies.begin(), dependencies.end(),
            [&](const Dependency& a, const Dependency& b) { return graph.path(a.to) < graph.path(b.to); });
  return dependencies;
}

std::vector<Dependency> dependencies_on(const Graph& graph, FileId file) {
  std::vector<FileId> users = graph.dependants(file);
  std::sort(users.begin(), users.end(), [&](FileId a, FileId b) { return graph.path(a) < graph.path(b); });
  std::vector<Dependency> dependencies(users.size());
  parallel_for(
      users.size(),
      [&](std::size_t item, std::size_t) {
        for (Dependency& found : gather(graph, users[item], file)) dependencies[item] = std::move(found);
      },
      32);
  std::erase_if(dependencies, [](const Dependency& dependency) { return dependency.count == 0; });
  return dependencies;
}

}  // namespace pmm
