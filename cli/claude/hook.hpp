// `pmm hook`: Claude Code's events in, and what the model or the user should be told out.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "support/deadline.hpp"
#include "support/json.hpp"

namespace pmm {

/// The event for an edit holds the whole file.
constexpr std::size_t kMaxHookBytes = 16 << 20;

/// A hook's time with the index, from now: a little under 200 ms, which leaves time to answer.
/// `PMM_HOOK_DEADLINE_MS` replaces the 200.
Deadline hook_deadline();

/// Handles one event, and passes its output to `deliver` if there is any. It may then start a background refresh.
void answer_hook(const Json& event, const Deadline& deadline, const std::function<void(const Json&)>& deliver);

}  // namespace pmm
