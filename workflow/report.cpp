#include "workflow/report.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/prose/secrets.hpp"
#include "memory/notes/catalogue.hpp"
#include "query/lookup.hpp"
#include "query/map/key_definitions.hpp"
#include "support/text.hpp"
#include "workflow/task/book.hpp"

namespace pmm {
namespace {

constexpr std::size_t kCentralDefinitions = 12;
constexpr std::size_t kNoteBytes = 500;

/// A stale anchor is pinned to its successor.
PinnedNote::Pin pin_for(const Anchor& anchor, const Graph& graph, const Atlas& atlas) {
  const bool has_moved = !anchor.now.empty();
  PinnedNote::Pin pin{has_moved ? anchor.now.substr(0, anchor.now.find('#')) : anchor.file};
  const std::vector<SymbolId> ids = has_moved ? find_symbols(graph, anchor.now) : std::vector{anchor.id};
  if (!ids.empty() && atlas.landmark_of.contains(ids[0])) pin.landmark = atlas.landmark_of.at(ids[0]);
  return pin;
}

void add_notes(const Document& document, std::vector<Anchor> anchors, const Graph& graph, Report& report) {
  std::ranges::stable_sort(anchors, {}, &Anchor::line);
  for (const Note& note : document.notes()) {
    const std::span own(std::ranges::lower_bound(anchors, note.line, {}, &Anchor::line),
                        std::ranges::upper_bound(anchors, note.end_line, {}, &Anchor::line));
    if (own.empty()) continue;
    PinnedNote pinned{document.doc, own.front().line, masked_line(note.text, kNoteBytes)};
    for (const Anchor& anchor : own) {
      pinned.status = std::max(pinned.status, anchor.status);
      pinned.pins.push_back(pin_for(anchor, graph, report.atlas));
    }
    report.notes.push_back(std::move(pinned));
  }
}

}  // namespace

Report report_on(Project& project, Audience audience) {
  const Graph& graph = project.graph();
  CheckResult checked = check(project);
  Report report{.atlas = atlas_of(graph), .limits = std::move(checked.limits)};
  for (const RankedSymbol& symbol : key_definitions(project, {.definitions = kCentralDefinitions}))
    report.central.push_back(report.atlas.landmark_of.at(symbol.id));

  std::map<std::string, std::vector<Anchor>> anchors_by_doc;
  for (const Anchor& anchor : checked.anchors) anchors_by_doc[anchor.doc].push_back(anchor);
  std::set<std::string> withheld;
  for (const DocumentFile& file : find_documents(project)) {
    if (file.personal && audience == Audience::team) {
      withheld.insert(file.doc);
    } else if (anchors_by_doc.contains(file.doc)) {
      add_notes(read_document(file), std::move(anchors_by_doc[file.doc]), graph, report);
    }
  }
  for (Finding& finding : checked.findings) {
    if (audience == Audience::team && (withheld.contains(finding.doc) || finding.doc.starts_with('/'))) continue;
    finding.message = mask_secrets(finding.message);
    report.findings.push_back(std::move(finding));
  }
  for (Task& task : TaskBook(project.workspace()).all().tasks) {
    task.title = mask_secrets(task.title);
    if (task.is_open()) report.tasks.push_back(std::move(task));
  }
  return report;
}

}  // namespace pmm
