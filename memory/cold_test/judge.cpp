#include "memory/cold_test/judge.hpp"

#include <algorithm>

#include "engine/prose/secrets.hpp"
#include "memory/cold_test/evidence.hpp"
#include "memory/cold_test/overlap.hpp"
#include "memory/cold_test/wording.hpp"
#include "support/text.hpp"

namespace pmm::cold {

using namespace search;

namespace {

constexpr std::size_t kNearest = 3;
constexpr std::size_t kNoteBytes = 400;

void explain(const Project& project, std::string_view message) {
  if (project.options().explain) project.options().explain(message);
}

Reason cite_note(const NoteIndex& notes, PassageId passage) {
  const Note note = notes.note(passage).note;
  return {Ground::note, notes.document(passage).doc,     note.line,
          {},           one_line(note.text, kNoteBytes), "a stored note covers it"};
}

/// A comment is found by whoever edits the code and moves with it, so a fact about one symbol is best kept there.
Home home_for(Project& project, const Candidate& candidate) {
  if (const std::string_view section = state_section_for(candidate.text); !section.empty())
    return {.place = Home::Place::state, .section = std::string(section)};
  const Graph& graph = project.graph();
  for (const Name& name : candidate.names) {
    if (name.symbols.size() != 1 || !name.is_marked) continue;
    const SymbolId id = name.symbols.front();
    return {Home::Place::comment, std::string(graph.path(id.file)), graph.symbol(id).line, graph.qualified(id)};
  }
  return {};
}

ColdTest passed(Project& project, const Candidate& candidate, std::vector<Reason> related) {
  ColdTest test{.home = home_for(project, candidate)};
  for (Reason& reason : related) {
    if (reason.ground == Ground::contradicted) {
      test.reasons.push_back(std::move(reason));
    } else if (test.nearest.size() < kNearest) {
      reason.message.clear();
      test.nearest.push_back(std::move(reason));
    }
  }
  return test;
}

}  // namespace

std::optional<ColdTest> screen(std::string_view text) {
  if (text.size() > kMaxCandidateBytes)
    fail("the text has {} bytes, and a note may have {}: state one fact at a time", text.size(), kMaxCandidateBytes);
  if (text.contains('\0')) fail("the text holds a NUL byte: give it as UTF-8");
  if (std::string_view rest = text; !take_word(rest)) fail("the text is empty: give the fact to judge");
  ColdTest test{.verdict = Verdict::reject};
  for (const Secret& secret : find_secrets(text))
    test.reasons.push_back(
        {.ground = Ground::secret,
         .message = formatted("line {} holds a secret ({}); say where to find it instead", secret.line, secret.kind)});
  return test.reasons.empty() ? std::nullopt : std::optional(test);
}

ExistingNote existing_note(const NoteIndex& notes, PassageId passage) {
  const DocumentFile& document = notes.document(passage);
  const Note note = notes.note(passage).note;
  const bool is_entry = document.role == DocumentRole::state;
  return {is_entry ? formatted("{}:{}", document.doc, note.line) : memory_name(document), document.doc, note.line,
          note.text};
}

ColdTest judge(Project& project, const Corpus& corpus, const NoteIndex* notes, std::string_view text,
               Scrutiny scrutiny) {
  const Candidate candidate(project, text);
  const Search search(corpus.index(), candidate.keywords);
  const std::optional<Overlap> overlap =
      notes != nullptr ? closest_note(*notes, candidate, corpus.index(), search) : std::nullopt;
  if (overlap) explain(project, formatted("the closest note is {:.2f} alike", overlap->similarity));
  if (overlap && overlap->covers)
    return {Verdict::update, {cite_note(*notes, overlap->note)}, existing_note(*notes, overlap->note)};
  if (scrutiny == Scrutiny::requested) return passed(project, candidate, {});

  Evidence evidence = weigh_evidence(project, corpus, candidate, search);
  explain(project, evidence.figures);
  std::optional<Reason> wording = scrutiny == Scrutiny::full ? find_transient(candidate) : std::nullopt;
  if (!wording) wording = find_generic(candidate);
  if (!evidence.derivable && !wording) {
    if (overlap) evidence.reasons.push_back(cite_note(*notes, overlap->note));
    return passed(project, candidate, std::move(evidence.reasons));
  }
  if (!evidence.derivable) evidence.reasons.clear();
  if (wording) evidence.reasons.insert(evidence.reasons.begin(), std::move(*wording));
  return {Verdict::reject, std::move(evidence.reasons)};
}

}  // namespace pmm::cold
