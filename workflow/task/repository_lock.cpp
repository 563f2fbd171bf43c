#include "workflow/task/repository_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>

#include "support/text.hpp"

namespace pmm {

RepositoryLock::RepositoryLock(const Workspace& workspace)
    : output_(workspace.state_folder / "git.log"),
      lock_(::open((workspace.state_folder / "git.lock").c_str(), O_RDWR | O_CREAT | O_NOFOLLOW, 0666)) {
  while (!lock_ || ::flock(lock_.get(), LOCK_EX) != 0)
    if (errno != EINTR) fail_system("lock", workspace.state_folder.native());
}

// Closing would not be enough: a daemon that a git hook started may have inherited the lock.
RepositoryLock::~RepositoryLock() { ::flock(lock_.get(), LOCK_UN); }

Finished RepositoryLock::attempt(const fs::path& folder, const Git::Words& arguments) const {
  fs::remove(output_);
  const pid_t child = start_detached(Git::online(folder).launch(arguments), output_);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {.status = status == 0 ? 0 : 1, .err = read_file(output_).value_or("")};
}

void RepositoryLock::run(const fs::path& folder, const Git::Words& arguments) const {
  const Finished finished = attempt(folder, arguments);
  if (!finished.ok()) fail("git {} failed: {}", arguments.at(0), trim(finished.err));
}

}  // namespace pmm
