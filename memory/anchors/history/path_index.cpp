#include "memory/anchors/history/path_index.hpp"

#include <unordered_set>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {

PathIndex::PathIndex(std::span<const std::string_view> files) {
  std::unordered_set<std::string_view> folders;
  for (const std::string_view file : files) {
    entries_.push_back({hash_of(stem_of(file)), {file, false}});
    for (std::string_view folder = folder_of(file); !folder.empty() && folders.insert(folder).second;
         folder = folder_of(folder))
      entries_.push_back({hash_of(stem_of(folder)), {folder, true}});
  }
  std::ranges::sort(entries_, {}, &Entry::stem);
}

template <class Test>
std::vector<Place> PathIndex::find(std::string_view stem, const Test& test) const {
  const Hash key = hash_of(stem);
  std::vector<Place> places;
  for (auto entry = std::ranges::lower_bound(entries_, key, {}, &Entry::stem);
       entry != entries_.end() && entry->stem == key; ++entry)
    if (test(entry->place)) places.push_back(entry->place);
  std::ranges::sort(places, {}, &Place::path);
  return places;
}

std::vector<Place> PathIndex::ending_in(std::string_view tail) const {
  return find(stem_of(tail), [&](const Place& place) { return ends_with_path(place.path, tail); });
}

std::vector<Place> PathIndex::with_stem(std::string_view stem) const {
  return find(stem, [](const Place& place) { return !place.is_folder; });
}

}  // namespace pmm::anchors
