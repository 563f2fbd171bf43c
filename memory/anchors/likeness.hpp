// Comparing code beyond its layout and comments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammars/source.hpp"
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

/// One version of a source file.
class ParsedSource {
 public:
  /// The bytes must outlive it. A file that cannot be parsed has no symbols.
  ParsedSource(std::string_view path, std::string_view bytes);

  const Outline& outline() const { return inspection_.outline; }
  /// Overloads share a name.
  std::vector<const Symbol*> find(std::string_view qualified) const;

  /// Stands for the code of the symbols with this name; 0 if there are none. Confirmations store it, so it must stay
  /// the same in every release.
  Hash fingerprint(std::string_view qualified) const;
  /// Their lines, as written.
  std::string text(std::string_view qualified) const;
  /// Of the symbol's pairs of tokens, without its own name.
  Sketch sketch(const Symbol& symbol) const;

 private:
  Span extent(const Symbol& symbol) const;
  std::vector<Hash> tokens(const Symbol& symbol) const;

  std::string_view bytes_;
  bool indented_;  ///< Indentation is syntax.
  Inspection inspection_;
};

/// A few of the lines that only one of two texts has, marked with `-` and `+`.
std::string sample_of_changes(std::string_view before, std::string_view after);

}  // namespace pmm::anchors
