// What Java and Kotlin share: packages, the basic types, and the annotations of JUnit and Spring.
#pragma once

#include <string>
#include <vector>

#include "engine/extractor.hpp"
#include "grammars/common/conventions.hpp"
#include "support/text.hpp"

namespace pmm {

/// Fills in what the two languages must agree on to call each other.
Language jvm_language(Language language);

class Jvm : public Extractor {
 public:
  using Extractor::Extractor;

 protected:
  struct Annotation {
    std::string_view name;  ///< Without its package.
    Node node;
    Node arguments;
  };
  using Annotations = std::vector<Annotation>;

  static bool has(const Annotations& annotations, Choices names);
  /// `Symbol::test` if JUnit or TestNG runs a method that has these.
  static unsigned test_marks(const Annotations& annotations);
  /// The paths that a controller with these annotations puts before those of its methods.
  static std::vector<std::string> route_prefixes(const Annotations& annotations);
  void add_routes(const std::vector<std::string>& prefixes, const Annotations& annotations, std::string_view handler);

  /// The dotted name that the identifiers under `path` spell, whatever stands between them.
  static std::string dotted(Node path);
  /// Records `import a.b.C`, `import a.b.C as D` or, given `*` as the local name, `import a.b.*`.
  void import(Node at, std::string_view specifier, std::string_view local_name);
  /// Gives an enum, which is the current scope, the base and the methods that the compiler does.
  void complete_enum(DefId type, ExprId array);
  /// Defines a method of the current scope that the compiler or an annotation processor writes.
  DefId generate(const Definition& definition, ExprId result, const Exprs& parameters = {});

  /// Whether it is like `R.string.title`, a number in a class that Android's build generates.
  static bool is_android_resource(Node access);

  ExprId string();

 private:
  ExprId string_{};
};

/// `getName`, given `get` and `name`.
inline std::string accessor_name(std::string_view verb, std::string_view property) {
  return std::string(verb) + capitalised(property);
}

}  // namespace pmm
