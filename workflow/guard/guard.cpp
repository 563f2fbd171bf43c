#include "workflow/guard/guard.hpp"

#include "support/json_input.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "workflow/guard/dangers.hpp"
#include "workflow/shell/here_documents.hpp"
#include "workflow/task/book.hpp"

namespace pmm {
namespace {

using Action = FileEffect::Action;
using Verdict = std::optional<Objection>;

bool is_read_only(std::string_view agent) {
  return is_one_of(agent, {"pmm:researcher", "pmm:reviewer", "pmm:validator"});
}
bool edits_for_a_task(std::string_view agent) { return is_one_of(agent, {kWorker, "pmm:debugger"}); }

std::vector<FileEffect> effects_of_file_tool(const ToolCall& call) {
  const bool reads = call.tool == "Read" || call.tool == "Grep";
  std::vector<FileEffect> effects;
  if (!reads && !call.edits_file()) return effects;
  for (const std::string_view key : {"file_path", "notebook_path", "path", "glob"})
    if (const std::string& path = text_at(call.input, key); !path.empty())
      effects.push_back(effect_on(reads ? Action::read : Action::write, path, call.folder));
  return effects;
}

/// Whether a task has been started for a subagent to do.
bool awaits_subagent(const TaskBook& book, const fs::path& worktrees) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(worktrees, absent))
    if (const std::optional<Task> task = book.at_worktree(entry.path());
        task && task->is_active() && !task->worker_alive)
      return true;
  return false;
}

/// Who is calling, and what follows from that.
class Caller {
 public:
  Caller(Project& project, const ToolCall& call)
      : project_(project), book_(project.workspace()), agent_(call.agent), launched_for_(own_task()) {
    try {
      task_ = book_.current(project.root());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a damaged log must not switch the guard off.
    }
  }

  bool is_delegate() const { return launched_for_ || edits_for_a_task(agent_) || is_read_only(agent_); }

  /// Nothing if the caller is not guarded. A task's rules come from the checkout that it started in, which its worker
  /// does not edit. Broken settings must not switch a worker's guard off, so the defaults stand in for them.
  std::optional<GuardRules> rules() const {
    const bool always = is_delegate() || task_ || agent_ == kManager;
    try {
      if (task_ && task_->place)
        return GuardRules(Project(Workspace::at(task_->place->origin), {}).settings(), project_.workspace());
      if (always || project_.settings().flag("guard.enabled", false))
        return GuardRules(project_.settings(), project_.workspace());
    } catch (const Error&) {
      if (always) return GuardRules(Settings(), project_.workspace());
    }
    return std::nullopt;
  }

  Verdict forbidden_edit(const FileEffect& effect) const {
    const fs::path main = main_checkout(project_.workspace()).value_or(project_.root());
    if (effect.action == Action::read || !effect.path) return std::nullopt;
    const std::string& path = effect.path->native();
    if (!is_within(path, main.native()) && !is_within(path, project_.root().native())) return std::nullopt;
    const std::string written = one_line(effect.written, 200);
    if (is_read_only(agent_)) return deny("read-only", "You may not change the project. Report what should change.");
    if (agent_ == kManager && lower(extension_of(path)) != ".md")
      return deny("manager", "The manager edits only Markdown, and not {}. Delegate it: `pmm task add`.", written);

    // A subagent's shell starts in the manager's checkout, where a relative path is easily meant for the worktree.
    const fs::path own = task_ && task_->place ? task_->place->worktree : main / kWorktreesFolder;
    if (is_within(path, own.native())) return std::nullopt;
    const bool has_task = launched_for_ || (agent_ == kWorker && (task_ || awaits_subagent(book_, own)));
    if (!has_task) return std::nullopt;
    return deny("worktree", "{} is outside your task's worktree. Use the path that your brief gives.", written);
  }

 private:
  Project& project_;
  TaskBook book_;
  std::string_view agent_;
  std::optional<std::string> launched_for_;
  std::optional<Task> task_;
};

/// The task steps that are a person's, and those that are at least no delegate's.
Verdict reserved_step(const Options& pmm, const Caller& caller) {
  if (pmm.operands.size() < 2 || pmm.operands[0] != "task" || pmm.has({"-h", "--help"})) return std::nullopt;
  const std::string& step = pmm.operands[1];
  const bool is_decision = is_one_of(step, {"approve", "merge"}) || (step == "resume" && pmm.has({"--answer"}));
  if (caller.is_delegate() && (is_decision || is_one_of(step, {"cancel", "resume", "sync"})))
    return deny("person", "`pmm task {}` is not a delegate's step. To ask, run `pmm task pause ID --question TEXT`.",
                step);
  if (!is_decision) return std::nullopt;
  return ask_person("`pmm task {}` records a person's decision, so the person must confirm it.", step);
}

bool is_part_of(const Workspace& workspace, const std::optional<fs::path>& folder) {
  std::error_code absent;
  const fs::path real = fs::canonical(folder.value_or(""), absent);
  if (absent) return false;
  if (is_within(real.native(), workspace.root.native())) return true;
  const std::optional<Checkout> other = Checkout::around(real);
  return other && workspace.checkout && other->common_folder == workspace.checkout->common_folder;
}

/// The client runs pmm's read-only commands without asking, and two options would turn them on any folder.
Verdict reach_outside(const Options& pmm, const std::optional<fs::path>& folder, const Workspace& workspace) {
  bool outside = pmm.has({"--memory-dir"});
  for (const std::string& root : pmm.values_of("--root"))
    outside = outside || !is_part_of(workspace, effect_on(Action::read, root, folder).path);
  if (!outside) return std::nullopt;
  return ask_person("This points pmm at a folder outside the project, so a person must confirm it.");
}

/// A denial comes before a question.
Verdict judge_pmm_commands(const std::vector<CommandEffects>& commands, const Caller& caller,
                           const Workspace& workspace) {
  Verdict question;
  for (const CommandEffects& effects : commands) {
    const std::optional<Options> pmm = pmm_options(effects);
    if (!pmm) continue;
    if (Verdict verdict = reserved_step(*pmm, caller)) return verdict;
    if (!question) question = reach_outside(*pmm, effects.folder, workspace);
  }
  return question;
}

}  // namespace

Verdict guard_tool_call(Project& project, const ToolCall& call) {
  const Caller caller(project, call);
  const std::optional<GuardRules> rules = caller.rules();
  const auto judge_files = [&](const std::vector<FileEffect>& effects) -> Verdict {
    for (const FileEffect& effect : effects) {
      if (Verdict verdict = danger_in(effect, rules.value())) return verdict;
      if (Verdict verdict = caller.forbidden_edit(effect)) return verdict;
    }
    return std::nullopt;
  };
  if (!call.runs_shell()) return rules ? judge_files(effects_of_file_tool(call)) : std::nullopt;

  const std::string& command = call.command();
  if (!rules && !command.contains("pmm")) return std::nullopt;
  const ShellLine line = parse_around_here_documents(command);
  const std::vector<CommandEffects> commands = effects_of(line, call.folder);
  if (rules) {
    if (Verdict verdict = danger_in(commands, *rules)) return verdict;
    for (const CommandEffects& effects : commands)
      if (Verdict verdict = judge_files(effects.files)) return verdict;
    if (Verdict verdict = line.understood ? std::nullopt : danger_in_unparsed(command)) return verdict;
  }
  return judge_pmm_commands(commands, caller, project.workspace());
}

}  // namespace pmm
