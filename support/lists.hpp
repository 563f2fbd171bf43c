// The few steps on vectors that the standard library needs a whole idiom for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <vector>

namespace pmm {

template <class T>
std::vector<T> flattened(std::vector<std::vector<T>> parts) {
  std::vector<T> all;
  for (std::vector<T>& part : parts) std::move(part.begin(), part.end(), std::back_inserter(all));
  return all;
}

template <class T>
void keep_first(std::vector<T>& items, std::size_t count) {
  if (items.size() > count) items.erase(items.begin() + static_cast<std::ptrdiff_t>(count), items.end());
}

/// Sorts by `key`, and keeps one item for each key.
template <class T, class Key = std::identity>
void sort_distinct(std::vector<T>& items, const Key& key = {}) {
  std::sort(items.begin(), items.end(), [&](const T& a, const T& b) { return key(a) < key(b); });
  items.erase(std::unique(items.begin(), items.end(), [&](const T& a, const T& b) { return key(a) == key(b); }),
              items.end());
}

}  // namespace pmm
