// Values in a store.
#pragma once

#include <string>
#include <string_view>

#include "index/store.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

namespace pmm {

/// An empty value if there is no such record.
template <class T>
T stored(const Store& store, std::string_view key) {
  const std::optional<std::string_view> record = store.get(key);
  return record ? unpack<T>(*record) : T{};
}

/// Whether `cached` has a value for this stamp.
inline bool is_cached(const Store& store, std::string_view key, Hash stamp) {
  return store.get(key).value_or("").starts_with(pack(stamp));
}

/// What `compute` gives, which is called only if the key is new or was last asked for with another stamp.
template <class Compute>
auto cached(Store& store, std::string_view key, Hash stamp, const Compute& compute) {
  const std::string mark = pack(stamp);
  if (const std::string_view record = store.get(key).value_or(""); record.starts_with(mark))
    return unpack<decltype(compute())>(record.substr(mark.size()));
  auto value = compute();
  store.put(key, mark + pack(value));
  return value;
}

}  // namespace pmm
