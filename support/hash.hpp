#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace pmm {

using Hash = std::uint64_t;

inline Hash hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

/// A hash of the ordered pair.
constexpr Hash combine(Hash first, Hash second) {
  Hash mixed = (first ^ (first >> 29)) * 0x9E3779B97F4A7C15 + second;
  mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93;
  return mixed ^ (mixed >> 32);
}

}  // namespace pmm
