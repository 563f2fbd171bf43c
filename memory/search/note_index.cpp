#include "memory/search/note_index.hpp"

#include "engine/prose/secrets.hpp"
#include "support/bytes.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::search {
namespace {

std::vector<Source> sources_of(std::span<const DocumentFile> documents) {
  constexpr std::uint64_t kUsualBytes = 1000;
  std::vector<Source> sources;
  for (const DocumentFile& document : documents)
    sources.push_back({hash_of(document.file), combine(document.stamp, static_cast<Hash>(document.role)), kUsualBytes});
  return sources;
}

std::string kind_of(const Document& document) {
  if (document.role == DocumentRole::delegate_rules) return "rule";
  if (document.role != DocumentRole::journal) return lower(document.front.text("kind"));
  const std::string name = lower(name_of(document.doc));
  return name == "mistakes.md" ? "mistake" : name == "decisions.md" ? "decision" : "";
}

std::vector<Passage> cut_notes(const DocumentFile& found, Stemmer& stemmer) {
  std::vector<Passage> passages;
  if (found.role == DocumentRole::memory_index || found.role == DocumentRole::case_index) return passages;
  const Document document = read_document(found);
  // What the front matter says of a memory finds it too.
  std::string cues;
  if (found.role == DocumentRole::memory) {
    cues = formatted("{} {}", memory_name(found), document.front.text("description"));
    for (const std::string& trigger : document.front.list("triggers")) cues += " " + trigger;
  }
  for (Note& note : document.notes()) {
    note.text = mask_secrets(note.text);
    note.heading = mask_secrets(note.heading);
    Passage& passage = passages.emplace_back(Passage{{.genre = Genre::note, .opens = true}, {.line = note.line}});
    stemmer.add_terms(formatted("{}\n{}\n{}", note.heading, mask_secrets(cues), note.text), passage.terms);
    passage.place.payload = pack(IndexedNote{std::move(note), kind_of(document)});
  }
  return passages;
}

}  // namespace

NoteIndex::NoteIndex(Project& project, std::span<const DocumentFile> documents)
    : documents_(documents),
      index_(
          project.store("note-text"), sources_of(documents),
          [&](std::size_t source, Stemmer& stemmer) { return cut_notes(documents[source], stemmer); },
          project.options().deadline) {}

IndexedNote NoteIndex::note(PassageId passage) const { return unpack<IndexedNote>(index_.place(passage).payload); }

}  // namespace pmm::search
