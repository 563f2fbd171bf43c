// A cache of checksummed records in one LMDB file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/deadline.hpp"
#include "support/files.hpp"

namespace pmm {

/// Reads come from one snapshot with this process's own writes laid over it, and reach the disk on `commit`.
/// So a store that cannot be written (read-only, disk full, no folder) still gives right answers, for one run.
/// A store written by another build of pmm reads as empty. Reading and writing are safe from several threads.
class Store {
 public:
  /// Without a path, the store lives in memory only. A process opens a path once.
  explicit Store(std::optional<fs::path> path);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// Keys have 1 to 511 bytes. The view is unaligned, and valid until that key is written or the snapshot moves.
  /// Throws Damaged on a wrong checksum. Damage can also make a record vanish.
  std::optional<std::string_view> get(std::string_view key) const;
  /// For a record that must be there, so that its absence is damage too.
  std::string_view require(std::string_view key) const;
  void put(std::string_view key, std::string value);
  void erase(std::string_view key);
  void clear();

  /// Becomes the only writer until `commit`, and moves to the latest snapshot. Needed when new records build on old.
  /// Returns false if the store is not writable. Throws OutOfTime if another writer stays past the deadline.
  bool lock(const Deadline& deadline);
  /// Saves the writes in one transaction and moves to the resulting snapshot. If it cannot, or if it holds no lock
  /// and another writer does, it returns false and they stay in memory.
  bool commit();

  /// Forgets the writes, and gives up the lock.
  void roll_back();

  /// Fills a store that has no file yet with a copy of another's.
  static void seed(const fs::path& path, const fs::path& from);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmm
