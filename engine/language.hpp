// What an adapter tells the engine about its language: see docs/languages.md.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/facts.hpp"
#include "engine/syntax.hpp"

namespace pmm::inline engine {

struct Source {
  std::string_view path;
  std::string_view text;
};

struct Extraction {
  Outline outline;
  Facts facts;
};

/// The rest of the project, as module rules may see it. Each question is recorded, so that a change to its answer
/// resolves the asking file again.
class Surroundings {
 public:
  struct Published {
    std::string_view path;
    std::string_view text;
  };

  virtual ~Surroundings() = default;
  /// Whether this source file or manifest exists.
  virtual bool has_file(std::string_view path) = 0;
  /// Whether any file has its home in the package.
  virtual bool has_package(Key package) = 0;
  /// What files have published under the key, sorted by path: see `Extractor::publish`.
  virtual std::vector<Published> published(Key key) = 0;
};

/// Where an import leads: to a file, to a package, or with neither, out of the project.
struct Location {
  std::string file;
  Key package = 0;
};

/// Types that stand in for each other in a call, the better match first. They go by their simple names.
struct Conversion {
  std::string_view from;
  std::vector<std::string_view> to;
  bool is_box = false;  ///< `from` is a class, whose ancestors are all better matches.
};

// Where languages differ. An adapter sets only the rules that its language has; the names in brackets are examples.

/// How a bare name is found, once the scopes around it and their imports are searched.
struct NameRules {
  /// Dotted names of the packages that are searched last; the empty one is the family's root. (`java.lang`)
  std::vector<std::string_view> implicit_packages;
  /// Inside a type, it can mean one of its members. (Java)
  bool implicit_self = false;
  /// It can mean a member or an extension of any enclosing receiver: see `Def::has_receiver`. (Kotlin)
  bool implicit_receivers = false;
  /// A file can import a namespace for all the others: see `kGlobalImportsKey`. (C#)
  bool global_imports = false;
  /// A namespace may also have the members of the root package: see `merged_key`. (C++, where macros open namespaces)
  bool merged_namespaces = false;
  /// A variable that nothing declares may come from a macro, and be of a type of the project. (C++)
  bool unseen_variables = false;
  /// Of functions in several files, a call means those that its file includes: see `Extractor::publish_includes`. (C++)
  bool included_first = false;
  /// The rest of its family finds only its classes, interfaces and enums, and only if it calls by labels. (Swift)
  bool shares_only_classes = false;
};

/// How `a.b` is found, beyond the members of `a`'s type and its bases.
struct MemberRules {
  /// The base of every type, found in the implicit packages. (`Object`)
  std::string_view root_type;
  /// The method whose result gets the members that its receiver lacks. (Rust's `deref`)
  std::string_view forwarder;
  /// A method and a field may share a name, so a call sees only methods. (Java)
  bool methods_apart = false;
  /// A module has the files that are under its `submodule_key` as members. (Python)
  bool submodules = false;
  /// A type may have members in extensions: see `Extractor::extend`. (Rust's `impl`)
  bool extensions = false;
  /// Extensions of an outside type apply to any outside type, since their hierarchy is unknown. (Swift)
  bool loose_extensions = false;
  /// A pointer is an array, which is an object of its own. (Java)
  bool arrays = false;
  /// A type implements each interface whose methods it has. (Go)
  bool structural_interfaces = false;
};

/// What a call of something other than a function means, and how arguments meet parameters.
struct CallRules {
  /// The method that makes an instance callable. (Python's `__call__`)
  std::string_view call_method;
  /// Calling a type converts a value instead of constructing one. (Go)
  bool types_convert = false;
  /// Labels must match, in order. Otherwise an argument's label only picks its parameter. (Swift)
  bool strict_labels = false;
  /// A function literal after the parentheses is the argument of the next parameter that takes a function. (Kotlin)
  bool trailing_lambdas = false;
  /// Arithmetic gives the later of its operands' types in this list.
  std::vector<std::string_view> promotions;

  /// Functions of one name are distinct, and the arguments choose among them. The rules below refine that choice.
  bool overloads = false;
  /// Overloads may differ only in how many type parameters they have, and one that is inferred is a near match. (C#)
  bool strict_generics = false;
  /// Generic code is bound anew for each use, so a type parameter fits an argument as well as its own type does. (C++)
  bool templates = false;
  /// A method hides those of its name in the bases, unless its type has an import of that name without a value. (C++)
  bool hides_overloads = false;
  /// A call also finds the functions in the namespaces of its arguments' types. (C++)
  bool argument_lookup = false;
  /// An argument converts to a class that has a constructor for it. (C++)
  bool converting_constructors = false;
  std::vector<Conversion> conversions;
};

struct Language {
  std::string_view name;
  /// Languages that call each other directly share a family, its root package and its prelude.
  std::string_view family;
  /// Endings with their dot, or for a manifest whole file names, which may hold one `*`.
  std::vector<std::string_view> files;
  /// Unset for a manifest: a file that is read only for its module rules.
  const TSLanguage* (*grammar)() = nullptr;
  Extraction (*extract)(const Language& language, Source source, const Syntax* syntax) = nullptr;
  /// For an ending that several languages share: the name of the one that this text is in.
  std::string_view (*dialect)(Source source) = nullptr;
  /// Rewrites what the grammar cannot read, keeping every offset and line.
  void (*prepare)(std::string& text) = nullptr;
  /// Module rules. `importer` is a path, and `specifier` the text given to `Extractor::module`.
  Location (*locate)(Surroundings& project, std::string_view importer, std::string_view specifier) = nullptr;

  NameRules names;
  MemberRules members;
  CallRules calls;

  /// The key of a package, given its dotted name.
  Key package(std::string_view dotted) const;
  /// The key of the family's extensions of the types with this name, and the container of their members.
  Key extension_key(Hash type_name) const { return combine(hash_of(family) + 1, type_name); }
  /// The key of the family's members with this name that are sought without their type: see `MemberRules`.
  Key loose_member_key(Hash name) const { return combine(hash_of(family) + 2, name); }
};

}  // namespace pmm::inline engine
