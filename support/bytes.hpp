// Packing of cache records, in the machine's own layout.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/error.hpp"

namespace pmm {

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_convertible_v<T, std::string_view>;

/// A struct that is not plain lists its members once for both directions:
///   `static void fields(auto& self, auto& io) { io(self.name, self.lines); }`
class Packer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  std::string take() { return std::move(bytes_); }

 private:
  void put(std::string_view text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes_ += text;
  }
  void put(const std::string& text) { put(std::string_view(text)); }
  template <class T>
  void put(const std::vector<T>& values) {
    if constexpr (Plain<T>) {
      put(std::string_view(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)));
    } else {
      put(static_cast<std::uint32_t>(values.size()));
      for (const T& value : values) put(value);
    }
  }
  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      T::fields(value, *this);
    }
  }

  std::string bytes_;
};

/// Reads what a Packer wrote, and throws Damaged instead of reading past the end.
/// A `string_view` that it fills points into the packed bytes.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Damaged("a cached record is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::uint32_t count() {
    std::uint32_t value = 0;
    get(value);
    return value;
  }
  void get(std::string_view& text) { text = take(count()); }
  void get(std::string& text) { text = take(count()); }
  template <class T>
  void get(std::vector<T>& values) {
    values.clear();
    if constexpr (Plain<T>) {
      const std::string_view bytes = take(count());
      values.resize(bytes.size() / sizeof(T));
      if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), values.size() * sizeof(T));
    } else {
      for (std::uint32_t left = count(); left > 0; --left) get(values.emplace_back());
    }
  }
  template <class T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    } else {
      T::fields(value, *this);
    }
  }

  std::string_view rest_;
};

template <class T>
std::string pack(const T& value) {
  Packer packer;
  packer(value);
  return packer.take();
}

template <class T>
T unpack(std::string_view bytes) {
  T value{};
  Unpacker unpacker(bytes);
  unpacker(value);
  return value;
}

}  // namespace pmm
