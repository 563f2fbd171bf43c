#include "query/radius.hpp"

#include <algorithm>

#include "grammars/source.hpp"
#include "query/calls.hpp"
#include "query/clues.hpp"
#include "query/purpose.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

bool defines_go_set_up(const Graph& graph, FileId file) {
  const std::vector<std::string_view> names = graph.names(file);
  return std::any_of(names.begin(), names.end(),
                     [](std::string_view name) { return name == "init" || name == "TestMain"; });
}

/// The files that use this one. One that only tests use is loaded by name, and used through what it implements.
std::vector<FileId> users_of_file(const Graph& graph, FileId file) {
  std::vector<FileId> users = graph.dependants(file);
  const auto has_tests = [&](FileId id) { return graph.file(id).is(SourceFile::has_tests); };
  if (has_tests(file) || is_one_of(extension_of(graph.path(file)), {".c", ".h"}) ||
      !std::all_of(users.begin(), users.end(), has_tests) || purpose_of(graph.path(file)) != Purpose::product)
    return users;
  for (const Edge& edge : graph.edges_from(file)) {
    if (edge.kind != EdgeKind::override_ || edge.to.file == file || graph.symbol(edge.to).kind == Kind::constructor)
      continue;
    const std::vector<FileId> more = graph.users(edge.to);
    users.insert(users.end(), more.begin(), more.end());
  }
  return users;
}

}  // namespace

Radius::Radius(Project& project) : graph_(project.graph()), sources_(project), files_(graph_.file_limit()) {}

void Radius::add_changed(SymbolId id) { add({.id = id, .via = static_cast<std::uint32_t>(reached_.size())}); }

void Radius::add_leftover(const Leftover& leftover) { leftovers_.push_back(leftover); }

void Radius::add(const Reached& reached) {
  const SymbolId id = reached.id;
  if (id.tag == 0 ? files_[id.file] : symbols_.contains(id)) return;
  if (!reached.spreads) {
    if (!dead_ends_.insert(id).second) return;
  } else if (id.tag == 0) {
    files_[id.file] = true;
  } else {
    symbols_.insert(id);
  }
  reached_.push_back(reached);
}

void Radius::reach(std::uint32_t entry, SymbolId id, Link link, std::uint32_t line, bool spreads) {
  add({id, entry, line, reached_[entry].depth + 1, link, spreads});
}

void Radius::spread() {
  auto end = static_cast<std::uint32_t>(reached_.size());
  for (const Leftover& leftover : leftovers_)
    add({leftover.from, static_cast<std::uint32_t>(reached_.size()), leftover.line, 1, Link::leftover});

  for (std::uint32_t start = 0; start < reached_.size(); end = static_cast<std::uint32_t>(reached_.size())) {
    std::vector<Question> questions;
    for (std::uint32_t entry = start; entry < end; ++entry)
      if (reached_[entry].spreads) pose(entry, questions);
    parallel_for(
        questions.size(),
        [&](std::size_t item, std::size_t) {
          Question& question = questions[item];
          if (question.link == Link::file_use) {
            question.files = users_of_file(graph_, question.about.file);
            std::erase_if(question.files, [&](FileId file) { return files_[file]; });
          } else {
            question.edges = question.link == Link::possible_call ? graph_.possible_calls_to(question.about)
                                                                  : graph_.edges_to(question.about);
          }
        },
        32);
    // The surest links come first, so that they are the ones that explain.
    std::stable_sort(questions.begin(), questions.end(),
                     [](const Question& a, const Question& b) { return a.link < b.link; });
    for (const Question& question : questions) follow(question);
    for (std::uint32_t entry = start; entry < end; ++entry) {
      if (!reached_[entry].spreads || reached_[entry].id.tag == 0) continue;
      follow_unseen_calls(entry);
      follow_routes(entry);
    }
    start = end;
  }
}

void Radius::pose(std::uint32_t entry, std::vector<Question>& questions) {
  const SymbolId id = reached_[entry].id;
  questions.push_back({entry, id, id.tag == 0 ? Link::file_use : Link::call});
  if (id.tag == 0) return;
  const Symbol& symbol = graph_.symbol(id);
  if (is_type(symbol.kind))
    for (const SymbolId constructor : constructors_of(graph_, id)) questions.push_back({entry, constructor});
  if (symbol.kind == Kind::constructor || symbol.is(Symbol::test)) return;
  for (const SymbolId base : overridden_by(graph_, id))
    if (dispatchers_.insert(base).second) questions.push_back({entry, base, Link::dispatch});
  if (is_callable(symbol.kind) && !symbol.is(Symbol::local) &&
      (symbol.kind != Kind::method || names_.emplace(language_of(graph_.path(id.file)), graph_.name(id)).second))
    questions.push_back({entry, id, Link::possible_call});
}

