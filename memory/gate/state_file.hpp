// Editing the entries of `current-state.md`. Every other byte stays, and new lines get the file's own line ends.
#pragma once

#include <string>
#include <string_view>

#include "memory/documents.hpp"

namespace pmm::gate {

struct StateEdit {
  std::string text;
  std::uint32_t line = 0;  ///< Of the entry.
};

/// Adds the entry at the end of one of `state_sections`, and the section if the file lacks it.
StateEdit with_entry(std::string_view source, std::string_view section, std::string_view entry);
/// Puts the entry in the place of the one that starts at `line`.
StateEdit with_entry_replaced(std::string_view source, std::uint32_t line, std::string_view entry);

}  // namespace pmm::gate
