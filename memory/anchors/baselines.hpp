// The code that each note was written for, where git cannot tell: notes that were confirmed, or are not committed.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/history/snapshot.hpp"

namespace pmm::anchors {

constexpr std::string_view kConfirmationsFile = ".pmm/confirmed";

struct Baseline {
  std::string doc;
  std::string symbol;  ///< As the note spells it, with dots.
  Hash note = 0;
  Hash code = 0;
};

/// A text file with one baseline a line. Any union of two such files is valid, so they merge without conflict.
class Ledger {
 public:
  explicit Ledger(std::string_view text);

  std::vector<Hash> find(Hash note, std::string_view symbol) const;
  void add(Baseline baseline);
  template <class Test>
  void erase_if(const Test& test) {
    std::erase_if(baselines_, [&](const auto& entry) { return test(entry.second); });
  }
  std::string text() const;

 private:
  std::multimap<Hash, Baseline> baselines_;  ///< By note.
  std::vector<std::string> unknown_;         ///< Lines of a later format.
};

/// The team's ledger, which is tracked, and this clone's own.
struct Baselines {
  Ledger shared;
  Ledger own;

  static Baselines read(const Snapshot& snapshot);
  /// Writes those that differ from what is on disk. The caller holds `lock_notes`.
  void save(const Project& project) const;

  /// The fingerprints of the code that the note is known to hold for.
  std::vector<Hash> accepted(Hash note, std::string_view symbol) const;
};

/// The present fingerprint of each symbol. A file is parsed only if it changed.
std::vector<Hash> fingerprints_of(const Snapshot& snapshot, std::span<const Defined> symbols);

/// The text that a fingerprint was taken of, while the cache has it.
std::optional<std::string> text_of_fingerprint(Project& project, Hash code);
void remember_text(Project& project, Hash code, std::string_view text);
/// Does the same for the symbols as they are now, when they become baselines.
void remember_texts(const Snapshot& snapshot, std::span<const Defined> symbols);

}  // namespace pmm::anchors
