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

Finished RepositoryLock::try_git(const fs::path& folder, std::vector<std::string> arguments) const {
  fs::remove(output_);
  const pid_t child = start_detached(git_launch(folder, std::move(arguments)), output_);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {.status = status == 0 ? 0 : 1, .err = read_file(output_).value_or("")};
}

void RepositoryLock::git(const fs::path& folder, std::vector<std::string> arguments) const {
  const std::string command = arguments.at(0);
  const Finished finished = try_git(folder, std::move(arguments));
  if (!finished.ok()) fail("git {} failed: {}", command, trim(finished.err));
}

}  // namespace pmm
