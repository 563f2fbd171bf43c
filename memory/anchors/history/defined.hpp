// A definition, in any version of a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/edge.hpp"
#include "engine/outline.hpp"

namespace pmm::anchors {

/// A symbol by its path and name, which outlast an edit.
struct Defined {
  std::string file;
  std::string qualified;
  Kind kind = Kind::file;
  std::uint8_t flags = 0;
  std::uint32_t line = 0;
  SymbolId id;  ///< Only if it is in the graph.

  static Defined in(std::string_view file, const Outline& outline, const Symbol& symbol);
  bool is(Symbol::Flag flag) const { return (flags & flag) != 0; }
  /// A type or a function, where a field or a variable may be any word.
  bool is_code_like() const { return is_type(kind) || is_callable(kind); }
  std::string spelling() const { return file + "#" + qualified; }
  static void fields(auto& self, auto& io) { io(self.file, self.qualified, self.kind, self.flags, self.line); }
};

/// The symbols of an outline with this unqualified name.
std::vector<Defined> defined_in(std::string_view file, const Outline& outline, std::string_view name);

/// Whether a definition is what a dotted name means: through its owners, its module, or a variable named like its type.
bool answers_to(std::string_view symbol, const Defined& defined);

}  // namespace pmm::anchors
