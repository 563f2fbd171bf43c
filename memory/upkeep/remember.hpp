// Writing a note that has passed the cold test.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/cold_test/cold_test.hpp"

namespace pmm {

/// `invariant`, `decision`, `mistake`, `rule`, `improvement` and `preference`.
std::vector<std::string> note_kinds();
struct RememberRequest {
  std::string text;
  std::string kind;   ///< One of `note_kinds`; empty for an invariant. A preference counts as `requested`.
  std::string title;  ///< Empty to take the first words.
  /// The parts of a decision or a mistake, if the text does not hold them already.
  std::string reason, trade_off, symptom, cause, prevention;
  std::string state;       ///< One of `state_sections`, to add a line to `current-state.md` instead of a note.
  std::string update;      ///< The name of a note to replace. Its old text is kept aside.
  bool shared = false;     ///< Write to the team's tracked folder.
  bool requested = false;  ///< The user asked for it in so many words: see `Scrutiny::requested`.
  bool force = false;      ///< Write whatever the verdict, unless the text holds a secret.
};

struct Remembered {
  ColdTest test;
  std::optional<std::string> written;  ///< The note's file; nothing if it was refused.
  std::string name;                    ///< Of the note.
  std::optional<std::string> backup;   ///< The file with the text that was replaced.
  std::vector<std::string> warnings;
};

/// Safe beside other writers. The note is on disk before its line in `MEMORY.md`, so a kill leaves at worst an orphan.
Remembered remember(Project& project, const RememberRequest& request);

}  // namespace pmm
