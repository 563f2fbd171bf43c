// What the resolver knows of an expression. Values are immutable, and live in the catalog's arena.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "engine/resolve/catalog.hpp"

namespace pmm::inline engine {

struct Value;
using Values = std::span<const Value* const>;

/// A definition, as found in a type or a scope.
struct Member {
  Ref ref;
  /// The ancestor that holds it, in terms of the receiver's type parameters. Null outside a type.
  const Value* owner = nullptr;
};
using Members = std::span<const Member>;

/// Where several values compete, a later sort says more.
enum class Sort : std::uint8_t {
  unknown,
  null,
  outside,  ///< Not of this project. A package counts as outside until a member is found in it.
  module,
  type,
  instance,
  function,
  signature,  ///< `arguments` holds the result, then the parameters.
  lambda,
  tuple,
  either,
  quoted,  ///< The type of the one value in `arguments`.
};

struct Value {
  Sort sort = Sort::unknown;
  std::uint8_t pointers = 0;
  std::uint8_t weight = 1;  ///< How many values it is made of.
  bool is_generic = false;  ///< It mentions a type parameter or `Self`.
  bool is_self = false;     ///< It stands for whatever the receiver's type is.
  bool skips_own = false;   ///< It is `super`.
  bool is_typed = false;    ///< An outside value whose `name` is that of its type.
  bool is_read_only = false;
  bool is_extended = false;  ///< A function whose `receiver` is what its overloads with `Def::has_receiver` extend.
  bool is_doubtful = false;  ///< It came out of outside code, but may be an object that the project put in.
  Expr lambda;               ///< In `ref.unit`.
  Ref ref;                   ///< The module or type.
  Ref origin;                ///< The definition that a name or a member stood for.
  Hash name = 0;             ///< Of what is outside, or of the member that was sought in the unknown.
  Key package = 0;           ///< Where the members of an outside name would be, if it is a package.
  Values arguments;          ///< Type arguments, as instances; or parts.
  Members overloads;
  const Value* receiver = nullptr;

  bool is_object() const { return sort == Sort::type || sort == Sort::instance; }
  bool is_type_parameter() const { return is_object() && ref->kind == Kind::type_parameter; }
  /// Whether it is a type that a prelude describes, or an instance of one.
  bool is_from_prelude() const { return is_object() && ref.in_prelude(); }
  bool is_from_project() const { return is_object() && !ref.in_prelude(); }
  /// Whether it says nothing of a type.
  bool is_blank() const { return sort == Sort::unknown || sort == Sort::null; }
  /// Whether its members can be told.
  bool is_known() const { return sort > Sort::outside; }
  /// The simple name of its type; 0 if that is unknown.
  Hash type_name() const { return is_object() ? ref.name() : sort == Sort::outside ? name : 0; }
};

/// The alternatives of an `either`, or else the value alone. The result may point at the argument.
inline Values choices_of(const Value* const& value) {
  return value->sort == Sort::either ? value->arguments : Values(&value, 1);
}
Values choices_of(const Value*&&) = delete;

/// Whether an extension gives the method to a type for an interface's sake. The type's own method wins over such.
inline bool is_for_interface(const Member& method) {
  const Def& holder = method.ref.facts()[method.ref->scope];
  return holder.kind == Kind::extension && holder.bases != ListId::empty;
}

inline bool includes(Members members, Ref wanted) {
  return std::ranges::any_of(members, [&](const Member& one) { return one.ref.def == wanted.def; });
}

/// Leaves the members for which `rank` gives the least, in their order.
template <class Rank>
void keep_lowest(std::vector<Member>& members, const Rank& rank) {
  if (members.size() < 2) return;
  auto lowest = rank(members[0]);
  std::size_t kept = 1;
  for (const Member& one : Members(members).subspan(1)) {
    const auto own = rank(one);
    if (own < lowest) kept = 0, lowest = own;
    if (own == lowest) members[kept++] = one;
  }
  members.resize(kept);
}

/// A type, then its ancestors, each before its own bases, in terms of the type's own parameters.
struct Lineage {
  Values types;
  bool has_outside = false;
};

/// What type parameters and `Self` stand for in one use of a member.
struct Bindings {
  std::vector<std::pair<const Def*, const Value*>> pairs;
  const Value* self = nullptr;

  const Value* find(const Def* parameter) const {
    for (const auto& pair : pairs)
      if (pair.first == parameter) return pair.second;
    return nullptr;
  }
};

/// The outcome of choosing among overloads.
struct Choice {
  Member member;
  bool is_certain = true;
};

}  // namespace pmm::inline engine
