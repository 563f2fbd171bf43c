#include "workflow/session/timely.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>

#include "support/process.hpp"
#include "support/self.hpp"

namespace pmm {
namespace {

/// Runs `pmm COMMAND` detached and at the lowest priority, unless one started this way is still running.
void start_in_background(const Workspace& workspace, const std::string& command) {
  fs::create_directories(workspace.cache_folder);
  // The child inherits the descriptor, and with it holds the lock until it ends.
  const Descriptor lock(
      ::open((workspace.cache_folder / "background.lock").c_str(), O_RDWR | O_CREAT | O_NOFOLLOW, 0666));
  if (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) return;
  ::setpriority(PRIO_PROCESS, 0, 19);
  start_detached({.argv = {own_executable(), command, "--root", workspace.root}, .folder = workspace.root});
}

}  // namespace

bool TimelyIndex::consult(const std::function<void()>& work) {
  graph_is_late_ = graph_is_late_ || !attempt([&] { project_.graph(); });
  return !graph_is_late_ && attempt(work);
}

bool TimelyIndex::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const OutOfTime&) {
    notes_are_late_ = true;
  } catch (const Damaged&) {
    if (!project_.options().deadline.is_set()) throw;  // With time to spare, the command rebuilds and starts again.
    damaged_ = true;
  }
  return false;
}

void TimelyIndex::catch_up() const {
  if (damaged_) Project(project_.workspace(), {}).drop_caches();
  if (damaged_ || graph_is_late_) {
    start_in_background(project_.workspace(), "index");
  } else if (notes_are_late_) {
    start_in_background(project_.workspace(), "check");
  }
}

}  // namespace pmm
