#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pmm {

struct WeightedLink {
  std::uint32_t to = 0;
  float weight = 0;
};

/// PageRank. `links[n]` leaves node n, with weights that sum to at most 1; what they leave over, like the undamped
/// share, restarts at a node drawn by `preference`, which need not be normalised. The ranks sum to 1.
std::vector<float> page_rank(std::span<const std::vector<WeightedLink>> links, std::span<const float> preference,
                             float damping);

}  // namespace pmm
