#include "workflow/session/orientation.hpp"

#include <set>

#include "engine/prose/secrets.hpp"
#include "memory/anchors/anchored.hpp"
#include "memory/check/check.hpp"
#include "memory/notes/places.hpp"
#include "query/lookup.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "workflow/session/context_use.hpp"

namespace pmm {
namespace {

/// More than fit in the start-up context, so the others need not be read.
constexpr std::size_t kCuedTeamNotes = 60;
constexpr std::size_t kSampledFiles = 20;

std::vector<Note> entries_of(const Document& state) {
  std::vector<Note> entries = state.notes();
  for (Note& entry : entries) {
    entry.text = masked_line(entry.text, 400);
    entry.heading = masked_line(entry.heading, 60);
  }
  return entries;
}

std::string cue_of(const Document& document) {
  const std::string description = document.front.text("description");
  const std::vector<Note> notes = document.notes();
  return masked_line(description.empty() && !notes.empty() ? notes.front().text : description, 200);
}

void add_documents(Project& project, Orientation& orientation) {
  const Model model = find_model(project);
  for (const DocumentSummary& found : summarise_documents(project, Discovery::known)) {
    if (found.resident) continue;
    if (found.doc == model.state_file()) {
      orientation.state_file = found.doc;
      orientation.state = entries_of(read_document(found));
    } else if (found.role == DocumentRole::constitution && folder_of(found.doc) == model.project_folder) {
      orientation.team_notes.insert(orientation.team_notes.begin(),
                                    {found.doc, "the project's constitution: read it first"});
    } else if (found.role == DocumentRole::memory && is_within(found.doc, model.team_memory())) {
      const bool may_fit = orientation.team_notes.size() < kCuedTeamNotes;
      orientation.team_notes.push_back({found.doc, may_fit ? cue_of(read_document(found)) : ""});
    }
  }
}

/// The most used function that the best-connected few files call in other files.
std::string example_symbol(const Graph& graph) {
  std::vector<FileId> files(graph.files().begin(), graph.files().end());
  const auto sampled = files.begin() + static_cast<std::ptrdiff_t>(std::min(files.size(), kSampledFiles));
  std::partial_sort(files.begin(), sampled, files.end(), [&](FileId a, FileId b) {
    return std::pair(graph.file(a).edges, graph.path(b)) > std::pair(graph.file(b).edges, graph.path(a));
  });
  std::optional<Usage> best;
  for (auto file = files.begin(); file != sampled && !best; ++file)
    for (const Usage& usage : graph.usages(*file))
      if ((!best || usage.count > best->count) && is_callable(graph.symbol(usage.symbol).kind)) best = usage;
  return best ? spell(graph, best->symbol) : "";
}

/// The anchors that are stale or changed, the worst first; nothing if there was no time to tell.
std::optional<std::vector<Anchor>> doubtful_anchors(TimelyIndex& index) {
  std::vector<Anchor> anchors;
  if (!index.consult([&] { anchors = all_anchors(index.project()); })) return std::nullopt;
  // That is what the last check learned. A new one may need more history than there is time for.
  index.consult([&] { anchors = check(index.project()).anchors; });
  std::erase_if(anchors, [](const Anchor& anchor) { return anchor.status < Status::changed; });
  std::stable_partition(anchors.begin(), anchors.end(), [](const Anchor& anchor) { return is_stale(anchor.status); });
  return anchors;
}

std::size_t count_stale_notes(const std::vector<Anchor>& anchors) {
  std::set<std::pair<std::string_view, std::uint32_t>> places;
  for (const Anchor& anchor : anchors)
    if (is_stale(anchor.status)) places.emplace(anchor.doc, anchor.line);
  return places.size();
}

}  // namespace

Orientation orient(TimelyIndex& index, std::string_view session) {
  Project& project = index.project();
  Orientation orientation{.handoff = last_handoff(project.workspace()),
                          .interrupted = interrupted_session(project.workspace(), session),
                          .tasks = open_tasks(project.workspace())};
  index.attempt([&] { add_documents(project, orientation); });
  index.consult([&] { orientation.example = example_symbol(project.graph()); });
  const std::optional<std::vector<Anchor>> doubtful = doubtful_anchors(index);
  if (doubtful) orientation.stale = *doubtful;
  orientation.complete = index.consult([&] { orientation.since = review(project); }) && doubtful;
  for (Development& development : orientation.since.developments) development.text = masked_line(development.text, 160);
  return orientation;
}

std::optional<Glance> glance_at(Project& project, std::string_view session, std::optional<int> context_percent) {
  if (!is_initialised(project.workspace())) return std::nullopt;
  Glance glance;
  if (context_percent) {
    record_context_use(SessionLog(project.workspace(), session), *context_percent);
    glance.time_for_handoff = is_time_for_handoff(project, *context_percent);
  }
  TimelyIndex index(project);
  if (const auto doubtful = doubtful_anchors(index)) glance.stale_notes = count_stale_notes(*doubtful);
  index.catch_up();
  return glance;
}

}  // namespace pmm
