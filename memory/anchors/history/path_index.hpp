// Finding files and folders by how their paths end.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/hash.hpp"

namespace pmm::anchors {

struct Place {
  std::string_view path;
  bool is_folder = false;
};

class PathIndex {
 public:
  /// Also holds the folders above the files. The paths must outlive it.
  explicit PathIndex(std::span<const std::string_view> files);

  /// Those whose last segments are exactly `tail`, sorted.
  std::vector<Place> ending_in(std::string_view tail) const;
  /// The files with this name before their extension, sorted.
  std::vector<Place> with_stem(std::string_view stem) const;

 private:
  struct Entry {
    Hash stem;
    Place place;
  };
  template <class Test>
  std::vector<Place> find(std::string_view stem, const Test& test) const;

  std::vector<Entry> entries_;  ///< By stem.
};

}  // namespace pmm::anchors
