// `pmm confirm`: a reader vouches that a note still holds.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "memory/anchors/anchor.hpp"

namespace pmm {

/// Takes today's code as the baseline of the symbol anchors in the note at `line`, or with 0 in the whole document,
/// and returns them. `doc` is a path from the root, an absolute one or a memory's name; it may have been written by
/// this process a moment ago. Takes `lock_notes`, so call it after releasing that.
std::vector<Anchor> confirm(Project& project, std::string_view doc, std::uint32_t line = 0);

}  // namespace pmm
