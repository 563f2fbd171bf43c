// Finding the notes that bear on some words, files or symbols.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct RecallRequest {
  /// Words, files and symbols in any mix. With none, every note of the wanted kinds matches.
  std::vector<std::string> subjects;
  /// Such as `rule` or `mistake`; empty for all. The entries of `.pm/SUBAGENT-RULES.md` are rules, those of
  /// `.pm/MISTAKES.md` mistakes, and those of a `DECISIONS.md` decisions.
  std::vector<std::string> kinds;
};

struct RecalledNote {
  std::string doc;
  std::uint32_t line = 0;
  std::string name;  ///< Of a note that has a file of its own; otherwise its heading, if any.
  std::string kind;  ///< Empty if the note has none.
  std::string text;  ///< With secrets masked.
  /// `ok`; `changed` or `stale` by the worst of its anchors; or `superseded` for a decision that is history.
  std::string status;
  std::string why;  ///< How it was found, such as "on `Cart.total`, which `charge` calls"; empty if by its words.
  double score = 0;
};

/// Every match, the best first. The caller cuts the list to its budget.
std::vector<RecalledNote> recall(Project& project, const RecallRequest& request);

}  // namespace pmm
