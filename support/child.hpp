// What any code that starts a child process needs: channels to it, and the meaning of its end.
#pragma once

#include "support/files.hpp"

namespace pmm {

/// Both ends block, and a program that is started inherits neither.
struct Channel {
  /// Sockets, unlike pipes, can be written without risking SIGPIPE.
  enum Medium { pipe, socket };

  Descriptor reading;
  Descriptor writing;

  explicit Channel(Medium medium = pipe);
};

/// From the status that `waitpid` gives: the exit code, or 128 plus the signal.
int exit_code_of(int wait_status);

}  // namespace pmm
