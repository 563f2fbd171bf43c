#pragma once

#include "cli/shell/command_line.hpp"

namespace pmm {

struct ParsedLine {
  enum class Wish { run, help, version };

  Wish wish = Wish::run;
  const Command* command = nullptr;
  Arguments arguments;
};

/// Fails with a message that names the wrong word, and suggests a near one.
ParsedLine parse_request(WordSpan words);

}  // namespace pmm
