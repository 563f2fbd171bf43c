#include "cli/command.hpp"

namespace pmm {

Commands gate_commands() { return {}; }

}  // namespace pmm
