#include "memory/upkeep/forget.hpp"

#include "engine/prose/lines.hpp"
#include "memory/notes/catalogue.hpp"
#include "memory/notes/lookup.hpp"
#include "memory/notes/memory_index.hpp"
#include "memory/notes/places.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// A list item goes with the items below it.
std::uint32_t end_of_nested(const Document& document, std::uint32_t end_line) {
  const auto own = std::ranges::find(document.blocks, end_line, &Block::end_line);
  if (own == document.blocks.end() || own->form != Block::Form::item) return end_line;
  const auto is_outside = [&](const Block& block) {
    return block.form == Block::Form::heading || block.level <= own->level;
  };
  return std::find_if(own + 1, document.blocks.end(), is_outside)[-1].end_line;
}

Forgotten forget_passage(const Project& project, const Document& document, std::uint32_t line) {
  if (line == 0) fail("{0} holds many notes: name one, as in `pmm forget {0}:12`", document.doc);
  const Note note = note_at(document, line);
  Forgotten forgotten{formatted("{}:{}", document.doc, note.line), keep_copy(project, document.doc, document.source)};
  replace_file(document.file, without_lines(document.source, note.line, end_of_nested(document, note.end_line)));
  return forgotten;
}

Forgotten forget_memory(Project& project, const Document& memory) {
  Forgotten forgotten{memory.doc, keep_copy(project, memory.doc, memory.source)};
  // The line goes first: if this is cut short, `check --fix` can index the orphan again.
  const std::vector<DocumentFile> documents = find_documents(project);
  if (const DocumentFile* index = index_of(memory, documents)) {
    const std::string text = read_file(index->file).value_or("");
    if (const std::string without = with_index_line(text, relative_to(folder_of(index->file), memory.file), "");
        without != text) {
      keep_copy(project, index->doc, text);
      replace_file(index->file, without);
    }
  }
  fs::remove(memory.file);
  return forgotten;
}

}  // namespace

Forgotten forget(Project& project, std::string_view doc, std::uint32_t line) {
  const FileLock lock = lock_notes(project);
  const Document document = find_document(project, doc);
  if (!document.problem.empty()) fail("cannot keep a copy of {}: {}", document.doc, document.problem);
  return document.role == DocumentRole::memory ? forget_memory(project, document)
                                               : forget_passage(project, document, line);
}

}  // namespace pmm
