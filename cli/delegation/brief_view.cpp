#include "cli/delegation/brief_view.hpp"

#include <map>
#include <ranges>

#include "cli/delegation/task_view.hpp"
#include "cli/graph/answers.hpp"
#include "cli/notes_view.hpp"
#include "query/lookup.hpp"
#include "query/sources.hpp"
#include "support/format.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Lines = std::vector<std::string>;

/// Shares of the budget. What the task says comes before all else.
enum Weight : std::size_t { background = 1, context = 3, warning = 6, essential = 1000 };

constexpr std::size_t kNoteBytes = 600;

Lines failure_lines(const Task& task) {
  Lines lines;
  if (task.failures == 0 || task.state == TaskState::verified) return lines;
  lines.push_back(formatted("Attempt {} failed: {}.", task.failures, task.failure));
  if (!task.root_cause.empty()) lines.push_back("Root cause: " + task.root_cause);
  if (task.report)
    for (const GateCheck& check : task.report->checks)
      if (check.failed())
        for (std::string& line : lines_from(check_text(check))) lines.push_back(std::move(line));
  return lines;
}

/// Notes, questions and answers, the latest first.
Lines earlier_words(const Task& task) {
  Lines lines;
  for (auto& event : task.log | std::views::reverse) {
    if (event.contains("answer")) lines.push_back("A person answered: " + event.value("answer", ""));
    if (event.contains("question")) lines.push_back("The worker asked: " + event.value("question", ""));
    if (event.contains("text")) lines.push_back("Progress: " + one_line(event.value("text", ""), kNoteBytes));
  }
  return lines;
}

void add_task(Page& page, const Task& task) {
  page.list("Goal:", lines_from(task.goal), essential);
  page.list("Acceptance criteria:", bulleted(task.plan.criteria), essential);
  page.list("Plan:", lines_from(task.plan.text), essential);
  page.list("You may change these, and add tests:", task.plan.scope, essential);
  page.list("Do not repeat this:", failure_lines(task), essential);
  page.list("So far, latest first:", earlier_words(task), 4 * warning);
}

std::size_t tokens_of(const Task& task) {
  return estimate_tokens(formatted("{}\n{}\n{}\n{}", task.goal, task.plan.text, joined(task.plan.criteria, "\n  - "),
                                   joined(failure_lines(task), "\n  ")));
}

std::string way_of_working(const Task& task, const TaskPlace& place) {
  return formatted(
      "If this task is yours to do, work only in {1}, on its branch {2}.\n"
      "Write the test first. Log each milestone with `pmm task progress {0} TEXT`.\n"
      "Then commit, and run `pmm task verify {0}`: you are done when it passes, and each failure uses up an attempt.\n"
      "For a decision or a wider scope, run `pmm task pause {0} --question TEXT` and stop. Do not merge or push.",
      task.id, shell_quote(place.worktree.native()), place.branch);
}

std::string dependant_line(const Graph& graph, const Dependant& dependant) {
  const std::string_view path = graph.path(dependant.file);
  if (dependant.depth > 1) return formatted("{} (depth {})", path, dependant.depth);
  return dependant.uses.empty() ? std::string(path) : formatted("{} uses {}", path, some_names(graph, dependant.uses));
}

std::string further_line(const Graph& graph, const std::vector<FileId>& files) {
  std::map<std::string_view, std::size_t> counts;
  for (const FileId file : files) ++counts[folder_of(graph.path(file))];
  std::vector<std::pair<std::string_view, std::size_t>> folders(counts.begin(), counts.end());
  std::stable_sort(folders.begin(), folders.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
  Lines names;
  for (const auto& [folder, count] : folders)
    names.push_back(formatted("{}/ ({})", folder.empty() ? "." : folder, count));
  return formatted("Further out, {} in {}; `pmm impact` lists them.", counted(files.size(), "file"), some_of(names, 3));
}

Lines recalled_lines(const std::vector<RecalledNote>& notes) {
  Lines lines;
  for (const RecalledNote& note : notes)
    lines.push_back(formatted("- {}{} ({}:{})", note.status == "ok" ? "" : "[" + note.status + "] ",
                              one_line(note.text, kNoteBytes), name_of(note.doc), note.line));
  return lines;
}

std::string heading_of(const Brief& brief) {
  if (brief.task)
    return formatted("{}task {}: {}{}\n(from `pmm brief --task {}`)", kBriefHeading, brief.task->id, brief.task->title,
                     brief.task->failures > 0 ? formatted(" (attempt {})", brief.task->failures + 1) : "",
                     brief.task->id);
  Lines names = brief.targets.paths;
  for (const SymbolId id : brief.targets.symbols) names.push_back(spell(brief.project->graph(), id));
  return formatted("{}{}\n(from `pmm brief`)", kBriefHeading, some_of(names, 4));
}

}  // namespace

