// The notes that an agent should hear of now: on touching a file, or when a prompt calls for them.
// The cached names in each note settle most cases without a scan of the tree.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchored.hpp"
#include "workflow/session/log.hpp"
#include "workflow/session/timely.hpp"

namespace pmm {

struct Touch {
  std::string path;
  bool edited = false;
  std::optional<std::string> former;  ///< The file before the edit. If unknown, HEAD stands in for it.
};

/// A whole note, which a phrase in the prompt called for.
struct Triggered {
  std::string doc;
  std::string phrase;
  std::string text;  ///< Its start, with secrets masked.
};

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
