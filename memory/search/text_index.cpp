// Records, whose keys are a letter, a segment and a number:
//   s  the shape of each passage
//   p  a page of places
//   t  a bucket of terms, with their postings as variable-length differences
#include "memory/search/text_index.hpp"

#include <algorithm>
#include <unordered_map>

#include "memory/cached.hpp"
#include "support/parallel.hpp"

namespace pmm::search {
namespace {

using Catalogue = TextIndex::Catalogue;
using Entry = TextIndex::Entry;
using Segment = TextIndex::Segment;

constexpr std::string_view kCatalogueKey = "catalogue";
constexpr std::uint64_t kSegmentBytes = 8 << 20;  // Of sources. It bounds the memory of a build.
constexpr std::uint32_t kPagePlaces = 128;
constexpr std::size_t kBucketPostings = 4096;
constexpr unsigned kCountBits = 2;
constexpr std::uint32_t kMostCount = 1U << kCountBits;

struct Bucket {
  std::vector<Term> terms;          // Sorted.
  std::vector<std::uint32_t> ends;  // Of each term's bytes.
  std::string_view bytes;

  static void fields(auto& self, auto& io) { io(self.terms, self.ends, self.bytes); }
};

std::string key_of(char record, std::uint32_t segment, std::uint32_t number = 0) {
  return formatted("{}{}:{}", record, segment, number);
}

std::uint32_t bucket_of(Term term, std::uint32_t buckets) {
  return static_cast<std::uint32_t>(std::uint64_t{term} * buckets >> 32);
}

std::string_view require(const Store& store, const std::string& key) {
  const std::optional<std::string_view> record = store.get(key);
  if (!record) throw Damaged("the text index lacks a record");
  return *record;
}

bool is_current(const Catalogue& catalogue, std::span<const Source> sources) {
  return std::equal(sources.begin(), sources.end(), catalogue.entries.begin(), catalogue.entries.end(),
                    [](const Source& now, const Entry& entry) {
                      return now.key == entry.source.key && now.stamp == entry.source.stamp;
                    });
}

/// A term, a passage and a count less one, so that sorting groups them by term.
using Occurrence = std::uint64_t;

void write_bucket(Store& store, const std::string& key, std::vector<Occurrence>& occurrences) {
  std::sort(occurrences.begin(), occurrences.end());
  Bucket bucket;
  std::string bytes;
  std::uint32_t previous = 0;
  for (const Occurrence occurrence : occurrences) {
    if (const auto term = static_cast<Term>(occurrence >> 32); bucket.terms.empty() || bucket.terms.back() != term) {
      bucket.terms.push_back(term);
      bucket.ends.push_back(0);
      previous = 0;
    }
    std::uint32_t value = static_cast<std::uint32_t>(occurrence) - previous;
    previous = static_cast<std::uint32_t>(occurrence) & ~(kMostCount - 1);
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
    bucket.ends.back() = static_cast<std::uint32_t>(bytes.size());
  }
  bucket.bytes = bytes;
  store.put(key, pack(bucket));
}

/// Numbered within the segment.
std::vector<Posting> read_postings(const Store& store, const Segment& segment, Term term) {
  const auto bucket = unpack<Bucket>(require(store, key_of('t', segment.id, bucket_of(term, segment.buckets))));
  const auto found = std::lower_bound(bucket.terms.begin(), bucket.terms.end(), term);
  std::vector<Posting> postings;
  if (found == bucket.terms.end() || *found != term) return postings;
  const auto index = static_cast<std::size_t>(found - bucket.terms.begin());
  PassageId passage = 0;
  std::uint32_t value = 0;
  unsigned shift = 0;
  const Span own{index == 0 ? 0 : bucket.ends[index - 1], bucket.ends[index]};
  for (const char byte : own.in(bucket.bytes)) {
    value |= (static_cast<std::uint32_t>(byte) & 0x7F) << shift;
    shift += 7;
    if ((byte & 0x80) != 0) continue;
    passage += value >> kCountBits;
    postings.push_back({passage, value % kMostCount + 1});
    value = shift = 0;
  }
  return postings;
}

void write_terms(Store& store, Segment& segment, const std::vector<Passage>& passages) {
  std::size_t total = 0;
  for (const Passage& passage : passages) total += passage.terms.size();
  segment.buckets = static_cast<std::uint32_t>(total / kBucketPostings + 1);
  std::vector<std::vector<Occurrence>> buckets(segment.buckets);
  for (std::uint32_t number = 0; number < passages.size(); ++number) {
    const std::vector<Term>& terms = passages[number].terms;
    for (std::size_t start = 0, end = 0; start < terms.size(); start = end) {
      while (end < terms.size() && terms[end] == terms[start]) ++end;
      const Occurrence count = std::min<std::size_t>(end - start, kMostCount) - 1;
      buckets[bucket_of(terms[start], segment.buckets)].push_back(Occurrence{terms[start]} << 32 |
                                                                  number << kCountBits | count);
    }
  }
  parallel_for(buckets.size(), 8, [&](std::size_t number) {
    write_bucket(store, key_of('t', segment.id, static_cast<std::uint32_t>(number)), buckets[number]);
  });
}

/// Brings a stored catalogue up to date.
class Update {
 public:
  Update(Store& store, const TextIndex::Reader& read, const Deadline& deadline)
      : store_(store), read_(read), deadline_(deadline), stemmers_(core_count()) {}

