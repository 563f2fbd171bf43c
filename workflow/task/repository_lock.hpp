// Changing branches and checkouts, one change at a time and never by half.
#pragma once

#include "index/workspace.hpp"
#include "support/git.hpp"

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
  Finished attempt(const fs::path& folder, const Git::Words& arguments) const;
  /// Fails with git's message.
  void run(const fs::path& folder, const Git::Words& arguments) const;

 private:
  fs::path output_;
  Descriptor lock_;
};

}  // namespace pmm
