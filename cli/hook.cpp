// The process around a hook: whatever goes wrong, it exits 0, and soon.
#include "cli/hook.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "cli/command.hpp"
#include "support/json_input.hpp"
#include "workflow/setup/doctor.hpp"

namespace pmm {
namespace {

using std::chrono::milliseconds;

/// For what does not heed the deadline, such as an input that never closes or a stalled disk.
constexpr milliseconds kGrace{800};

milliseconds allowance() {
  const double chosen = number_at(parse_json(environment("PMM_HOOK_DEADLINE_MS").value_or("")), "");
  return milliseconds(chosen >= 1 && chosen < 1e7 ? static_cast<long>(chosen) : 200);
}

void exit_quietly_after(milliseconds time) {
  for (const int signal : {SIGALRM, SIGPIPE, SIGBUS, SIGSEGV, SIGABRT}) std::signal(signal, [](int) { ::_exit(0); });
  itimerval timer{};
  timer.it_value.tv_sec = time.count() / 1000;
  timer.it_value.tv_usec = static_cast<suseconds_t>(time.count() % 1000 * 1000);
  ::setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

Deadline hook_deadline() { return Deadline(allowance() * 9 / 10); }

int run_hook() {
  if (::isatty(STDIN_FILENO) != 0) {
    fmt::print(stderr, "pmm hook reads a Claude Code event as JSON from standard input. `pmm install` sets it up.\n");
    return 0;
  }
  try {
    const Deadline deadline = hook_deadline();
    exit_quietly_after(allowance() + kGrace);
    // Read even when disabled, so that the client never writes to a closed pipe.
    const std::string input = read_all(STDIN_FILENO, "the event", kMaxHookBytes);
    if (hooks_are_disabled()) return 0;
    answer_hook(parse_json(input), deadline,
                [](const Json& output) { write_all(STDOUT_FILENO, "the output", dump(output) + "\n"); });
  } catch (const std::exception& failure) {
    fmt::print(stderr, "pmm: {}\n", failure.what());
  }
  return 0;
}

}  // namespace pmm
