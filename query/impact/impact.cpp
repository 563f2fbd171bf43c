#include "query/impact/impact.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "grammars/source.hpp"
#include "query/habits.hpp"
#include "query/hierarchy.hpp"
#include "query/impact/radius.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

/// The changed symbols that a file uses, the most used first.
std::vector<Usage> changed_symbols_used(const Graph& graph, FileId file, const Radius::DirectUses& known,
                                        const std::unordered_set<FileId>& whole_files) {
  std::vector<Usage> usages = whole_files.empty() ? std::vector<Usage>() : graph.usages(file);
  std::erase_if(usages,
                [&](const Usage& usage) { return !whole_files.contains(usage.symbol.file) || is_file(usage.symbol); });
  if (const auto found = known.find(file); found != known.end())
    for (const auto& [symbol, count] : found->second)
      if (!whole_files.contains(symbol.file)) usages.push_back({symbol, count});
  std::ranges::sort(usages, [](const Usage& a, const Usage& b) {
    return std::pair(b.count, a.symbol.tag) < std::pair(a.count, b.symbol.tag);
  });
  return usages;
}

/// Fills in what each dependant uses, and puts the product's first, then the heaviest users.
void weigh(const Graph& graph, const Radius::DirectUses& known, const std::unordered_set<FileId>& whole_files,
           std::vector<Dependant>& direct) {
  std::vector<std::pair<Purpose, std::int64_t>> order(graph.file_limit());
  parallel_for(direct.size(), 64, [&](std::size_t item) {
    Dependant& dependant = direct[item];
    std::int64_t weight = 0;
    for (const Usage& usage : changed_symbols_used(graph, dependant.file, known, whole_files)) {
      dependant.uses.push_back(usage.symbol);
      weight += usage.count;
    }
    order[dependant.file] = {purpose_of(graph.path(dependant.file)), -weight};
  });
  std::ranges::stable_sort(direct, {}, [&](const Dependant& dependant) { return order[dependant.file]; });
}

void find_dependants(const Graph& graph, const Radius::DirectUses& uses, Impact& impact) {
  std::unordered_set<FileId> whole_files;
  std::vector<bool> changed_files(graph.file_limit());
  std::vector<std::uint32_t> nearest(graph.file_limit(), kNone);
  for (auto step = static_cast<std::uint32_t>(impact.radius.size()); step-- > 0;) {
    const Reached& reached = impact.radius[step];
    if (reached.depth == 0) changed_files[reached.id.file] = true;
    if (reached.depth == 0 && is_file(reached.id)) whole_files.insert(reached.id.file);
    if (reached.depth > 0 && reached.link != Link::member) nearest[reached.id.file] = step;
  }
  for (const FileId file : graph.files()) {
    const std::uint32_t step = nearest[file];
    const std::uint32_t depth = uses.contains(file) ? 1 : step == kNone ? 0 : impact.radius[step].depth;
    if (depth == 1 && !whole_files.contains(file)) impact.direct.push_back({file, 1, step == kNone ? 0 : step});
    if (depth > 1 && !changed_files[file]) impact.transitive.push_back({file, depth, step});
  }
  std::ranges::stable_sort(impact.transitive, {}, &Dependant::depth);
  weigh(graph, uses, whole_files, impact.direct);
}

void find_tests(const Graph& graph, Impact& impact) {
  std::vector<std::uint32_t> place(graph.file_limit(), kNone);
  std::vector<bool> whole(graph.file_limit());
  for (std::uint32_t step = 0; step < impact.radius.size(); ++step) {
    const Reached& reached = impact.radius[step];
    const FileId file = reached.id.file;
    if (!reached.spreads || whole[file] || !is_test_file(graph, file)) continue;
    // Where no test function is known, the file is a script that is one test.
    whole[file] = is_file(reached.id) || !graph.has_tests(file);
    if (!whole[file] && !graph.symbol(reached.id).is(Symbol::test)) continue;
    if (place[file] == kNone) {
      place[file] = static_cast<std::uint32_t>(impact.tests.size());
      impact.tests.push_back({file, reached.depth, step});
    }
    std::vector<std::uint32_t>& functions = impact.tests[place[file]].functions;
    if (whole[file]) {
      functions.clear();
    } else {
      functions.push_back(step);
    }
  }
  std::ranges::sort(impact.tests, {},
                    [&](const AffectedTests& one) { return std::pair(one.depth, graph.path(one.file)); });
}