std::string brief_text(const Brief& brief, const Arguments& arguments) {
  const Graph& graph = brief.project->graph();
  const Impact& impact = brief.impact;
  Sources sources(*brief.project);
  const Neighbours& near = brief.neighbours;
  Page page(arguments, Page::kDefaultBudget + (brief.task ? tokens_of(*brief.task) : 0));
  page.line(heading_of(brief));
  if (brief.task) add_task(page, *brief.task);

  page.list(
      "Targets:", brief.definitions.size(),
      [&](std::size_t index) {
        const SymbolId id = brief.definitions[index];
        return formatted("{}:{} {}", graph.path(id.file), graph.symbol(id).line, sources.signature(id));
      },
      warning);
  Lines absent;
  for (const Unknown& unknown : brief.targets.unknown) absent.push_back(unknown.word);
  page.list("Targets that do not exist now:", std::move(absent), warning);
  page.list(
      "Direct users, which a change can break:", near.users.size(),
      [&](std::size_t index) {
        const Reached& user = near.users[index];
        return formatted("{}:{} {} {} {}", graph.path(user.id.file),
                         user.line != 0 ? user.line : graph.symbol(user.id).line, graph.qualified(user.id),
                         user.link == Link::possible_call ? "may use" : "uses",
                         label(graph, impact.radius[user.via].id));
      },
      context);
  page.list(
      "Dependent files:", near.files.size(),
      [&](std::size_t index) { return dependant_line(graph, near.files[index]); },
      near.users.empty() ? context : background);
  if (!near.further.empty()) page.line(further_line(graph, near.further));
  if (!impact.skipped.empty())
    page.line(counted(impact.skipped.size(), "file") + " that pmm did not parse may also use the targets.");

  if (!impact.bounded()) page.line("Run every test: the graph cannot follow " + some_of(impact.unbounded, 2) + ".");
  if (impact.bounded() && impact.tests.empty() && !impact.changed.empty()) page.line("No test reaches the targets.");
  page.list("Tests:", impact.tests.size(),
            [&](std::size_t index) { return std::string(graph.path(impact.tests[index].file)); });
  page.list(brief.runs_all_tests ? "Run them with:" : "Run the nearest with:", brief.test_commands, context);
  if (!brief.python_path.empty())
    page.line(formatted("So that Python imports the worktree's code, first `export PYTHONPATH={}`.",
                        shell_quote(brief.python_path)));
  page.list("Notes:", brief.notes.size(), [&](std::size_t index) { return note_line(brief.notes[index]); }, warning);
  page.list("Past mistakes:", recalled_lines(brief.mistakes), warning);
  page.list("Rules for delegates:", recalled_lines(brief.rules), 2 * warning);
  if (brief.task && brief.task->place && brief.task->is_open())
    page.line(way_of_working(*brief.task, *brief.task->place));
  return page.text();
}

Json brief_json(const Brief& brief, const Arguments& arguments) {
  const Graph& graph = brief.project->graph();
  Sources sources(*brief.project);
  const auto recalled = [](const RecalledNote& note) {
    return Json{{"doc", note.doc}, {"line", note.line}, {"text", note.text}, {"status", note.status}};
  };
  const auto dependant = [&](const Dependant& one) {
    Json uses = Json::array();
    for (const SymbolId id : one.uses) uses.push_back(graph.qualified(id));
    return Json{{"file", graph.path(one.file)}, {"depth", one.depth}, {"uses", uses}};
  };
  return {{"task", brief.task ? task_json(*brief.task) : Json()},
          {"files", brief.targets.paths},
          {"targets", json_list(arguments, brief.definitions,
                                [&](SymbolId id) {
                                  return Json{{"file", graph.path(id.file)},
                                              {"line", graph.symbol(id).line},
                                              {"qualified", graph.qualified(id)},
                                              {"sig", sources.signature(id)}};
                                })},
          {"unknown", json_list(arguments, brief.targets.unknown, [](const Unknown& unknown) { return unknown.word; })},
          {"direct", json_list(arguments, brief.impact.direct, dependant)},
          {"transitive", json_list(arguments, brief.impact.transitive, dependant)},
          {"tests", json_list(arguments, brief.impact.tests,
                              [&](const AffectedTests& tests) { return graph.path(tests.file); })},
          {"bounded", brief.impact.bounded()},
          {"commands", brief.test_commands},
          {"notes", notes_json(brief.notes)},
          {"mistakes", json_list(arguments, brief.mistakes, recalled)},
          {"rules", json_list(arguments, brief.rules, recalled)}};
}

}  // namespace pmm
