#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace pmm {

/// Hands out memory, aligned to 8 bytes, that is all released at once. It runs no destructors.
/// Unlike `std::pmr::monotonic_buffer_resource` it keeps its pages across a reset, and faulting them in is the cost.
class Arena {
 public:
  void* allocate(std::size_t bytes) {
    bytes = (bytes + 7) & ~std::size_t{7};
    if (bytes > left_) return allocate_slowly(bytes);
    left_ -= bytes;
    next_ += bytes;
    return next_ - bytes;
  }

  template <class T>
  T* make(const T& value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T))) T(value);
  }

  template <class T>
  std::span<const T> copy(std::span<const T> values) {
    T* first = static_cast<T*>(allocate(values.size_bytes()));
    std::uninitialized_copy(values.begin(), values.end(), first);
    return {first, values.size()};
  }

  std::size_t size() const { return used_ * kChunkBytes + large_bytes_; }

  void reset() {
    chunks_.resize(std::min(chunks_.size(), kKeptChunks));
    large_.clear();
    used_ = left_ = large_bytes_ = 0;
  }

 private:
  static constexpr std::size_t kChunkBytes = 256 << 10;
  static constexpr std::size_t kKeptChunks = 128;

  void* allocate_slowly(std::size_t bytes) {
    if (bytes > kChunkBytes / 4) {
      large_bytes_ += bytes;
      return large_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
    }
    if (used_ == chunks_.size()) chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(kChunkBytes));
    next_ = chunks_[used_++].get() + bytes;
    left_ = kChunkBytes - bytes;
    return next_ - bytes;
  }

  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::vector<std::unique_ptr<std::byte[]>> large_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t used_ = 0;
  std::size_t large_bytes_ = 0;
};

}  // namespace pmm