void Radius::follow(const Question& question) {
  if (question.link == Link::file_use) follow_file(question);
  for (const bool references : {false, true})
    for (const Edge& edge : question.edges)
      if ((edge.kind == EdgeKind::reference) == references) follow(question, edge);
}

void Radius::follow(const Question& question, const Edge& edge) {
  if (question.link == Link::dispatch && !dispatches(graph_, edge)) return;
  const Reached& source = reached_[question.entry];
  const bool changed = source.depth == 0;
  if (edge.kind == EdgeKind::override_ && !changed) return;
  if (changed && edge.from != source.id) ++direct_uses_[edge.from.file][source.id];
  if (edge.kind == EdgeKind::import) return;
  if (edge.kind == EdgeKind::override_) return reach(question.entry, edge.from, Link::inherit, edge.line, false);

  if (edge.from.tag == 0 && only_exports(sources_, edge)) return;
  const bool names_type = edge.kind == EdgeKind::reference && is_type(graph_.symbol(edge.to).kind) &&
                          only_names_type(graph_, sources_, edge);
  if (names_type && !changed) return;
  if (const auto holder = edge.from.tag == 0 ? assigned_to(graph_, sources_, edge) : std::nullopt)
    return reach(question.entry, *holder, Link::member);
  const bool spreads = !names_type && (edge.from.tag != 0 || !is_skipped_on_import(sources_, edge));
  if (edge.from != question.about) {
    const auto among_tests = [&](SymbolId id) { return graph_.file(id.file).is(SourceFile::has_tests); };
    const bool sure = question.link != Link::possible_call && among_tests(edge.from) == among_tests(question.about);
    Callers& known = callers_[question.about];
    known = std::max(known, sure ? Callers::product : Callers::tests);
  }
  const Link link = question.link != Link::call      ? question.link
                    : edge.kind == EdgeKind::call    ? Link::call
                    : edge.kind == EdgeKind::inherit ? Link::inherit
                                                     : Link::reference;
  reach(question.entry, edge.from, link, edge.line, spreads);
}

void Radius::follow_file(const Question& question) {
  std::vector<FileId> files = question.files;
  std::erase_if(files, [&](FileId file) { return files_[file]; });
  std::sort(files.begin(), files.end(), [&](FileId a, FileId b) { return graph_.path(a) < graph_.path(b); });
  for (const FileId file : files) reach(question.entry, {file, 0}, Link::file_use);

  // Some files run before others without being imported by them.
  const std::string_view path = graph_.path(question.about.file);
  const bool is_conftest = name_of(path) == "conftest.py";
  const bool is_package = name_of(path) == "__init__.py" && reached_[question.entry].depth == 0;
  const bool go_set_up = extension_of(path) == ".go" && reached_[question.entry].link != Link::file_use &&
                         defines_go_set_up(graph_, question.about.file);
  if (!is_conftest && !is_package && !go_set_up) return;
  for (const FileId file : files_below(graph_, folder_of(path))) {
    const std::string_view other = graph_.path(file);
    if (extension_of(other) == extension_of(path) && (!go_set_up || folder_of(other) == folder_of(path)))
      reach(question.entry, {file, 0}, Link::fixture);
  }
}

Callers Radius::known_callers(SymbolId id) {
  Callers known = callers_[id];
  for (const SymbolId base : overridden_by(graph_, id)) known = std::max(known, callers_[base]);
  return known;
}

/// Code also runs where no edge shows it: it is then charged to what holds it.
void Radius::follow_unseen_calls(std::uint32_t entry) {
  const SymbolId id = reached_[entry].id;
  const Outline& outline = graph_.outline(id.file);
  const Symbol& symbol = graph_.symbol(id);
  const Symbol& parent = outline.symbols[symbol.parent];
  const bool among_tests = graph_.file(id.file).is(SourceFile::has_tests);
  const bool decorated = symbol.first_line < symbol.line;

  if (among_tests && !symbol.is(Symbol::test))
    for (const Symbol& inner : outline.symbols)
      if (inner.is(Symbol::test) && inner.line >= symbol.line && inner.line <= symbol.end_line)
        reach(entry, {id.file, inner.tag}, Link::fixture);
  if (symbol.is(Symbol::test)) {
    // A test also runs in every class that inherits it.
    for (const SymbolId heir : is_type(parent.kind) ? heirs_of(graph_, {id.file, parent.tag}) : std::vector<SymbolId>())
      reach(entry, heir, Link::inherit);
    return;
  }
  if (decorated && extension_of(graph_.path(id.file)) == ".py" && has_word(decorators_of(id), "fixture"))
    return follow_fixture(entry);

  if (is_callable(parent.kind) || parent.kind >= Kind::field) return reach(entry, {id.file, parent.tag}, Link::member);
  const std::string_view name = outline.name(symbol);
  const std::optional<SymbolId> owner = owner_of(graph_, id);
  const Callers callers = known_callers(id);
  if (callers == Callers::none)
    for (const SymbolId holder : quoting(graph_, sources_, id)) reach(entry, holder, Link::reference);
  const bool lonely = callers == Callers::none && reached_[entry].depth == 0;
  if (owner && !is_type(symbol.kind) &&
      (symbol.kind != Kind::method || lonely || (among_tests && callers == Callers::none) ||
       is_called_unseen(graph_, sources_, id, *owner, callers)))
    return reach(entry, *owner, Link::member);
  const bool registered = decorated && symbol.kind == Kind::function;
  const bool sets_up = is_callable(symbol.kind) && (name == "init" || (among_tests && reached_[entry].depth > 0));
  if (!owner && (registered || sets_up) && callers != Callers::product)
    reach(entry, {id.file, parent.tag}, Link::member);
}

