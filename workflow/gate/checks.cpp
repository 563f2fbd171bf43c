#include "workflow/gate/checks.hpp"

#include <map>
#include <set>

#include "grammars/source.hpp"
#include "memory/anchors/baselines.hpp"
#include "query/purpose.hpp"
#include "support/lists.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxDetails = 50;

std::string describe(const Finding& finding) {
  return formatted("{}:{}: {}", finding.doc, finding.line, finding.message);
}

/// What `pmm confirm` writes, which the commit hook asks for when noted code changes.
bool holds_confirmations(const FileVersions& file) {
  using anchors::kConfirmationsFile;
  return !file.deleted &&
         (file.path == kConfirmationsFile || file.path == child_of(folder_of(kConfirmationsFile), ".gitattributes"));
}

/// Whether the file holds tests and has only gained lines, none of them in a test that it had.
bool only_gains_tests(const Graph& graph, const FileVersions& file) {
  const std::optional<FileId> id = graph.find_file(file.path);
  if (!id || !graph.has_tests(*id) || purpose_of(file.path) != Purpose::test) return false;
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

}  // namespace

GateCheck check_of(std::string name, std::vector<std::string> faults, std::string_view noun,
                   std::string_view complaint) {
  GateCheck check{.name = std::move(name)};
  if (faults.empty()) return check;
  check.outcome = GateCheck::Outcome::failed;
  check.summary = formatted("{} {}", counted(faults.size(), noun), complaint);
  if (faults.size() > kMaxDetails) {
    faults[kMaxDetails] = formatted("… {} more", faults.size() - kMaxDetails);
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
    if (!covers(scope, file.path) && !holds_confirmations(file) && !only_gains_tests(work.project.graph(), file))
      faults.push_back(file.path + (file.deleted ? " (deleted)" : file.old_path != file.path ? " (added)" : ""));
  }
  GateCheck check = check_of(
      "scope", std::move(faults), "file",
      formatted("changed outside the plan. Undo that, or have `pmm task plan {} --scope PATH` approved", work.task.id));
  if (check.summary.empty()) check.summary = counted(work.files.size(), "file") + " changed, all within the plan";
  return check;
}

std::string describe(const Graph& graph, const Leftover& leftover) {
  const std::string from = graph.qualified(leftover.from);
  return formatted("{}:{}: {} {} {}", graph.path(leftover.from.file), leftover.line, from.empty() ? "this file" : from,
                   leftover.certain ? "still uses" : "may still use", leftover.deleted);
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
    keep_first(doubts, kMaxDetails);
    check.details = std::move(doubts);
  }
  return check;
}

GateCheck check_rules(const CheckResult& result) {
  std::vector<std::string> faults;
  for (const Finding& finding : result.findings)
    if (finding.severity == Severity::error && !is_one_of(finding.rule, {"anchor", "secret"}) &&
        !finding.doc.starts_with('/'))
      faults.push_back(describe(finding));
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
    (can_wait ? later : faults).push_back(describe(finding));
  }
  GateCheck check = check_of("anchors", std::move(faults), "anchor", "broken");
  if (check.details.empty() && !later.empty()) {
    check.summary = "after the merge, `pmm check --fix` updates the notes outside the repository";
    check.details = std::move(later);
  }
  return check;
}

}  // namespace pmm
