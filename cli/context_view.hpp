// Renders what hooks tell the model.
#pragma once

#include <cstddef>
#include <string>

#include "workflow/capture/capture.hpp"
#include "workflow/session/cues.hpp"
#include "workflow/session/orientation.hpp"

namespace pmm {

/// Tokens are estimated, so this leaves a margin below 2,000.
constexpr std::size_t kContextBudget = 1700;

/// The session's working state, if it has any, and then the orientation. A budget of 0 cuts nothing.
std::string context_text(const WorkingState& state, const Orientation& orientation, std::size_t budget);
Json context_json(const WorkingState& state, const Orientation& orientation);

/// Empty if there are none.
std::string cues_text(const Cues& cues);

/// What the working agent is to do about a candidate note.
std::string directive_for(Signal signal);
std::string directive_for(const Workaround& workaround);

}  // namespace pmm
