// How a change spreads where no edge shows it. docs/impact.md has these rules as a table.
#include <algorithm>

#include "query/habits.hpp"
#include "query/hierarchy.hpp"
#include "query/impact/radius.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "support/paths.hpp"

namespace pmm {

Callers Radius::known_callers(SymbolId id) {
  Callers known = callers_[id];
  for (const SymbolId base : overridden_by(graph_, id)) known = std::max(known, callers_[base]);
  return known;
}

/// A symbol that may run without a visible call is charged to what holds it.
void Radius::follow_unseen_calls(std::uint32_t entry) {
  const SymbolId id = reached_[entry].id;
  const bool changed = reached_[entry].depth == 0;
  const Symbol& symbol = graph_.symbol(id);
  const SymbolId parent = graph_.parent(id);
  const Kind parent_kind = graph_.symbol(parent).kind;
  if (symbol.is(Symbol::test)) {
    // A test also runs in every class that inherits it.
    if (!is_type(parent_kind)) return;
    for (const SymbolId heir : heirs_of(graph_, parent)) reach(entry, heir, Link::inherit);
    return;
  }

  const bool among_tests = graph_.has_tests(id.file);
  if (among_tests)
    for (const Symbol& inner : graph_.outline(id.file).symbols)
      if (inner.is(Symbol::test) && inner.line >= symbol.line && inner.line <= symbol.end_line)
        reach(entry, {id.file, inner.tag}, Link::fixture);
  if (is_decorated(symbol) && graph_.language(id.file) == "python" && has_word(sources_.decorators(id), "fixture"))
    return follow_fixture(entry);
  if (is_callable(parent_kind) || parent_kind >= Kind::field) return reach(entry, parent, Link::member);

  const Callers callers = known_callers(id);
  if (callers == Callers::none)
    for (const SymbolId holder : quoting(graph_, sources_, id)) reach(entry, holder, Link::reference);

  if (const std::optional<SymbolId> owner = owner_of(graph_, id)) {
    if (is_type(symbol.kind)) return;
    const bool uncalled = callers == Callers::none && (changed || among_tests);
    if (symbol.kind != Kind::method || uncalled || is_called_unseen(graph_, sources_, id, *owner, callers))
      reach(entry, *owner, Link::member);
    return;
  }
  const bool registered = is_decorated(symbol) && symbol.kind == Kind::function;
  const bool sets_up = is_callable(symbol.kind) && (graph_.name(id) == "init" || (among_tests && !changed));
  if ((registered || sets_up) && callers != Callers::product) reach(entry, parent, Link::member);
}

/// Some files run before their neighbours without being imported by them.
void Radius::follow_set_up(std::uint32_t entry) {
  const Reached reached = reached_[entry];
  const std::string_view path = graph_.path(reached.id.file);
  const auto is_set_up = [](std::string_view name) { return name == "init" || name == "TestMain"; };
  const bool for_go_package = path.ends_with(".go") && reached.link != Link::file_use &&
                              std::ranges::any_of(graph_.names(reached.id.file), is_set_up);
  const bool for_all_below = is_conftest(path) || (name_of(path) == "__init__.py" && reached.depth == 0);
  if (!for_go_package && !for_all_below) return;
  for (const FileId file : files_below(graph_, folder_of(path))) {
    const std::string_view other = graph_.path(file);
    if (extension_of(other) == extension_of(path) && (for_all_below || folder_of(other) == folder_of(path)))
      reach(entry, {file, 0}, Link::fixture);
  }
}

/// pytest hands a fixture to the functions that name it, in its own file or below its `conftest.py`.
void Radius::follow_fixture(std::uint32_t entry) {
  const SymbolId fixture = reached_[entry].id;
  const std::string_view decorators = sources_.decorators(fixture);
  if (has_word(decorators, "autouse") || has_word(decorators, "name"))
    return reach(entry, {fixture.file, 0}, Link::member);

  const std::string_view path = graph_.path(fixture.file);
  std::vector<FileId> files{fixture.file};
  if (graph_.has_tests(fixture.file)) {
    files.append_range(graph_.dependants(fixture.file));
  } else {
    files.append_range(files_below(graph_, is_conftest(path) ? folder_of(path) : ""));
  }
  graph_.sort_by_path(files);

  const std::string_view name = graph_.name(fixture);
  for (const FileId file : files) {
    if (purpose_of(graph_.path(file)) != Purpose::test && file != fixture.file) continue;
    const std::string_view text = sources_.text(file);
    if (!has_word(text, name)) continue;
    for (const SymbolId user : symbols_of(graph_, file)) {
      if (graph_.name(user) == "pytestmark" && has_word(sources_.definition(user), name))
        reach(entry, {file, 0}, Link::fixture, graph_.line(user));
      if (has_word(graph_.symbol(user).signature.in(text), name) || has_word(sources_.decorators(user), name))
        reach(entry, user, Link::fixture, graph_.line(user));
    }
  }
}

/// Notes what the outside world reaches.
void Radius::follow_routes(std::uint32_t entry) {
  const SymbolId id = reached_[entry].id;
  const SourceFile& file = graph_.file(id.file);
  if (!file.is(SourceFile::has_routes) && !file.is(SourceFile::has_entry)) return;
  if (purpose_of(file.path) != Purpose::product) return;
  const Symbol& symbol = graph_.symbol(id);
  if (symbol.is(Symbol::entry)) exposed_.push_back(spell(graph_, id));
  for (const Route& route : graph_.outline(id.file).routes) {
    const bool decorates = route.line >= symbol.first_line && route.line <= symbol.line && is_callable(symbol.kind);
    if ((!decorates && route.line != reached_[entry].line) || !routes_.insert(&route).second) continue;
    exposed_.push_back(formatted("{} {}", route.method, route.path));
    follow_requests(entry, route);
  }
}

/// Finds the tests that name the last fixed part of a route's path.
void Radius::follow_requests(std::uint32_t entry, const Route& route) {
  std::vector<std::string_view> parts = split(route.path, '/');
  std::erase_if(parts, [](std::string_view part) { return part.find_first_of("{<:*(^$") != std::string_view::npos; });
  if (parts.empty() || !segments_.insert(parts.back()).second) return;
  const std::string wanted = formatted("/{}", parts.back());
  for (const FileId file : graph_.files()) {
    if (!graph_.has_tests(file)) continue;
    for (const std::uint32_t line : sources_.lines_with(file, wanted)) {
      const SymbolId test{file, graph_.outline(file).symbol_at(line).tag};
      if (!is_file(test)) reach(entry, test, Link::request, line);
    }
  }
}

}  // namespace pmm
