// The Bash grammar fails on much that follows a here-document's marker, as in `python3 - <<EOF 2>&1 | tail`.
#pragma once

#include <string_view>

#include "grammars/shell.hpp"

namespace pmm {

/// As `parse_shell`. If that fails, reads the line without its here-documents, provided that they are only data.
ShellLine parse_around_here_documents(std::string_view line);

}  // namespace pmm
