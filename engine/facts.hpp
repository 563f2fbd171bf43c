// What the resolver needs to know of one file, in terms that no language owns.
// Types and values are both expressions. Local variables are gone: each use of one is the expression that it held.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/edge.hpp"
#include "engine/outline.hpp"
#include "support/hash.hpp"

namespace pmm::inline engine {

/// The hash of a qualified name: `combine(container, hash_of(name))`. Files find each other's definitions by key
/// alone, so the keys that a file looked up, found or not, say which edits can affect it.
using Key = Hash;

enum class ExprId : std::uint32_t { unknown };
enum class DefId : std::uint32_t { file };
enum class NameId : std::uint32_t { none };
enum class ListId : std::uint32_t { empty };

/// Which definitions a name can mean where it stands.
enum class Space : std::uint8_t {
  value,
  type,      ///< Types and modules only.
  callable,  ///< It is being called.
};

/// `a` and `b` are the operands of `Expr`.
enum class Op : std::uint8_t {
  unknown,
  null,
  name,       ///< Name a, looked up from scope b outwards.
  def,        ///< Definition a.
  member,     ///< Name b of expression a.
  extended,   ///< Member expression a, or what scope b offers under its name with a suitable `Def::has_receiver`.
  module,     ///< What the language's module rules make of text a.
  package,    ///< The package whose key is name a. Name b is its last part.
  self,       ///< The current instance of type or extension a.
  super,      ///< The same, with members sought in its bases.
  call,       ///< Expression a with the arguments in list b.
  construct,  ///< The same, where a can only be a type.
  apply,      ///< Expression a with the type arguments in list b.
  instance,   ///< A value of type a.
  type_of,    ///< The type of value a.
  narrow,     ///< Value a, now known to be of type b too.
  exclude,    ///< Value a, now known not to be of type b.
  pointer,    ///< A pointer to, or an array of, the type or value a.
  read_only,  ///< The type or value a, through which only read-only methods can be called.
  temporary,  ///< Argument a, which has no name, or a parameter type a that takes only such.
  unwrap,     ///< What a points to, or else the result of its method b, or else a itself.
  protocol,   ///< The result of a's method b, which the language calls implicitly, as to iterate or to index.
  tuple,      ///< List b.
  part,       ///< Position b of tuple a.
  either,     ///< Any of list b.
  fallback,   ///< Expression a if anything is known of it, or else b.
  operation,  ///< Arithmetic on the two expressions of list b, which a class on the left may define as method a.
  signature,  ///< The type of functions that return type a and take the types in list b.
  callable,   ///< The signature of value a, if it can be called.
  lambda,     ///< A function literal that returns expression a and has b parameters.
  expected,   ///< A value of the type that call a wants for argument b.
  parameter,  ///< Parameter b of function a.
  labelled,   ///< Argument or parameter type a, with the label b.
  optional,   ///< Parameter type a, for which a call need give nothing.
  spread,     ///< An argument that stands for any number.
};

/// The `b` of a function literal that does not list its parameters.
constexpr std::uint32_t kAnyCount = UINT32_MAX;

struct Expr {
  Op op = Op::unknown;
  Space space = Space::value;
  std::uint16_t in_header = 0;  ///< A name that sees only the type parameters of its innermost scope.
  std::uint32_t a = 0;          ///< An operand that is an expression always has a lower id.
  std::uint32_t b = 0;

  bool operator==(const Expr&) const = default;
};

struct Def {
  enum Flag : std::uint16_t {
    // What an adapter says of it.
    is_static = 1 << 0,     ///< It belongs to the type, not to instances.
    declaration = 1 << 1,   ///< It has no body.
    file_private = 1 << 2,  ///< Only this file sees it, although its container is shared.
    open = 1 << 3,          ///< Other files may add members: a namespace, a partial class, a Go type.
    computed = 1 << 4,      ///< A field that runs code.

    // The same, for functions.
    takes_self = 1 << 5,    ///< Called through its type, its first argument is the receiver.
    has_receiver = 1 << 6,  ///< It extends the type of its first base, and is found by scope. So may a property.
    read_only = 1 << 7,     ///< It leaves its receiver unchanged, where overloads can differ in that alone.
    decorated = 1 << 8,     ///< Something else may have replaced it, with members of its own.
    /// A constructor that converts no argument by itself. Such a one is never static, so the two share a bit.
    is_explicit = is_static,

    /// Other files should reach it through a declaration. If there is any `doubt` of it, they must.
    linked = 1 << 9,
    /// A template that takes only some types, by a condition that is not worked out.
    constrained = 1 << 10,

    // What the Extractor works out.
    symbol = 1 << 11,    ///< It is in the outline, under the same tag, so edges can lead to it.
    shared = 1 << 12,    ///< Any file can find it by key. The others are reached only through their container.
    variadic = 1 << 13,  ///< Its last parameter takes any number of arguments.
    has_members = 1 << 14,
    has_private_members = 1 << 15,
  };

