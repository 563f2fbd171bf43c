#include "workflow/gate/gate.hpp"

#include <map>
#include <set>

#include "grammars/source.hpp"

#include "query/purpose.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "workflow/gate/checks.hpp"
#include "workflow/task/work.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxDetails = 50;

/// The commit to judge.
std::string committed_work(const Task& task, const TaskPlace& place, const Loose& loose) {
  if (git_line(place.worktree, {"symbolic-ref", "-q", "HEAD"}) != "refs/heads/" + place.branch)
    refuse("{} is not on the branch {}: switch back to it", place.worktree.native(), place.branch);
  if (const std::vector<std::string> paths = loose.uncommitted(task); !paths.empty())
    refuse("the gate judges a commit, and {} has uncommitted work: {}. Commit or remove it", place.worktree.native(),
           some_of(paths));
  return tip_of(place.worktree, place.branch);
}

/// Whether the file holds tests and has only gained lines, none of them in a test that it had.
bool only_gains_tests(const Graph& graph, const FileVersions& file) {
  const std::optional<FileId> id = graph.find_file(file.path);
  if (!id || !graph.file(*id).is(SourceFile::has_tests) || purpose_of(file.path) != Purpose::test) return false;
  if (file.old_path.empty()) return true;
  const std::optional<Inspection> old = file.old_path == file.path ? inspect(file.path, file.before) : std::nullopt;
  if (!old) return false;

  const std::vector<std::string_view> now = lines_of(file.after);
  auto rest = now.begin();
  for (const std::string_view line : lines_of(file.before)) {
    rest = std::find(rest, now.end(), line);
    if (rest == now.end()) return false;
    ++rest;
  }

  // Each old function keeps its length, its decorators included, and gains no namesake that would hide it.
  using Shapes = std::map<std::string, std::vector<std::uint32_t>>;
  const auto shapes_of = [](const Outline& outline) {
    Shapes shapes;
    for (const Symbol& symbol : outline.symbols)
      if (symbol.tag != 0)
        shapes[outline.qualified(symbol)].push_back((is_callable(symbol.kind) ? symbol.end_line : symbol.line) -
                                                    symbol.first_line);
    return shapes;
  };
  const Shapes before = shapes_of(old->outline);
  const Shapes after = shapes_of(graph.outline(*id));
  return std::includes(after.begin(), after.end(), before.begin(), before.end());
}

GateReport judge(const TaskBook& book, const Submission& work) {
  // The graph is read before any command can write into the worktree.
  const CheckResult checked = check(work.project, {.base = work.base});
  std::vector<GateCheck> readings{check_scope(work),    check_callers(work), check_anchors(checked),
                                  check_rules(checked), check_secrets(work), check_commands(work)};
  const CommandRunner runner(book, work.task, work.settings, work.project.root());
  GateReport report{.commit = work.commit, .base = work.base, .checks = {check_tests(work, runner)}};
  for (const std::string_view name : kGateCommands)
    report.checks.push_back(runner.run_lines(name, work.settings.list(fmt::format("task.{}", name))));
  report.checks.insert(report.checks.end(), readings.begin(), readings.end());
  return report;
}

}  // namespace

GateCheck check_of(std::string name, std::vector<std::string> faults, std::string_view noun,
                   std::string_view complaint) {
  GateCheck check{.name = std::move(name)};
  if (faults.empty()) return check;
  check.outcome = GateCheck::Outcome::failed;
  check.summary = fmt::format("{} {}", counted(faults.size(), noun), complaint);
  if (faults.size() > kMaxDetails) {
    faults[kMaxDetails] = fmt::format("… {} more", faults.size() - kMaxDetails);
    faults.resize(kMaxDetails + 1);
  }
  check.details = std::move(faults);
  return check;
}

GateCheck check_scope(const Submission& work) {
  const std::vector<std::string>& scope = work.task.plan.scope;
  std::vector<std::string> faults;
  for (const FileVersions& file : work.files) {
    if (!file.old_path.empty() && file.old_path != file.path && !covers(scope, file.old_path))
      faults.push_back(file.old_path + " (moved)");
    if (!covers(scope, file.path) && !only_gains_tests(work.project.graph(), file))
      faults.push_back(file.path + (file.deleted ? " (deleted)" : file.old_path != file.path ? " (added)" : ""));
  }
  GateCheck check =
      check_of("scope", std::move(faults), "file",
               fmt::format("changed outside the plan. Undo that, or have `pmm task plan {} --scope PATH` approved",
                           work.task.id));
  if (check.summary.empty()) check.summary = counted(work.files.size(), "file") + " changed, all within the plan";
  return check;
}

