// Every change that git remembers, in all repositories of the project, followed by those not yet committed.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "memory/anchors/snapshot.hpp"
#include "support/bytes.hpp"

namespace pmm::anchors {

/// A commit's place in the history: an ancestor's is lower.
using Moment = std::uint32_t;

struct Commit {
  ObjectId id;
  std::uint32_t repository = 0;
  std::int64_t time = 0;
};

/// One commit's change to one file.
struct Revision {
  ObjectId before;
  Moment moment = 0;
  std::uint32_t path = 0;
  char action = 'M';  ///< As in `Difference`.
  bool submodule = false;
  std::uint16_t padding = 0;
};

/// A file's content at some moment.
struct Version {
  std::string path;
  std::uint32_t repository = 0;
  std::string object;  ///< Its name for git; empty for the snapshot's own file.
};

class History {
 public:
  /// With `staged`, the uncommitted changes of that repository are those in its index.
  explicit History(Snapshot& snapshot, const Repository* staged = nullptr);

  Snapshot& snapshot() const { return snapshot_; }
  Store& cache() const { return cache_; }
  /// Why some of the past is unknown; empty if none is.
  const std::vector<std::string>& limits() const { return limits_; }

  /// The moment of the uncommitted changes.
  Moment now() const { return static_cast<Moment>(commits_.size()); }
  std::span<const Commit> commits() const { return commits_; }
  /// The last moment before a time; 0 if there is none.
  Moment moment_before(std::int64_t time) const;
  /// "in 1a2b3c4 (2026-05-30)", or "in uncommitted changes".
  std::string describe(Moment moment) const;
  const Repository& repository(std::uint32_t index) const { return repositories_[index]; }

  /// All these are oldest first.
  std::span<const Revision> revisions() const { return revisions_; }
  std::span<const Revision> revisions_at(Moment moment) const;
  std::vector<const Revision*> revisions_of(std::string_view path) const;
  std::string_view path(const Revision& revision) const { return paths_[revision.path]; }
  /// Every path that ever existed.
  std::span<const std::string_view> paths() const { return paths_; }
  std::vector<Place> ending_in(std::string_view tail);
  /// The revisions that added the submodules which are not checked out.
  std::span<const Revision* const> absent_submodules() const { return absent_submodules_; }

  Version before(const Revision& revision) const;
  /// With the changes of that moment.
  Version as_of(std::string_view path, Moment moment) const;
  /// Calls `use`, from several threads, for each version that exists.
  void read_each(std::span<const Version> versions,
                 const std::function<void(std::size_t index, std::string_view bytes)>& use) const;
  std::optional<std::string> read(const Version& version) const;

  /// The value that `compute` gave for this key before.
  template <class Compute>
  auto remembered(std::string_view key, const Compute& compute) const {
    return remembered_in(cache_, key, compute);
  }
  /// The same for a fact about a version. What is not committed may change, so that is kept for this run only.
  template <class Compute>
  auto remembered(const Version& version, std::string_view topic, const Compute& compute) const {
    return remembered_in(version.object.empty() ? this_run_ : cache_,
                         fmt::format("{} {} {}", topic, version.path, version.object), compute);
  }

 private:
  struct Log;

  template <class Compute>
  static auto remembered_in(Store& store, std::string_view key, const Compute& compute) {
    const std::string brief = "m" + pack(hash_of(key));
    if (const auto known = store.get(brief)) return unpack<decltype(compute())>(*known);
    auto value = compute();
    store.put(brief, pack(value));
    return value;
  }

  Log read_log(const Repository& repository, const std::string& head, std::size_t limit) const;
  std::string read_pending(const Repository& repository, const std::string& head, bool staged) const;
  void merge(const std::vector<Log>& logs);
  void add_new_files();
  void find_absent_submodules();
  std::uint32_t path_id(std::string_view prefix, std::string_view path);
  std::uint32_t repository_of(std::string_view path) const;

  Snapshot& snapshot_;
  Store& cache_;
  mutable Store this_run_{std::nullopt};
  bool staged_;
  std::vector<Repository> repositories_;
  std::vector<std::string> limits_;
  std::vector<Commit> commits_;
  std::vector<Revision> revisions_;
  std::deque<std::string> names_;
  std::vector<std::string_view> paths_;
  std::unordered_map<std::string_view, std::uint32_t> path_ids_;
  /// The revisions of a path form a chain from its last one. Each entry is an index plus one, and 0 ends the chain.
  std::vector<std::uint32_t> last_revision_;
  std::vector<std::uint32_t> previous_revision_;
  std::vector<const Revision*> absent_submodules_;
  std::optional<PathIndex> index_;
};

}  // namespace pmm::anchors