/// Whether the graph shows all that the change can affect.
bool is_followed(const Graph& graph, const Change& change) {
  if (is_loaded_by_path(change.path)) return false;
  if (change.id) return graph.file(change.id->file).skipped == Skip::none;
  const bool is_deleted_source = change.type == Change::Type::deleted && !language_of(change.path).empty();
  return is_documentation(change.path) || (is_deleted_source && !is_conftest(change.path));
}

/// The words by which a skipped file would use what changed.
std::vector<std::string_view> names_of(const std::vector<Change>& changes) {
  std::set<std::string_view> names;
  for (const Change& change : changes)
    if (!language_of(change.path).empty())
      names.insert(change.symbol.empty() ? stem_of(change.path) : last_name_of(change.symbol));
  return {names.begin(), names.end()};
}

Impact follow_changes(Project& project, std::vector<Change> changes) {
  const Graph& graph = project.graph();
  Impact impact{.changed = std::move(changes)};
  impact.leftovers = find_leftovers(project, impact.changed);
  Radius radius(project);
  for (const Change& change : impact.changed) {
    if (change.id) radius.add_changed(*change.id);
    if (change.id && change.type == Change::Type::named && is_type(change.kind))
      for (const SymbolId member : symbols_of(graph, change.id->file))
        if (encloses(graph, *change.id, member) || owner_of(graph, member) == change.id) radius.add_changed(member);
    if (!is_followed(graph, change) && (impact.unbounded.empty() || impact.unbounded.back() != change.path))
      impact.unbounded.push_back(change.path);
  }
  for (const Leftover& leftover : impact.leftovers) radius.add_leftover(leftover);
  radius.spread();
  impact.radius = radius.take_reached();
  impact.exposed = radius.exposed();
  find_dependants(graph, radius.direct_uses(), impact);
  find_tests(graph, impact);
  impact.skipped = skipped_files_mentioning(project, names_of(impact.changed));
  return impact;
}

}  // namespace

bool is_test_file(const Graph& graph, FileId file) {
  const std::string_view path = graph.path(file);
  // These languages mark every test in the code, so a name alone makes none.
  return graph.has_tests(file) || (!is_one_of(extension_of(path), {".go", ".rs", ".h"}) && is_named_as_test(path));
}

Impact impact_of(Project& project, const Targets& targets) {
  const Graph& graph = project.graph();
  std::vector<Change> changes;
  for (const std::string& path : std::set(targets.paths.begin(), targets.paths.end())) {
    changes.push_back({.path = path});
    if (const std::optional<FileId> file = graph.find_file(path)) changes.back().id = SymbolId{*file, 0};
  }
  std::set<SymbolId> seen;
  for (const SymbolId id : targets.symbols)
    if (seen.insert(id).second)
      changes.push_back({Change::Type::named, std::string(graph.path(id.file)), graph.qualified(id),
                         graph.symbol(id).kind, graph.symbol(id).line, id});
  return follow_changes(project, std::move(changes));
}

Impact impact_of(Project& project, const Diff& diff) { return follow_changes(project, diff.changes); }

std::vector<AffectedTests> tests_to_run(const Graph& graph, const Impact& impact) {
  if (impact.bounded()) return impact.tests;
  std::vector<AffectedTests> all;
  for (const FileId file : graph.files())
    if (is_test_file(graph, file) && purpose_of(graph.path(file)) != Purpose::foreign) all.push_back({file});
  return all;
}

std::string_view to_string(Link link) {
  constexpr std::array kVerbs{
      "changed",  "calls",      "dispatches to",          "refers to", "may call", "extends", "holds", "runs with",
      "requests", "depends on", "names something deleted"};
  return kVerbs.at(static_cast<std::size_t>(link));
}

std::vector<std::string> explain(const Graph& graph, const Impact& impact, std::uint32_t step) {
  std::vector<std::string> steps;
  for (const Reached* reached = &impact.radius[step];; reached = &impact.radius[reached->via]) {
    const Reached& next = impact.radius[reached->via];
    if (reached->link == Link::changed && !steps.empty()) break;
    const SymbolId id = reached->id;
    std::string text(graph.path(id.file));
    if (!is_file(id) || reached->line != 0)
      text += formatted(":{}", reached->line != 0 ? reached->line : graph.symbol(id).line);
    if (!is_file(id)) text += " " + graph.qualified(id);
    text += formatted(" {}", to_string(reached->link));
    if (&next != reached)
      text += " " + (is_file(next.id) ? std::string(graph.path(next.id.file)) : graph.qualified(next.id));
    steps.push_back(std::move(text));
    if (&next == reached) break;
  }
  return steps;
}

}  // namespace pmm
