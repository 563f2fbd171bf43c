// How alike two files, names or symbols are.
#pragma once

#include <string_view>
#include <vector>

#include "support/hash.hpp"

namespace pmm::anchors {

/// How much two things have in common, as a multiset of their pieces.
class Sketch {
 public:
  Sketch() = default;
  explicit Sketch(std::vector<Hash> pieces);
  /// Of a file's lines that hold a word.
  static Sketch of_lines(std::string_view text);
  /// Of its distinct names, in any case, which survive a rewrite better than lines do.
  static Sketch of_words(std::string_view text);
  /// Of the words in a file's name: `timeUtils.ts` has `time` and `utils`.
  static Sketch of_name(std::string_view path);

  std::size_t size() const { return pieces_.size(); }
  /// From 0 to 1.
  double likeness(const Sketch& other) const;

 private:
  std::vector<Hash> pieces_;
};

}  // namespace pmm::anchors
