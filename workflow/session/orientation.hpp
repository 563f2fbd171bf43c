// What a session should know as it starts, beyond what Claude Code loads by itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memory/anchors/anchor.hpp"
#include "memory/notes/documents.hpp"
#include "memory/upkeep/review.hpp"
#include "workflow/session/continuity.hpp"
#include "workflow/session/timely.hpp"
#include "workflow/task/reminders.hpp"

namespace pmm {

struct TeamNote {
  std::string doc;
  std::string cue;
};

struct Orientation {
  std::string state_file;   ///< Empty if there is none, or if the client loads it.
  std::vector<Note> state;  ///< Its entries, each on one line.
  std::vector<TeamNote> team_notes;
  std::optional<Handoff> handoff;
  std::optional<std::string> interrupted;  ///< The previous session, if an API failure ended it.
  std::vector<OpenTask> tasks;
  std::vector<Anchor> stale;  ///< And after them, those whose code has changed.
  Review since;
  std::string example;   ///< A symbol that `pmm callers` answers for; empty if the graph was not ready.
  bool complete = true;  ///< False if stale notes or changes may be missing, for lack of time.
};

/// What needs the graph or git is left out if it would pass the deadline. Secrets are masked.
Orientation orient(TimelyIndex& index, std::string_view session);

/// What the status line says of the project.
struct Glance {
  bool time_for_handoff = false;
  std::optional<std::size_t> stale_notes;  ///< Nothing if there was no time to tell.
};

/// Passes the context's use on to the hooks of the session. Nothing where hooks are idle.
std::optional<Glance> glance_at(Project& project, std::string_view session, std::optional<int> context_percent);

}  // namespace pmm
