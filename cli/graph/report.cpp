// `pmm report`: fills the page in templates/report/.
#include <unistd.h>

#include "cli/graph/answers.hpp"
#include "query/purpose.hpp"
#include "support/embedded.hpp"
#include "support/format.hpp"
#include "support/parallel.hpp"
#include "support/pattern.hpp"
#include "workflow/report.hpp"

namespace pmm {
namespace {

/// The `LandmarkRow` of model.js. A large project has hundreds of thousands, so they have no keys.
Json landmark_row(const Graph& graph, const Landmark& landmark) {
  const Symbol& symbol = graph.symbol(landmark.id);
  const SourceFile& file = graph.file(landmark.id.file);
  const bool whole = is_file(landmark.id);
  const bool aside = whole ? purpose_of(file.path) != Purpose::product : symbol.is(Symbol::test);
  return {whole ? std::string(file.path) : graph.qualified(landmark.id),
          static_cast<int>(symbol.kind),
          landmark.holder,
          symbol.line,
          whole ? file.lines : symbol.end_line - symbol.line + 1,
          aside ? 1 : 0,
          landmark.uses,
          landmark.overrides};
}

std::string_view health_of(Status status) {
  if (status == Status::ok) return "ok";
  return is_stale(status) ? "stale" : "changed";
}

Json note_json(const PinnedNote& note) {
  Json pins = Json::array();
  for (const PinnedNote::Pin& pin : note.pins)
    pins.push_back({{"path", pin.path}, {"landmark", pin.landmark ? Json(*pin.landmark) : Json()}});
  return {{"doc", note.doc},
          {"line", note.line},
          {"text", note.text},
          {"status", to_string(note.status)},
          {"health", health_of(note.status)},
          {"pins", std::move(pins)}};
}

/// The `ReportData` of model.js, as JSON that is safe inside a script element.
std::string page_data(Project& project, const Report& report) {
  Json data{{"project", project.root().filename().string()}, {"central", report.central}, {"limits", report.limits}};
  for (const char* list : {"kinds", "notes", "findings", "tasks"}) data[list] = Json::array();
  for (int kind = 0; kind <= static_cast<int>(Kind::constant); ++kind)
    data["kinds"].push_back(to_string(static_cast<Kind>(kind)));
  for (const PinnedNote& note : report.notes) data["notes"].push_back(note_json(note));
  for (const Finding& finding : report.findings)
    data["findings"].push_back({{"rule", finding.rule},
                                {"severity", to_string(finding.severity)},
                                {"doc", finding.doc},
                                {"line", finding.line},
                                {"message", finding.message}});
  for (const Task& task : report.tasks)
    data["tasks"].push_back({{"id", task.id}, {"title", task.title}, {"state", to_string(task.state)}});

  const Graph& graph = project.graph();
  const std::vector<std::string> rows = parallel_map(
      report.atlas.landmarks, 1024, [&](const Landmark& landmark) { return dump(landmark_row(graph, landmark)); });
  std::string text = formatted(R"({{"landmarks":[{}],{})", joined(rows, ","), dump(data).substr(1));
  return Pattern("<").replace_all(std::move(text), R"(\\u003c)");
}

/// The template, with the data for `{{data}}` and an embedded file for each other `{{path}}`.
std::string fill_page(std::string_view data) {
  std::string page;
  std::string_view rest = embedded("templates/report/page.html");
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    const std::string_view name = rest.substr(open + 2, close - open - 2);
    page.append(rest.substr(0, open)).append(name == "data" ? data : embedded(name));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

}  // namespace

Reply answer_report(Invocation& invocation) {
  Project& project = invocation.project();
  const std::optional<std::string> output = invocation.arguments().find("output");
  if (output && (output->empty() || fs::is_directory(*output)))
    fail("--output '{}': name a file, such as report.html", *output);
  const Audience audience = invocation.arguments().has("personal") ? Audience::personal : Audience::team;
  const std::string page = fill_page(page_data(project, report_on(project, audience)));
  if (output == "-") {
    write_all(STDOUT_FILENO, "the output", page);
    return {};
  }
  const fs::path file = output ? fs::absolute(*output) : project.workspace().cache_folder / "report.html";
  replace_file(file, page);
  return {.text = [file] { return formatted("Wrote {}\n", file.string()); },
          .json = [file, bytes = page.size()]() -> Json { return {{"file", file.string()}, {"bytes", bytes}}; }};
}

}  // namespace pmm
