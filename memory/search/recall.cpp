#include "memory/search/recall.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "memory/anchors/anchored.hpp"
#include "memory/anchors/reconcile.hpp"
#include "memory/search/nearby.hpp"
#include "memory/search/note_index.hpp"
#include "memory/search/search.hpp"
#include "query/lookup.hpp"
#include "query/targets.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using namespace search;

// Scores, where the best match by words has 1.
constexpr double kOnSubject = 2;
constexpr double kOnItsOwner = 1.2;  // The type or file that holds it.
constexpr double kOnCallee = 1.1;    // Divided by the number of steps.
constexpr double kOnCaller = 0.5;
constexpr double kOnFolder = 0.4;
constexpr double kFaintestWords = 0.25;
constexpr double kSupersededShare = 0.3;
constexpr double kByChance = 0.25;  // The share for a subject that is one ordinary word among several.

constexpr unsigned kSteps = 3;
constexpr std::size_t kMostMeanings = 50;
constexpr std::size_t kMostChecked = 40;
constexpr std::size_t kMostUsers = 200;
constexpr std::size_t kMostQueryBytes = 16 << 10;

struct Tie {
  double score = 0;
  std::string why;
};

/// The code around what was asked about.
class Vicinity {
 public:
  explicit Vicinity(const Graph& graph) : graph_(graph) {}

  void add_path(const std::string& path, double weight) {
    paths_.emplace_back(path, weight);
    if (const std::optional<FileId> file = graph_.find_file(path)) add_callees({*file, 0}, weight, 1);
  }

  void add_symbol(SymbolId id, double weight) {
    offer(id, {weight * kOnSubject, id});
    const Outline& outline = graph_.outline(id.file);
    offer({id.file, outline.symbols[graph_.symbol(id).parent].tag}, {weight * kOnItsOwner, id, "holds"});
    offer({id.file, 0}, {weight * kOnItsOwner, id, "holds"});
    for (const Symbol& member : outline.symbols)
      if (member.tag != 0 && outline.symbols[member.parent].tag == id.tag)
        offer({id.file, member.tag}, {weight * kOnItsOwner, id, "is part of"});
    add_callees(id, weight, kSteps);
    if (graph_.users(id).size() > kMostUsers) return;
    for (const Edge& edge : graph_.edges_to(id))
      if (edge.kind != EdgeKind::import && edge.from.tag != 0) offer(edge.from, {weight * kOnCaller, id, "uses"});
  }

  Tie tie_of(const Anchor& anchor) const {
    const bool on_path = anchor.symbol.empty();
    Near best;
    const std::optional<FileId> file = on_path ? graph_.find_file(anchor.file) : std::nullopt;
    if (const auto found = near_.find(file ? SymbolId{*file, 0} : anchor.id); found != near_.end())
      best = found->second;
    for (const auto& [path, weight] : paths_) {
      const double score = is_within(anchor.file, path)              ? kOnSubject
                           : on_path && is_within(path, anchor.file) ? kOnFolder
                                                                     : 0;
      if (!anchor.file.empty() && weight * score > best.score) best = {weight * score};
    }
    if (best.score == 0) return {};
    std::string why = formatted("on `{}`", on_path ? anchor.file : anchor.symbol);
    if (!best.relation.empty())
      why += formatted(
          ", which {} `{}`", best.relation,
          best.subject.tag == 0 ? std::string(graph_.path(best.subject.file)) : graph_.qualified(best.subject));
    return {best.score, why};
  }

 private:
  struct Near {
    double score = 0;
    SymbolId subject;
    std::string_view relation;  // To the subject; empty for the subject itself.
  };

  void offer(SymbolId id, Near near) {
    if (Near& held = near_[id]; near.score > held.score) held = near;
  }

  void add_callees(SymbolId id, double weight, unsigned steps) {
    for (const auto& [callee, reach] :
         reached_from(graph_, {&id, 1}, {EdgeKind::call, EdgeKind::reference, EdgeKind::inherit}, steps))
      offer(callee, {weight * kOnCallee / reach.steps, id, reach.steps == 1 ? "is used by" : "is reached from"});
  }

  const Graph& graph_;
  std::unordered_map<SymbolId, Near> near_;
  std::vector<std::pair<std::string, double>> paths_;
};

/// Puts the subjects that are code into the vicinity, and returns the words to search for.
std::string read_subjects(Project& project, const std::vector<std::string>& subjects, Vicinity& vicinity) {
  std::vector<std::string_view> parts;
  for (const std::string& subject : subjects) {
    const std::vector<std::string_view> words =
        find_path(project, subject) ? std::vector<std::string_view>{subject} : split(subject, ' ');
    parts.append_range(words);
  }
  std::string words;
  for (std::string_view part : parts) {
    // One word of a sentence may be the name of something by chance.
    const bool is_ordinary = std::ranges::all_of(part, is_lower);
    const double weight = is_ordinary && parts.size() > 1 ? kByChance : 1;
    if (part.size() > 2 && part.starts_with('`') && part.ends_with('`')) part = part.substr(1, part.size() - 2);
    if (const std::optional<std::string> path = find_path(project, part)) {
      vicinity.add_path(*path, weight);
      part = stem_of(part);
    } else if (const std::vector<SymbolId> symbols = find_symbols(project.graph(), part); !symbols.empty()) {
      for (const SymbolId id : std::span(symbols).first(std::min(symbols.size(), kMostMeanings)))
        vicinity.add_symbol(id, weight);
      part = project.graph().name(symbols.front());
    }
    words.append(part).append(", ");
  }
  return words;
}