  Key key = 0;
  NameId name = NameId::none;
  DefId scope = DefId::file;
  std::uint32_t tag = 0;
  /// A variable's type, a function's result, what an alias or a type parameter defaults to, or what an extension
  /// extends.
  ExprId type = ExprId::unknown;
  /// A variable's initial value, what a function returns, or what an import brings.
  ExprId value = ExprId::unknown;
  ListId parameters = ListId::empty;  ///< Their types; for a structural interface, its methods.
  ListId generics = ListId::empty;    ///< Expressions that name type parameters.
  /// A type's bases, a type parameter's bounds, or the wildcard imports of a file, module or function. A function that
  /// a macro heads imports from that macro.
  ListId bases = ListId::empty;
  std::uint32_t line : 28 = 0;  ///< Only for this file's own edges: other files never depend on it.
  /// How unlikely a build is to have it; 0 unless it is one of several variants. The least doubtful is meant.
  std::uint32_t doubt : 4 = 0;
  Kind kind = Kind::file;
  std::uint8_t required = 0;  ///< How many arguments a call must give.
  std::uint16_t flags = 0;

  bool is(Flag flag) const { return (flags & flag) != 0; }
  /// An object literal is a module without a name.
  bool is_object_literal() const { return kind == Kind::module && name == NameId::none; }
};

/// A further key under which any file finds a definition.
struct Alias {
  Key key = 0;
  DefId def = DefId::file;
  std::uint32_t padding = 0;
};

/// A place in the code that may give an edge.
struct Use {
  ExprId expr = ExprId::unknown;
  std::uint32_t from = 0;  ///< The tag of the enclosing symbol.
  std::uint32_t line : 28 = 0;
  std::uint32_t kind : 4 = 0;  ///< An EdgeKind.
};

struct Import {
  ExprId expr = ExprId::unknown;
  std::uint32_t line = 0;
  std::uint32_t text = 0;  ///< The module, as written.
};

struct Facts {
  std::uint8_t language = 0;  ///< Its place among the languages.
  Key home = 0;               ///< The package that holds the top-level definitions, or 0 if the file does.
  /// What an importer sees of the file. Its `value`, if any, stands in for the module when that is used as a value.
  DefId exports = DefId::file;
  std::vector<Def> defs;
  std::vector<Alias> aliases;
  std::vector<Expr> exprs;
  std::vector<Hash> names;
  std::vector<ExprId> lists;  ///< Each is its length, then its items.
  std::vector<std::string> texts;
  std::vector<Use> uses;
  std::vector<Import> imports;

  const Def& operator[](DefId id) const { return defs[std::to_underlying(id)]; }
  const Expr& operator[](ExprId id) const { return exprs[std::to_underlying(id)]; }
  Hash operator[](NameId id) const { return names[std::to_underlying(id)]; }
  std::span<const ExprId> operator[](ListId id) const {
    const auto at = std::to_underlying(id);
    return {lists.data() + at + 1, static_cast<std::size_t>(lists[at])};
  }

  /// Whether other files can find the members of a definition by key, and add to them.
  bool shares_members(const Def& def) const {
    return def.kind == Kind::file ? home != 0 : def.is(Def::open) && def.is(Def::shared);
  }
  /// The key that the members of a definition are under.
  Key container(const Def& def) const;
  /// The same for its type parameters: all extensions of a type share their members, but not these.
  Key generics_container(const Def& def) const { return combine(defs[0].key, ~Hash{def.tag}); }
  /// The same for its file-private members.
  Key private_container(const Def& def) const;

  static void fields(auto& self, auto& io) {
    io(self.language, self.home, self.exports, self.defs, self.aliases, self.exprs, self.names, self.lists, self.texts,
       self.uses, self.imports);
  }
};

/// The name under which constructors are defined and sought, whatever the language calls them.
constexpr std::string_view kConstructor = "<init>";

/// The name of a prelude's generic class for arrays, where they are not pointers.
constexpr std::string_view kArray = "pmmArray";

/// The method of a prelude's collections whose result is what a loop over them gets.
constexpr std::string_view kElement = "pmmElement";

/// The name of an extension that applies to every type.
constexpr std::string_view kEveryType = "*";

// Keys that are no qualified names. The numbers only keep them apart.

/// The key of a file, which is also that of its own definition.
inline Key file_key(std::string_view path) { return combine(1, hash_of(path)); }
/// The key of the files whose home is this package.
constexpr Key residents_key(Key package) { return combine(2, package); }
/// The key of a file that is a member of another file's module, without that one saying so.
constexpr Key submodule_key(Key parent_file, Hash name) { return combine(combine(3, parent_file), name); }
/// The key of the definitions whose `bases` every file imports: see `NameRules::global_imports`.
constexpr Key kGlobalImportsKey = combine(4, 0);
/// The key of the definition whose `bases` are what a file includes.
constexpr Key includes_key(Key file) { return combine(5, file); }
/// The key of the imports that add the root package to the namespace with this key: see `NameRules::merged_namespaces`.
constexpr Key merged_key(Key space) { return combine(6, space); }

/// The keys under which any file finds this one's definitions.
std::vector<Key> shared_keys(const Facts& facts);
/// The keys whose look-up could give another result, or lead to other facts, after a file changed.
std::vector<Key> changed_keys(const Facts& before, const Facts& after);

}  // namespace pmm::inline engine
