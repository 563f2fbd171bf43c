#include "query/impact.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "grammars/source.hpp"
#include "query/calls.hpp"
#include "query/purpose.hpp"
#include "query/radius.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

/// Fills in what each direct dependant uses, and puts the heaviest users first.
void weigh_direct(const Graph& graph, const Radius::DirectUses& known, const std::vector<bool>& whole_files,
                  Impact& impact) {
  std::vector<std::tuple<Purpose, std::int64_t, std::string_view, std::size_t>> order(impact.direct.size());
  const bool any_whole = std::count(whole_files.begin(), whole_files.end(), true) > 0;
  parallel_for(
      order.size(),
      [&](std::size_t item, std::size_t) {
        Dependant& dependant = impact.direct[item];
        std::vector<Usage> usages = any_whole ? graph.usages(dependant.file) : std::vector<Usage>();
        std::erase_if(usages,
                      [&](const Usage& usage) { return !whole_files[usage.symbol.file] || usage.symbol.tag == 0; });
        if (const auto found = known.find(dependant.file); found != known.end())
          for (const auto& [symbol, count] : found->second)
            if (!whole_files[symbol.file]) usages.push_back({symbol, count});
        std::sort(usages.begin(), usages.end(), [](const Usage& a, const Usage& b) {
          return std::pair(b.count, a.symbol.tag) < std::pair(a.count, b.symbol.tag);
        });
        std::int64_t weight = 0;
        for (const Usage& usage : usages) {
          dependant.uses.push_back(usage.symbol);
          weight += usage.count;
        }
        order[item] = {purpose_of(graph.path(dependant.file)), -weight, graph.path(dependant.file), item};
      },
      64);
  std::sort(order.begin(), order.end());
  std::vector<Dependant> sorted;
  sorted.reserve(order.size());
  for (const auto& entry : order) sorted.push_back(std::move(impact.direct[std::get<std::size_t>(entry)]));
  impact.direct = std::move(sorted);
}

void find_dependants(const Graph& graph, const Radius::DirectUses& uses, Impact& impact) {
  std::vector<bool> whole_files(graph.file_limit());
  std::vector<bool> changed_files(graph.file_limit());
  std::vector<std::uint32_t> nearest(graph.file_limit(), kNone);
  for (auto step = static_cast<std::uint32_t>(impact.radius.size()); step-- > 0;) {
    const Reached& reached = impact.radius[step];
    if (reached.depth == 0) changed_files[reached.id.file] = true;
    if (reached.depth == 0 && reached.id.tag == 0) whole_files[reached.id.file] = true;
    if (reached.depth > 0 && reached.link != Link::member) nearest[reached.id.file] = step;
  }
  for (const FileId file : graph.files()) {
    const std::uint32_t step = nearest[file];
    const std::uint32_t depth = uses.contains(file) ? 1 : step == kNone ? 0 : impact.radius[step].depth;
    if (depth == 1 && !whole_files[file]) impact.direct.push_back({file, 1, step == kNone ? 0 : step});
    if (depth > 1 && !changed_files[file]) impact.transitive.push_back({file, depth, step});
  }
  std::stable_sort(impact.transitive.begin(), impact.transitive.end(),
                   [](const Dependant& a, const Dependant& b) { return a.depth < b.depth; });
  weigh_direct(graph, uses, whole_files, impact);
}

void find_tests(const Graph& graph, Impact& impact) {
  std::vector<std::uint32_t> place(graph.file_limit(), kNone);
  std::vector<bool> whole(graph.file_limit());
  for (std::uint32_t step = 0; step < impact.radius.size(); ++step) {
    const Reached& reached = impact.radius[step];
    const FileId file = reached.id.file;
    if (!reached.spreads || whole[file] || !is_test_file(graph, file)) continue;
    // Where no test function is known, the file is a script that is one test.
    whole[file] = reached.id.tag == 0 || !graph.file(file).is(SourceFile::has_tests);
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
  std::sort(impact.tests.begin(), impact.tests.end(), [&](const AffectedTests& a, const AffectedTests& b) {
    return std::pair(a.depth, graph.path(a.file)) < std::pair(b.depth, graph.path(b.file));
  });
}

bool is_followed(const Graph& graph, const Change& change) {
  if (is_loaded_by_path(change.path)) return false;
  if (change.id) return graph.file(change.id->file).skipped == Skip::none;
  return is_documentation(change.path) || (change.type == Change::Type::deleted && !language_of(change.path).empty() &&
                                           name_of(change.path) != "conftest.py");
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
  return graph.file(file).is(SourceFile::has_tests) ||
         (!is_one_of(extension_of(path), {".go", ".rs", ".h"}) && is_named_as_test(path));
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
    if (id.tag != 0 || reached->line != 0)
      text += fmt::format(":{}", reached->line != 0 ? reached->line : graph.symbol(id).line);
    if (id.tag != 0) text += " " + graph.qualified(id);
    text += fmt::format(" {}", to_string(reached->link));
    if (&next != reached)
      text += " " + (next.id.tag == 0 ? std::string(graph.path(next.id.file)) : graph.qualified(next.id));
    steps.push_back(std::move(text));
    if (&next == reached) break;
  }
  return steps;
}

}  // namespace pmm
