#pragma once

#include <string>

#include "cli/shell/command_line.hpp"

namespace pmm {

/// What can stand as the last word, one `word<TAB>description` a line. Nothing if it is for the shell to offer files.
std::string complete(WordSpan words);

}  // namespace pmm
