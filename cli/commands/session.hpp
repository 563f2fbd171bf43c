#pragma once

#include "cli/command.hpp"

namespace pmm {

/// `context`, `session …` and `capture …`: the part of `claude_commands` that reads and writes the session log.
Commands session_commands();

}  // namespace pmm
