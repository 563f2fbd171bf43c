#include "workflow/guard/guard.hpp"

#include "support/json_input.hpp"
#include "support/text.hpp"
#include "workflow/guard/dangers.hpp"
#include "workflow/task/book.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

using Action = FileEffect::Action;
using Verdict = std::optional<Objection>;

constexpr std::string_view kManager = "pmm:manager";

bool is_read_only(std::string_view agent) {
  return is_one_of(agent, {"pmm:researcher", "pmm:reviewer", "pmm:validator"});
}
bool edits_for_a_task(std::string_view agent) { return is_one_of(agent, {"pmm:worker", "pmm:debugger"}); }

std::vector<FileEffect> effects_of_file_tool(const ToolCall& call) {
  const bool reads = call.tool == "Read" || call.tool == "Grep";
  std::vector<FileEffect> effects;
  if (!reads && !is_one_of(call.tool, {"Edit", "MultiEdit", "Write", "NotebookEdit"})) return effects;
  for (const std::string_view key : {"file_path", "notebook_path", "path", "glob"})
    if (const std::string& path = text_at(call.input, key); !path.empty())
      effects.push_back(effect_on(reads ? Action::read : Action::write, path, call.folder));
  return effects;
}

/// The manager may write Markdown, such as a roadmap.
Verdict forbidden_edit(const std::vector<FileEffect>& effects, std::string_view agent, const Workspace& workspace) {
  const fs::path& root = workspace.root;
  const fs::path home = root.parent_path().filename() == kWorktreesFolder ? root.parent_path().parent_path() : root;
  for (const FileEffect& effect : effects) {
    if (effect.action == Action::read || !effect.path || !is_within(effect.path->native(), home.native())) continue;
    if (agent != kManager)
      return Objection{.rule = "read-only", .reason = "You may not change the project. Report what should change."};
    if (lower(effect.path->extension().native()) != ".md")
      return Objection{
          .rule = "manager",
          .reason = fmt::format("The manager never edits code, and {} is code. Delegate it: `pmm task add`.",
                                one_line(effect.written, 200))};
  }
  return std::nullopt;
}

/// What a pmm command decides, if that is not for a worker: the task steps that are a person's come first.
Verdict reserved_step(const ShellLine& line, bool is_worker) {
  for (const ShellCommand& command : line.commands) {
    const std::optional<Options> pmm = pmm_options(command);
    if (!pmm || pmm->operands.size() < 2 || pmm->operands[0] != "task" || pmm->has({"-h", "--help"})) continue;
    const std::string& step = pmm->operands[1];
    const bool is_decision = step == "approve" || (step == "resume" && pmm->has({"--answer"}));
    if (is_worker && (is_decision || is_one_of(step, {"merge", "cancel", "resume", "sync"})))
      return Objection{
          .rule = "person",
          .reason = fmt::format(
              "`pmm task {}` is not a worker's step. To ask, run `pmm task pause ID --question TEXT`.", step)};
    if (is_decision)
      return Objection{Objection::Decision::ask, "person",
                       fmt::format("`pmm task {}` records a person's decision, so the person must confirm it.", step)};
  }
  return std::nullopt;
}

/// A worker's rules come from the checkout that its task started in, which it does not edit.
/// Broken settings must not switch a worker's guard off, so the defaults stand in for them.
std::optional<GuardRules> rules_for(Project& project, const std::optional<Task>& task, bool is_worker) {
  try {
    if (task && task->place) {
      Project origin(Workspace::at(task->place->origin), {});
      return GuardRules(origin.settings(), project.workspace());
    }
    if (!is_worker && !project.settings().flag("guard.enabled", false)) return std::nullopt;
    return GuardRules(project.settings(), project.workspace());
  } catch (const Error&) {
    return is_worker ? std::optional(GuardRules(Settings(), project.workspace())) : std::nullopt;
  }
}

}  // namespace

Verdict guard_tool_call(Project& project, const ToolCall& call) {
  const TaskBook book(project.workspace());
  const std::optional<std::string> launched_for = own_task();
  const std::optional<Task> task = launched_for ? book.find(*launched_for) : book.at_worktree(project.root());
  // The manager's shell may stray into a worktree, which does not make it a worker.
  const bool is_worker = launched_for || edits_for_a_task(call.agent) || (task && call.agent != kManager);
  const bool keeps_hands_off = call.agent == kManager || is_read_only(call.agent);
  const std::optional<GuardRules> rules = rules_for(project, task, is_worker || keeps_hands_off);

  if (call.tool != "Bash") {
    if (!rules) return std::nullopt;
    const std::vector<FileEffect> effects = effects_of_file_tool(call);
    for (const FileEffect& effect : effects)
      if (Verdict verdict = danger_in(effect, *rules)) return verdict;
    return keeps_hands_off ? forbidden_edit(effects, call.agent, project.workspace()) : std::nullopt;
  }
  const std::string& command = text_at(call.input, "command");
  if (Verdict verdict = rules ? danger_in(command, call.folder, *rules) : std::nullopt) return verdict;
  if (!keeps_hands_off && !contains(command, "task")) return std::nullopt;
  const ShellLine line = parse_shell(command);
  if (keeps_hands_off)
    if (Verdict verdict = forbidden_edit(file_effects(line, call.folder), call.agent, project.workspace()))
      return verdict;
  return reserved_step(line, launched_for || edits_for_a_task(call.agent) || is_read_only(call.agent));
}

}  // namespace pmm
