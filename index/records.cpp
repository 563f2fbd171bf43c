#include "index/records.hpp"

#include <lz4.h>

#include <algorithm>

#include "grammars/languages.hpp"
#include "support/bytes.hpp"

namespace pmm {
namespace {

constexpr std::string_view kTableKey = "files";

/// A file's records. They are apart because each query reads only some.
enum Series : char {
  kFacts = 'f',
  kOutline = 'o',
  kNames = 'n',
  kEdges = 'e',
  kUsages = 'u',
  kImports = 'i',
  kWatched = 'w'
};

enum class Direction { to_columns, to_rows };

/// Rearranges each array of a record so that the first bytes of all its items come first, then their second, and so
/// on. Most bytes differ little from one item to the next, and LZ4 then finds long runs.
template <Direction kDirection>
struct Transposer {
  template <class... Fields>
  void operator()(Fields&... fields) {
    (transpose(fields), ...);
  }

  template <class T>
  static void transpose(std::vector<T>& items) {
    if constexpr (Plain<T>) {
      std::vector<T> moved(items.size());
      const auto* from = reinterpret_cast<const unsigned char*>(items.data());
      auto* to = reinterpret_cast<unsigned char*>(moved.data());
      for (std::size_t count = items.size(), item = 0; item < count; ++item)
#pragma GCC unroll 48
        for (std::size_t byte = 0; byte < sizeof(T); ++byte) {
          const std::size_t in_row = item * sizeof(T) + byte;
          const std::size_t in_column = byte * count + item;
          kDirection == Direction::to_columns ? to[in_column] = from[in_row] : to[in_row] = from[in_column];
        }
      items = std::move(moved);
    }
  }
  template <class T>
  void transpose(T& value) {
    if constexpr (requires { T::fields(value, *this); }) T::fields(value, *this);
  }
};

/// The packed size, then the packed columns as LZ4.
template <class T>
std::string compress(T value) {
  Transposer<Direction::to_columns>()(value);
  const std::string packed = pack(value);
  const int size = static_cast<int>(packed.size());
  const int limit = LZ4_compressBound(size);
  const auto buffer = std::make_unique_for_overwrite<char[]>(limit);
  return pack(size).append(buffer.get(), LZ4_compress_default(packed.data(), buffer.get(), size, limit));
}

template <class T>
T decompress(std::string_view record) {
  const auto size = unpack<int>(record);
  record.remove_prefix(sizeof size);
  const auto packed = std::make_unique_for_overwrite<char[]>(size);
  if (LZ4_decompress_safe(record.data(), packed.get(), static_cast<int>(record.size()), size) != size)
    throw Damaged("a record of the index does not decompress");
  auto value = unpack<T>({packed.get(), static_cast<std::size_t>(size)});
  Transposer<Direction::to_rows>()(value);
  return value;
}

std::vector<Usage> usages_of(FileId id, std::span<const Edge> edges) {
  std::vector<std::uint64_t> targets;
  for (const Edge& edge : edges)
    if (edge.kind != EdgeKind::possible_call && edge.kind != EdgeKind::import && edge.to.file != id)
      targets.push_back(edge.to.bits());
  std::sort(targets.begin(), targets.end());
  std::vector<Usage> usages;
  for (const std::uint64_t target : targets) {
    if (usages.empty() || usages.back().symbol.bits() != target)
      usages.push_back({{static_cast<FileId>(target >> 32), static_cast<std::uint32_t>(target)}});
    ++usages.back().count;
  }
  return usages;
}

}  // namespace

std::optional<FileTable> FileTable::load(const Store& store) {
  const std::optional<std::string_view> record = store.get(kTableKey);
  return record ? std::optional(unpack<FileTable>(*record)) : std::nullopt;
}

void FileTable::save(Store& store) const { store.put(kTableKey, pack(*this)); }

Records::Records(Store& store, FileTable files)
    : table(std::move(files)),
      by_shared_key(store, 'K', table.bucket_bits),
      by_name(store, 'N', table.bucket_bits),
      by_watched_key(store, 'W', table.bucket_bits),
      by_target(store, 'T', table.bucket_bits),
      store_(store) {
  renumber();
}

void Records::renumber() {
  ranks_.resize(table.rows.size());
  for (std::uint32_t rank = 0; rank < table.order.size(); ++rank) ranks_[table.order[rank]] = rank;
}

void Records::sort_by_path(std::vector<FileId>& files) const {
  std::sort(files.begin(), files.end(), [&](FileId left, FileId right) { return ranks_[left] < ranks_[right]; });
}

std::string_view Records::get(char series, FileId id) const {
  const std::optional<std::string_view> record = store_.get(record_key(series, id));
  if (!record) throw Damaged("the index has lost a record");
  return *record;
}

std::vector<FileId> Records::sharers(Key key) const {
  std::vector<FileId> files = by_shared_key.find(shorten(key));
  sort_by_path(files);
  return files;
}

std::optional<FileId> Records::find(std::string_view path) const {
  const auto found =
      std::partition_point(table.order.begin(), table.order.end(), [&](FileId id) { return table.path(id) < path; });
  return found != table.order.end() && table.path(*found) == path ? std::optional(*found) : std::nullopt;
}

Program::File Records::load(FileId id) const {
  File file{
      .path = table.path(id), .is_prelude = is_prelude(table.path(id)), .facts = decompress<Facts>(get(kFacts, id))};
  file.language = &all_languages().at(file.facts.language);
  return file;
}

Outline Records::outline(FileId id) const {
  auto outline = decompress<Outline>(get(kOutline, id));
  outline.names = names(id);
  return outline;
}

std::string_view Records::names(FileId id) const { return get(kNames, id); }

void Records::save(FileId id, Extraction extraction) {
  store_.put(record_key(kFacts, id), compress(std::move(extraction.facts)));
  store_.put(record_key(kNames, id), std::exchange(extraction.outline.names, {}));
  store_.put(record_key(kOutline, id), compress(std::move(extraction.outline)));
}

std::vector<Edge> Records::edges(FileId id) const { return decompress<std::vector<Edge>>(get(kEdges, id)); }
std::vector<Usage> Records::usages(FileId id) const { return unpack<std::vector<Usage>>(get(kUsages, id)); }
std::vector<std::string> Records::external_imports(FileId id) const {
  return unpack<std::vector<std::string>>(get(kImports, id));
}
std::vector<ShortKey> Records::watched(FileId id) const { return unpack<std::vector<ShortKey>>(get(kWatched, id)); }

void Records::save(FileId id, const Links& links) {
  store_.put(record_key(kEdges, id), compress(links.edges));
  store_.put(record_key(kUsages, id), pack(usages_of(id, links.edges)));
  store_.put(record_key(kImports, id), pack(links.external_imports));
  store_.put(record_key(kWatched, id), pack(links.watched));
}

void Records::erase(FileId id) {
  for (const char series : {kFacts, kOutline, kNames, kEdges, kUsages, kImports, kWatched})
    store_.erase(record_key(series, id));
}

}  // namespace pmm
