// The code of a symbol, beyond its layout and comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grammars/source.hpp"
#include "memory/anchors/history/likeness.hpp"

namespace pmm::anchors {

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

}  // namespace pmm::anchors
