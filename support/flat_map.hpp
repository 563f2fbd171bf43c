#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "support/hash.hpp"

namespace pmm {

/// A table keyed by hashes that are already well mixed, for the inner loops of indexing, where
/// `std::unordered_map` spends most of its time allocating. An insertion moves the values.
template <class Value>
class FlatMap {
 public:
  FlatMap() : FlatMap(0) {}
  explicit FlatMap(std::size_t expected) {
    std::size_t capacity = 16;
    while (capacity < expected * 2) capacity *= 2;
    slots_.resize(capacity);
  }

  const Value* find(Hash key) const {
    const Slot& slot = slots_[position(key | kUsed)];
    return slot.key == 0 ? nullptr : &slot.value;
  }

  /// Value-initialised if the key is new.
  Value& operator[](Hash key) {
    if (size_ * 2 >= slots_.size()) grow();
    Slot& slot = slots_[position(key | kUsed)];
    size_ += slot.key == 0 ? 1 : 0;
    slot.key = key | kUsed;
    return slot.value;
  }

  std::size_t size() const { return size_; }

 private:
  static constexpr Hash kUsed = Hash{1} << 63;

  struct Slot {
    Hash key = 0;
    Value value{};
  };

  std::size_t position(Hash key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = key & mask;
    while (slots_[at].key != 0 && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2)))
      if (slot.key != 0) slots_[position(slot.key)] = std::move(slot);
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace pmm
