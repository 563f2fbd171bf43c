// `pmm map`.

#include <algorithm>
#include <cmath>
#include <memory>

#include "cli/graph/answers.hpp"
#include "cli/graph/diagram.hpp"
#include "query/lookup.hpp"
#include "query/map/map.hpp"
#include "query/purpose.hpp"
#include "query/sources.hpp"
#include "query/targets.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMapBudget = 900;
constexpr std::size_t kMapSignatureBytes = 80;
constexpr std::size_t kMapDefinitions = 500;

std::string rounded(std::uint32_t number) {
  if (number < 10'000) return std::to_string(number);
  return number < 1'000'000 ? formatted("{}k", (number + 500) / 1000) : formatted("{:.1f}M", number / 1e6);
}

std::vector<std::pair<FileId, const Route*>> routes_of(const Graph& graph, const Map& map) {
  std::vector<std::pair<FileId, const Route*>> routes;
  for (const FileId file : map.route_files)
    for (const Route& route : graph.outline(file).routes) routes.emplace_back(file, &route);
  return routes;
}

void add_routes(Page& page, const Graph& graph, const Map& map) {
  const auto routes = routes_of(graph, map);
  page.list(
      "Routes:", routes.size(),
      [&graph, routes](std::size_t index) {
        const auto& [file, route] = routes[index];
        return one_line(
            formatted("{} {} {}:{} {}", route->method, route->path, graph.path(file), route->line, route->handler));
      },
      2);
}

std::string map_text(Project& project, const Arguments& arguments, const Map& map, const std::string& folder) {
  const Graph& graph = project.graph();
  Sources sources(project);
  Page page(arguments, kMapBudget);
  page.line(formatted("{}: {}, {} lines", folder.empty() ? map.project : folder, counted(map.files, "source file"),
                      rounded(map.lines)));
  if (!map.stack.empty()) page.line(formatted("Stack: {}", joined(map.stack, ", ")));
  page.list("Entry points:", map.entry_files.size(), [&](std::size_t index) {
    const SymbolId id = entry_of(graph, map.entry_files[index]);
    return is_file(id) ? spell(graph, id) : location(graph, id) + " " + graph.qualified(id);
  });
  page.list(
      "Folders (files, lines):", map.folders.size() > 1 ? map.folders.size() : 0,
      [&](std::size_t index) {
        const Share& share = map.folders[index];
        return formatted("{} {}, {}", share.name, share.files, rounded(share.lines));
      },
      2);
  add_routes(page, graph, map);
  page.list(
      "Key definitions:", map.definitions.size(),
      [&](std::size_t index) {
        const SymbolId id = map.definitions[index].id;
        const std::string signature = sources.signature(id, kMapSignatureBytes);
        const SymbolId parent = graph.parent(id);
        const std::string_view owner = graph.symbol(parent).kind > Kind::module ? graph.name(parent) : "";
        return formatted("{} {}{}{}", location(graph, id), owner, owner.empty() ? "" : ": ", signature);
      },
      12);
  return page.text();
}

/// If not all fit, private fields go first and types last, so that what is left still spans the whole file.
std::size_t outline_rank(const Symbol& symbol) {
  if (symbol.kind <= Kind::alias) return 0;
  return (is_callable(symbol.kind) ? 1 : 3) + (symbol.is(Symbol::hidden) ? 1 : 0);
}

std::string outline_text(Project& project, const Arguments& arguments, const Map& map, FileId file) {
  const Graph& graph = project.graph();
  const Outline& outline = graph.outline(file);
  Sources sources(project);
  Page page(arguments);
  page.line(formatted("{}: {}, {}", graph.path(file), counted(map.lines, "line"),
                      counted(map.definitions.size(), "definition")));
  if (graph.file(file).skipped != Skip::none)
    page.line(formatted("Not parsed: {}", to_string(graph.file(file).skipped)));
  if (outline.error_line != 0) page.line(formatted("Syntax error at line {}: this is what parsed", outline.error_line));
  add_routes(page, graph, map);

  const auto depth_of = [&](SymbolId id) {
    std::size_t depth = 0;
    for (auto outer = graph.symbol(id).parent; outer != 0; outer = outline.symbols[outer].parent) ++depth;
    return depth;
  };
  std::vector<std::string> entries;
  std::vector<std::size_t> ranks;
  for (const RankedSymbol& definition : map.definitions) {
    const Symbol& symbol = graph.symbol(definition.id);
    const std::size_t depth = std::min<std::size_t>(depth_of(definition.id), 8);
    entries.push_back(formatted("{}{} {}", std::string(2 * depth, ' '), symbol.line,
                                sources.signature(definition.id, kMapSignatureBytes)));
    ranks.push_back(outline_rank(symbol));
  }
  page.ranked_list(std::move(entries), ranks, 12);
  return page.text();
}

Json map_json(Project& project, const Arguments& arguments, const Map& map) {
  const Graph& graph = project.graph();
  Sources sources(project);
  const auto share_json = [](const Share& share) -> Json {
    return {{"name", share.name}, {"files", share.files}, {"lines", share.lines}};
  };
  const auto entry_json = [&](FileId file) -> Json {
    const SymbolId id = entry_of(graph, file);
    return {{"file", graph.path(file)}, {"line", graph.line(id)}, {"name", graph.qualified(id)}};
  };
  const auto route_json = [&](const std::pair<FileId, const Route*>& found) -> Json {
    const Route& route = *found.second;
    return {{"method", route.method},
            {"path", route.path},
            {"file", graph.path(found.first)},
            {"line", route.line},
            {"handler", route.handler}};
  };
  const auto definition_json = [&](const RankedSymbol& ranked) -> Json {
    const Symbol& symbol = graph.symbol(ranked.id);
    return {{"file", graph.path(ranked.id.file)}, {"line", symbol.line},
            {"ident", graph.name(ranked.id)},     {"score", std::round(ranked.score * 1e5) / 1e5},
            {"kind", to_string(symbol.kind)},     {"qualified", graph.qualified(ranked.id)},
            {"sig", sources.signature(ranked.id)}};
  };
  return {{"project", map.project},
          {"stack", map.stack},
          {"files", map.files},
          {"lines", map.lines},
          {"languages", json_list(arguments, map.languages, share_json)},
          {"folders", json_list(arguments, map.folders, share_json)},
          {"entry_points", json_list(arguments, map.entry_files, entry_json)},
          {"routes", json_list(arguments, routes_of(graph, map), route_json)},
          {"definitions", json_list(arguments, map.definitions, definition_json)}};
}

std::string map_diagram(const Graph& graph, const Arguments& arguments, std::vector<Share> parts) {
  constexpr std::size_t kArrowsPerBox = 3;
  if (parts.size() == 1) {
    const std::vector<FileId> files = std::move(parts[0].members);
    parts.clear();
    for (const FileId file : files) parts.push_back({std::string(graph.path(file)), 1, graph.file(file).lines, {file}});
    std::ranges::stable_sort(parts, std::greater(), &Share::lines);
  }
  Diagram diagram(arguments);
  std::erase_if(parts, [&](const Share& part) {
    return !diagram.box(part.name,
                        purpose_of(part.name) == Purpose::test ? Diagram::Style::test : Diagram::Style::plain);
  });
  std::vector<std::size_t> arrows(parts.size());
  for (const Traffic& traffic : traffic_between(graph, parts))
    if (++arrows[traffic.from] <= kArrowsPerBox)
      diagram.arrow(parts[traffic.from].name, parts[traffic.to].name, std::to_string(traffic.count));
  return diagram.text();
}

std::string outline_diagram(const Graph& graph, const Arguments& arguments, FileId file) {
  Diagram diagram(arguments);
  for (const Edge& edge : graph.edges_from(file)) {
    if ((edge.kind != EdgeKind::call && edge.kind != EdgeKind::inherit) || edge.to.file != file) continue;
    diagram.box(label(graph, edge.from));
    diagram.box(label(graph, edge.to));
    diagram.arrow(label(graph, edge.from), label(graph, edge.to), edge.kind == EdgeKind::inherit ? "extends" : "");
  }
  return diagram.text();
}

}  // namespace

