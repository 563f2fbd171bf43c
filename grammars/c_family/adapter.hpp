// The adapter for C and C++, which Objective-C's extends. Each group of methods is defined in the file that it names.
#pragma once

#include <vector>

#include "engine/extractor.hpp"
#include "grammars/c_family/platform.hpp"

namespace pmm::c_family {

/// The key under which files of this name are published, so that an `#include` finds them without a search path.
inline Key header_key(std::string_view file_name) { return combine(hash_of("#include"), hash_of(file_name)); }

class Adapter : public Extractor {
 public:
  using Extractor::Extractor;

 protected:
  /// A declarator without its stars, brackets and parentheses.
  struct Declarator {
    Node name;
    Node function;  ///< The part with the parameters, if it declares a function.
    Node value;
    ExprId type = ExprId::unknown;  ///< A function's result.
    bool is_indirect = false;
    bool wants_temporary = false;  ///< It is declared with `&&`.
  };

  // declarations.cpp
  void visit_file(Node root) override;
  /// Returns whether the node is a declaration.
  bool declare(Node node);

  // functions.cpp
  void declare_variables(Node declaration);
  void declare_parameters(Node list);

  // macros.cpp
  /// Adds the doubt of its place. What a macro's expansion defines has its symbol where the macro is used.
  DefId define(Definition definition, ExprId type = {}, ExprId value = {});

  // types.cpp
  ExprId type(Node node) override;
  virtual ExprId pointer_to(ExprId target) { return pointer(target); }
  /// Of a declaration, a parameter or a type descriptor, before its declarator applies.
  ExprId base_type(Node declaration);
  Declarator read_declarator(Node node, ExprId base);
  ExprId basic(std::string_view type_name) { return package(hash_of(type_name), type_name); }
  /// C has no overloads or methods, so no value's type matters. Skipping them keeps a kernel's index small.
  bool is_plain_c() const { return is_plain_c_; }

  // expressions.cpp
  ExprId visit(Node node) override;
  /// Records a reference. In C, only the first from each definition to each name.
  ExprId mention(ExprId expr, Node at);

 private:
  // declarations.cpp
  void include(Node directive);

  void open_namespace(Node name, Node definition);
  void use_names(Node declaration);
  void declare_alias(Node whole, Node name, Node declaration, Node declarator);
  ExprId define_type(Node specifier);
  void define_enumerators(Node list, DefId type, bool is_scoped);
  DefId define_specialisation(Definition definition, Node name);
  /// Enters an extension of what qualifies the name, if anything does, and leaves the name without that.
  [[nodiscard]] Scope enter_owner(Node& name, std::string_view& owner);
  void declare_generics(Node list);
  Node take_generics();
  DefId nearest_namespace();
  unsigned linkage(Node declaration) const;
  /// The `Def::doubt` of what is defined there: see platform.hpp.
  unsigned doubt_at(Node place) const;

  // functions.cpp
  void define_function(Node node, Node declarator);
  void stand_in_for_library(Definition& definition) const;
  void visit_function(DefId id, Node node, Node declarator, Node body);
  void visit_broken(Node::Cursor<true>& cursor);
  void define_variable(Node declaration, Node declarator, ExprId base);

  // macros.cpp
  void define_macro(Node directive);
  void alias_namespaces(Node macro_body);
  void visit_macro_body(Node body, bool has_parameters);
  void define_by_macro(Node head, Node body);

  // expansion.cpp
  void expand(Node use);
  /// Gives a macro the value of its body, its variables as members, and the macro that it ends in as a base. `home` is
  /// the namespace in which the directive stands.
  void describe_macro(DefId macro, Node directive, DefId home);
  void offer_variables(DefId macro, Node expanded);

  // types.cpp
  ExprId qualified(Node node, Space space, Node* last_name = nullptr);
  Exprs template_arguments(Node list);
  ExprId number(std::string_view text);
  ExprId function_type(Node declarator, ExprId result);

  // expressions.cpp
  /// What only C++ and Objective-C need the value of.
  ExprId visit_typed(Node node);
  ExprId visit_call(Node node);
  ExprId function_named(Node identifier);
  Exprs visit_arguments(Node list);
  ExprId visit_field(Node node, Space space, Node* last_name = nullptr);
  ExprId construct(Node type_name, Node arguments);
  ExprId visit_binary(Node node);
  ExprId visit_lambda(Node node);
  void visit_range_loop(Node node);
  ExprId misread_argument(Node parameter);
  void bind_declared(const Declarator& declared, ExprId value);
  void initialise(const Declarator& declared, Node type_name);
  void initialise_members(Node list);

  bool is_plain_c_ = false;
  bool is_header_ = false;
  unsigned file_doubt_ = 0;
  std::vector<DoubtMark> doubt_marks_;
  bool in_unnamed_namespace_ = false;
  bool in_read_only_method_ = false;
  std::string_view type_name_;   ///< Of the innermost type being defined.
  std::vector<Node> templates_;  ///< Parameter lists that wait for their definition, the outermost first.
  /// By the key of a class template that this file declares without a body: what leads to its specialisation.
  FlatMap<std::optional<DefId>> declared_templates_;
  std::uint32_t definitions_ = 0;  ///< How many have begun, which tells one's references from the next one's.
  FlatMap<std::uint32_t> last_mention_;
  FlatMap<bool> is_likely_here_;   ///< By the name of a private definition: whether a plain build has one.
  FlatMap<Node> macros_;           ///< By name, less its first letter.
  std::optional<Node> expansion_;  ///< The use of the macro being expanded.
  std::size_t expanded_bytes_ = 0;
};

Extraction extract_objc(const Language& language, Source source, const Syntax* syntax);

/// The stretch from one node to another, for a definition that the grammar gives no node of its own.
FlatNode extent(Node first, Node last);
/// Of `(a, f(b, c))`, `a` and `f(b, c)`.
std::vector<std::string_view> arguments_in(std::string_view text);
/// With its `template <…>`, its `typedef` or its `friend`.
Node whole_of(Node node);
/// The name in a declarator, and whether it names a function. Finding them records nothing.
std::pair<Node, bool> peek_declarator(Node node);
/// The last part of a qualified name, without template arguments.
Node simple_name(Node name);
/// `Name<Argument>`, spelled the same wherever the argument has one simple name.
std::string specialised_name(Node name);
bool has_specifier(Node declaration, std::string_view word);

}  // namespace pmm::c_family
