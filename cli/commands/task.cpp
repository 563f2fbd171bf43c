#include "workflow/task/task.hpp"

#include "cli/delegation/answers.hpp"
#include "workflow/runbook.hpp"
#include "workflow/task/planning.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

using enum Parameter::Form;

/// A refusal is an answer, with the status 1, and not a failure.
template <Reply (*kAnswer)(Invocation&)>
Reply or_refusal(Invocation& invocation) {
  try {
    return kAnswer(invocation);
  } catch (const Refusal& refusal) {
    const std::string why = refusal.what();
    return {.json = [why] { return Json{{"refused", why}}; }, .status = 1, .diagnostic = why};
  } catch (const Damaged&) {
    drop_worktree_caches(invocation.project().workspace());
    throw;
  }
}

template <Reply (*kAnswer)(Invocation&)>
Command delegation(std::string_view name, std::string_view summary, std::vector<Parameter> parameters,
                   std::vector<std::string_view> examples) {
  return {name, Group::delegation, summary, std::move(parameters), std::move(examples), or_refusal<kAnswer>};
}

Parameter task_id() { return {"id", positional, "Such as T1; in a task's worktree it may be left out", "ID"}; }

Commands planning_commands() {
  const Parameter goal{"goal", option, "What should be true afterwards, and why", "TEXT"};
  const Parameter target{"target", options, "A file, folder or symbol that the task changes", "FILE|SYMBOL"};
  const Parameter criterion{"criterion", options, "An acceptance criterion", "TEXT"};
  const Parameter after{"after", options, "A task that must be merged first", "ID"};
  const Parameter sprint{"sprint", option, "The sprint's label", "LABEL"};
  const Parameter tier{"tier", option, "Chooses the worker's model; medium by default", "TIER", false, task_tiers()};
  return {
      delegation<answer_task_add>(
          "task add", "Add a task to the backlog",
          {{"title", positional, "One line; after -- if it starts with a dash", "TITLE", true},
           goal,
           target,
           criterion,
           after,
           sprint,
           tier},
          {"pmm task add 'Round totals to cents' --target Cart.total --criterion 'No total has a third decimal'"}),
      delegation<answer_task_list>("task list", "List the open tasks, and which of them overlap",
                                   {{"all", flag, "Also the merged and cancelled ones"},
                                    {"state", option, "Only those in this state", "STATE", false, task_state_names()},
                                    {"sprint", option, "Only those of this sprint", "LABEL"}},
                                   {"pmm task list", "pmm task list --state backlog"}),
      delegation<answer_task_status>("task status", "Show a task, its last gate report and its next step",
                                     {task_id(), {"wait", flag, "First wait for its worker to end"}},
                                     {"pmm task status T1", "pmm task status T1 --wait"}),
      delegation<answer_task_edit>("task edit", "Change what describes a task; an empty value clears it",
                                   {task_id(), {"title", option, "One line", "TITLE"}, goal, after, sprint, tier},
                                   {"pmm task edit T1 --sprint june"}),
      delegation<answer_task_plan>(
          "task plan", "Write or revise a task's plan, or show it",
          {task_id(),
           {"text", positional, "The approach; - reads it from standard input", "TEXT"},
           target,
           criterion,
           {"scope", options, "A path or glob that may change besides the targets' files", "PATH"},
           {"exempt", options, "A path or glob that may gain what looks like a secret or a dangerous command", "PATH"}},
          {"pmm task plan T1 'Round once, in Cart.total' --scope shop/pay.py", "pmm task plan T1"}),
      delegation<answer_task_approve>("task approve", "Approve a plan, or another attempt after three have failed",
                                      {task_id()}, {"pmm task approve T1"}),
  };
}

