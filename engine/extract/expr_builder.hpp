// Makes the expressions of one file's facts: see Op. Making one records no edge, and equal ones get the same id.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/language.hpp"
#include "support/flat_map.hpp"

namespace pmm::inline engine {

using Exprs = std::vector<ExprId>;

/// The part of the Extractor that does not depend on where the walk is.
class ExprBuilder {
 protected:
  ExprBuilder(const Language& language, Source source);

  const Language& language() const { return language_; }

  // What names stand for.
  /// A type of the prelude or of the family's root package, whatever the file has in scope.
  ExprId builtin(std::string_view dotted, const Exprs& arguments = {});
  /// A value of such a type.
  ExprId literal(std::string_view type, const Exprs& arguments = {}) { return instance(builtin(type, arguments)); }
  ExprId member(ExprId object, std::string_view text, Space space = Space::value);
  ExprId module(std::string_view specifier) { return make(Op::module, add_text(specifier)); }
  /// `a.b.C` from the family's root; the empty name is the root.
  ExprId package(std::string_view dotted);
  ExprId package(Key key, std::string_view last_part = {});
  ExprId def(DefId id) { return make(Op::def, id); }
  ExprId null() { return make(Op::null); }
  ExprId spread() { return make(Op::spread); }

  // Types.
  ExprId instance(ExprId type) { return derive(Op::instance, type); }
  ExprId type_of(ExprId value) { return derive(Op::type_of, value); }
  ExprId apply(ExprId generic, const Exprs& arguments);
  ExprId narrow(ExprId value, ExprId type) { return type == ExprId::unknown ? value : make(Op::narrow, value, type); }
  ExprId exclude(ExprId value, ExprId type) {
    return type == ExprId::unknown ? value : derive(Op::exclude, value, type);
  }
  ExprId pointer(ExprId target) { return derive(Op::pointer, target); }
  ExprId read_only(ExprId target) { return derive(Op::read_only, target); }
  ExprId temporary(ExprId target) { return make(Op::temporary, target); }

  // Values that hold others.
  ExprId unwrap(ExprId value, std::string_view method) { return derive(Op::unwrap, value, intern(method)); }
  ExprId protocol(ExprId value, std::string_view method) { return derive(Op::protocol, value, intern(method)); }
  ExprId element_of(ExprId collection) { return protocol(collection, kElement); }
  ExprId tuple(const Exprs& items);
  ExprId part(ExprId tuple, std::size_t position) { return derive(Op::part, tuple, position); }
  ExprId either(const Exprs& choices);
  ExprId fallback(ExprId first, ExprId second);
  ExprId operation(ExprId left, ExprId right, std::string_view method = {});

  // Functions.
  ExprId result(ExprId callee, const Exprs& arguments = {}) { return derive(Op::call, callee, list(arguments)); }
  ExprId parameter(ExprId function, std::size_t position) { return derive(Op::parameter, function, position); }
  ExprId signature(ExprId result, const Exprs& parameters) { return make(Op::signature, result, list(parameters)); }
  ExprId signature_of(ExprId value) { return derive(Op::callable, value); }
  /// A function literal of which only the number of parameters is known. Leave it out if that is open too.
  ExprId lambda_shape(std::size_t parameters = kAnyCount) { return make(Op::lambda, 0, parameters); }

  ListId list(std::span<const ExprId> items);

  /// The definition that `def` made this expression from.
  std::optional<DefId> defined_by(ExprId expr) const {
    return facts_[expr].op == Op::def ? std::optional(DefId(facts_[expr].a)) : std::nullopt;
  }
  /// Whether this is the value of a declared type.
  bool is_declared(ExprId value) const { return facts_[value].op == Op::instance; }

 private:
  friend class Extractor;

  // A few alternatives tell a value's type as well as many, and keep evaluation linear.
  static constexpr std::size_t kMaxChoices = 6;

  ExprId make(Expr expr);
  template <class A = int, class B = int>
  ExprId make(Op op, A a = 0, B b = 0, Space space = Space::value) {
    return make({op, space, 0, static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b)});
  }
  /// Nothing is known of what derives from the unknown.
  template <class B = int>
  ExprId derive(Op op, ExprId from, B b = 0) {
    return from == ExprId::unknown ? from : make(op, from, b);
  }
  NameId intern(std::string_view text) { return intern(hash_of(text)); }
  NameId intern(Hash hash);
  /// None if no expression or definition has used the name yet.
  NameId find_name(std::string_view text) const;
  /// Returns its place in `Facts::texts`.
  std::uint32_t add_text(std::string_view text);
  ListId appended(ListId old, ExprId item);

  const Language& language_;
  Key root_;
  Facts facts_;
  FlatMap<NameId> name_ids_;
  FlatMap<ExprId> expr_ids_;
  FlatMap<ListId> list_ids_;
};

}  // namespace pmm::inline engine
