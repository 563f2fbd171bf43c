// The head of one declaration. Its macros are told by their place, and where that leaves a choice, by their spelling:
// their definitions are in other files.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grammars/c_family/prepare/code.hpp"

namespace pmm::c_family {

enum class Role { name, macro, basic_type, tag, specifier, star, opener };

/// An `opener` starts something that is read in a way of its own, as `template` does.
Role role_of(std::string_view word);
/// The index after template arguments, or `at` if none start there.
Index after_angles(Code& code, Index at);

class Declaration {
 public:
  /// A keyword, a star, or a qualified name, with the parentheses after it.
  struct Part {
    Role role = Role::name;
    Index first = 0;
    Index word = 0;         ///< The last word of a qualified name.
    Index parentheses = 0;  ///< 0 if it has none.
    Index end = 0;

    bool is_name() const { return role == Role::name || role == Role::macro; }
  };

  explicit Declaration(Code& code) : code_(code) {}

  /// Returns where the head ends. `type_name` is that of the enclosing type, and `has_type` says that the body of a
  /// struct came just before.
  Index read(Index first, std::string_view type_name = {}, bool has_type = false);
  std::span<const Part> parts() const { return parts_; }
  bool is_function() const;
  /// Whether it is a macro with arguments, after nothing but specifiers and other such macros.
  bool is_bare_macro() const;

  void erase_macros();
  /// Frees what a macro wraps or stands for. If it returns true, the head must be read again.
  bool unwrap();
  /// For the head of a struct, class or enum: leaves and returns its name, which may be empty.
  std::optional<std::string_view> tidy_type();
  bool is_enum() const;
  /// Leaves one type and one declarator. Returns the index of its parameters, or 0.
  Index tidy();

  /// The same for a type without a declarator.
  void tidy_type_name() { keep_type(parts_, find_type(parts_)); }

 private:
  void keep_type(std::span<const Part> candidates, const Part* type);
  Part read_name(Index at);
  void erase(const Part& part) { code_.erase(part.first, part.end); }
  bool wraps_declaration(const Part& macro);
  const Part* find_tag_macro();
  /// Writes a keyword over an erased macro, whose name must be as long.
  void respell(const Part& macro, std::string_view keyword);
  const Part* find_declarator();
  const Part* find_type(std::span<const Part> candidates);
  bool needs_no_type(const Part& declarator);
  void unwrap_type(const Part& type);

  Code& code_;
  std::vector<Part> parts_;
  std::string_view type_name_;
};

}  // namespace pmm::c_family