Commands working_commands() {
  const Parameter cause{"cause", option, "The root cause of the failures, which a third attempt needs", "TEXT"};
  const Parameter reason{"reason", option, "Why, for the log", "TEXT"};
  return {
      delegation<answer_task_start>("task start", "Give a task its branch and worktree, or begin its next attempt",
                                    {task_id(), {"run", flag, "Launch a worker in the background"}, cause},
                                    {"pmm task start T1 --run"}),
      delegation<answer_task_progress>("task progress", "Log a milestone, or show what has happened",
                                       {task_id(), {"text", positional, "What is done, and what comes next", "TEXT"}},
                                       {"pmm task progress T1", "pmm task progress T1 'The test fails as it should'"}),
      delegation<answer_task_pause>(
          "task pause", "Stop the worker and keep its work",
          {task_id(), reason, {"question", option, "Park the task until a person answers this", "TEXT"}},
          {"pmm task pause T1", "pmm task pause T1 --question 'Round half up, or half even?'"}),
      delegation<answer_task_resume>("task resume", "Go on with a paused or parked task",
                                     {task_id(), {"answer", option, "The answer to its question", "TEXT"}},
                                     {"pmm task resume T1 --answer 'Half even'"}),
      delegation<answer_task_cancel>("task cancel", "Close a task, keeping any work that is not merged",
                                     {task_id(), reason}, {"pmm task cancel T1 --reason 'No longer needed'"}),
      delegation<answer_task_verify>("task verify", "Run the gate on a task's last commit", {task_id(), cause},
                                     {"pmm task verify T1"}),
      delegation<answer_task_merge>("task merge", "Merge the commit that passed the gate",
                                    {task_id(), {"pr", flag, "Push it and open a pull request through gh instead"}},
                                    {"pmm task merge T1", "pmm task merge T1 --pr"}),
      delegation<answer_task_sync>("task sync", "Mirror the tasks to GitHub issues through gh", {}, {"pmm task sync"}),
      delegation<answer_task_supervise>("task supervise", "Watch a worker; `task start --run` runs this for you",
                                        {task_id()}, {"pmm task supervise T1"}),
  };
}

Commands record_commands() {
  return {
      {.name = "runbook",
       .group = Group::delegation,
       .summary = "Keep environments, URLs, commands and where credentials are"},
      delegation<answer_runbook_add>(
          "runbook add", "Add an entry, or replace the one of that kind and name",
          {{"kind", positional, "What it is", "KIND", true, runbook_kinds()},
           {"entry", positional, "Its name", "NAME", true},
           {"value", positional, "For a credential, where it is: env:NAME, keychain:ENTRY, vault:PATH…", "VALUE", true},
           {"note", option, "What it is for", "TEXT"}},
          {"pmm runbook add url staging https://staging.example.com",
           "pmm runbook add credential deploy env:DEPLOY_TOKEN"}),
      delegation<answer_runbook_search>("runbook list", "List the entries", {}, {"pmm runbook list"}),
      delegation<answer_runbook_search>("runbook search", "List the entries that hold all the words",
                                        {{"words", positionals, "In any letter case", "WORDS", true}},
                                        {"pmm runbook search staging"}),
      delegation<answer_audit>("audit", "Score recent work from the logs of tasks and sessions",
                               {{"days", number, "How far back to look; 14 by default", "N"},
                                {"sprint", optional_option, "Review this sprint instead, or the latest", "LABEL"}},
                               {"pmm audit", "pmm audit --sprint june"}),
  };
}

}  // namespace

Commands task_commands() {
  Commands commands{delegation<answer_brief>("brief", "Gather what a delegate should know before changing some code",
                                             {{"targets", positionals, "Files, folders and symbols", "FILE|SYMBOL"},
                                              {"task", option, "Start from this task's goal, plan and targets", "ID"}},
                                             {"pmm brief Cart.total shop/pay.py", "pmm brief --task T1"}),
                    {.name = "task",
                     .group = Group::delegation,
                     .summary = "Take a change from plan to merge, in a worktree and through a gate"}};
  for (const auto part : {planning_commands, working_commands, record_commands})
    for (Command& command : part()) commands.push_back(std::move(command));
  return commands;
}

}  // namespace pmm
