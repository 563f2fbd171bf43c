#include "cli/commands/session.hpp"

#include "cli/claude/context_view.hpp"
#include "cli/page.hpp"
#include "support/clock.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

Reply reply_with(Page page, Json json) {
  return {.text = [page = std::move(page)] { return page.text(); },
          .json = [json = std::move(json)] { return Json(json); }};
}

Reply not_found(std::string message) {
  return {.json = [message] { return Json{{"error", message}}; }, .status = 1, .diagnostic = message};
}

Reply unknown_session(std::string_view id) {
  return not_found(id.empty() ? "no session is logged here yet"
                              : formatted("no session '{}': see `pmm session list`", id));
}

/// `2026-05-30 14:37`, in UTC.
std::string minute_of(std::string_view time) {
  return formatted("{:.10} {:.5}", time, time.substr(std::min<std::size_t>(11, time.size())));
}

Reply context(Invocation& invocation) {
  Project& project = invocation.project();
  const std::string id = invocation.arguments().text("session");
  const std::optional<SessionLog> log = find_session(project.workspace(), id);
  if (!log && !id.empty()) return unknown_session(id);
  project.graph();
  TimelyIndex index(project);
  const WorkingState state = log ? working_state(*log) : WorkingState();
  const Orientation orientation = orient(index, log ? log->id() : "");
  const std::size_t budget = invocation.arguments().number("budget").value_or(kContextBudget);
  return {.text = [=] { return context_text(state, orientation, budget); },
          .json = [=] { return context_json(state, orientation); }};
}

Reply end(Invocation& invocation) {
  Project& project = invocation.project();
  const Arguments& arguments = invocation.arguments();
  const std::string id = arguments.text("session");
  std::optional<SessionLog> log = find_session(project.workspace(), id);
  if (!log && !id.empty()) return unknown_session(id);
  if (!log) log.emplace(project.workspace(), utc_timestamp());

  const std::vector<std::string> missing =
      end_session(project, *log, arguments.text("summary"), arguments.text("handoff"));
  const bool recorded = !log->last(event::handoff).is_null();
  Page page(0);
  page.line(recorded ? formatted("Recorded for session {}. The next one starts with it.", log->id())
                     : "Nothing is recorded yet.");
  page.list("Missing:", missing);
  return reply_with(page, {{"session", log->id()}, {"recorded", recorded}, {"missing", missing}});
}

Json overview_of(const SessionLog& log) {
  const WorkingState state = working_state(log);
  const Json handoff = log.last(event::handoff);
  return {{"id", log.id()},
          {"last_active", text_at(log.last({}), "time")},
          {"requests", state.requests.size()},
          {"edited", state.edited.size()},
          {"first_request", state.requests.empty() ? "" : one_line(state.requests.front().text, 200)},
          {"summary", text_at(handoff, "summary")},
          {"handoff", text_at(handoff, "handoff")}};
}

Reply list(Invocation& invocation) {
  expire_sessions(invocation.project());
  const std::vector<SessionLog> sessions = all_sessions(invocation.project().workspace());
  const Arguments& arguments = invocation.arguments();
  Page page(arguments);
  if (sessions.empty()) page.line("No sessions are logged.");
  page.list("", sessions.size(), [sessions](std::size_t at) {
    const Json row = overview_of(sessions[at]);
    const std::string& topic = text_at(row, text_at(row, "summary").empty() ? "first_request" : "summary");
    return formatted("{:8.8}  {}  {}, {} edited  {}", sessions[at].id(), minute_of(text_at(row, "last_active")),
                     counted(row["requests"].get<std::size_t>(), "request"),
                     counted(row["edited"].get<std::size_t>(), "file"), one_line(topic, 80));
  });
  return {.text = [page] { return page.text(); },
          .json = [=] { return Json{{"sessions", json_list(arguments, sessions, overview_of)}}; }};
}

/// Every field but those that only a program needs, so that an event of a later release shows too.
std::string event_line(const Json& entry) {
  std::vector<std::string> values;
  for (const auto& member : entry.items()) {
    if (is_one_of(member.key(), {"v", "type", "time", "root", "transcript"})) continue;
    for (const Json& value : member.value())
      if (!value.is_string() || !value.get_ref<const std::string&>().empty())
        values.push_back(value.is_string() ? one_line(value.get<std::string>(), 600) : dump(value));
  }
  return formatted("{}  {:11}{}", minute_of(text_at(entry, "time")), text_at(entry, "type"), joined(values, " · "));
}

