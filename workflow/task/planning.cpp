#include "workflow/task/planning.hpp"

#include <set>

#include "engine/prose/secrets.hpp"
#include "grammars/source.hpp"
#include "memory/anchors/anchored.hpp"
#include "query/calls.hpp"
#include "query/definitions.hpp"
#include "query/lookup.hpp"
#include "query/targets.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Words = std::vector<std::string>;

Words vetted_list(std::string_view what, const Words& items) {
  Words kept;
  for (const std::string& item : items)
    if (!trim(item).empty() && !std::ranges::contains(kept, item)) kept.push_back(vetted(what, item));
  return kept;
}

/// Their ids. `self` is empty for a task that is being added.
Words prerequisites(const TaskBook& book, const Words& written, const std::string& self) {
  Words ids;
  for (const std::string& id : vetted_list("a task's id", written)) ids.push_back(book.get(id).id);
  std::set<std::string> seen;
  for (Words pending = self.empty() ? Words() : ids; !pending.empty();) {
    const std::string id = std::move(pending.back());
    pending.pop_back();
    if (id == self) refuse("{} would wait for itself", self);
    if (const std::optional<Task> task = seen.insert(id).second ? book.find(id) : std::nullopt)
      pending.append_range(task->after);
  }
  return ids;
}

Json fields_of(const TaskBook& book, const TaskDescription& description, const std::string& self) {
  Json fields = Json::object();
  if (description.title) fields["title"] = one_line(vetted("the title", *description.title));
  if (description.goal) fields["goal"] = description.goal->empty() ? "" : vetted("the goal", *description.goal);
  if (description.sprint)
    fields["sprint"] = description.sprint->empty() ? "" : one_line(vetted("the sprint", *description.sprint));
  if (description.tier) fields["tier"] = *description.tier;
  if (description.after) fields["after"] = prerequisites(book, *description.after, self);
  return fields;
}

/// From the root. The file need not exist.
std::string path_in_project(Project& project, const std::string& written) {
  const bool absolute = written.starts_with('/');
  const std::optional<std::string> path =
      join_path("", absolute ? fs::path(written).lexically_relative(project.root()).native() : written);
  if (!path) refuse("'{}' is outside the project", written);
  return path->empty() ? "." : *path;
}

bool looks_like_file(std::string_view word) {
  return !word.contains("#") && (word.contains("/") || !language_of(word).empty() ||
                                 is_one_of(extension_of(word), {".md", ".txt", ".json", ".toml", ".yaml", ".yml",
                                                                ".html", ".css", ".sql", ".sh"}));
}

/// Spells each target so that it keeps its meaning, and collects the files that the targets are in.
Words resolve_targets(Project& project, const Words& written, std::set<std::string>& files) {
  Words targets;
  for (const std::string& word : written) {
    const Targets found = find_targets(project, std::span(&word, 1));
    if (found.symbols.empty()) {
      if (!found.unknown.empty() && !looks_like_file(word))
        refuse("{}\nFor something new, give the file that will hold it.", found.unknown[0].message());
      targets.push_back(path_in_project(project, find_path(project, word).value_or(word)));
      files.insert(targets.back());
      continue;
    }
    const Graph& graph = project.graph();
    std::set<std::string> spellings;
    for (const Definition& definition : group_definitions(graph, found.symbols)) {
      spellings.insert(spell(graph, definition.id));
      files.emplace(graph.path(definition.id.file));
      for (const SymbolId declaration : definition.declarations) files.emplace(graph.path(declaration.file));
    }
    if (spellings.size() > 1 && !is_glob(word))
      refuse("'{}' has several definitions; choose among {}", word, some_of(Words(spellings.begin(), spellings.end())));
    targets.append_range(spellings);
  }
  return targets;
}

/// The shared notes on the targets, which must change with them.
void add_notes(Project& project, const Words& targets, std::set<std::string>& files) {
  const Targets found = find_targets(project, targets);
  for (const AnchoredNote& note : notes_on(project, {found.paths, found.symbols}))
    if (!note.personal) files.insert(note.doc);
}

}  // namespace

