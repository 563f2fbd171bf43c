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

#include "memory/anchors/history/log.hpp"
#include "memory/anchors/history/snapshot.hpp"
#include "memory/cached.hpp"

namespace pmm::anchors {

constexpr std::int64_t kSecondsInADay = 86'400;

/// A file's content at some moment.
struct Version {
  std::string path;
  std::uint32_t repository = 0;
  std::string object;  ///< Its name for git; empty for the snapshot's own file.
};

class History {
 public:
  /// With `staged`, which must outlive it, the uncommitted changes of that repository are those in its index.
  explicit History(Snapshot& snapshot, const Repository* staged = nullptr);

  Snapshot& snapshot() const { return snapshot_; }
  Store& cache() const { return cache_; }
  /// Why some of the past is unknown; empty if none is.
  const std::vector<std::string>& limits() const { return limits_; }

  /// The moment of the uncommitted changes.
  Moment now() const { return static_cast<Moment>(commits_.size()); }
  std::span<const Commit> commits() const { return commits_; }
  /// The last moment before a time in seconds; 0 if there is none.
  Moment moment_before(std::int64_t time) const;
  /// "in 1a2b3c4 (2026-05-30)", or "in uncommitted changes".
  std::string describe(Moment moment) const;

  /// All these are oldest first.
  std::span<const Revision> revisions() const { return revisions_; }
  std::span<const Revision> revisions_at(Moment moment) const;
  std::vector<const Revision*> revisions_of(std::string_view path) const;
  std::string_view path(const Revision& revision) const { return paths_[revision.path]; }
  /// Every path that ever existed.
  std::span<const std::string_view> paths() const { return paths_; }
  const PathIndex& places();
  /// When a file, or the last of a folder's files, last came, changed or went.
  Moment last_change(const Place& place);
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
    return cached(cache_, "m" + pack(hash_of(key)), 0, compute);
  }
  /// The same for a fact about a version. What is not committed may change, so that is kept for this run only.
  template <class Compute>
  auto remembered(const Version& version, std::string_view topic, const Compute& compute) const {
    const Hash key = hash_of(formatted("{} {} {}", topic, version.path, version.object));
    return cached(version.object.empty() ? this_run_ : cache_, "m" + pack(key), 0, compute);
  }

 private:
  /// Both also note the limits that they meet. The head is empty if there is none.
  std::string read_head(const Repository& repository);
  Log read_commits(const Repository& repository, const std::string& head);
  void add_uncommitted(const Repository& repository, const std::string& head);
  void merge(const std::vector<Log>& logs);
  void add_new_files();
  void find_absent_submodules();
  std::uint32_t path_id(std::string_view folder, std::string_view path);
  std::uint32_t repository_of(std::string_view path) const;
  bool is_staged(std::string_view folder) const { return staged_ != nullptr && staged_->folder() == folder; }

  Snapshot& snapshot_;
  Store& cache_;
  mutable Store this_run_{std::nullopt};
  const Repository* staged_;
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
  std::unordered_map<std::string_view, Moment> folder_changes_;  ///< Filled on first use.
};

}  // namespace pmm::anchors