Reply show(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const std::string id = arguments.text("id");
  const std::string wanted = arguments.text("agent");
  const std::optional<SessionLog> log = find_session(invocation.project().workspace(), id);
  if (!log || !log->exists()) return unknown_session(id);

  Page page(arguments, 4000);
  page.line("Session " + log->id() + " (times in UTC)");
  const std::vector<Json> events = log->events();
  if (wanted.empty()) page.list("", events.size(), [events](std::size_t at) { return event_line(events[at]); }, 4);

  std::map<std::string, std::string> types;
  for (const Json& entry : log->events(event::subagent))
    if (text_at(entry, "id").starts_with(wanted)) types[text_at(entry, "id")] = text_at(entry, "agent");
  if (types.empty() && !wanted.empty())
    return not_found(formatted("session {} has no subagent '{}'", log->id(), wanted));
  Json subagents = Json::array();
  for (const auto& [agent_id, type] : types) {
    const std::string transcript = log->get(subagent_file(agent_id)).value_or("");
    const std::vector<std::string_view> lines = lines_of(transcript);
    page.list(formatted("Subagent {} ({}):", agent_id, type), std::vector<std::string>(lines.begin(), lines.end()));
    subagents.push_back({{"id", agent_id}, {"agent", type}, {"transcript", transcript}});
  }
  return reply_with(
      page, {{"id", log->id()}, {"events", json_list(arguments, events, std::identity())}, {"subagents", subagents}});
}

Reply capture_status(Invocation& invocation) {
  const bool on = capture_is_on(invocation.project());
  const bool by_team = !invocation.project().settings().flag("capture.enabled", true);
  Page page(0);
  page.line(on        ? "Capture is on."
            : by_team ? "Capture is off, by `capture.enabled` in .pmm.toml."
                      : "Capture is off in this clone.");
  return reply_with(page, {{"enabled", on}});
}

template <bool on>
Reply capture_switch(Invocation& invocation) {
  switch_capture(invocation.project().workspace(), on);
  return capture_status(invocation);
}

Reply list_rejections(Invocation& invocation) {
  const std::vector<Rejection> all = rejections(invocation.project().workspace());
  Page page(invocation.arguments());
  if (all.empty()) page.line("No candidate was rejected.");
  page.list("", all.size(), [all](std::size_t at) {
    return formatted("{}  {:12}{}", minute_of(all[at].time), all[at].by, all[at].text);
  });
  const auto to_json = [](const Rejection& it) {
    return Json{{"time", it.time}, {"session", it.session}, {"by", it.by}, {"text", it.text}};
  };
  return reply_with(page, {{"rejections", json_list(invocation.arguments(), all, to_json)}});
}

}  // namespace

Commands session_commands() {
  using enum Parameter::Form;
  constexpr Group group = Group::claude;
  const Parameter session{"session", option, "The start of a session's id; by default the current or the latest", "ID"};
  return {
      {"context",
       group,
       "Print the working state and the project's, as a session gets them after a compaction",
       {session},
       {"pmm context", "pmm context --budget 0"},
       context},
      {"session", group, "Read the session log, or leave a handoff"},
      {"session end",
       group,
       "Record a summary and a handoff for the next session, and say what is missing",
       {{"summary", option, "What was done", "TEXT"},
        {"handoff", option, "What comes next, and what to watch for", "TEXT"},
        session},
       {"pmm session end --summary 'Added refunds' --handoff 'Test partial refunds'"},
       end},
      {"session list", group, "List the logged sessions, the latest first", {}, {"pmm session list"}, list},
      {"session show",
       group,
       "Show a session's events and its subagents' transcripts",
       {{"id", positional, session.help, "ID"}, {"agent", option, "Only this subagent's transcript", "ID"}},
       {"pmm session show"},
       show},
      {"capture", group, "Switch the capture of notes, or see what it rejected"},
      {"capture status", group, "Say whether capture is on", {}, {"pmm capture status"}, capture_status},
      {"capture on",
       group,
       "Send candidate notes to the gatekeeper again",
       {},
       {"pmm capture on"},
       capture_switch<true>},
      {"capture off",
       group,
       "Stop prompting for notes and gating them, in this clone",
       {},
       {"pmm capture off"},
       capture_switch<false>},
      {"capture rejections",
       group,
       "List the candidate notes that were refused, and why",
       {},
       {"pmm capture rejections"},
       list_rejections},
  };
}

}  // namespace pmm
