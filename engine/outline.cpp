#include "engine/outline.hpp"

#include <array>

namespace pmm {

std::string_view to_string(Kind kind) {
  constexpr std::array kNames{"file",  "module",   "extension", "class",          "struct",      "interface",
                              "enum",  "type",     "function",  "method",         "constructor", "macro",
                              "field", "variable", "constant",  "type parameter", "import"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view Outline::name(const Symbol& symbol) const { return unqualified(symbol.name.in(names)); }

std::string_view Outline::unqualified(std::string_view written) {
  // A test may be named by a sentence, whose dots separate nothing.
  return written.contains(' ') ? written : written.substr(written.rfind('.') + 1);
}

std::string Outline::qualified(const Symbol& symbol) const {
  std::string path(symbol.name.in(names));
  for (std::uint32_t outer = symbol.parent; outer != 0; outer = symbols[outer].parent)
    path.insert(0, ".").insert(0, symbols[outer].name.in(names));
  return path;
}

const Symbol& Outline::symbol_at(std::uint32_t line) const {
  const Symbol* innermost = &symbols.front();
  for (const Symbol& symbol : symbols)
    if (symbol.first_line <= line && line <= symbol.end_line &&
        symbol.end_line - symbol.first_line <= innermost->end_line - innermost->first_line)
      innermost = &symbol;
  return *innermost;
}

}  // namespace pmm
