// Directory trees drawn in a code block, with branches or by indentation alone.
#pragma once

#include <string_view>
#include <vector>

#include "engine/prose/mentions.hpp"

namespace pmm {

/// One mention for each entry, with its span and line; none if the block is not a tree.
/// Entries below a placeholder, or below a folder outside the project such as `~/.shop/`, are left out.
std::vector<Mention> read_drawn_tree(std::string_view source, const Block& block);

}  // namespace pmm
