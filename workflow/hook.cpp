#include "workflow/hook.hpp"

#include "memory/notes/places.hpp"
#include "support/text.hpp"
#include "workflow/capture/writes.hpp"
#include "workflow/guard/guard.hpp"
#include "workflow/session/context_use.hpp"
#include "workflow/session/transcript.hpp"
#include "workflow/task/book.hpp"

namespace pmm {
namespace {

constexpr std::string_view kUnseenWrites = "unseen-writes";

class Hook {
 public:
  Hook(const Json& event, const fs::path& folder, Workspace workspace, const Deadline& deadline,
       BriefWriter write_brief)
      : event_(event),
        write_brief_(write_brief),
        project_(std::move(workspace), {.deadline = deadline}),
        index_(project_),
        log_(project_.workspace(), field("session_id")),
        call_{field("tool_name"), value_at(event, "tool_input"), folder, field("agent_type")} {}

  void dispatch() {
    const std::string& event = name();
    if (is_one_of(event, {"UserPromptSubmit", "PostToolUse", "Stop"})) take({&Hook::relay_writes});
    if (event == "SessionStart") take({&Hook::open_session, &Hook::orient_model});
    if (event == "UserPromptSubmit" && !is_notification(field("prompt")))
      take({&Hook::hear_user, &Hook::bring_prompt_notes, &Hook::advise_handoff});
    if (event == "PreToolUse") take({&Hook::guard, &Hook::vet_write, &Hook::brief_subagent});
    if (event == "PostToolUse")
      take({&Hook::announce_write, &Hook::bring_file_notes, &Hook::spot_workaround, &Hook::note_window,
            &Hook::advise_handoff});
    if (event == "PostToolUseFailure") take({&Hook::note_failure});
    // A compaction ends with a SubagentStop of no type.
    if (event == "SubagentStop" && !call_.agent.empty()) take({&Hook::remind, &Hook::log_subagent});
    if (event == "Stop") take({&Hook::remind, &Hook::note_window});
    if (is_one_of(event, {"PreCompact", "StopFailure", "SessionEnd"})) take({&Hook::save});
  }

  /// Delegation does not need `pmm init`, and its guard rails hold without it.
  void dispatch_for_delegate() {
    if (name() == "PreToolUse") take({&Hook::guard});
    if (name() == "Stop" || (name() == "SubagentStop" && !call_.agent.empty())) take({&Hook::remind});
  }

  const HookResponse& response() const { return response_; }
  const TimelyIndex& index() const { return index_; }

 private:
  using Step = void (Hook::*)();

  /// One step's failure does not cost the others their say.
  void take(std::initializer_list<Step> steps) {
    for (const Step step : steps) {
      try {
        index_.attempt([&] { (this->*step)(); });
      } catch (const std::exception& failure) {
        // Said once a session, and not at every tool call.
        if (name() == "SessionStart" && response_.notices.empty()) response_.notices.emplace_back(failure.what());
      }
    }
  }

  const std::string& field(std::string_view path) const { return text_at(event_, path); }
  const std::string& name() const { return field("hook_event_name"); }
  bool in_subagent() const { return !field("agent_id").empty(); }
  Listener listener() const { return {log_, field("agent_id")}; }

  void amend_input(const std::string& key, const Json& value) { (response_.amended_input = call_.input)[key] = value; }

  void open_session() {
    log_.record(
        event::start,
        {{"source", field("source")}, {"root", project_.root().native()}, {"transcript", field("transcript_path")}});
    if (is_one_of(field("source"), {"compact", "clear"})) context_emptied(log_);
    expire_sessions(project_);
  }

  void orient_model() {
    // After a resume or a fork, the model still has what it was told.
    const std::string& source = field("source");
    if (source == "fork" || (source == "resume" && log_.events(event::start, 2).size() > 1)) return;
    if (source == "compact") response_.state = working_state(log_);
    response_.orientation = orient(index_, log_.id());
  }

  void hear_user() {
    // A background worker's prompt is its brief, which no person typed.
    const Signal signal = own_task() ? Signal::none : signal_in(field("prompt"));
    record_request(log_, field("prompt"), signal);
    if (signal != Signal::none && capture_is_on(project_)) response_.signal = signal;
  }

  void bring_prompt_notes() { response_.cues = cues_for_prompt(index_, listener(), field("prompt")); }

  void advise_handoff() {
    if (!in_subagent()) response_.context_percent = handoff_due(project_, log_, field("transcript_path"));
  }

  void note_window() {
    const double tokens = number_at(event_, "context_window.context_window_size");
    if (tokens > 0 && !in_subagent()) record_context_window(log_, tokens);
  }

