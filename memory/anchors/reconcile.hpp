// Judges each mention of each document: is it an anchor, and does it still hold?
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "memory/anchors/authorship.hpp"
#include "memory/anchors/fate.hpp"
#include "memory/anchors/linker.hpp"
#include "memory/anchors/reading.hpp"
#include "memory/anchors/words.hpp"

namespace pmm::anchors {

/// A mention, and what is known of it so far.
struct Verdict {
  const Document* document = nullptr;
  const Mention* mention = nullptr;
  const Passage* passage = nullptr;
  const Authorship* authorship = nullptr;
  Linker* linker = nullptr;

  Link link;  ///< For a stale anchor, what it used to be tied to.
  bool stale = false;
  bool certain = true;       ///< That the mention meant this, and not something else that is spelled the same.
  std::optional<Fate> fate;  ///< Nothing for a stale anchor that history does not explain.
  Hash baseline = 0;         ///< The fingerprint of the code that the note was written for, if known.
  Hash code = 0;             ///< The fingerprint of the code as it is.
  bool changed = false;

  bool is_anchor() const { return stale || link.tie != Link::Tie::none; }
  bool is_fixable() const {
    return stale && certain && fate && fate->certain && document->role != DocumentRole::journal;
  }
  /// When the mention's line was last edited.
  Moment written() const { return authorship->of(mention->line, mention->line); }
  Anchor anchor() const;
};

class Reconciliation {
 public:
  /// With `staged`, it takes the short way through history, and records nothing.
  Reconciliation(Snapshot& snapshot, std::vector<Document> documents, const Repository* staged = nullptr);
  Reconciliation(const Reconciliation&) = delete;
  Reconciliation& operator=(const Reconciliation&) = delete;

  std::span<const Document> documents() const { return documents_; }
  const Reading& reading(std::size_t document) const { return readings_[document]; }
  /// The mentions that are anchors, by document and line.
  std::span<const Verdict> verdicts() const { return verdicts_; }
  /// Read on first use.
  History& history();
  /// Writes the caches.
  void save();
  std::vector<std::string> limits() const { return history_ ? history_->limits() : std::vector<std::string>(); }

 private:
  void judge();

  Snapshot& snapshot_;
  const Repository* staged_;
  std::vector<Document> documents_;
  std::vector<Reading> readings_;
  std::vector<Linker> linkers_;
  std::optional<History> history_;
  std::vector<Authorship> authorships_;
  std::vector<Verdict> verdicts_;
};

/// How surely a spelling meant something that the repository once had.
enum class Claim {
  none,
  faint,   ///< It could well be a word, a route or a product. As `likely`, but it only warns.
  likely,  ///< It counts if that was still there when the line was written.
  firm,    ///< It counts whenever that went.
};

// The steps, in order.
void judge_paths(History& history, std::span<Verdict> verdicts);
void judge_symbols(History& history, std::span<Verdict> verdicts, Effort effort);
/// With `record`, today's code becomes the baseline of the notes that have no other.
void judge_changes(History& history, std::span<Verdict> verdicts, bool record);

/// Marks a mention as stale, unless its note speaks of the absence on purpose. Returns whether it did.
bool mark_stale(Verdict& verdict, Link former, std::optional<Fate> fate, bool certain);

}  // namespace pmm::anchors