Reply answer_map(Invocation& invocation) {
  Project& project = invocation.project();
  const Arguments& arguments = invocation.arguments();
  const std::string written = arguments.text("path");
  const std::optional<std::string> path = written.empty() ? written : find_path(project, written);
  if (!path)
    return not_found({Unknown::path(project.tree(), written, "file or folder")},
                     {{"files", 0}, {"definitions", Json::array()}});

  std::optional<FileId> file;
  if (project.tree().find(*path) != nullptr) file = source_file(project, *path);
  MapRequest request{.folder = *path, .definitions = arguments.number("limit").value_or(0)};
  request.definitions = std::max(request.definitions, kMapDefinitions);
  for (const std::string& words : arguments.all("mentioned"))
    for (const std::string_view word : split(words, ','))
      if (!trim(word).empty()) request.mentioned.emplace_back(trim(word));
  const auto map = std::make_shared<Map>(file ? map_of(project, *file) : map_of(project, request));
  return {.text =
              [=, &project, &arguments] {
                if (Diagram::is_wanted(arguments))
                  return file ? outline_diagram(project.graph(), arguments, *file)
                              : map_diagram(project.graph(), arguments, map->folders);
                return file ? outline_text(project, arguments, *map, *file) : map_text(project, arguments, *map, *path);
              },
          .json = [=, &project, &arguments] { return map_json(project, arguments, *map); }};
}

}  // namespace pmm