  void guard() { response_.objection = guard_tool_call(project_, call_); }

  void vet_write() {
    if (response_.objection && response_.objection->decision == Objection::Decision::deny) return;
    const Ruling ruling = vet_memory_write(index_, log_, call_);
    if (ruling.objection) response_.objection = ruling.objection;
    if (ruling.requested) amend_input("requested", true);
  }

  void brief_subagent() {
    if (!is_one_of(call_.tool, {"Agent", "Task"})) return;
    const std::string& prompt = text_at(call_.input, "prompt");
    if (prompt.empty()) return;
    if (text_at(call_.input, "subagent_type") == kGatekeeper)
      return amend_input("prompt", gatekeeper_prompt(log_, prompt));
    index_.consult([&] {
      if (const auto brief = brief_for_prompt(project_, prompt))
        amend_input("prompt", prompt + "\n\n" + write_brief_(*brief));
    });
  }

  void announce_write() {
    const std::optional<std::string> line = note_written(project_, call_, value_at(event_, "tool_response"));
    if (!line) return;
    response_.notices.push_back(*line);
    log_.record(event::written, {{"text", *line}});
    if (in_subagent()) log_.enqueue(kUnseenWrites, *line);
  }

  /// The screen shows nothing from a subagent's hooks, so the main agent's next one says it again.
  void relay_writes() {
    const std::string lines = in_subagent() ? "" : log_.take(kUnseenWrites);
    for (const std::string_view line : lines_of(lines)) response_.notices.emplace_back(line);
  }

  void bring_file_notes() {
    const std::vector<Touch> touched = touches_of(project_, call_, value_at(event_, "tool_response"));
    response_.cues = cues_for_files(index_, listener(), touched);
    for (const Touch& touch : touched) {
      record_touch(log_, touch);
      if (touch.edited) code_changed(log_);
    }
  }

  void note_failure() {
    if (call_.runs_shell() && !flag_at(event_, "is_interrupt") && capture_is_on(project_))
      command_failed(log_, call_.command());
  }

  void spot_workaround() {
    if (call_.runs_shell()) response_.workaround = command_worked(project_, log_, call_.command());
  }

  void remind() {
    if (flag_at(event_, "stop_hook_active")) return;
    response_.reminder = remind_worker(project_.workspace(), call_.agent, field("agent_transcript_path"));
  }

  void log_subagent() {
    if (call_.agent == kGatekeeper) record_verdicts(log_, field("last_assistant_message"));
    record_subagent(project_, log_, field("agent_id"), call_.agent, field("agent_transcript_path"),
                    field("last_assistant_message"));
  }

  void save() {
    const std::string_view reason = name() == "PreCompact" ? "compact" : name() == "StopFailure" ? "failure" : "end";
    save_state(project_, log_, field("transcript_path"), reason);
  }

  const Json& event_;
  BriefWriter write_brief_;
  Project project_;
  TimelyIndex index_;
  SessionLog log_;
  ToolCall call_;
  HookResponse response_;
};

/// The agent's shell may have left the project in which the session began.
std::optional<Workspace> initialised_workspace(const std::string& folder) {
  for (const std::string& candidate : {folder, environment("CLAUDE_PROJECT_DIR").value_or("")})
    if (std::error_code absent; fs::is_directory(candidate, absent))
      if (Workspace workspace = Workspace::around(candidate); is_initialised(workspace)) return workspace;
  return std::nullopt;
}

bool may_concern_delegation(const Json& event, std::string_view folder) {
  return own_task() || folder.contains(kWorktreesFolder) || text_at(event, "agent_type").starts_with("pmm:") ||
         text_at(event, "tool_input.command").contains("pmm");
}

}  // namespace

void respond_to_event(const Json& event, const Deadline& deadline, BriefWriter write_brief,
                      const std::function<void(const HookResponse&)>& deliver) {
  if (text_at(event, "hook_event_name").empty()) return;
  const std::string folder = text_at(event, "cwd").empty() ? fs::current_path().native() : text_at(event, "cwd");
  const std::optional<Workspace> workspace = initialised_workspace(folder);
  if (!workspace && !may_concern_delegation(event, folder)) return;

  Hook hook(event, folder, workspace ? *workspace : Workspace::around(folder), deadline, write_brief);
  if (workspace) {
    hook.dispatch();
  } else {
    hook.dispatch_for_delegate();
  }
  deliver(hook.response());
  hook.index().catch_up();
}

bool hooks_are_disabled() { return environment("PMM_DISABLE").value_or("0") != "0"; }

}  // namespace pmm
