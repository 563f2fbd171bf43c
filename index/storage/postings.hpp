// A stored map from short keys to the files that have them.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "engine/resolver.hpp"
#include "index/store.hpp"

namespace pmm {

/// One file's part in an update of a table.
struct PostingChange {
  FileId file = kNoFile;
  std::vector<ShortKey> added;
  std::vector<ShortKey> removed;

  /// Each list is free of repeats.
  static PostingChange between(FileId file, std::vector<ShortKey> before, std::vector<ShortKey> after);
};

/// Removes repeats, and keeps the order.
std::vector<ShortKey> distinct(std::vector<ShortKey> keys);

/// The keys' leading bits choose a record, which holds sorted pairs of key and file. A B-tree entry for each pair
/// would take three times the space and ten times as long to build. Every record exists, so a missing one is damage.
class Postings {
 public:
  Postings(Store& store, char name, unsigned bits) : store_(store), name_(name), bits_(bits), buckets_(1U << bits) {}

  /// Safe from several threads.
  std::vector<FileId> find(ShortKey key) const;

  void create();
  void update(std::vector<PostingChange> changes);
  /// Needed once the store's snapshot has moved.
  void forget() { buckets_.assign(buckets_.size(), {}); }

 private:
  std::string_view bucket(std::size_t number) const;

  Store& store_;
  char name_;
  unsigned bits_;
  mutable std::mutex mutex_;
  mutable std::vector<std::string_view> buckets_;  ///< Those whose checksum has been verified.
};

/// The key of one of a numbered series of records.
std::string record_key(char series, std::uint32_t number);

}  // namespace pmm
