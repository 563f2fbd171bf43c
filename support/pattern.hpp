#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

/// A regular expression in RE2's syntax, matched in linear time. Compiling one is slow, so keep it in a local static.
/// This stands between RE2 and the rest because RE2 takes `std::string_view` on some systems only.
class Pattern {
 public:
  /// `bytes` is for text that may not be valid UTF-8. A class or a `.` then stands for one byte.
  enum Encoding { utf8, bytes };
  /// The whole match, then each group, as views into the text. A group that took no part has a null `data()`.
  using Match = std::vector<std::string_view>;

  explicit Pattern(std::string_view expression, Encoding encoding = utf8);
  /// An expression that stands for exactly this text.
  static std::string quote(std::string_view text);

  bool occurs_in(std::string_view text) const;
  /// The whole text.
  bool matches(std::string_view text) const;

  std::optional<Match> find(std::string_view text, std::size_t from = 0) const;
  /// In order, without overlaps.
  std::vector<Match> find_all(std::string_view text) const;
  /// A match at the very start of the text, which is removed from it.
  std::optional<Match> take(std::string_view& text) const;

  /// In `rewrite`, `\1` stands for the first group and `\\` for a backslash.
  std::string replace_first(std::string text, std::string_view rewrite) const;
  std::string replace_all(std::string text, std::string_view rewrite) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace pmm
