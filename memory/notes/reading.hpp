// A document's mentions, each with the passage it stands in.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/prose/mentions.hpp"
#include "memory/notes/documents.hpp"

namespace pmm {

struct Reading {
  struct Passage {
    /// Of the note's words, white space aside. Editing the note changes it; moving or rewrapping the note does not.
    Hash note = 0;
    std::uint32_t line = 0;  ///< Of the note, which in a memory file or a journal is more than this passage.
    std::uint32_t end_line = 0;
    bool history = false;
    std::string excerpt;  ///< On one line, with secrets masked.

    static void fields(auto& self, auto& io) { io(self.note, self.line, self.end_line, self.history, self.excerpt); }
  };
  Hash source = 0;  ///< Of the bytes that were read.
  std::vector<Mention> mentions;
  std::vector<Passage> passages;
  std::vector<std::uint32_t> passage_index;  ///< For each mention.

  const Passage& passage_of(std::size_t mention) const { return passages[passage_index[mention]]; }
  static void fields(auto& self, auto& io) { io(self.source, self.mentions, self.passages, self.passage_index); }
};

Reading read_mentions(const Document& document);
/// Whether the mention is a link from a memory or its index to another memory, which says nothing about the code.
bool is_between_notes(const DocumentFile& document, const Mention& mention);

/// A hash of the text without its white space.
Hash hash_of_words(std::string_view text);

/// The file that a mention in `doc` imports, if it is an `@` import of a path inside the project.
std::optional<std::string> imported_path(std::string_view doc, const Mention& mention);

}  // namespace pmm
