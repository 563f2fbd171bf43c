// The notes that an agent should hear of now: on touching a file, or when a prompt calls for them.
// The cached names in each note settle most cases without a scan of the tree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/anchored.hpp"
#include "workflow/session/log.hpp"
#include "workflow/session/timely.hpp"
#include "workflow/session/touches.hpp"
#include "workflow/session/triggers.hpp"

namespace pmm {

struct Cues {
  std::vector<Anchor> broken;  ///< By the edit.
  std::vector<AnchoredNote> notes;
  std::vector<Triggered> triggered;
  std::size_t held_back = 0;  ///< Further notes and broken anchors, which were too many for one message.
};

/// Each note is given once to each agent of a session; a subagent hears nothing of what its parent did.
struct Listener {
  const SessionLog& log;
  std::string_view agent_id;  ///< Empty for the main agent.
};

Cues cues_for_files(TimelyIndex& index, const Listener& listener, const std::vector<Touch>& touches);
Cues cues_for_prompt(TimelyIndex& index, const Listener& listener, std::string_view prompt);

}  // namespace pmm
