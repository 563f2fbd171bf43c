// The Markdown files that hold a project's notes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/prose/markdown.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace pmm {

enum class DocumentRole : std::uint8_t {
  constitution,    ///< `CLAUDE.md`, `AGENTS.md`, rules and their imports, and the model's own `CLAUDE.md`.
  memory,          ///< One fact, in auto-memory or the team's folder.
  memory_index,    ///< `MEMORY.md` beside those.
  state,           ///< `current-state.md`
  case_index,      ///< `INDEX.md` in the model folder.
  case_file,       ///< Any other Markdown file there.
  journal,         ///< Another tool's entries: `DECISIONS.md`, `.pm/MEMORY.md`, `.pm/MISTAKES.md`.
  delegate_rules,  ///< `.pm/SUBAGENT-RULES.md`
};
std::string_view to_string(DocumentRole role);

struct DocumentFile {
  std::string doc;   ///< From the root; absolute if outside it. Of several links to one file, the file itself.
  std::string file;  ///< Real and absolute.
  DocumentRole role = DocumentRole::constitution;
  bool personal = false;  ///< Not shared through git: auto-memory, `CLAUDE.local.md` or any ignored file.
  bool resident = false;  ///< Claude Code loads it at the start of every session.
  Hash stamp = 0;         ///< Changes whenever the content may have.
};

/// A passage that stands by itself: a memory file's body, a journal's section, or else one paragraph, item or row.
struct Note {
  std::uint32_t line = 0;
  std::uint32_t end_line = 0;
  std::string heading;   ///< The nearest above it, or its own.
  std::string text;      ///< As written, with LF line ends.
  bool history = false;  ///< A journal's entry whose status says that it no longer holds.

  static void fields(auto& self, auto& io) { io(self.line, self.end_line, self.heading, self.text, self.history); }
};

struct Document : DocumentFile {
  std::string source;
  std::string problem;  ///< Why it could not be read, in which case it is empty.
  FrontMatter front;
  std::vector<Block> blocks;

  Document(DocumentFile found, std::string text);
  std::vector<Note> notes() const;
  /// The numbers of the lines that Claude Code gives the model: all but front matter and block comments.
  std::vector<std::uint32_t> loaded_lines() const;
};

/// Safe to call from several threads.
Document read_document(const DocumentFile& found);
/// On all cores.
std::vector<Document> read_documents(std::span<const DocumentFile> files);

/// Whether the name is that of a file which starts a constitution, such as `CLAUDE.md`.
bool is_constitution_name(std::string_view name);
/// The folder that a document's relative paths start from: its own, or the one that holds its `.claude`.
std::string_view home_of(std::string_view doc);

/// Files that are never read as notes, whatever links to them: `.pm/CRITICAL.md` holds passwords.
bool is_off_limits(std::string_view doc);

/// The name of a note that has a file of its own, as `remember --update` and `forget` take it; otherwise empty.
std::string memory_name(const DocumentFile& document);

}  // namespace pmm
