// Telling, from its wording alone, whether a prompt says something that outlasts the task at hand.
#pragma once

#include <string_view>

namespace pmm {

/// From the weakest claim on memory to the strongest.
enum class Signal { none, constraint, decision, correction, preference, request };

/// Empty for `none`.
std::string_view to_string(Signal signal);

/// The user asked for it to be remembered, or stated a personal preference: the gate may not overrule that.
constexpr bool is_users_wish(Signal signal) { return signal >= Signal::preference; }

/// The strongest signal in English or Chinese. Questions, code, quotations and slash commands carry none, and only the
/// start and the end of a long prompt are read.
Signal signal_in(std::string_view prompt);

}  // namespace pmm
