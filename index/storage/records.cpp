#include "index/storage/records.hpp"

#include <algorithm>

#include "grammars/languages.hpp"
#include "index/storage/compression.hpp"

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

std::vector<Usage> usages_of(FileId id, std::span<const Edge> edges) {
  std::vector<SymbolId> targets;
  for (const Edge& edge : edges)
    if (is_use(edge) && edge.to.file != id) targets.push_back(edge.to);
  std::ranges::sort(targets, {}, &SymbolId::bits);
  std::vector<Usage> usages;
  for (const SymbolId target : targets) {
    if (usages.empty() || usages.back().symbol != target) usages.push_back({target});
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

std::string_view Records::get(char series, FileId id) const { return store_.require(record_key(series, id)); }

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