  Catalogue run(const Catalogue& old, std::span<const Source> sources) {
    std::unordered_map<Hash, const Entry*> known;
    for (const Entry& entry : old.entries) known[entry.source.key] = &entry;
    for (const Source& source : sources) {
      const auto found = known.find(source.key);
      const bool same = found != known.end() && found->second->source.stamp == source.stamp;
      catalogue_.entries.push_back(same ? *found->second : Entry{source});
    }
    keep_segments(old.segments);

    std::vector<std::size_t> batch;
    std::uint64_t bytes = 0;
    for (std::size_t source = 0; source < sources.size(); ++source) {
      if (catalogue_.entries[source].segment != 0) continue;
      batch.push_back(source);
      bytes += sources[source].size;
      if (bytes < kSegmentBytes) continue;
      write_segment(std::exchange(batch, {}));
      bytes = 0;
    }
    if (!batch.empty()) write_segment(batch);
    store_.put(kCatalogueKey, pack(catalogue_));
    return std::move(catalogue_);
  }

 private:
  /// Drops the segments that are mostly dead, or no larger than what must be indexed anyway.
  /// Their sources go to segment 0, which stands for "not indexed".
  void keep_segments(std::vector<Segment> segments) {
    struct Live {
      std::uint64_t bytes = 0;
      std::uint64_t passages = 0;
      bool dropped = false;
    };
    std::map<std::uint32_t, Live> live;
    for (const Entry& entry : catalogue_.entries) {
      live[entry.segment].bytes += entry.source.size + 1;
      live[entry.segment].passages += entry.count;
    }
    std::sort(segments.begin(), segments.end(),
              [&](const Segment& a, const Segment& b) { return live[a.id].bytes < live[b.id].bytes; });
    std::uint64_t pending = live[0].bytes;
    for (const Segment& segment : segments) {
      last_id_ = std::max(last_id_, segment.id);
      Live& held = live[segment.id];
      const bool small = held.bytes <= pending && pending + held.bytes <= kSegmentBytes;
      held.dropped = small || held.bytes == 0 || held.passages * 2 < segment.passages;
      if (held.dropped) {
        pending += held.bytes;
        erase(segment);
      } else {
        catalogue_.segments.push_back(segment);
      }
    }
    for (Entry& entry : catalogue_.entries)
      if (live[entry.segment].dropped) entry.segment = 0;
  }

  void erase(const Segment& segment) {
    store_.erase(key_of('s', segment.id));
    for (std::uint32_t page = 0; page * kPagePlaces < segment.passages; ++page)
      store_.erase(key_of('p', segment.id, page));
    for (std::uint32_t bucket = 0; bucket < segment.buckets; ++bucket) store_.erase(key_of('t', segment.id, bucket));
  }

  std::vector<Passage> read(std::size_t source, std::size_t worker) {
    deadline_.enforce();
    std::vector<Passage> passages = read_(source, stemmers_[worker]);
    for (Passage& passage : passages) {
      passage.shape.length = static_cast<std::uint8_t>(std::min<std::size_t>(passage.terms.size(), UINT8_MAX));
      std::sort(passage.terms.begin(), passage.terms.end());
    }
    return passages;
  }

