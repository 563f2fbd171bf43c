#include "cli/command.hpp"

namespace pmm {

Commands task_commands() { return {}; }

}  // namespace pmm
