// What is known of one mention, and the steps that find it out.
#pragma once

#include <optional>
#include <span>

#include "memory/anchors/history/authorship.hpp"
#include "memory/anchors/history/fate.hpp"
#include "memory/anchors/history/former.hpp"
#include "memory/anchors/linker.hpp"
#include "memory/notes/reading.hpp"

namespace pmm::anchors {

/// How surely a spelling meant something that the repository once had.
enum class Claim {
  none,
  faint,   ///< It could well be a word, a route or a product. As `likely`, but it only warns.
  likely,  ///< It counts if that was still there when the line was written.
  firm,    ///< It counts whenever that went.
};

/// A mention, and what is known of it so far.
struct Verdict {
  const Document* document = nullptr;
  const Mention* mention = nullptr;
  const Reading::Passage* passage = nullptr;
  const Authorship* authorship = nullptr;
  Linker* linker = nullptr;

  Link link;  ///< For a stale anchor, what it used to be tied to.
  bool stale = false;
  bool certain = true;       ///< That the mention meant this, and not something else that is spelled the same.
  std::optional<Fate> fate;  ///< Nothing for a stale anchor that history does not explain.
  Hash baseline = 0;         ///< The fingerprint of the code that the note was written for, if known.
  Hash code = 0;             ///< The fingerprint of the code as it is.
  bool changed = false;

  bool is_anchor() const { return stale || link.exists(); }
  bool is_fixable() const {
    return stale && certain && fate && fate->certain && document->role != DocumentRole::journal;
  }
  bool is_in_note_of(const Verdict& other) const {
    return document == other.document && passage->line == other.passage->line;
  }
  /// When the mention's line was last edited.
  Moment written() const { return authorship->of(mention->line, mention->line); }
  Anchor anchor() const;

  /// Unless its note speaks of the absence on purpose. Returns whether it did.
  bool mark_stale(Link former, std::optional<Fate> its_fate, Claim claim);
};

// The steps, in order.
void judge_paths(History& history, std::span<Verdict> verdicts);
void judge_symbols(History& history, std::span<Verdict> verdicts, Effort effort);
void judge_changes(History& history, std::span<Verdict> verdicts);
/// Today's code becomes the baseline of the notes that have no other.
void record_first_sightings(const Snapshot& snapshot, std::span<const Verdict> verdicts);

}  // namespace pmm::anchors
