// The large records of the graph: the packed size, then the packed value as LZ4, with its arrays turned into columns.
#pragma once

#include <lz4.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"

namespace pmm {

enum class Transposition { to_columns, to_rows };

/// Rearranges each array of a record so that the first bytes of all its items come first, then their second, and so
/// on. Most bytes differ little from one item to the next, and LZ4 then finds long runs.
template <Transposition kDirection>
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
          kDirection == Transposition::to_columns ? to[in_column] = from[in_row] : to[in_row] = from[in_column];
        }
      items = std::move(moved);
    }
  }
  template <class T>
  void transpose(T& value) {
    if constexpr (requires { T::fields(value, *this); }) T::fields(value, *this);
  }
};

template <class T>
std::string compress(T value) {
  Transposer<Transposition::to_columns>()(value);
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
  Transposer<Transposition::to_rows>()(value);
  return value;
}

}  // namespace pmm
