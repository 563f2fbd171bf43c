#include "index/storage/postings.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "support/flat_map.hpp"
#include "support/parallel.hpp"

namespace pmm {
namespace {

/// A key and a file as one number, which sorts by the key. Stored ones are unaligned, and so are read by copying.
using Pair = std::uint64_t;

Pair pair_of(ShortKey key, FileId file) { return Pair{key} << 32 | file; }

Pair pair_at(std::string_view bucket, std::size_t position) {
  Pair pair = 0;
  std::memcpy(&pair, bucket.data() + position * sizeof pair, sizeof pair);
  return pair;
}

/// The pairs of one side of the changes, gathered by bucket with a counting sort. It empties that side.
struct Partition {
  std::vector<Pair> pairs;
  std::vector<std::size_t> starts;

  Partition(std::vector<PostingChange>& changes, std::vector<ShortKey> PostingChange::* side, unsigned bits)
      : starts((1U << bits) + 2) {
    for (const PostingChange& change : changes)
      for (const ShortKey key : change.*side) ++starts[(key >> (32 - bits)) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    pairs.resize(starts.back());
    for (PostingChange& change : changes)
      for (const ShortKey key : std::exchange(change.*side, {}))
        pairs[starts[(key >> (32 - bits)) + 1]++] = pair_of(key, change.file);
  }

  std::span<Pair> of(std::size_t bucket) {
    return std::span(pairs).subspan(starts[bucket], starts[bucket + 1] - starts[bucket]);
  }
};

std::string changed_bucket(std::string_view old, std::span<Pair> added, std::span<Pair> removed) {
  std::ranges::sort(added);
  std::ranges::sort(removed);
  std::vector<Pair> pairs;
  pairs.reserve(old.size() / sizeof(Pair) + added.size());
  for (std::size_t at = 0; at < old.size() / sizeof(Pair); ++at)
    if (!std::ranges::binary_search(removed, pair_at(old, at))) pairs.push_back(pair_at(old, at));
  const auto middle = pairs.insert(pairs.end(), added.begin(), added.end());
  std::ranges::inplace_merge(pairs, middle);
  return {reinterpret_cast<const char*>(pairs.data()), pairs.size() * sizeof(Pair)};
}

}  // namespace

std::string record_key(char series, std::uint32_t number) {
  return {series, static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::vector<ShortKey> distinct(std::vector<ShortKey> keys) {
  FlatMap<bool> seen(keys.size());
  std::erase_if(keys, [&](ShortKey key) { return std::exchange(seen[key], true); });
  keys.shrink_to_fit();  // Those of all files are held at once.
  return keys;
}

PostingChange PostingChange::between(FileId file, std::vector<ShortKey> before, std::vector<ShortKey> after) {
  if (before.empty() || after.empty()) return {file, std::move(after), std::move(before)};
  std::sort(before.begin(), before.end());
  std::sort(after.begin(), after.end());
  PostingChange change{file};
  std::set_difference(after.begin(), after.end(), before.begin(), before.end(), std::back_inserter(change.added));
  std::set_difference(before.begin(), before.end(), after.begin(), after.end(), std::back_inserter(change.removed));
  return change;
}

std::string_view Postings::bucket(std::size_t number) const {
  const std::lock_guard guard(mutex_);
  if (buckets_[number].data() == nullptr) buckets_[number] = store_.require(record_key(name_, number));
  return buckets_[number];
}

std::vector<FileId> Postings::find(ShortKey key) const {
  const std::string_view pairs = bucket(key >> (32 - bits_));
  const std::size_t count = pairs.size() / sizeof(Pair);
  std::size_t first = 0;
  for (std::size_t left = count; left > 0;) {
    const std::size_t half = left / 2;
    const bool is_before = pair_at(pairs, first + half) >> 32 < key;
    first += is_before ? half + 1 : 0;
    left = is_before ? left - half - 1 : half;
  }
  std::vector<FileId> files;
  for (; first < count && pair_at(pairs, first) >> 32 == key; ++first)
    files.push_back(static_cast<FileId>(pair_at(pairs, first)));
  return files;
}

void Postings::create() {
  for (std::size_t number = 0; number < buckets_.size(); ++number) store_.put(record_key(name_, number), "");
}

void Postings::update(std::vector<PostingChange> changes) {
  Partition added(changes, &PostingChange::added, bits_);
  Partition removed(changes, &PostingChange::removed, bits_);
  std::vector<std::size_t> touched;
  for (std::size_t number = 0; number < buckets_.size(); ++number)
    if (!added.of(number).empty() || !removed.of(number).empty()) touched.push_back(number);

  parallel_for(touched.size(), 32, [&](std::size_t item) {
    const std::size_t number = touched[item];
    store_.put(record_key(name_, number), changed_bucket(bucket(number), added.of(number), removed.of(number)));
  });
  forget();
}

}  // namespace pmm
