#include "languages/edges.hpp"

#include <set>

namespace pmm::test {
namespace {

std::string tidied(std::string_view lines) {
  std::string text;
  for (const std::string_view line : lines_of(lines))
    if (!trim(line).empty()) text.append(trim(line)).append("\n");
  return text;
}

}  // namespace

std::string edges_of(const Repo& repo, std::string_view kind) {
  const Finished exported = repo.pmm({"export"});
  INFO(exported.err);
  REQUIRE(exported.ok());
  std::string text;
  for (const std::string_view line : lines_of(exported.out)) {
    const Json edge = Json::parse(line);
    if (edge["type"] != "edge" || edge["kind"] != kind) continue;
    const auto field = [&](const char* name) {
      return edge[name].is_string() ? edge[name].get<std::string>() : edge[name].dump();
    };
    text += one_line(formatted("{}:{} {} -> {}:{} {}", field("file"), field("line"), field("from"), field("to_file"),
                               field("to_line"), field("to_name"))) +
            "\n";
  }
  return text;
}

void check_edges(std::string_view files, std::string_view expected, std::string_view kind) {
  CHECK(edges_of(Repo(files), kind) == tidied(expected));
}

void check_routes(std::string_view files, std::string_view expected) {
  const Json map = Repo(files).json({"map"});
  std::multiset<std::string> routes;
  for (const Json& route : map["routes"])
    routes.insert(one_line(
        formatted("{} {} {}", route.value("method", ""), route.value("path", ""), route.value("handler", ""))));
  std::string text;
  for (const std::string& route : routes) text += route + "\n";
  CHECK(text == tidied(expected));
}

}  // namespace pmm::test
