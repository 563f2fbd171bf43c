#include "memory/anchors/path_index.hpp"

#include <unordered_set>

#include "support/text.hpp"

namespace pmm::anchors {

PathIndex::PathIndex(std::span<const std::string_view> files) {
  std::unordered_set<std::string_view> folders;
  for (const std::string_view file : files) {
    entries_.push_back({hash_of(name_of(file)), {file, false}});
    for (std::string_view folder = folder_of(file); !folder.empty() && folders.insert(folder).second;
         folder = folder_of(folder))
      entries_.push_back({hash_of(name_of(folder)), {folder, true}});
  }
  std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) { return a.name < b.name; });
}

std::vector<Place> PathIndex::ending_in(std::string_view tail) const {
  const Hash name = hash_of(name_of(tail));
  std::vector<Place> places;
  for (auto entry = std::ranges::lower_bound(entries_, name, {}, &Entry::name);
       entry != entries_.end() && entry->name == name; ++entry) {
    const std::string_view path = entry->place.path;
    if (path.ends_with(tail) && (path.size() == tail.size() || path[path.size() - tail.size() - 1] == '/'))
      places.push_back(entry->place);
  }
  std::ranges::sort(places, {}, &Place::path);
  return places;
}

}  // namespace pmm::anchors
