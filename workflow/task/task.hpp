// A task is its log. Everything else about it is what replaying that log gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/json.hpp"

namespace pmm {

/// A step that pmm declines, having changed nothing. Its message says what can be done instead.
struct Refusal : Error {
  using Error::Error;
};

template <class... Args>
[[noreturn]] void refuse(std::format_string<Args...> format, Args&&... args) {
  throw Refusal(formatted(format, std::forward<Args>(args)...));
}

enum class TaskState : std::uint8_t {
  backlog,
  planned,
  approved,
  running,
  paused,
  parked,  ///< Waiting for the answer to a question.
  failed,  ///< The last attempt did.
  verified,
  proposed,  ///< Its pull request is open.
  merged,
  cancelled,
};
std::string_view to_string(TaskState state);
std::vector<std::string> task_state_names();

enum class TaskStep : std::uint8_t { plan, approve, start, pause, resume, verify, merge, cancel };

/// What a person approves, and the gate holds the work to.
struct TaskPlan {
  std::string text;
  std::vector<std::string> targets;  ///< Files, folders and symbols.
  std::vector<std::string> criteria;
  std::vector<std::string> scope;   ///< Paths and globs that may change.
  std::vector<std::string> exempt;  ///< Those that may hold what looks like a secret or a dangerous command.
};
/// Whether one of the patterns is the path, a folder above it, or a glob that matches either.
bool covers(const std::vector<std::string>& patterns, std::string_view path);

struct TaskPlace {
  std::string base;  ///< The commit it started from.
  std::string branch;
  std::string into;  ///< The branch it started from; empty if HEAD was detached.
  fs::path worktree;
  fs::path origin;  ///< The checkout it started from.
};

struct GateCheck {
  enum class Outcome : std::uint8_t { passed, failed, skipped };

  std::string name;
  Outcome outcome = Outcome::passed;
  std::string summary;
  std::vector<std::string> details;
  std::string output;  ///< The file with all that its commands printed.

  bool failed() const { return outcome == Outcome::failed; }
};
std::string_view to_string(GateCheck::Outcome outcome);

struct GateReport {
  std::string commit;
  std::string base;
  std::vector<GateCheck> checks;

  std::vector<std::string> failed_checks() const;
  bool passed() const { return failed_checks().empty(); }
  Json to_json() const;
  static GateReport from_json(const Json& json);
};

/// Where the task stands on the ladder of retries.
enum class Hurdle : std::uint8_t { none, root_cause, person };

struct Task {
  std::string id;
  std::string title;
  std::string goal;
  std::string sprint;
  std::string tier;
  std::vector<std::string> after;  ///< The tasks that must be merged first.
  std::string rework_of;
  TaskPlan plan;
  TaskState state = TaskState::backlog;

  std::optional<TaskPlace> place;  ///< Once started.
  bool prepared = false;           ///< `task.setup` has run in the worktree.
  /// Files outside git that the configured commands made in the worktree, and that are nobody's work.
  std::set<std::string> by_products;

  std::vector<std::string> worker;  ///< The command line that `start --run` chose.
  long stall_seconds = 0;
  bool worker_alive = false;
  std::size_t launches = 0;
  bool reminded = false;

  std::size_t attempt = 0;
  std::size_t failures = 0;
  bool attempt_over = false;  ///< It failed, and the next has not begun.
  bool cleared = false;       ///< A person has allowed another since.
  std::string failure;        ///< Why the last failed attempt did.
  std::string root_cause;
  std::optional<GateReport> report;  ///< The latest.

  std::string question;
  std::string pull_request;
  std::string issue;
  std::string issue_digest;  ///< Of what the issue was last given.

  std::vector<Json> log;

  /// Adds an event to the log. One of an unknown kind, from a later release, changes nothing else.
  void apply(Json event);

  std::string chosen_tier() const { return tier.empty() ? "medium" : tier; }
  bool is_open() const { return state != TaskState::merged && state != TaskState::cancelled; }
  /// Whether a worker may be at it.
  bool is_active() const;
  Hurdle hurdle() const;
  bool allows(TaskStep step) const;
  std::vector<std::string> legal_steps() const;
  /// Refuses an illegal step, naming the legal ones.
  void require(TaskStep step) const;
  /// What it waits for, with the command to run.
  std::string next() const;
};

/// The task that `PMM_TASK` names: this process descends from its background worker.
std::optional<std::string> own_task();

/// The first digits of a commit's hash.
std::string_view abbreviated(std::string_view commit);
/// "a, b, c and 4 more".
std::string some_of(const std::vector<std::string>& items, std::size_t count = 5);

}  // namespace pmm
