// `current-state.md`: its date and its entries. An edit keeps every other byte, and the file's own line ends.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "memory/notes/documents.hpp"

namespace pmm {

struct Verification {
  std::string date;  ///< `2026-05-30`; empty if the line has none that can be read.
  std::uint32_t line = 0;
};
/// The `Last verified` lines of a state file.
std::vector<Verification> find_verifications(const Document& state);

/// `phase`, `workarounds`, `pitfalls`, `debt` and `blockers`.
std::vector<std::string> state_sections();

struct StateEdit {
  std::string text;
  std::uint32_t line = 0;  ///< Of the entry.
};

/// Adds the entry at the end of one of `state_sections`, and the section if the file lacks it.
StateEdit with_entry(std::string_view source, std::string_view section, std::string_view entry);
/// Puts the entry in the place of the one that starts at `line`.
StateEdit with_entry_replaced(std::string_view source, std::uint32_t line, std::string_view entry);

}  // namespace pmm
