// What one source file defines, as people see it. It depends on that file's path and bytes alone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

enum class Kind : std::uint8_t {
  file,       ///< The code outside any definition.
  module,     ///< A namespace or an inline module.
  extension,  ///< Adds members to the type it is named after: `impl`, `extension`, a category.
  class_,
  struct_,
  interface,  ///< Also a trait, a protocol or a mixin.
  enum_,
  alias,  ///< Another name for a type.
  function,
  method,
  constructor,
  macro,
  field,  ///< Also a property.
  variable,
  constant,  ///< Also an enum's member.
  // The resolver's own, never in an outline.
  type_parameter,
  import,
};

std::string_view to_string(Kind kind);
constexpr bool is_namespace(Kind kind) { return kind <= Kind::module; }
constexpr bool is_type(Kind kind) { return kind >= Kind::class_ && kind <= Kind::alias; }
/// A type with a body, or an extension of one.
constexpr bool has_methods(Kind kind) { return kind >= Kind::extension && kind <= Kind::enum_; }
constexpr bool is_callable(Kind kind) { return kind >= Kind::function && kind <= Kind::macro; }
/// A field, a variable or a constant.
constexpr bool holds_value(Kind kind) { return kind >= Kind::field && kind <= Kind::constant; }

/// Offsets of bytes, the end excluded.
struct Span {
  std::uint32_t start = 0;
  std::uint32_t end = 0;

  std::string_view in(std::string_view text) const {
    return start < text.size() ? text.substr(start, end - start) : std::string_view();
  }
};

struct Symbol {
  enum Flag : std::uint8_t {
    test = 1,         ///< A test runner calls it.
    entry = 2,        ///< A program starts here.
    declaration = 4,  ///< It has no body: a prototype, an abstract method or an overload's signature.
    hidden = 8,       ///< Private to its file or type.
    local = 16,       ///< Defined inside a function.
  };

  Span name;                     ///< In `Outline::names`. With its owner if written outside it: `Cart.total`.
  std::uint32_t tag = 0;         ///< Unique in the file, and unchanged by edits to other symbols or to its body.
  std::uint32_t parent = 0;      ///< The index of the enclosing symbol; 0 is the file.
  std::uint32_t first_line = 0;  ///< Decorators included.
  std::uint32_t line = 0;        ///< Of the name.
  std::uint32_t end_line = 0;
  Span signature;         ///< In the source: the definition up to its body.
  std::uint32_t end = 0;  ///< In the source.
  Kind kind = Kind::file;
  std::uint8_t flags = 0;
  std::uint16_t padding = 0;

  bool is(Flag flag) const { return (flags & flag) != 0; }
};

struct Route {
  std::string method;  ///< In capitals, or `ANY`.
  std::string path;
  std::string handler;  ///< As written; empty for a function literal.
  std::uint32_t line = 0;

  static void fields(auto& self, auto& io) { io(self.method, self.path, self.handler, self.line); }
};

struct Outline {
  /// Enclosing symbols come first. The first is the file itself, with the tag 0 and no name.
  std::vector<Symbol> symbols;
  std::string names;           ///< Each ends in a NUL.
  std::vector<Span> comments;  ///< Docstrings too, in source order.
  std::vector<Route> routes;
  std::uint32_t error_line = 0;  ///< Of the first syntax error; 0 if there is none.

  static std::string_view unqualified(std::string_view written);
  /// `total`.
  std::string_view name(const Symbol& symbol) const;
  /// `Cart.total`: through the enclosing symbols, joined with dots in every language.
  std::string qualified(const Symbol& symbol) const;
  /// The innermost symbol that covers the line, or the file.
  const Symbol& symbol_at(std::uint32_t line) const;

  static void fields(auto& self, auto& io) {
    io(self.symbols, self.names, self.comments, self.routes, self.error_line);
  }
};

}  // namespace pmm