/// Notes what the outside world reaches, and finds the tests that name a route by the last fixed part of its path.
void Radius::follow_routes(std::uint32_t entry) {
  const SymbolId id = reached_[entry].id;
  const SourceFile& file = graph_.file(id.file);
  if ((!file.is(SourceFile::has_routes) && !file.is(SourceFile::has_entry)) ||
      purpose_of(file.path) != Purpose::product)
    return;
  const Symbol& symbol = graph_.symbol(id);
  if (symbol.is(Symbol::entry)) exposed_.push_back(spell(graph_, id));
  for (const Route& route : graph_.outline(id.file).routes) {
    const bool decorates = route.line >= symbol.first_line && route.line <= symbol.line && is_callable(symbol.kind);
    if ((!decorates && route.line != reached_[entry].line) || !routes_.insert(&route).second) continue;
    exposed_.push_back(fmt::format("{} {}", route.method, route.path));
    std::vector<std::string_view> parts = split(route.path, '/');
    std::erase_if(parts, [](std::string_view part) { return part.find_first_of("{<:*(^$") != std::string_view::npos; });
    if (parts.empty() || !segments_.insert(parts.back()).second) continue;
    const std::string wanted = fmt::format("/{}", parts.back());
    for (const FileId test : graph_.files()) {
      const std::string_view text = graph_.file(test).is(SourceFile::has_tests) ? sources_.text(test) : "";
      for (std::size_t at = 0; (at = text.find(wanted, at)) != std::string_view::npos; ++at) {
        const std::uint32_t line = line_at(text, at);
        const SymbolId from{test, graph_.outline(test).symbol_at(line).tag};
        if (from.tag != 0) reach(entry, from, Link::request, line);
      }
    }
  }
}

std::string_view Radius::decorators_of(SymbolId id) {
  const std::string_view definition = sources_.definition(id);
  const std::string_view heading = sources_.line(id.file, graph_.symbol(id).line);
  return heading.empty() ? heading : definition.substr(0, heading.data() - definition.data());
}

/// pytest hands a fixture to the functions that name it, in its own file or below its `conftest.py`.
void Radius::follow_fixture(std::uint32_t entry) {
  const SymbolId fixture = reached_[entry].id;
  const std::string_view decorators = decorators_of(fixture);
  const std::string_view path = graph_.path(fixture.file);
  if (has_word(decorators, "autouse") || has_word(decorators, "name"))
    return reach(entry, {fixture.file, 0}, Link::member);

  const bool is_local = graph_.file(fixture.file).is(SourceFile::has_tests);
  const std::span<const FileId> below = files_below(graph_, name_of(path) == "conftest.py" ? folder_of(path) : "");
  std::vector<FileId> files = is_local ? graph_.dependants(fixture.file) : std::vector(below.begin(), below.end());
  files.push_back(fixture.file);
  std::sort(files.begin(), files.end(), [&](FileId a, FileId b) { return graph_.path(a) < graph_.path(b); });
  const std::string_view name = graph_.name(fixture);
  for (const FileId file : files) {
    if (purpose_of(graph_.path(file)) != Purpose::test && file != fixture.file) continue;
    const std::string_view text = sources_.text(file);
    if (!has_word(text, name)) continue;
    for (const Symbol& symbol : graph_.outline(file).symbols) {
      const SymbolId user{file, symbol.tag};
      const bool marks_all =
          symbol.tag != 0 && graph_.name(user) == "pytestmark" && has_word(sources_.definition(user), name);
      if (marks_all) reach(entry, {file, 0}, Link::fixture, symbol.line);
      if (symbol.tag != 0 && (has_word(symbol.signature.in(text), name) || has_word(decorators_of(user), name)))
        reach(entry, user, Link::fixture, symbol.line);
    }
  }
}

}  // namespace pmm
