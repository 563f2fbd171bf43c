#include "workflow/task/job.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "support/child.hpp"

namespace pmm {
namespace {

constexpr int kPollMilliseconds = 5;
constexpr int kGracePolls = 3000 / kPollMilliseconds;
constexpr std::size_t kReadBytes = 64 << 10;
constexpr std::size_t kLargestPipe = 1 << 20;

/// Runs in a forked child. The lifeline closes when pmm is done with the job, and equally when pmm is killed.
/// Until the job is gone, the child keeps pmm's locks.
[[noreturn]] void watch(int lifeline, pid_t group) {
  ::setsid();
  for (int stream = 0; stream < 3; ++stream) ::close(stream);
  for (char byte = 0; ::read(lifeline, &byte, 1) < 0 && errno == EINTR;) continue;
  if (::kill(-group, SIGTERM) == 0) {
    for (int left = kGracePolls; left > 0 && ::kill(-group, 0) == 0; --left) ::poll(nullptr, 0, kPollMilliseconds);
    ::kill(-group, SIGKILL);
  }
  ::_exit(0);
}

}  // namespace

Job::Job(const Launch& launch, const fs::path& output) : log_(output) {
  Channel printed;
  Channel lifeline;
  leader_ = start_detached(launch, formatted("/dev/fd/{}", printed.writing.get()));
  printed.writing = Descriptor();
  watchdog_ = ::fork();
  if (watchdog_ == 0) {
    lifeline.writing = Descriptor();
    watch(lifeline.reading.get(), leader_);
  }
  if (watchdog_ < 0) {
    ::kill(-leader_, SIGKILL);
    fail_system("watch", launch.argv[0]);
  }
  pipe_ = std::move(printed.reading);
  lifeline_ = std::move(lifeline.writing);
}

Job::~Job() {
  lifeline_ = Descriptor();
  try {
    for (; ::waitpid(watchdog_, nullptr, WNOHANG) == 0; reap()) relay(kPollMilliseconds);
    relay_rest();
    log_.cut_to_limit();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the watchdog ends the job without the log.
  }
  if (!status_) ::waitpid(leader_, nullptr, 0);
}

std::optional<int> Job::wait(std::chrono::milliseconds time) {
  for (const Deadline deadline(time); !status_ && !deadline.passed(); reap()) relay(kPollMilliseconds);
  if (status_) relay_rest();
  return status_;
}

bool Job::relay(int milliseconds) {
  pollfd ready{pipe_.get(), POLLIN, 0};
  if (::poll(&ready, 1, milliseconds) <= 0) return false;
  std::array<char, kReadBytes> buffer;
  const ssize_t count = ::read(pipe_.get(), buffer.data(), buffer.size());
  if (count == 0) pipe_ = Descriptor();
  if (count <= 0) return false;
  bytes_printed_ += count;
  log_.add({buffer.data(), static_cast<std::size_t>(count)});
  return true;
}

/// Not up to the end of the pipe, which a daemon that the command started may hold open for ever.
void Job::relay_rest() {
  for (std::size_t left = kLargestPipe / kReadBytes; left > 0 && relay(0); --left) continue;
  log_.end_line();
}

void Job::reap() {
  if (int status = 0; !status_ && ::waitpid(leader_, &status, WNOHANG) == leader_) status_ = exit_code_of(status);
}

}  // namespace pmm
