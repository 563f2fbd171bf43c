// Descriptions of the commands, derived from their table.
#pragma once

#include <string>

#include "cli/command.hpp"

namespace pmm {

/// `pmm where SYMBOL [options]`
std::string synopsis(const Command& command);
/// For null, all commands by group.
std::string help_text(const Command* command);
std::string man_page();

}  // namespace pmm
