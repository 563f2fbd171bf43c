#include "workflow/session/continuity.hpp"

#include <ranges>
#include <set>

#include "engine/prose/secrets.hpp"
#include "memory/check/check.hpp"
#include "memory/notes/places.hpp"
#include "support/text.hpp"
#include "workflow/session/transcript.hpp"
#include "workflow/task/reminders.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxRequestBytes = 64 << 10;
constexpr std::size_t kMaxHandoffBytes = 16 << 10;
constexpr std::size_t kRecoveredRequests = 500;

/// Masked before it is cut, since half a secret is no longer recognised.
std::string loggable(std::string_view text) {
  std::string masked = mask_secrets(trim(text.substr(0, 2 * kMaxRequestBytes)));
  if (masked.size() <= kMaxRequestBytes) return masked;
  return masked.substr(0, kMaxRequestBytes) + "… [cut]";
}

/// The transcript spells a slash command's name in full, and a hook as it was typed.
std::string identity_of(std::string_view request) {
  return std::string(request.starts_with('/') ? request.substr(request.find(' ') + 1) : request);
}

bool ran_in(const Json& entry, const Workspace& workspace) { return text_at(entry, "root") == workspace.root.native(); }

/// What the session did that the project's notes do not reflect yet.
void find_unrecorded(Project& project, const SessionLog& log, std::vector<std::string>& missing) {
  const WorkingState state = working_state(log);
  const auto lasting = std::count_if(state.requests.begin(), state.requests.end(),
                                     [](const UserRequest& request) { return !request.signal.empty(); });
  if (lasting > 0 && log.last(event::written).is_null() && log.last(event::rejected).is_null())
    missing.push_back(formatted("{} with a decision or correction never reached the gatekeeper: run `/pmm log`",
                                counted(lasting, "prompt")));

  const std::string state_file = find_model(project).state_file();
  if (!state.edited.empty() && !std::ranges::contains(state.edited, state_file) && project.read(state_file))
    missing.push_back(formatted("{} edited, but not {}: update it if the phase, a workaround or a blocker changed",
                                counted(state.edited.size(), "file"), state_file));
  for (const OpenTask& task : open_tasks(project.workspace()))
    missing.push_back(formatted("task {} is {}: {}", task.id, task.state, task.next));
  if (const std::size_t errors = check(project).count(Severity::error); errors > 0)
    missing.push_back(formatted("the notes have {}: run `pmm check`", counted(errors, "error")));
}

}  // namespace

void record_request(const SessionLog& log, std::string_view text, Signal signal) {
  log.record(event::request, {{"text", loggable(text)}, {"signal", to_string(signal)}});
}

void record_touch(const SessionLog& log, const Touch& touch) {
  const std::string_view type = touch.edited ? event::edit : event::read;
  if (log.claim(formatted("{} {}", type, touch.path))) log.record(type, {{"file", touch.path}});
}

void record_subagent(const Project& project, const SessionLog& log, std::string_view id, std::string_view agent,
                     const fs::path& transcript, std::string_view result) {
  const std::string last_words = loggable(result);
  std::string text = readable(transcript, project.options().deadline);
  // The transcript may lag behind the hook.
  if (!trim(text).ends_with(last_words)) text += formatted("Agent: {}\n", last_words);
  log.put(subagent_file(id), text);
  log.record(event::subagent, {{"id", id}, {"agent", agent}, {"result", one_line(last_words, 300)}});
}

void save_state(const Project& project, const SessionLog& log, const fs::path& transcript, std::string_view reason) {
  std::set<std::pair<std::string, std::string>> known;
  for (const Json& entry : log.events())
    known.emplace(text_at(entry, "type"),
                  entry.contains("file") ? text_at(entry, "file") : identity_of(text_at(entry, "text")));

  for (const Activity& activity : recent_activity(transcript, kRecoveredRequests, project.options().deadline)) {
    Json fields = activity.time.empty() ? Json::object() : Json{{"time", activity.time}};
    if (activity.type == event::request) {
      const std::string text = loggable(activity.text);
      if (!known.emplace(event::request, identity_of(text)).second) continue;
      fields.update({{"text", text}, {"signal", to_string(signal_in(text))}});
      log.record(event::request, fields);
    } else if (const auto path = project_path(project, activity.text);
               path && known.emplace(activity.type, *path).second) {
      fields["file"] = *path;
      log.record(activity.type, fields);
    }
  }
  log.record(event::checkpoint, {{"reason", reason}});
}

WorkingState working_state(const SessionLog& log) {
  WorkingState state;
  for (const Json& entry : log.events(event::request)) {
    const std::string& text = text_at(entry, "text");
    const bool bare_command = text.starts_with('/') && !text.contains(" ");
    if (!text.empty() && !bare_command) state.requests.push_back({text, text_at(entry, "signal")});
  }
  std::set<std::string> listed;
  for (const std::string_view type : {event::edit, event::read}) {
    const std::vector<Json> entries = log.events(type);
    for (auto& entry : entries | std::views::reverse)
      if (const std::string& file = text_at(entry, "file"); listed.insert(file).second)
        (type == event::edit ? state.edited : state.read).push_back(file);
  }
  return state;
}

std::optional<Handoff> last_handoff(const Workspace& workspace) {
  std::optional<Handoff> latest;
  for (const SessionLog& log : all_sessions(workspace)) {
    // Sessions come by their last activity, so none further on can have a later handoff.
    if (latest && text_at(log.last({}), "time") < latest->time) break;
    const Json entry = log.last(event::handoff);
    if (ran_in(entry, workspace) && (!latest || text_at(entry, "time") > latest->time))
      latest = {log.id(), text_at(entry, "time"), text_at(entry, "summary"), text_at(entry, "handoff")};
  }
  return latest;
}

std::optional<std::string> interrupted_session(const Workspace& workspace, std::string_view current) {
  for (const SessionLog& log : all_sessions(workspace)) {
    if (log.id() == current || !ran_in(log.last(event::start), workspace)) continue;
    const std::string asked = text_at(log.last(event::request), "time");
    if (asked.empty()) continue;
    for (const Json& entry : log.events(event::checkpoint))
      if (text_at(entry, "reason") == "failure" && text_at(entry, "time") >= asked) return log.id();
    break;
  }
  return std::nullopt;
}

std::vector<std::string> end_session(Project& project, const SessionLog& log, std::string_view summary,
                                     std::string_view next) {
  if (summary.size() + next.size() > kMaxHandoffBytes)
    fail("a summary and handoff may have {} kB together: nothing was recorded", kMaxHandoffBytes >> 10);
  const Json earlier = log.last(event::handoff);
  const bool given = !trim(summary).empty() || !trim(next).empty();
  if ((summary = trim(summary)).empty()) summary = text_at(earlier, "summary");
  if ((next = trim(next)).empty()) next = text_at(earlier, "handoff");
  if (given) log.record(event::handoff, {{"summary", summary}, {"handoff", next}, {"root", project.root().native()}});

  std::vector<std::string> missing;
  if (summary.empty()) missing.emplace_back("a summary of what was done: pass --summary");
  if (next.empty()) missing.emplace_back("a handoff with the next steps: pass --handoff");
  find_unrecorded(project, log, missing);
  return missing;
}

}  // namespace pmm
