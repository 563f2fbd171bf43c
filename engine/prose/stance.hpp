// The wording by which a note speaks of code that is meant to be absent.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "engine/prose/mentions.hpp"

namespace pmm {

/// What the words around a mention say about whether it should exist.
enum class Stance : std::uint8_t {
  asserted,
  doubtful,  ///< Its note or section speaks of removing, replacing or avoiding something.
  disowned,  ///< It is itself called removed, forbidden or an example, so its absence is no fault.
};

Stance stance_on(const Mention& mention, std::string_view source, std::span<const Block> blocks);

}  // namespace pmm
