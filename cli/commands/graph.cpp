#include "cli/command.hpp"

namespace pmm {

Commands graph_commands() { return {}; }

}  // namespace pmm
