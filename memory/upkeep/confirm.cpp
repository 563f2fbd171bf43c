#include "memory/upkeep/confirm.hpp"

#include <set>

#include "memory/anchors/baselines.hpp"
#include "memory/anchors/reconcile.hpp"
#include "memory/notes/lookup.hpp"
#include "memory/notes/places.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using anchors::Baseline;

/// For a shared note, history is the baseline until the code changes, so only then does the tracked file need a line.
std::set<std::uint32_t> starts_of_changed(anchors::Snapshot& snapshot, const Document& document) {
  std::set<std::uint32_t> starts;
  anchors::Reconciliation notes(snapshot, {document});
  for (const anchors::Verdict& verdict : notes.verdicts())
    if (verdict.changed) starts.insert(verdict.mention->span.start);
  notes.save();
  return starts;
}

/// Also drops the baselines of the notes that the document no longer has.
void renew(anchors::Ledger& ledger, const Document& document, const Reading& reading, std::span<const Baseline> fresh) {
  std::set<Hash> notes;
  for (const Reading::Passage& passage : reading.passages) notes.insert(passage.note);
  std::set<std::pair<Hash, std::string_view>> renewed;
  for (const Baseline& baseline : fresh) renewed.emplace(baseline.note, baseline.symbol);
  ledger.erase_if([&](const Baseline& old) {
    return renewed.contains({old.note, old.symbol}) || (old.doc == document.doc && !notes.contains(old.note));
  });
  for (const Baseline& baseline : fresh) ledger.add(baseline);
}

}  // namespace

std::vector<Anchor> confirm(Project& project, std::string_view doc, std::uint32_t line) {
  const Document document = find_document(project, doc);
  const Note note = line == 0 || document.role == DocumentRole::memory ? Note{1, UINT32_MAX} : note_at(document, line);
  anchors::Snapshot snapshot(project);
  const std::set<std::uint32_t> changed =
      document.personal ? std::set<std::uint32_t>() : starts_of_changed(snapshot, document);
  const Reading reading = read_mentions(document);
  anchors::Linker linker(snapshot, document.doc, reading.mentions);

  std::vector<Anchor> confirmed;
  std::vector<anchors::Defined> symbols;
  std::vector<Baseline> fresh;
  for (std::size_t at = 0; at < reading.mentions.size(); ++at) {
    const Mention& mention = reading.mentions[at];
    if (mention.line < note.line || mention.line > note.end_line) continue;
    const anchors::Link link = linker.link(mention);
    if (!link.symbol || !link.is_watched()) continue;
    confirmed.push_back(link.anchor(document.doc, mention));
    if (!document.personal && !changed.contains(mention.span.start)) continue;
    symbols.push_back(*link.symbol);
    fresh.push_back({document.doc, mention.symbol, reading.passage_of(at).note});
  }
  if (fresh.empty()) return confirmed;
  const std::vector<Hash> codes = anchors::fingerprints_of(snapshot, symbols);
  for (std::size_t at = 0; at < codes.size(); ++at) fresh[at].code = codes[at];
  anchors::remember_texts(snapshot, symbols);

  const FileLock lock = lock_notes(project);
  anchors::Baselines baselines = anchors::Baselines::read(snapshot);
  renew(document.personal ? baselines.own : baselines.shared, document, reading, fresh);
  baselines.save(project);
  return confirmed;
}

}  // namespace pmm