/// The note that holds the anchor's line.
std::optional<PassageId> note_of(const NoteIndex& notes, std::span<const DocumentFile> documents,
                                 const Anchor& anchor) {
  const auto document = std::partition_point(documents.begin(), documents.end(),
                                             [&](const DocumentFile& d) { return d.doc < anchor.doc; });
  if (document == documents.end() || document->doc != anchor.doc) return std::nullopt;
  const PassageRange range = notes.index().passages_of(static_cast<std::size_t>(document - documents.begin()));
  if (range.first == range.end) return std::nullopt;
  if (document->role == DocumentRole::memory) return range.first;
  // An anchor in a heading or a block of code goes with the note that follows.
  const PassageId after = notes.index().first_after(range, anchor.line);
  if (after > range.first && notes.note(after - 1).note.end_line >= anchor.line) return after - 1;
  return after < range.end ? std::optional(after) : std::nullopt;
}

std::string status_of(const Note& note, Status worst) {
  return note.history ? "superseded" : is_stale(worst) ? "stale" : worst == Status::changed ? "changed" : "ok";
}

struct Match {
  PassageId passage = 0;
  double by_words = 0;
  Tie by_graph;
  Status worst = Status::ok;
};

/// The anchors of the best notes as `check` would find them. Only history can tell that a name has gone.
std::vector<Anchor> checked_anchors(Project& project, const NoteIndex& notes, std::span<const Match* const> best) {
  std::map<std::string_view, DocumentFile> files;
  for (const Match* match : best.first(std::min(best.size(), kMostChecked)))
    files.emplace(notes.document(match->passage).doc, notes.document(match->passage));
  std::vector<Document> documents;
  for (const auto& [doc, file] : files) documents.push_back(read_document(file));
  std::vector<Anchor> checked;
  try {
    anchors::Snapshot snapshot(project);
    anchors::Reconciliation reconciliation(snapshot, std::move(documents));
    for (const anchors::Verdict& verdict : reconciliation.verdicts()) checked.push_back(verdict.anchor());
    reconciliation.save();
  } catch (const OutOfTime&) {
    checked.clear();  // A caller in a hurry gets what the last `check` learned.
  }
  return checked;
}

/// One for each note.
std::vector<Match> match_words(const NoteIndex& notes, std::string_view words) {
  std::vector<Match> matches;
  for (PassageId passage = 0; passage < notes.index().size(); ++passage)
    matches.push_back({passage, words.empty() ? 1.0 : 0.0});
  if (words.empty()) return matches;
  std::vector<Hit> hits = Search(notes.index(), keywords_of(words)).hits();
  keep_best(hits, hits.size());
  for (const Hit& hit : hits)
    if (const double share = hit.score / hits.front().score; share >= kFaintestWords)
      matches[hit.passage].by_words = share;
  return matches;
}

}  // namespace

std::vector<RecalledNote> recall(Project& project, const RecallRequest& request) {
  std::size_t bytes = 0;
  for (const std::string& subject : request.subjects) bytes += subject.size();
  if (bytes > kMostQueryBytes) fail("the words to recall have {} bytes, and may have {}", bytes, kMostQueryBytes);
  const std::vector<DocumentFile> documents = find_documents(project);
  const NoteIndex notes(project, documents);
  if (notes.index().size() == 0) return {};

  Vicinity vicinity(project.graph());
  std::vector<Match> matches = match_words(notes, read_subjects(project, request.subjects, vicinity));
  const auto apply = [&](const std::vector<Anchor>& anchors) {
    for (const Anchor& anchor : anchors) {
      const std::optional<PassageId> passage = note_of(notes, documents, anchor);
      if (!passage) continue;
      Match& match = matches[*passage];
      match.worst = std::max(match.worst, anchor.status);
      if (Tie tie = vicinity.tie_of(anchor); tie.score > match.by_graph.score) match.by_graph = std::move(tie);
    }
  };
  apply(all_anchors(project));

  std::vector<const Match*> ranked;
  std::vector<double> scores(matches.size());
  for (const Match& match : matches) {
    if (match.by_words + match.by_graph.score == 0) continue;
    const IndexedNote note = notes.note(match.passage);
    if (!request.kinds.empty() && !std::ranges::contains(request.kinds, note.kind)) continue;
    scores[match.passage] = (match.by_words + match.by_graph.score) * (note.note.history ? kSupersededShare : 1);
    ranked.push_back(&match);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](const Match* a, const Match* b) { return scores[a->passage] > scores[b->passage]; });
  apply(checked_anchors(project, notes, ranked));

  std::vector<RecalledNote> recalled;
  for (const Match* match : ranked) {
    const auto [note, kind] = notes.note(match->passage);
    const DocumentFile& document = notes.document(match->passage);
    recalled.push_back({document.doc, note.line,
                        document.role == DocumentRole::memory ? memory_name(document) : note.heading, kind, note.text,
                        status_of(note, match->worst), match->by_graph.why, scores[match->passage]});
  }
  return recalled;
}

}  // namespace pmm
