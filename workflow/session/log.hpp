// What happened in each Claude Code session. A session has a folder under `sessions/` in the state folder, which only
// its owner can read. Its `log.jsonl` is append-only, with one event a line: docs/sessions.md lists their fields.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "support/json_input.hpp"

namespace pmm {

/// The `type` of an event.
namespace event {
constexpr std::string_view start = "start";            ///< `source`, `root`, `transcript`
constexpr std::string_view request = "request";        ///< The user's `text`, and the `signal` in it.
constexpr std::string_view read = "read";              ///< `file`
constexpr std::string_view edit = "edit";              ///< `file`
constexpr std::string_view shown = "shown";            ///< `notes` that reached an agent, each as `doc:line`.
constexpr std::string_view checkpoint = "checkpoint";  ///< The state was saved. `reason`: compact, failure or end.
constexpr std::string_view handoff = "handoff";        ///< `summary`, `handoff`, `root`
constexpr std::string_view subagent = "subagent";      ///< One has stopped: `id`, `agent`, `result`.
constexpr std::string_view written = "written";        ///< A note was written: `text`.
constexpr std::string_view rejected = "rejected";      ///< A candidate note was refused: `text`, `by`.
}  // namespace event

class SessionLog {
 public:
  /// Makes nothing until something is written. An id that is no plain file name is replaced by its hash.
  SessionLog(const Workspace& workspace, std::string_view id);

  const std::string& id() const { return id_; }
  bool exists() const;

  /// Adds `v`, `type` and, unless it is given, `time`. Masks secrets in every string. Safe beside other writers.
  void record(std::string_view type, const Json& fields) const;
  /// The latest `limit` events, of one type or of all, oldest first. A damaged line is passed over.
  std::vector<Json> events(std::string_view type = {}, std::size_t limit = 100'000) const;
  /// Null if there is none.
  Json last(std::string_view type) const;

  /// Files beside the log, for a subagent's transcript or a value that hooks pass on. Secrets are masked.
  void put(std::string_view name, std::string_view text) const;
  std::optional<std::string> get(std::string_view name) const;
  void drop(std::string_view name) const;
  /// A queue of lines, each of which one caller of `take` gets.
  void enqueue(std::string_view name, std::string_view line) const;
  std::string take(std::string_view name) const;

  /// True for exactly one caller with this key, until `forget_claims`.
  bool claim(std::string_view key) const;
  /// For when the model's context has been emptied, so that what it was told once must be told again.
  void forget_claims() const;

 private:
  std::string id_;
  fs::path folder_;
};

/// The most recently active first.
std::vector<SessionLog> all_sessions(const Workspace& workspace);
/// The session whose id starts so. For an empty prefix, the one this process runs in, or else the latest.
/// Fails if several match.
std::optional<SessionLog> find_session(const Workspace& workspace, std::string_view prefix);

/// Counts one more occurrence of `key`, over all sessions, and returns the total.
std::size_t tally(const Workspace& workspace, std::string_view key);
/// Deletes the sessions and tallies untouched for `sessions.keep_days`.
void expire_sessions(Project& project);

}  // namespace pmm
