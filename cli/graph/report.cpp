// `pmm report`: joins the graph, the notes and the tasks into the data of one page.
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/graph/answers.hpp"
#include "memory/check.hpp"
#include "memory/secrets.hpp"
#include "query/atlas.hpp"
#include "query/map.hpp"
#include "query/purpose.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"
#include "workflow/task/book.hpp"

namespace pmm {
namespace {

constexpr std::size_t kCentralDefinitions = 12;
constexpr std::size_t kNoteBytes = 500;

/// Each landmark as `[name, kind, holder, line, lines, flags, uses, overrides?]`, which `model.js` reads.
std::string landmarks_json(const Graph& graph, const Atlas& atlas) {
  constexpr int kTest = 1;
  constexpr int kMinor = 2;
  std::string text = "[";
  for (const Landmark& landmark : atlas.landmarks) {
    const Symbol& symbol = graph.symbol(landmark.id);
    const SourceFile& file = graph.file(landmark.id.file);
    const bool is_file = landmark.id.tag == 0;
    const int flags =
        is_file ? (purpose_of(file.path) == Purpose::product ? 0 : kMinor) : (symbol.is(Symbol::test) ? kTest : 0);
    Json row{is_file ? std::string(file.path) : graph.qualified(landmark.id),
             static_cast<int>(symbol.kind),
             landmark.holder,
             symbol.line,
             is_file ? file.lines : symbol.end_line - symbol.line + 1,
             flags,
             landmark.uses};
    if (!landmark.overrides.empty()) row.push_back(landmark.overrides);
    text.append(text.size() > 1 ? "," : "").append(dump(row));
  }
  return text + "]";
}

Json note_json(const Document& document, const Note& note, std::span<const Anchor* const> anchors, const Graph& graph,
               const Atlas& atlas) {
  Status worst = Status::ok;
  Json pins = Json::array();
  for (const Anchor* anchor : anchors) {
    worst = std::max(worst, anchor->status);
    Json& pin = pins.emplace_back(
        Json{{"path", anchor->now.empty() ? anchor->file : anchor->now.substr(0, anchor->now.find('#'))}});
    const std::vector<SymbolId> ids = anchor->now.empty() ? std::vector{anchor->id} : find_symbols(graph, anchor->now);
    if (!ids.empty() && atlas.landmark_of.contains(ids[0])) pin["landmark"] = atlas.landmark_of.at(ids[0]);
  }
  return {{"doc", document.doc},
          {"line", anchors.front()->line},
          {"text", one_line(mask_secrets(note.text), kNoteBytes)},
          {"status", to_string(worst)},
          {"health", worst == Status::ok ? "ok"
                     : is_stale(worst)   ? "stale"
                                         : "changed"},
          {"anchors", std::move(pins)}};
}

/// Adds the notes and findings of the documents that may be shown.
void add_notes_and_findings(Project& project, const Atlas& atlas, bool personal, Json& data) {
  const CheckResult checked = check(project);
  std::map<std::string_view, std::vector<const Anchor*>> anchors_by_doc;
  for (const Anchor& anchor : checked.anchors) anchors_by_doc[anchor.doc].push_back(&anchor);

  std::set<std::string> withheld;
  data["notes"] = Json::array();
  for (const DocumentFile& file : find_documents(project)) {
    if (file.personal && !personal) withheld.insert(file.doc);
    std::vector<const Anchor*>& anchors = anchors_by_doc[file.doc];
    if (withheld.contains(file.doc) || anchors.empty()) continue;
    std::stable_sort(anchors.begin(), anchors.end(),
                     [](const Anchor* a, const Anchor* b) { return a->line < b->line; });
    const Document document = read_document(file);
    for (const Note& note : document.notes()) {
      const auto first = std::partition_point(anchors.begin(), anchors.end(),
                                              [&](const Anchor* one) { return one->line < note.line; });
      const auto last =
          std::partition_point(first, anchors.end(), [&](const Anchor* one) { return one->line <= note.end_line; });
      if (first != last) data["notes"].push_back(note_json(document, note, {first, last}, project.graph(), atlas));
    }
  }

  data["findings"] = Json::array();
  for (const Finding& finding : checked.findings)
    if (personal || (!withheld.contains(finding.doc) && !finding.doc.starts_with('/')))
      data["findings"].push_back({{"rule", finding.rule},
                                  {"severity", to_string(finding.severity)},
                                  {"doc", finding.doc},
                                  {"line", finding.line},
                                  {"message", mask_secrets(finding.message)}});
  data["limits"] = checked.limits;
}

/// JSON that is safe inside a script element.
std::string page_data(Project& project, bool personal) {
  const Graph& graph = project.graph();
  const Atlas atlas = atlas_of(graph);
  Json data{{"project", project.root().filename().string()}, {"central", Json::array()}, {"tasks", Json::array()}};
  for (int kind = 0; kind <= static_cast<int>(Kind::constant); ++kind)
    data["kinds"].push_back(to_string(static_cast<Kind>(kind)));
  for (const RankedSymbol& symbol : key_definitions(project, {.definitions = kCentralDefinitions}))
    data["central"].push_back(atlas.landmark_of.at(symbol.id));
  for (const Task& task : TaskBook(project.workspace()).all().tasks)
    if (task.is_open())
      data["tasks"].push_back({{"id", task.id}, {"title", mask_secrets(task.title)}, {"state", to_string(task.state)}});
  add_notes_and_findings(project, atlas, personal, data);

  // The landmarks are many, so they are never held as one value.
  std::string safe;
  for (const char byte : fmt::format(R"({{"landmarks":{},{})", landmarks_json(graph, atlas), dump(data).substr(1))) {
    if (byte == '<') {
      safe += "\\u003c";
    } else {
      safe += byte;
    }
  }
  return safe;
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
  const std::string page = fill_page(page_data(project, invocation.arguments().has("personal")));
  if (output == "-") {
    write_all(STDOUT_FILENO, "the output", page);
    return {};
  }
  const fs::path file = output ? fs::absolute(*output) : project.workspace().cache_folder / "report.html";
  replace_file(file, page);
  return {.text = [file] { return fmt::format("Wrote {}\n", file.string()); },
          .json = [file, bytes = page.size()]() -> Json {
            return {{"file", file.string()}, {"bytes", bytes}};
          }};
}

}  // namespace pmm
