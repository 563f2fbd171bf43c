#include "support/child.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "support/error.hpp"

namespace pmm {

Channel::Channel(Medium medium) {
  std::array<int, 2> ends{};
  if ((medium == pipe ? ::pipe(ends.data()) : ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data())) != 0)
    fail_system("open", "a pipe");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

int exit_code_of(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

}  // namespace pmm
