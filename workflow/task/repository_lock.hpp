// Changing branches and checkouts, one change at a time and never by half.
#pragma once

#include <string>
#include <vector>

#include "index/workspace.hpp"
#include "support/process.hpp"

namespace pmm {

/// Git that is killed in mid-change leaves lock files and half a checkout. So it runs here in a session of its own and
/// shares the lock: if pmm is killed, git finishes, and the next pmm waits for it. Not reentrant.
class RepositoryLock {
 public:
  explicit RepositoryLock(const Workspace& workspace);
  RepositoryLock(const RepositoryLock&) = delete;
  RepositoryLock& operator=(const RepositoryLock&) = delete;
  ~RepositoryLock();

  /// All that git prints is in `err`.
  Finished try_git(const fs::path& folder, std::vector<std::string> arguments) const;
  /// Fails with git's message.
  void git(const fs::path& folder, std::vector<std::string> arguments) const;

 private:
  fs::path output_;
  Descriptor lock_;
};

}  // namespace pmm
