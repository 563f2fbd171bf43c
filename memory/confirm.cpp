#include "memory/confirm.hpp"

#include <set>

#include "memory/anchors/baselines.hpp"
#include "memory/anchors/reconcile.hpp"
#include "memory/places.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using anchors::Baseline;

/// By a path from the current folder or the root, or by a memory's name.
Document find_document(Project& project, std::string_view written) {
  const std::vector<DocumentFile> files = find_documents(project);
  for (const fs::path& base : {fs::current_path(), project.root()}) {
    std::error_code ignored;
    const auto found =
        std::ranges::find(files, fs::weakly_canonical(base / written, ignored).native(), &DocumentFile::file);
    if (found != files.end()) return read_document(*found);
  }
  std::vector<DocumentFile> named;
  std::vector<DocumentFile> memories;
  for (const DocumentFile& file : files) {
    const bool is_memory = file.role == DocumentRole::memory;
    if (is_memory) memories.push_back(file);
    if ((is_memory || file.role == DocumentRole::state) &&
        (name_of(file.doc) == written || name_of(file.doc) == std::string(written) + ".md"))
      named.push_back(file);
  }
  for (const Document& memory : read_documents(named.empty() ? memories : std::vector<DocumentFile>()))
    if (memory.front.text("name") == written) named.push_back(memory);
  if (named.size() > 1) fail("'{}' could be {} or {}: give its path", written, named[0].doc, named[1].doc);
  if (named.empty())
    throw NoSuchNote(fmt::format("no note is named '{}': `pmm check` prints the names and paths of notes", written));
  return read_document(named[0]);
}

Note note_at(const Document& document, std::uint32_t line) {
  for (Note& note : document.notes())
    if ((note.line <= line && line <= note.end_line) || document.role == DocumentRole::memory) return std::move(note);
  for (const Block& block : document.blocks)
    if (block.line <= line && line <= block.end_line) return {.line = line, .end_line = line};
  throw NoSuchNote(fmt::format("{} has no note on line {}", document.doc, line));
}

struct Vouched {
  std::vector<Anchor> anchors;
  std::vector<anchors::Defined> symbols;
  std::vector<Baseline> baselines;  ///< Still without their fingerprints.
};

/// For a shared note, history is the baseline until the code changes, so only then does the tracked file need a line.
std::set<std::uint32_t> starts_of_changed(anchors::Snapshot& snapshot, const Document& document) {
  std::set<std::uint32_t> starts;
  anchors::Reconciliation notes(snapshot, {document});
  for (const anchors::Verdict& verdict : notes.verdicts())
    if (verdict.changed) starts.insert(verdict.mention->span.start);
  notes.save();
  return starts;
}

/// A list item goes with the items below it.
std::uint32_t end_of_nested(const Document& document, std::uint32_t end_line) {
  const auto own = std::ranges::find(document.blocks, end_line, &Block::end_line);
  if (own == document.blocks.end() || own->form != Block::Form::item) return end_line;
  const auto is_outside = [&](const Block& block) {
    return block.form == Block::Form::heading || block.level <= own->level;
  };
  return std::find_if(own + 1, document.blocks.end(), is_outside)[-1].end_line;
}

/// Removes whole lines, and a blank line that would be left beside another.
std::string without_lines(std::string_view text, std::uint32_t line, std::uint32_t end_line) {
  const std::vector<std::string_view> lines = lines_of(without_bom(text));
  const auto is_blank = [&](std::uint32_t number) {
    return number >= 1 && number <= lines.size() && trim(lines[number - 1]).empty();
  };
  if (is_blank(line - 1) && is_blank(end_line + 1)) ++end_line;
  const std::string_view rest = end_line < lines.size() ? text.substr(lines[end_line].data() - text.data()) : "";
  return std::string(text.substr(0, lines[line - 1].data() - text.data())).append(rest);
}

}  // namespace

std::vector<Anchor> confirm(Project& project, std::string_view doc, std::uint32_t line) {
  const Document document = find_document(project, doc);
  const Note note = line == 0 || document.role == DocumentRole::memory ? Note{1, UINT32_MAX} : note_at(document, line);
  anchors::Snapshot snapshot(project);
  const std::set<std::uint32_t> changed =
      document.personal ? std::set<std::uint32_t>() : starts_of_changed(snapshot, document);
  const anchors::Reading reading = anchors::read_mentions(document);
  anchors::Linker linker(snapshot, document.doc, reading.mentions);

  Vouched vouched;
  std::set<Hash> notes;
  for (std::size_t at = 0; at < reading.mentions.size(); ++at) {
    const Mention& mention = reading.mentions[at];
    notes.insert(reading.passage_of(at).note);
    const anchors::Link link =
        mention.line >= note.line && mention.line <= note.end_line ? linker.link(mention) : anchors::Link();
    if (!link.symbol || !link.is_watched()) continue;
    vouched.anchors.push_back(link.anchor(document.doc, mention));
    if (!document.personal && !changed.contains(mention.span.start)) continue;
    vouched.symbols.push_back(*link.symbol);
    vouched.baselines.push_back({document.doc, mention.symbol, reading.passage_of(at).note});
  }
  if (vouched.baselines.empty()) return vouched.anchors;
  const std::vector<Hash> codes = anchors::fingerprints_of(snapshot, vouched.symbols);
  anchors::remember_texts(snapshot, vouched.symbols);

  const FileLock lock = lock_notes(project);
  anchors::Baselines baselines = anchors::Baselines::read(snapshot);
  std::set<std::pair<Hash, std::string_view>> renewed;
  for (const Baseline& baseline : vouched.baselines) renewed.emplace(baseline.note, baseline.symbol);
  anchors::Ledger& ledger = document.personal ? baselines.own : baselines.shared;
  ledger.erase_if([&](const Baseline& old) {
    return renewed.contains({old.note, old.symbol}) || (old.doc == document.doc && !notes.contains(old.note));
  });
  for (std::size_t at = 0; at < codes.size(); ++at) {
    Baseline baseline = vouched.baselines[at];
    baseline.code = codes[at];
    ledger.add(std::move(baseline));
  }
  baselines.save(project);
  return vouched.anchors;
}

Forgotten forget(Project& project, std::string_view doc, std::uint32_t line) {
  const FileLock lock = lock_notes(project);
  const Document document = find_document(project, doc);
  if (!document.problem.empty()) fail("cannot keep a copy of {}: {}", document.doc, document.problem);
  if (document.role != DocumentRole::memory) {
    if (line == 0) fail("{0} holds many notes: name one, as in `pmm forget {0}:12`", document.doc);
    Note note = note_at(document, line);
    note.end_line = end_of_nested(document, note.end_line);
    Forgotten forgotten{fmt::format("{}:{}", document.doc, note.line),
                        keep_copy(project, document.doc, document.source)};
    replace_file(document.file, without_lines(document.source, note.line, note.end_line));
    return forgotten;
  }

  Forgotten forgotten{document.doc, keep_copy(project, document.doc, document.source)};
  // The line goes first: if this is cut short, `check --fix` can index the orphan again.
  for (const DocumentFile& index : find_documents(project)) {
    if (index.role != DocumentRole::memory_index || !is_within(document.file, folder_of(index.file))) continue;
    const std::string text = read_file(index.file).value_or("");
    const std::string without = with_index_line(text, document.file.substr(folder_of(index.file).size() + 1), "");
    if (without == text) continue;
    keep_copy(project, index.doc, text);
    replace_file(index.file, without);
  }
  fs::remove(document.file);
  return forgotten;
}

}  // namespace pmm
