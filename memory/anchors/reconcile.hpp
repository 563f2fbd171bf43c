// Judges each mention of each document: is it an anchor, and does it still hold?
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "memory/anchors/verdict.hpp"

namespace pmm::anchors {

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

}  // namespace pmm::anchors
