// A hook's response in the client's JSON, and the process around it: whatever goes wrong, it exits 0, and soon.
#include "cli/claude/hook.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <print>

#include "cli/claude/context_view.hpp"
#include "cli/command.hpp"
#include "cli/delegation/brief_view.hpp"
#include "support/format.hpp"
#include "support/json_input.hpp"
#include "support/text.hpp"
#include "workflow/hook.hpp"

namespace pmm {
namespace {

using std::chrono::milliseconds;

/// For what does not heed the deadline, such as an input that never closes or a stalled disk.
constexpr milliseconds kGrace{800};

/// With more characters than this, the model gets only a preview.
constexpr std::size_t kMaxContext = 9900;
constexpr std::size_t kMaxNoticeBytes = 300;

std::string text_for_user(const HookResponse& response) {
  std::vector<std::string> lines = response.notices;
  if (response.context_percent)
    lines.push_back(formatted(
        "the context is {}% full. A handoff (/pmm:handoff) and a new session would do better than a compaction.",
        *response.context_percent));
  for (std::string& line : lines) line = "pmm: " + one_line(line, kMaxNoticeBytes);
  return printable(joined(lines, "\n"));
}

/// Null if there is nothing to say.
Json output_for(const std::string& event, const HookResponse& response) {
  Json specific;
  if (const std::string context = text_for_model(response); !context.empty())
    specific["additionalContext"] = printable(context.substr(0, kMaxContext));
  if (const std::optional<Objection>& objection = response.objection) {
    specific["permissionDecision"] = objection->decision == Objection::Decision::deny ? "deny" : "ask";
    specific["permissionDecisionReason"] = printable(objection->reason);
  }
  if (!response.amended_input.is_null()) specific["updatedInput"] = response.amended_input;

  Json output;
  if (!specific.is_null()) {
    specific["hookEventName"] = event;
    output["hookSpecificOutput"] = std::move(specific);
  }
  if (const std::string message = text_for_user(response); !message.empty()) output["systemMessage"] = message;
  if (response.reminder) output.update({{"decision", "block"}, {"reason", printable(*response.reminder)}});
  return output;
}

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

void answer_hook(const Json& event, const Deadline& deadline, const std::function<void(const Json&)>& deliver) {
  respond_to_event(event, deadline, delegate_text, [&](const HookResponse& response) {
    if (const Json output = output_for(text_at(event, "hook_event_name"), response); !output.is_null()) deliver(output);
  });
}

int run_hook() {
  if (::isatty(STDIN_FILENO) != 0) {
    std::println(stderr, "pmm hook reads a Claude Code event as JSON from standard input. `pmm install` sets it up.");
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
    std::println(stderr, "pmm: {}", failure.what());
  }
  return 0;
}

}  // namespace pmm
