// What pmm does at each of Claude Code's events. docs/claude-code.md has the table.
#include "cli/context_view.hpp"
#include "cli/delegation/brief_view.hpp"
#include "cli/hook.hpp"
#include "memory/places.hpp"
#include "support/text.hpp"
#include "workflow/capture/writes.hpp"
#include "workflow/guard/effects.hpp"

namespace pmm {
namespace {

/// With more characters than this, the model gets only a preview.
constexpr std::size_t kMaxContext = 9900;
constexpr std::size_t kMaxShellFiles = 20;
constexpr std::string_view kUnseenWrites = "unseen-writes";

class Hook {
 public:
  Hook(const Json& event, const fs::path& folder, Workspace workspace, const Deadline& deadline)
      : event_(event),
        project_(std::move(workspace), {.deadline = deadline}),
        index_(project_),
        log_(project_.workspace(), field("session_id")),
        call_{field("tool_name"), value_at(event, "tool_input"), folder, field("agent_type")} {}

  using Step = void (Hook::*)();

  /// One step's failure does not cost the others their say.
  void take(std::initializer_list<Step> steps) {
    for (const Step step : steps) {
      try {
        index_.attempt([&] { (this->*step)(); });
      } catch (const std::exception& failure) {
        // Said once a session, and not at every tool call.
        if (name() == "SessionStart" && !output_.contains("systemMessage")) tell_user(failure.what());
      }
    }
  }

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

  void finish(const std::function<void(const Json&)>& deliver) {
    if (!context_.empty()) specific()["additionalContext"] = printable(context_.substr(0, kMaxContext));
    if (!output_.is_null()) deliver(output_);
    index_.catch_up();
  }

 private:
  const std::string& field(std::string_view path) const { return text_at(event_, path); }
  const std::string& name() const { return field("hook_event_name"); }
  bool in_subagent() const { return !field("agent_id").empty(); }
  Listener listener() const { return {log_, field("agent_id")}; }

  Json& specific() {
    Json& specific = output_["hookSpecificOutput"];
    specific["hookEventName"] = name();
    return specific;
  }
  void tell_model(std::string_view text) {
    if (!trim(text).empty()) context_.append(context_.empty() ? "" : "\n\n").append(trim(text));
  }
  void tell_user(std::string_view line) {
    const std::string earlier = text_at(output_, "systemMessage");
    output_["systemMessage"] = earlier + (earlier.empty() ? "" : "\n") + printable("pmm: " + one_line(line, 300));
  }
  bool is_denied() const { return text_at(output_, "hookSpecificOutput.permissionDecision") == "deny"; }
  void object(const std::optional<Objection>& objection) {
    if (!objection || is_denied()) return;
    specific()["permissionDecision"] = objection->decision == Objection::Decision::deny ? "deny" : "ask";
    specific()["permissionDecisionReason"] = printable(objection->reason);
  }
  /// The client replaces the whole input.
  void amend_input(const std::string& key, const Json& value) {
    (specific()["updatedInput"] = call_.input)[key] = value;
  }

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
    const WorkingState state = source == "compact" ? working_state(log_) : WorkingState();
    tell_model(context_text(state, orient(index_, log_.id()), kContextBudget));
  }

  void hear_user() {
    // A background worker's prompt is its brief, which no person typed.
    const Signal signal = environment("PMM_TASK") ? Signal::none : signal_in(field("prompt"));
    record_request(log_, field("prompt"), signal);
    if (signal != Signal::none && capture_is_on(project_)) tell_model(directive_for(signal));
  }

  void bring_prompt_notes() { tell_model(cues_text(cues_for_prompt(index_, listener(), field("prompt")))); }

  void advise_handoff() {
    if (in_subagent()) return;
    const std::optional<int> percent = handoff_due(project_, log_, field("transcript_path"));
    if (!percent) return;
    tell_user(fmt::format(
        "the context is {}% full. A handoff (/pmm:handoff) and a new session would do better than a compaction.",
        *percent));
    tell_model(
        fmt::format("pmm: the context is {}% full. Finish the current step, then offer the user a handoff: "
                    "`pmm session end --summary TEXT --handoff TEXT`.",
                    *percent));
  }

  void note_window() {
    const double tokens = number_at(event_, "context_window.context_window_size");
    if (tokens > 0 && !in_subagent()) record_context_window(log_, tokens);
  }

  void guard() { object(guard_tool_call(project_, call_)); }

  void vet_write() {
    if (is_denied()) return;
    const Ruling ruling = vet_memory_write(index_, log_, call_);
    object(ruling.objection);
    if (ruling.requested) amend_input("requested", true);
  }

  void brief_subagent() {
    if (!is_one_of(call_.tool, {"Agent", "Task"})) return;
    const std::string& prompt = text_at(call_.input, "prompt");
    const std::string& agent = text_at(call_.input, "subagent_type");
    if (prompt.empty()) return;
    if (agent == kGatekeeper) return amend_input("prompt", gatekeeper_prompt(log_, prompt));
    index_.consult([&] {
      if (const auto brief = brief_for_prompt(project_, prompt, agent)) amend_input("prompt", prompt + "\n\n" + *brief);
    });
  }

