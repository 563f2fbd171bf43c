#include "memory/notes/reading.hpp"

#include "engine/prose/secrets.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Form = Block::Form;
using Passage = Reading::Passage;

constexpr std::size_t kExcerptBytes = 400;

std::string_view line_around(std::string_view source, std::uint32_t offset) {
  const std::size_t start = source.rfind('\n', offset) + 1;
  return source.substr(start, source.find('\n', offset) - start);
}

/// A tree or front matter is many statements in one block.
bool is_read_by_line(const Block& block) { return block.form == Form::code || block.form == Form::front_matter; }

std::string excerpt_of(const Document& document, const Mention& mention) {
  const Block& block = document.blocks[mention.block];
  if (is_read_by_line(block)) {
    const std::string_view line = line_around(document.source, mention.span.start);
    return std::string(block.form == Form::code ? line.substr(line.find(mention.text)) : line);
  }
  std::string text = block.text(document.source);
  // A heading, or a line that ends in a colon, says little without what follows.
  const bool leads = block.form == Form::heading || text.ends_with(':') || text.ends_with(":**");
  if (leads && mention.block + 1 < document.blocks.size() && document.blocks[mention.block + 1].form != Form::heading)
    text += (block.form == Form::heading ? ": " : " ") + document.blocks[mention.block + 1].text(document.source);
  return text;
}

/// `whole` is the larger note that the mention belongs to, if any.
Passage passage_of(const Document& document, const Mention& mention, const Note* whole, Hash whole_hash) {
  const Block& block = document.blocks[mention.block];
  Passage passage;
  if (whole != nullptr) {
    passage = {.note = whole_hash, .line = whole->line, .end_line = whole->end_line, .history = whole->history};
  } else if (is_read_by_line(block)) {
    passage = {hash_of_words(line_around(document.source, mention.span.start)), mention.line, mention.line};
  } else {
    passage = {hash_of_words(block.span.in(document.source)), block.line, block.end_line};
  }
  const bool is_short = whole != nullptr && whole->text.size() <= kExcerptBytes;
  passage.excerpt = masked_line(is_short ? whole->text : excerpt_of(document, mention), kExcerptBytes);
  return passage;
}

}  // namespace

Hash hash_of_words(std::string_view text) {
  std::string words(without_bom(text));
  std::erase_if(words, [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; });
  return hash_of(words);
}

std::optional<std::string> imported_path(std::string_view doc, const Mention& mention) {
  if (mention.setting != Mention::Setting::import || mention.path.starts_with('/')) return std::nullopt;
  std::optional<std::string> path = join_path(folder_of(doc), mention.path);
  return path && is_off_limits(*path) ? std::nullopt : path;
}

bool is_between_notes(const DocumentFile& document, const Mention& mention) {
  const bool in_memory = document.role == DocumentRole::memory || document.role == DocumentRole::memory_index;
  return in_memory && mention.setting == Mention::Setting::link && !mention.path.starts_with("../") &&
         mention.path.ends_with(".md");
}

Reading read_mentions(const Document& document) {
  Reading reading{.source = hash_of(document.source), .mentions = find_mentions(document.source, document.blocks)};
  const bool has_large_notes = document.role == DocumentRole::memory || document.role == DocumentRole::journal;
  const std::vector<Note> notes = has_large_notes ? document.notes() : std::vector<Note>();
  auto note = notes.begin();
  const Note* hashed = nullptr;
  Hash note_hash = 0;
  const Mention* previous = nullptr;
  for (const Mention& mention : reading.mentions) {
    while (note != notes.end() && note->end_line < mention.line) ++note;
    const bool within = note != notes.end() && (note->line <= mention.line || document.role == DocumentRole::memory);
    if (within && hashed != &*note) {
      hashed = &*note;
      note_hash = hash_of_words(note->text);
    }
    if (previous == nullptr || previous->block != mention.block ||
        (is_read_by_line(document.blocks[mention.block]) && previous->line != mention.line))
      reading.passages.push_back(passage_of(document, mention, within ? hashed : nullptr, note_hash));
    reading.passage_index.push_back(static_cast<std::uint32_t>(reading.passages.size() - 1));
    previous = &mention;
  }
  return reading;
}

}  // namespace pmm