Words task_tiers() { return {"lite", "medium", "heavy"}; }

const std::string& vetted(std::string_view what, const std::string& text) {
  if (trim(text).empty()) fail("{} is empty", what);
  if (text.size() > kMaxTaskTextBytes) fail("{} is longer than the limit of {} kB", what, kMaxTaskTextBytes >> 10);
  if (const std::vector<Secret> secrets = find_secrets(text); !secrets.empty())
    refuse("{} holds a secret ({}): say where to find it instead", what, secrets[0].kind);
  return text;
}

void require_outside_worker(std::string_view step) {
  if (const std::optional<std::string> own = own_task())
    refuse("a worker may not {} a task. To ask a person, run `pmm task pause {} --question TEXT`", step, *own);
}

Task add_task(const Workspace& workspace, const TaskDescription& description, const PlanRevision& draft) {
  const TaskBook book(workspace);
  Json fields = fields_of(book, description, "");
  if (draft.targets) fields["targets"] = vetted_list("a target", *draft.targets);
  if (draft.criteria) fields["criteria"] = vetted_list("a criterion", *draft.criteria);
  return book.create(fields);
}

Task edit_task(const Workspace& workspace, std::string_view id, const TaskDescription& description) {
  const TaskBook book(workspace);
  Json event{{"event", "edited"}};
  event.update(fields_of(book, description, book.get(id).id));
  if (event.size() == 1) fail("say what to change: --title, --goal, --sprint, --tier or --after");
  return book.append(id, event);
}

Task plan_task(Project& project, std::string_view id, const PlanRevision& revision) {
  const TaskBook book(project.workspace());
  const Task task = book.get(id);
  task.require(TaskStep::plan);

  // An earlier plan's targets stand as they are, though the work may have renamed them, and its scope only widens.
  Words targets = task.plan.targets;
  std::set<std::string> scope(task.plan.scope.begin(), task.plan.scope.end());
  if (revision.targets || task.state == TaskState::backlog) {
    scope.clear();
    targets = resolve_targets(project, vetted_list("a target", revision.targets.value_or(targets)), scope);
    if (!targets.empty()) add_notes(project, targets, scope);
  }
  const auto paths = [&](const Words& written) {
    Words found;
    for (const std::string& word : vetted_list("a path", written)) found.push_back(path_in_project(project, word));
    return found;
  };
  for (const std::string& path : paths(revision.scope.value_or(Words()))) scope.insert(path);
  if (scope.empty()) refuse("the plan of {} must say what may change: give --target or --scope", task.id);

  Json event{{"event", "planned"}, {"targets", targets}, {"scope", scope}};
  if (revision.text) event["plan"] = vetted("the plan", *revision.text);
  if (revision.criteria) event["criteria"] = vetted_list("a criterion", *revision.criteria);
  if (revision.exempt) event["exempt"] = paths(*revision.exempt);
  return book.take(id, TaskStep::plan, event);
}

Words users_outside_scope(Project& project, const Task& task) {
  const Graph& graph = project.graph();
  const Targets targets = find_targets(project, task.plan.targets);
  std::set<FileId> users;
  for (const Definition& definition : group_definitions(graph, targets.symbols))
    for (const Call& call : callers_of(graph, definition))
      if (call.how != How::possible) users.insert(call.from.file);
  for (const std::string& path : targets.paths)
    if (const std::optional<FileId> file = graph.find_file(path))
      for (const FileId user : graph.dependants(*file)) users.insert(user);
  Words outside;
  for (const FileId file : users)
    if (!covers(task.plan.scope, graph.path(file))) outside.emplace_back(graph.path(file));
  std::sort(outside.begin(), outside.end());
  return outside;
}

Task approve_task(const Workspace& workspace, std::string_view id) {
  require_outside_worker("approve");
  return TaskBook(workspace).take(id, TaskStep::approve, {{"event", "approved"}});
}

Task note_progress(const Workspace& workspace, std::string_view id, const std::string& text) {
  return TaskBook(workspace).append(id, {{"event", "noted"}, {"text", vetted("the note", text)}});
}

}  // namespace pmm
