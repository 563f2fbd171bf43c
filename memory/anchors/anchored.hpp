// The notes that bear on given code. These functions never ask git for history: they know of a stale or changed
// anchor by its own spelling, by a confirmation, or by what the last `check` learned.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/anchor.hpp"
#include "memory/notes/catalogue.hpp"

namespace pmm {

struct AnchoredNote {
  std::string doc;
  std::uint32_t line = 0;      ///< Of the anchor.
  std::string text;            ///< The note, on one line and cut to a few sentences.
  Status status = Status::ok;  ///< The worst among the note's anchors.
  std::string file;            ///< What the anchor is tied to.
  std::string symbol;
  DocumentRole role = DocumentRole::constitution;
  bool personal = false;
};

struct Subjects {
  std::vector<std::string> files;  ///< Each brings the notes on itself and on any symbol in it.
  std::vector<SymbolId> symbols;   ///< Each brings the notes on itself, then those on its type and on its file's path.
};

/// Each note once, the most specific first.
std::vector<AnchoredNote> notes_on(Project& project, const Subjects& subjects);
/// Only the notes that name these files by path. Needs neither the tree nor the graph.
std::vector<AnchoredNote> notes_on_paths(Project& project, std::span<const std::string> files);

/// The anchors of every document, sorted by document and line.
std::vector<Anchor> all_anchors(Project& project);
/// The anchors of a text that is in no document, such as a candidate note or a prompt.
std::vector<Anchor> anchors_in(Project& project, std::string_view text);

/// The anchors that were tied to a file or folder and now are not: what an edit broke. It compares with `former`, the
/// file's text before the edit, or else with HEAD, and reads no history.
std::vector<Anchor> anchors_broken_in(Project& project, std::string_view path, std::optional<std::string> former = {});

}  // namespace pmm
