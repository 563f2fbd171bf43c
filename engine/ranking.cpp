#include "engine/ranking.hpp"

#include <cmath>
#include <numeric>

namespace pmm {

std::vector<float> page_rank(std::span<const std::vector<WeightedLink>> links, std::span<const float> preference,
                             float damping) {
  constexpr int kMaxRounds = 40;
  constexpr double kSettled = 1e-3;
  const double preferred = std::accumulate(preference.begin(), preference.end(), 0.0);
  std::vector<float> rank(links.size());
  for (int round = 0; round < kMaxRounds && preferred > 0; ++round) {
    std::vector<float> next(links.size());
    for (std::size_t node = 0; node < links.size(); ++node)
      for (const WeightedLink& link : links[node]) next[link.to] += damping * rank[node] * link.weight;
    const double restarting = 1 - std::accumulate(next.begin(), next.end(), 0.0);
    double moved = 0;
    for (std::size_t node = 0; node < links.size(); ++node) {
      next[node] += static_cast<float>(restarting * preference[node] / preferred);
      moved += std::abs(next[node] - rank[node]);
    }
    rank = std::move(next);
    if (moved < kSettled) break;
  }
  return rank;
}

}  // namespace pmm