  void write_segment(const std::vector<std::size_t>& sources) {
    std::vector<std::vector<Passage>> cut(sources.size());
    parallel_for(
        sources.size(), [&](std::size_t item, std::size_t worker) { cut[item] = read(sources[item], worker); }, 8);

    Segment segment{.id = ++last_id_};
    std::vector<Passage> passages;
    for (std::size_t item = 0; item < sources.size(); ++item) {
      Entry& entry = catalogue_.entries[sources[item]];
      entry = {entry.source, segment.id, static_cast<std::uint32_t>(passages.size()),
               static_cast<std::uint32_t>(cut[item].size())};
      std::move(cut[item].begin(), cut[item].end(), std::back_inserter(passages));
    }
    segment.passages = static_cast<std::uint32_t>(passages.size());

    std::vector<Shape> shapes;
    std::vector<Place> page;
    for (std::uint32_t number = 0; number < segment.passages; ++number) {
      shapes.push_back(passages[number].shape);
      page.push_back(std::move(passages[number].place));
      if (page.size() == kPagePlaces || number + 1 == segment.passages)
        store_.put(key_of('p', segment.id, number / kPagePlaces), pack(std::exchange(page, {})));
    }
    store_.put(key_of('s', segment.id), pack(shapes));
    write_terms(store_, segment, passages);
    catalogue_.segments.push_back(segment);
  }

  Store& store_;
  const TextIndex::Reader& read_;
  const Deadline& deadline_;
  std::vector<Stemmer> stemmers_;
  Catalogue catalogue_;
  std::uint32_t last_id_ = 0;
};

}  // namespace

TextIndex::TextIndex(Store& store, std::span<const Source> sources, const Reader& read, const Deadline& deadline)
    : store_(store), catalogue_(stored<Catalogue>(store, kCatalogueKey)) {
  if (!is_current(catalogue_, sources)) {
    store.lock(deadline);
    catalogue_ = stored<Catalogue>(store, kCatalogueKey);
    if (!is_current(catalogue_, sources)) catalogue_ = Update(store, read, deadline).run(catalogue_, sources);
    store.commit();
  }

  std::map<std::uint32_t, std::vector<Shape>> shapes;
  for (const Segment& segment : catalogue_.segments)
    shapes[segment.id] = unpack<std::vector<Shape>>(require(store, key_of('s', segment.id)));
  for (std::uint32_t source = 0; source < catalogue_.entries.size(); ++source) {
    const Entry& entry = catalogue_.entries[source];
    starts_.push_back(static_cast<PassageId>(shapes_.size()));
    if (entry.count == 0) continue;
    const auto first = shapes.at(entry.segment).begin() + entry.first;
    shapes_.insert(shapes_.end(), first, first + entry.count);
    sources_in_[entry.segment].push_back(source);
  }
  starts_.push_back(static_cast<PassageId>(shapes_.size()));
  for (auto& [segment, held] : sources_in_)
    std::sort(held.begin(), held.end(), [&](std::uint32_t a, std::uint32_t b) {
      return catalogue_.entries[a].first < catalogue_.entries[b].first;
    });
}

std::vector<Posting> TextIndex::postings(Term term) const {
  std::vector<Posting> postings;
  for (const Segment& segment : catalogue_.segments) {
    const auto held = sources_in_.find(segment.id);
    if (held == sources_in_.end()) continue;
    auto source = held->second.begin();
    for (const Posting& posting : read_postings(store_, segment, term)) {
      source = std::find_if(source, held->second.end(), [&](std::uint32_t candidate) {
        return catalogue_.entries[candidate].first + catalogue_.entries[candidate].count > posting.passage;
      });
      if (source == held->second.end()) break;
      if (const std::uint32_t first = catalogue_.entries[*source].first; posting.passage >= first)
        postings.push_back({starts_[*source] + posting.passage - first, posting.count});
    }
  }
  const auto before = [](const Posting& a, const Posting& b) { return a.passage < b.passage; };
  if (!std::is_sorted(postings.begin(), postings.end(), before))
    std::stable_sort(postings.begin(), postings.end(), before);
  return postings;
}

std::size_t TextIndex::source_of(PassageId id) const {
  return static_cast<std::size_t>(std::upper_bound(starts_.begin(), starts_.end(), id) - starts_.begin()) - 1;
}

PassageId TextIndex::first_after(PassageRange range, std::uint32_t line) const {
  while (range.first < range.end) {
    const PassageId middle = range.first + (range.end - range.first) / 2;
    range = place(middle).line <= line ? PassageRange{middle + 1, range.end} : PassageRange{range.first, middle};
  }
  return range.first;
}

const Place& TextIndex::place(PassageId id) const {
  const std::size_t source = source_of(id);
  const Entry& entry = catalogue_.entries[source];
  const std::uint32_t number = entry.first + id - starts_[source];
  const auto [page, is_new] = pages_.try_emplace(key_of('p', entry.segment, number / kPagePlaces));
  if (is_new) page->second = unpack<std::vector<Place>>(require(store_, page->first));
  return page->second.at(number % kPagePlaces);
}

}  // namespace pmm::search
