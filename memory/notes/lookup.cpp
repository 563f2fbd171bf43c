#include "memory/notes/lookup.hpp"

#include "memory/notes/catalogue.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

bool has_name(const DocumentFile& document, std::string_view name) {
  return is_one_of(name, {stem_of(document.doc), name_of(document.doc), document.doc, document.file});
}

}  // namespace

std::vector<const DocumentFile*> memories_named(std::span<const DocumentFile> documents, std::string_view name) {
  std::vector<const DocumentFile*> named;
  for (const DocumentFile& document : documents)
    if (document.role == DocumentRole::memory && has_name(document, name)) named.push_back(&document);
  if (!named.empty()) return named;
  for (const DocumentFile& document : documents)
    if (document.role == DocumentRole::memory && !name.empty() && read_document(document).front.text("name") == name)
      named.push_back(&document);
  return named;
}

Document find_document(Project& project, std::string_view written) {
  const std::vector<DocumentFile> files = find_documents(project);
  for (const fs::path& base : {fs::current_path(), project.root()}) {
    std::error_code ignored;
    const auto found =
        std::ranges::find(files, fs::weakly_canonical(base / written, ignored).native(), &DocumentFile::file);
    if (found != files.end()) return read_document(*found);
  }
  std::vector<const DocumentFile*> named = memories_named(files, written);
  for (const DocumentFile& file : files)
    if (file.role == DocumentRole::state && has_name(file, written)) named.push_back(&file);
  if (named.size() > 1) fail("'{}' could be {} or {}: give its path", written, named[0]->doc, named[1]->doc);
  if (named.empty())
    throw NoSuchNote(formatted("no note is named '{}': `pmm check` prints the names and paths of notes", written));
  return read_document(*named[0]);
}

Note note_at(const Document& document, std::uint32_t line) {
  for (Note& note : document.notes())
    if ((note.line <= line && line <= note.end_line) || document.role == DocumentRole::memory) return std::move(note);
  for (const Block& block : document.blocks)
    if (block.line <= line && line <= block.end_line) return {.line = line, .end_line = line};
  throw NoSuchNote(formatted("{} has no note on line {}", document.doc, line));
}

}  // namespace pmm
