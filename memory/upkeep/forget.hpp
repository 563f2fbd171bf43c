// `pmm forget`: the one way in which pmm removes a note.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "index/project.hpp"

namespace pmm {

struct Forgotten {
  std::string note;
  fs::path copy;
};

/// Removes a memory with its line in the index, or the note at `line` of any other document, after saving a copy.
Forgotten forget(Project& project, std::string_view doc, std::uint32_t line = 0);

}  // namespace pmm
