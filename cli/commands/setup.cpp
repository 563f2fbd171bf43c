#include "cli/command.hpp"

namespace pmm {

Commands setup_commands() { return {}; }

}  // namespace pmm
