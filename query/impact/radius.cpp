#include "query/impact/radius.hpp"

#include <algorithm>

#include "query/calls.hpp"
#include "query/hierarchy.hpp"
#include "query/impact/clues.hpp"
#include "query/purpose.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// The files that use this one. One that only tests use is loaded by name, and used through what it implements.
std::vector<FileId> users_of_file(const Graph& graph, FileId file) {
  std::vector<FileId> users = graph.dependants(file);
  const auto has_tests = [&](FileId id) { return graph.has_tests(id); };
  if (has_tests(file) || is_one_of(extension_of(graph.path(file)), {".c", ".h"}) ||
      !std::all_of(users.begin(), users.end(), has_tests) || purpose_of(graph.path(file)) != Purpose::product)
    return users;
  for (const Edge& edge : graph.edges_from(file)) {
    if (edge.kind != EdgeKind::override_ || edge.to.file == file || graph.symbol(edge.to).kind == Kind::constructor)
      continue;
    users.append_range(graph.users(edge.to));
  }
  return users;
}

Link link_of(EdgeKind kind) {
  if (kind == EdgeKind::call) return Link::call;
  return kind == EdgeKind::inherit ? Link::inherit : Link::reference;
}

}  // namespace

Radius::Radius(Project& project) : graph_(project.graph()), sources_(project), files_(graph_.file_limit()) {}

void Radius::add_changed(SymbolId id) { add({.id = id, .via = static_cast<std::uint32_t>(reached_.size())}); }

void Radius::add_leftover(const Leftover& leftover) { leftovers_.push_back(leftover); }

void Radius::add(const Reached& reached) {
  const SymbolId id = reached.id;
  if (is_file(id) ? files_[id.file] : symbols_.contains(id)) return;
  if (!reached.spreads) {
    if (!dead_ends_.insert(id).second) return;
  } else if (is_file(id)) {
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
    parallel_for(questions.size(), 32, [&](std::size_t item) { look_up(questions[item]); });
    // The surest links come first, so that they are the ones that explain.
    std::ranges::stable_sort(questions, {}, &Question::link);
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
  questions.push_back({entry, id, is_file(id) ? Link::file_use : Link::call});
  if (is_file(id)) return;
  const Symbol& symbol = graph_.symbol(id);
  if (is_type(symbol.kind))
    for (const SymbolId constructor : constructors_of(graph_, id)) questions.push_back({entry, constructor});
  if (symbol.kind == Kind::constructor || symbol.is(Symbol::test)) return;
  for (const SymbolId base : overridden_by(graph_, id))
    if (dispatchers_.insert(base).second) questions.push_back({entry, base, Link::dispatch});
  if (!is_callable(symbol.kind) || symbol.is(Symbol::local)) return;
  if (symbol.kind != Kind::method || method_names_.emplace(graph_.language(id.file), graph_.name(id)).second)
    questions.push_back({entry, id, Link::possible_call});
}

void Radius::look_up(Question& question) const {
  if (question.link == Link::file_use) {
    question.files = users_of_file(graph_, question.about.file);
    std::erase_if(question.files, [&](FileId file) { return files_[file]; });
    graph_.sort_by_path(question.files);
  } else if (question.link == Link::possible_call) {
    question.edges = graph_.possible_calls_to(question.about);
  } else {
    question.edges = graph_.edges_to(question.about);
  }
}

void Radius::follow(const Question& question) {
  for (const FileId file : question.files) reach(question.entry, {file, 0}, Link::file_use);
  if (question.link == Link::file_use) follow_set_up(question.entry);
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

  if (is_file(edge.from) && only_exports(sources_, edge)) return;
  const bool names_type = edge.kind == EdgeKind::reference && is_type(graph_.symbol(edge.to).kind) &&
                          only_names_type(graph_, sources_, edge);
  if (names_type && !changed) return;
  if (const auto holder = is_file(edge.from) ? assigned_to(graph_, sources_, edge) : std::nullopt)
    return reach(question.entry, *holder, Link::member);
  const bool spreads = !names_type && (!is_file(edge.from) || !is_skipped_on_import(sources_, edge));
  if (edge.from != question.about) {
    const bool sure = question.link != Link::possible_call &&
                      graph_.has_tests(edge.from.file) == graph_.has_tests(question.about.file);
    Callers& known = callers_[question.about];
    known = std::max(known, sure ? Callers::product : Callers::tests);
  }
  reach(question.entry, edge.from, question.link == Link::call ? link_of(edge.kind) : question.link, edge.line,
        spreads);
}

}  // namespace pmm
