#include "cli/command.hpp"

namespace pmm {

Commands note_commands() { return {}; }

}  // namespace pmm
