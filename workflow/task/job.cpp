#include "workflow/task/job.hpp"

#include <fcntl.h>
#include <poll.h>
#include <re2/re2.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "memory/secrets.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr int kPollMilliseconds = 5;
constexpr int kGracePolls = 3000 / kPollMilliseconds;

void nap() { ::poll(nullptr, 0, kPollMilliseconds); }

/// Runs in a forked child. The lifeline closes when pmm is done with the job, and equally when pmm is killed.
/// Until the job is gone, the child keeps pmm's locks.
[[noreturn]] void watch(int lifeline, pid_t group) {
  ::setsid();
  for (int stream = 0; stream < 3; ++stream) ::close(stream);
  for (char byte = 0; ::read(lifeline, &byte, 1) < 0 && errno == EINTR;) continue;
  if (::kill(-group, SIGTERM) == 0) {
    for (int left = kGracePolls; left > 0 && ::kill(-group, 0) == 0; --left) nap();
    ::kill(-group, SIGKILL);
  }
  ::_exit(0);
}

void mask_log(const fs::path& output) {
  const std::size_t size = fs::file_size(output);
  const std::string text = without_colours(tail_of(output, std::min(size, kMaxFileBytes)));
  if (const std::string masked = mask_secrets(text); masked != text || size > kMaxFileBytes)
    replace_file(output, masked);
}

}  // namespace

Job::Job(const Launch& launch, const fs::path& output) : output_(output), leader_(start_detached(launch, output)) {
  std::array<int, 2> ends{-1, -1};
  if (::pipe(ends.data()) == 0) watchdog_ = ::fork();
  if (watchdog_ == 0) {
    ::close(ends[1]);
    watch(ends[0], leader_);
  }
  const Descriptor far_end(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  if (watchdog_ < 0) {
    ::kill(-leader_, SIGKILL);
    fail_system("watch", launch.argv[0]);
  }
  ::fcntl(lifeline_.get(), F_SETFD, FD_CLOEXEC);
}

Job::~Job() {
  lifeline_ = Descriptor();
  if (!status_) ::waitpid(leader_, nullptr, 0);
  ::waitpid(watchdog_, nullptr, 0);
  try {
    mask_log(output_);
  } catch (const std::exception&) {
    ::unlink(output_.c_str());  // It may hold secrets.
  }
}

std::optional<int> Job::wait(std::chrono::milliseconds time) {
  for (const Deadline deadline(time); !status_ && !deadline.passed();) {
    if (int status = 0; ::waitpid(leader_, &status, WNOHANG) == leader_) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else {
      nap();
    }
  }
  return status_;
}

std::vector<std::string> shell_argv(std::string command, const std::vector<std::string>& tests) {
  static const RE2 placeholder(R"("\{tests\}"|'\{tests\}'|\{tests\})");
  const bool takes_tests = RE2::GlobalReplace(&command, placeholder, "\"$@\"") > 0;
  std::vector<std::string> argv{"/bin/sh", "-c", std::move(command), "sh"};
  if (takes_tests)
    for (const std::string& path : tests) argv.push_back(path.starts_with('-') ? "./" + path : path);
  return argv;
}

std::string tail_of(const fs::path& output, std::size_t bytes) {
  const Descriptor file(::open(output.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return {};
  const off_t start = std::max<off_t>(0, ::lseek(file.get(), 0, SEEK_END) - static_cast<off_t>(bytes));
  std::string text(bytes, '\0');
  text.resize(std::max<ssize_t>(0, ::pread(file.get(), text.data(), bytes, start)));
  if (start > 0) text.erase(0, text.find('\n') + 1);
  return text;
}

std::string without_colours(std::string text) {
  static const RE2 escape(R"(\x1b\[[0-9;?]*[A-Za-z])", RE2::Latin1);
  RE2::GlobalReplace(&text, escape, "");
  return text;
}

std::vector<std::string> last_lines(const fs::path& output, std::size_t count) {
  const std::string text = mask_secrets(without_colours(tail_of(output, 64 << 10)));
  const std::vector<std::string_view> all = lines_of(text);
  std::vector<std::string> lines;
  for (auto line = all.rbegin(); line != all.rend() && lines.size() < count; ++line)
    if (!trim(*line).empty()) lines.push_back(one_line(printable(*line), 200));
  return {lines.rbegin(), lines.rend()};
}

}  // namespace pmm
