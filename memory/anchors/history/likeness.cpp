#include "memory/anchors/history/likeness.hpp"

#include "engine/prose/words.hpp"
#include "memory/anchors/history/names.hpp"
#include "support/lists.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
Sketch::Sketch(std::vector<Hash> pieces) : pieces_(std::move(pieces)) { std::ranges::sort(pieces_); }

Sketch Sketch::of_lines(std::string_view text) {
  std::vector<Hash> lines;
  for (const std::string_view line : lines_of(text))
    if (trim(line).size() > 2) lines.push_back(hash_of(trim(line)));
  return Sketch(std::move(lines));
}

Sketch Sketch::of_words(std::string_view text) {
  constexpr std::size_t kShortestTelling = 4;
  std::vector<Hash> names;
  for_each_name(lower(text), [&](std::string_view name) {
    if (name.size() >= kShortestTelling) names.push_back(hash_of(name));
  });
  sort_distinct(names);
  return Sketch(std::move(names));
}

Sketch Sketch::of_name(std::string_view path) {
  std::vector<Hash> words;
  for_each_name(stem_of(path), [&](std::string_view name) {
    for (const std::string_view word : parts_of(name)) words.push_back(hash_of(lower(word)));
  });
  return Sketch(std::move(words));
}

double Sketch::likeness(const Sketch& other) const {
  std::vector<Hash> common;
  std::ranges::set_intersection(pieces_, other.pieces_, std::back_inserter(common));
  const std::size_t all = size() + other.size();
  return all == 0 ? 1 : 2 * static_cast<double>(common.size()) / static_cast<double>(all);
}

}  // namespace pmm::anchors
