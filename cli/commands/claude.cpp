#include "cli/command.hpp"

namespace pmm {

Commands claude_commands() { return {}; }

}  // namespace pmm
