// `pmm deps`.
#include "query/deps.hpp"

#include <algorithm>

#include "cli/graph/answers.hpp"
#include "cli/graph/diagram.hpp"
#include "query/purpose.hpp"
#include "query/targets.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// One direction of `deps`.
struct Neighbours {
  std::vector<Dependency> dependencies;
  FileId Dependency::* other;

  /// The product before its tests, and the heaviest first.
  Neighbours by_weight(const Graph& graph) && {
    std::ranges::stable_sort(dependencies, std::greater(), &Dependency::count);
    std::stable_partition(dependencies.begin(), dependencies.end(), [&](const Dependency& one) {
      return purpose_of(graph.path(one.*other)) == Purpose::product;
    });
    return std::move(*this);
  }

  void add_to(Page& page, const Graph& graph, std::string_view verb) const {
    page.list(formatted("{} {}:", verb, counted(dependencies.size(), "file")), dependencies.size(),
              [this, &graph](std::size_t index) {
                const Dependency& one = dependencies[index];
                return formatted("{}{}{}", graph.path(one.*other), one.symbols.empty() ? "" : ": ",
                                 some_names(graph, one.symbols));
              });
  }

  Json json(const Graph& graph, const Arguments& arguments) const {
    Json::object_t object;
    // Appended to, since looking each key up would take quadratic time.
    for (const Dependency& one : dependencies)
      if (object.size() < arguments.number("limit").value_or(SIZE_MAX))
        object.emplace_back(graph.path(one.*other), names_json(graph, one.symbols));
    return object;
  }
};

std::string deps_diagram(const Graph& graph, const Arguments& arguments, const std::string& path,
                         const Neighbours& used, const Neighbours& users) {
  Diagram diagram(arguments);
  diagram.box(path, Diagram::Style::subject);
  for (std::size_t index = 0; index < std::max(used.dependencies.size(), users.dependencies.size()); ++index) {
    for (const Neighbours* side : {&used, &users}) {
      if (index >= side->dependencies.size()) continue;
      const Dependency& one = side->dependencies[index];
      diagram.box(std::string(graph.path(one.*side->other)));
      diagram.arrow(std::string(graph.path(one.from)), std::string(graph.path(one.to)), std::to_string(one.count));
    }
  }
  return diagram.text();
}

}  // namespace

Reply answer_deps(Invocation& invocation) {
  Project& project = invocation.project();
  const Arguments& arguments = invocation.arguments();
  const std::string written = arguments.text("file");
  const std::optional<std::string> path = find_path(project, written);
  if (!path) {
    Json empty{{"file", written}, {"internal", Json::object()}, {"external", Json::array()}};
    empty.update({{"rdeps", Json::object()}, {"notes", Json::array()}});
    return not_found({Unknown::path(project.tree(), written)}, std::move(empty));
  }
  const Graph& graph = project.graph();
  const FileId file = source_file(project, *path);
  const Neighbours used = Neighbours{dependencies_of(graph, file), &Dependency::to}.by_weight(graph);
  const Neighbours users = Neighbours{dependencies_on(graph, file), &Dependency::from}.by_weight(graph);
  const std::vector<std::string> external = graph.external_imports(file);
  const auto text = [=, &project, &graph, &arguments] {
    if (Diagram::is_wanted(arguments)) return deps_diagram(graph, arguments, *path, used, users);
    Page page(arguments);
    page.line(*path +
              (used.dependencies.empty() && users.dependencies.empty() ? ": no dependencies within the project" : ""));
    if (graph.file(file).skipped != Skip::none)
      page.line(formatted("Not parsed: {}", to_string(graph.file(file).skipped)));
    used.add_to(page, graph, "Uses");
    if (!external.empty()) page.list("", {formatted("External: {}", joined(external, ", "))});
    users.add_to(page, graph, "Used by");
    add_notes(page, notes_on(project, {.files = {*path}}));
    return page.text();
  };
  return {text, [=, &project, &graph, &arguments]() -> Json {
            return {{"file", *path},
                    {"internal", used.json(graph, arguments)},
                    {"external", json_list(arguments, external, [](const std::string& module) { return module; })},
                    {"rdeps", users.json(graph, arguments)},
                    {"notes", limited_notes_json(arguments, notes_on(project, {.files = {*path}}))}};
          }};
}

}  // namespace pmm