  void announce(const std::string& line) {
    tell_user(line);
    log_.record(event::written, {{"text", line}});
    if (in_subagent()) log_.enqueue(kUnseenWrites, line);
  }

  /// The screen shows nothing from a subagent's hooks, so the main agent's next one says it again.
  void relay_writes() {
    const std::string lines = in_subagent() ? "" : log_.take(kUnseenWrites);
    for (const std::string_view line : lines_of(lines)) tell_user(line);
  }

  void announce_write() {
    if (is_remember_tool(call_.tool)) {
      const Json& blocks = value_at(event_, "tool_response");
      const std::string_view answer =
          blocks.is_array() && !blocks.empty() ? text_at(blocks[0], "text") : field("tool_response");
      const std::string_view outcome = answer.substr(0, answer.find('\n'));
      if (outcome.starts_with("Wrote ") || outcome.starts_with("Replaced "))
        announce(fmt::format("remembered \"{}\" ({})", one_line(text_at(call_.input, "text"), 120), name_of(outcome)));
    } else if (is_one_of(call_.tool, {"Write", "Edit", "MultiEdit"})) {
      const fs::path path = fs::weakly_canonical(call_.folder / text_at(call_.input, "file_path"));
      if (path.filename() != kMemoryIndex && is_memory_file(project_, path))
        announce("wrote the note " + path.filename().native());
    }
  }

  std::vector<Touch> shell_touches() const {
    std::vector<Touch> touches;
    const ShellLine line = parse_shell(text_at(call_.input, "command"));
    for (const CommandEffects& command : effects_of(line, call_.folder)) {
      // Most programs' arguments are not read by the model.
      const bool shows = is_one_of(command.command->program(), {"cat", "head", "tail", "sed", "nl", "bat", "less"});
      for (const FileEffect& file : command.files) {
        const bool edited = file.action != FileEffect::Action::read;
        if (touches.size() == kMaxShellFiles || !file.path || contains(file.written, "*")) continue;
        if (const auto path = project_path(project_, *file.path);
            path && (edited || (shows && fs::is_regular_file(*file.path))))
          touches.push_back({*path, edited});
      }
    }
    return touches;
  }

  std::vector<Touch> touches() const {
    if (call_.tool == "Bash") return shell_touches();
    const std::string& written = text_at(call_.input, call_.tool == "NotebookEdit" ? "notebook_path" : "file_path");
    const std::optional<std::string> path =
        written.empty() ? std::nullopt : project_path(project_, call_.folder / written);
    if (!path) return {};
    Touch touch{*path, call_.tool != "Read"};
    if (value_at(event_, "tool_response.originalFile").is_string() || field("tool_response.type") == "create")
      touch.former = field("tool_response.originalFile");
    return {touch};
  }

  void bring_file_notes() {
    const std::vector<Touch> touched = touches();
    tell_model(cues_text(cues_for_files(index_, listener(), touched)));
    for (const Touch& touch : touched) {
      record_touch(log_, touch.edited ? Activity::Kind::edit : Activity::Kind::read, touch.path);
      if (touch.edited) code_changed(log_);
    }
  }

  void note_failure() {
    if (call_.tool == "Bash" && !flag_at(event_, "is_interrupt") && capture_is_on(project_))
      command_failed(log_, text_at(call_.input, "command"));
  }

  void spot_workaround() {
    if (call_.tool != "Bash") return;
    if (const auto workaround = command_worked(project_, log_, text_at(call_.input, "command")))
      tell_model(directive_for(*workaround));
  }

  void remind() {
    if (flag_at(event_, "stop_hook_active")) return;
    if (const auto reason = remind_worker(project_, {call_.folder, call_.agent, field("agent_transcript_path")}))
      output_.update({{"decision", "block"}, {"reason", printable(*reason)}});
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
  Project project_;
  TimelyIndex index_;
  SessionLog log_;
  ToolCall call_;
  Json output_;
  std::string context_;
};

/// The agent's shell may have left the project in which the session began.
std::optional<Workspace> initialised_workspace(const std::string& folder) {
  for (const std::string& candidate : {folder, environment("CLAUDE_PROJECT_DIR").value_or("")})
    if (std::error_code absent; fs::is_directory(candidate, absent))
      if (Workspace workspace = Workspace::around(candidate); is_initialised(workspace)) return workspace;
  return std::nullopt;
}

}  // namespace

void answer_hook(const Json& event, const Deadline& deadline, const std::function<void(const Json&)>& deliver) {
  if (text_at(event, "hook_event_name").empty()) return;
  const std::string folder = text_at(event, "cwd").empty() ? fs::current_path().native() : text_at(event, "cwd");
  const std::optional<Workspace> workspace = initialised_workspace(folder);
  const bool delegates = environment("PMM_TASK") || text_at(event, "agent_type").starts_with("pmm:") ||
                         contains(text_at(event, "tool_input.command"), "pmm");
  if (!workspace && !delegates) return;

  Hook hook(event, folder, workspace ? *workspace : Workspace::around(folder), deadline);
  if (workspace) {
    hook.dispatch();
  } else {
    hook.dispatch_for_delegate();
  }
  hook.finish(deliver);
}

}  // namespace pmm
