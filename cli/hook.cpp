#include "cli/command.hpp"

namespace pmm {

int run_hook() { return 0; }

}  // namespace pmm
