#include "memory/check/cycles.hpp"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>

namespace pmm::rules {
namespace {

/// Tarjan's algorithm, without recursion. Returns each node's component.
std::vector<std::size_t> components_of(const Successors& successors) {
  constexpr std::size_t kNone = SIZE_MAX;
  std::vector<std::size_t> order(successors.size(), kNone);
  std::vector<std::size_t> low(successors.size());
  std::vector<std::size_t> component(successors.size(), kNone);
  std::vector<std::size_t> open;
  std::size_t visited = 0;
  for (std::size_t start = 0; start < successors.size(); ++start) {
    std::vector<std::pair<std::size_t, std::size_t>> path;  // Each node with its next edge.
    if (order[start] == kNone) path.emplace_back(start, 0);
    while (!path.empty()) {
      const auto [node, next] = path.back();
      if (order[node] == kNone) {
        order[node] = low[node] = visited++;
        open.push_back(node);
      }
      if (next < successors[node].size()) {
        const std::size_t target = successors[node][next];
        if (order[target] == kNone) {
          path.emplace_back(target, 0);
          continue;
        }
        if (component[target] == kNone) low[node] = std::min(low[node], low[target]);
        ++path.back().second;
        continue;
      }
      for (; low[node] == order[node] && component[node] == kNone; open.pop_back()) component[open.back()] = node;
      path.pop_back();
    }
  }
  return component;
}

/// The shortest way from a node back to itself, within its component.
std::vector<std::size_t> cycle_through(std::size_t start, const Successors& successors,
                                       const std::vector<std::size_t>& component) {
  std::map<std::size_t, std::size_t> previous;
  for (std::deque<std::size_t> queue{start}; !queue.empty() && !previous.contains(start); queue.pop_front())
    for (const std::size_t target : successors[queue.front()])
      if (component[target] == component[start] && previous.try_emplace(target, queue.front()).second)
        queue.push_back(target);
  if (!previous.contains(start)) return {};
  std::vector<std::size_t> cycle{start};
  do cycle.push_back(previous[cycle.back()]);
  while (cycle.back() != start);
  std::ranges::reverse(cycle);
  return cycle;
}

}  // namespace

std::vector<std::vector<std::size_t>> find_cycles(const Successors& successors) {
  const std::vector<std::size_t> component = components_of(successors);
  std::vector<bool> seen(successors.size());
  std::vector<std::vector<std::size_t>> cycles;
  for (std::size_t node = 0; node < successors.size(); ++node) {
    if (seen[component[node]]) continue;
    seen[component[node]] = true;
    if (std::vector<std::size_t> cycle = cycle_through(node, successors, component); !cycle.empty())
      cycles.push_back(std::move(cycle));
  }
  return cycles;
}

}  // namespace pmm::rules
