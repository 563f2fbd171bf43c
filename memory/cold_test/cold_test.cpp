#include "memory/cold_test/cold_test.hpp"

#include "memory/cold_test/evidence.hpp"
#include "memory/cold_test/judge.hpp"
#include "memory/notes/catalogue.hpp"
#include "support/text.hpp"

namespace pmm {

using namespace cold;
using namespace search;

std::string_view to_string(Verdict verdict) {
  constexpr std::string_view kNames[] = {"pass", "reject", "update"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::string_view to_string(Ground ground) {
  constexpr std::string_view kNames[] = {"secret",   "structure", "contradicted", "comment", "docs",
                                         "manifest", "history",   "transient",    "generic", "note"};
  return kNames[static_cast<std::size_t>(ground)];
}

ColdTest cold_test(Project& project, std::string_view text, Scrutiny scrutiny) {
  text = trim(without_bom(text));
  if (std::optional<ColdTest> refused = screen(text)) return std::move(*refused);
  const std::vector<DocumentFile> documents = find_documents(project);
  const NoteIndex notes(project, documents);
  return judge(project, Corpus(project, documents), &notes, text, scrutiny);
}

std::vector<DerivableNote> derivable_notes(Project& project) {
  const std::vector<DocumentFile> documents = find_documents(project);
  const Corpus corpus(project, documents);
  const NoteIndex notes(project, documents);
  std::vector<DerivableNote> derivable;
  for (PassageId passage = 0; passage < notes.index().size(); ++passage) {
    const DocumentFile& document = notes.document(passage);
    const Note note = notes.note(passage).note;
    // A journal is a record, and stays even where the code tells the same.
    if (document.role == DocumentRole::journal || note.text.size() > kMaxCandidateBytes) continue;
    const Candidate candidate(project, note.text);
    Evidence evidence =
        weigh_evidence(project, corpus, candidate, Search(corpus.index(), candidate.keywords), document.doc);
    if (evidence.derivable) derivable.push_back({document.doc, note.line, std::move(evidence.reasons)});
  }
  return derivable;
}

}  // namespace pmm
