#include "workflow/task/overlap.hpp"

#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "query/calls.hpp"
#include "query/hierarchy.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "query/targets.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// These keep the work linear in the number of tasks.
constexpr std::size_t kMaxPartners = 8;
constexpr std::size_t kMaxRadius = 3000;
constexpr std::size_t kMaxNames = 10;

/// What the targets of a task reach, and the files that they are in.
struct Radius {
  std::vector<std::pair<SymbolId, std::size_t>> symbols;  ///< With their steps, nearest first.
  std::set<std::string> files;
};

class Radii {
 public:
  explicit Radii(Project& project) : project_(project) {}

  const Radius& of(const Task& task) {
    const TaskPlan& plan = task.plan;
    const auto [entry, is_new] = radii_.try_emplace({plan.targets, plan.scope});
    if (!is_new || (plan.targets.empty() && plan.scope.empty())) return entry->second;
    entry->second = spread(plan.targets.empty() ? plan.scope : plan.targets);
    for (const std::string& path : plan.scope)
      if (extension_of(path) != ".md") entry->second.files.insert(path);  // Nearly every task has some note in scope.
    return entry->second;
  }

 private:
  Radius spread(const std::vector<std::string>& words) {
    const Graph& graph = project_.graph();
    const Targets targets = find_targets(project_, words);
    Radius radius{.files = {targets.paths.begin(), targets.paths.end()}};
    for (const Unknown& unknown : targets.unknown) radius.files.insert(unknown.word.substr(0, unknown.word.find('#')));
    std::set<SymbolId> seen;
    const auto reach = [&](SymbolId id, std::size_t steps) {
      if ((steps == 0 || seen.size() < kMaxRadius) && seen.insert(id).second) radius.symbols.emplace_back(id, steps);
    };
    for (const std::string& path : targets.paths)
      if (const std::optional<FileId> file = graph.find_file(path))
        for (const SymbolId id : symbols_of(graph, *file)) reach(id, 0);
    for (const SymbolId target : targets.symbols) {
      radius.files.emplace(graph.path(target.file));
      reach(target, 0);
      for (const SymbolId inner : symbols_of(graph, target.file))
        if (encloses(graph, target, inner)) reach(inner, 0);
    }
    for (std::size_t next = 0; next < radius.symbols.size() && seen.size() < kMaxRadius; ++next) {
      const auto [id, steps] = radius.symbols[next];
      if (steps < kOverlapSteps)
        for (const SymbolId user : users_of(id)) reach(user, steps + 1);
    }
    return radius;
  }

  /// A test that covers both tasks is no conflict between them.
  const std::vector<SymbolId>& users_of(SymbolId id) {
    const auto [entry, is_new] = users_.try_emplace(id);
    if (!is_new || is_file(id)) return entry->second;
    const Graph& graph = project_.graph();
    for (const Call& call : callers_of(graph, {id}))
      if (call.how != How::possible && purpose_of(graph.path(call.from.file)) != Purpose::test)
        entry->second.push_back(call.from);
    return entry->second;
  }

  Project& project_;
  std::map<std::array<std::vector<std::string>, 2>, Radius> radii_;
  std::unordered_map<SymbolId, std::vector<SymbolId>> users_;
};

/// The first few tasks to reach each symbol and file.
class Claims {
 public:
  void add(std::size_t task, const Radius& radius) {
    const auto claim = [&](std::vector<std::size_t>& tasks) {
      if (tasks.size() <= kMaxPartners) tasks.push_back(task);
    };
    for (const auto& [id, steps] : radius.symbols) claim(symbols_[id][steps]);
    for (const std::string& file : radius.files) claim(files_[file]);
  }

  struct Meeting {
    std::vector<std::pair<std::size_t, SymbolId>> symbols;  ///< With the steps from both sides.
    std::vector<std::string> files;
  };

  std::map<std::size_t, Meeting> met_by(const Radius& radius) const {
    std::map<std::size_t, Meeting> meetings;
    for (const auto& [id, steps] : radius.symbols)
      if (const auto found = symbols_.find(id); found != symbols_.end())
        for (std::size_t theirs = 0; steps + theirs <= kOverlapSteps; ++theirs)
          for (const std::size_t task : found->second[theirs]) meetings[task].symbols.emplace_back(steps + theirs, id);
    for (const std::string& file : radius.files)
      if (const auto found = files_.find(file); found != files_.end())
        for (const std::size_t task : found->second) meetings[task].files.push_back(file);
    return meetings;
  }

 private:
  std::unordered_map<SymbolId, std::array<std::vector<std::size_t>, kOverlapSteps + 1>> symbols_;
  std::map<std::string, std::vector<std::size_t>> files_;
};

TaskOverlap describe(const Graph& graph, const Task& first, const Task& second, Claims::Meeting meeting) {
  TaskOverlap overlap{.first = first.id, .second = second.id, .files = std::move(meeting.files)};
  std::stable_sort(meeting.symbols.begin(), meeting.symbols.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [steps, id] : meeting.symbols)
    if (overlap.symbols.size() < kMaxNames) overlap.symbols.push_back(spell(graph, id));
  return overlap;
}

}  // namespace

Overlaps find_overlaps(Project& project, std::span<const Task> tasks, std::string_view only) {
  std::vector<const Task*> open;
  for (const Task& task : tasks)
    if (task.is_open()) open.push_back(&task);
  // Work under way has the first claim.
  std::stable_partition(open.begin(), open.end(), [](const Task* task) { return task->place.has_value(); });
  std::stable_partition(open.begin(), open.end(), [&](const Task* task) { return task->id == only; });

  Overlaps overlaps;
  if (open.size() < 2) return overlaps;
  Radii radii(project);
  Claims everyone;
  Claims chosen;
  for (std::size_t index = 0; index < open.size(); ++index) {
    const Radius& radius = radii.of(*open[index]);
    if (radius.files.empty()) continue;
    std::size_t named = 0;
    for (auto& [other, meeting] : everyone.met_by(radius)) {
      overlaps.has_more = overlaps.has_more || named == kMaxPartners;
      if (named++ < kMaxPartners)
        overlaps.pairs.push_back(describe(project.graph(), *open[other], *open[index], std::move(meeting)));
    }
    if (only.empty() || open[index]->id == only) everyone.add(index, radius);
    if (!chosen.met_by(radius).empty()) continue;
    chosen.add(index, radius);
    overlaps.side_by_side.push_back(open[index]->id);
  }
  if (overlaps.side_by_side.size() < 2) overlaps.side_by_side.clear();
  return overlaps;
}

}  // namespace pmm
