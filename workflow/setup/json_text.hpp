#pragma once

#include <string>
#include <string_view>

#include "support/json_input.hpp"

namespace pmm {

/// A JSON file that people edit too. A change follows the layout around it and keeps every other byte, so that adding
/// a value and erasing it again gives back the file. Paths are dotted.
class JsonText {
 public:
  /// A blank text is an empty object. Fails, with `name` and the cause, unless the text is a JSON object.
  JsonText(std::string text, std::string_view name);

  const std::string& text() const { return text_; }
  const Json& at(std::string_view path) const { return value_at(value_, path); }

  /// Adds a member at the end of its parent, which must be an object.
  void add(std::string_view path, const Json& value);
  /// Adds an element at the end of an array.
  void append(std::string_view path, const Json& element);
  /// Both do nothing if it is not there.
  void erase(std::string_view path);
  void erase_element(std::string_view path, const Json& element);

 private:
  struct Container;

  Container container_at(std::string_view path) const;
  void insert(const Container& container, const std::string& label, const Json& value);
  void cut(const Container& container, std::size_t index);
  void splice(std::size_t start, std::size_t end, std::string_view replacement);

  std::string text_;
  Json value_;
};

}  // namespace pmm