std::string describe(const Graph& graph, const Leftover& leftover) {
  const std::string from = graph.qualified(leftover.from);
  return fmt::format("{}:{}: {} {} {}", graph.path(leftover.from.file), leftover.line,
                     from.empty() ? "this file" : from, leftover.certain ? "still uses" : "may still use",
                     leftover.deleted);
}

GateCheck check_callers(const Submission& work) {
  std::vector<std::string> faults;
  std::vector<std::string> doubts;
  for (const Leftover& leftover : work.impact.leftovers)
    (leftover.certain ? faults : doubts).push_back(describe(work.project.graph(), leftover));
  GateCheck check = check_of("callers", std::move(faults), "use", "of removed symbols left");
  if (check.details.empty() && !doubts.empty()) {
    check.summary =
        counted(doubts.size(), "place") + " with the name of a removed symbol, which may mean something else";
    doubts.resize(std::min(doubts.size(), kMaxDetails));
    check.details = std::move(doubts);
  }
  return check;
}

GateCheck check_rules(const CheckResult& result) {
  std::vector<std::string> faults;
  for (const Finding& finding : result.findings)
    if (finding.severity == Severity::error && !is_one_of(finding.rule, {"anchor", "secret"}) &&
        !finding.doc.starts_with('/'))
      faults.push_back(fmt::format("{}:{}: {}", finding.doc, finding.line, finding.message));
  return check_of("rules", std::move(faults), "new error", "from `pmm check`");
}

GateCheck check_anchors(const CheckResult& result) {
  // A note outside the repository serves every branch, so it can follow a move only after the merge.
  std::set<std::pair<std::string, std::uint32_t>> without_successor;
  for (const Anchor& anchor : result.anchors)
    if (anchor.status == Status::missing) without_successor.emplace(anchor.doc, anchor.line);
  std::vector<std::string> faults;
  std::vector<std::string> later;
  for (const Finding& finding : result.findings) {
    if (finding.rule != "anchor" || finding.severity != Severity::error) continue;
    const bool can_wait = finding.doc.starts_with('/') && !without_successor.contains({finding.doc, finding.line});
    (can_wait ? later : faults).push_back(fmt::format("{}:{}: {}", finding.doc, finding.line, finding.message));
  }
  GateCheck check = check_of("anchors", std::move(faults), "anchor", "broken");
  if (check.details.empty() && !later.empty()) {
    check.summary = "after the merge, `pmm check --fix` updates the notes outside the repository";
    check.details = std::move(later);
  }
  return check;
}

Task verify_task(Project& project, std::string_view id, const std::optional<std::string>& cause) {
  const TaskBook book(project.workspace());
  const FileLock step = book.lock_step(book.get(id));
  Task task = book.get(id);
  task.require(TaskStep::verify);
  Json retry{{"event", "retried"}};
  retry.update(climb_ladder(task, cause, "verify"));

  const TaskPlace place = task.place.value();
  const std::string base = fork_point(project.root(), place);
  const Settings settings = settings_at(project.root(), base);
  task = prepare(book, project.workspace(), std::move(task), settings);
  const Loose before = Loose::in(place.worktree);
  const std::vector<std::string> edited = edited_by_products(task);
  const std::string commit = committed_work(task, place, before);
  std::vector<FileVersions> files = versions_between(place.worktree, base, commit);
  if (files.empty()) refuse("{} changes nothing: there is no work on {} to verify", task.id, place.branch);

  if (task.attempt_over) task = book.take(id, TaskStep::verify, retry);

  Project worktree = open_worktree(project, place);
  worktree.use_settings(settings);
  GateReport report = judge(book, {worktree, task, settings, base, commit, std::move(files),
                                   impact_of(worktree, diff_against(worktree, base))});

  const Loose after = Loose::in(place.worktree);
  std::vector<std::string> moved = after.modified;
  if (tip_of(place.worktree, place.branch) != commit) moved.push_back(place.branch);
  if (!moved.empty())
    report.checks.push_back(
        check_of("steady", std::move(moved), "change", "while the gate ran, which therefore did not test this commit"));
  Json verdict{{"event", "judged"}, {"by_products", after.made_since(before)}, {"edited", edited}};
  verdict.update(report.to_json());
  return book.take(id, TaskStep::verify, verdict);
}

}  // namespace pmm
