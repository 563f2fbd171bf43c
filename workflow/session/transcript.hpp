// Claude Code's own record of a conversation: one JSON row a line, in a format that is not ours and can be huge.
// It is read from the end, and only the rows that may matter are parsed.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace pmm {

/// Whether the client submitted this prompt itself, as it does when a background subagent reports back.
bool is_notification(std::string_view prompt);

struct Activity {
  std::string_view type;  ///< Of the event that logs it: a request, a read or an edit.
  std::string time;
  std::string text;  ///< The user's words, or the file's absolute path.
};

/// What the user asked and which files the agent touched, oldest first: as far back as the deadline allows, and at
/// most the latest `limit` requests and as many files.
std::vector<Activity> recent_activity(const fs::path& transcript, std::size_t limit, const Deadline& deadline);

/// The size of the context at the last reply; 0 if it is unknown or was compacted since.
std::size_t context_tokens(const fs::path& transcript);

/// The conversation as text, with tool calls and their results cut to a line and secrets masked.
std::string readable(const fs::path& transcript, const Deadline& deadline);

}  // namespace pmm
