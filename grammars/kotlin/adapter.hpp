// Kotlin. Each group of methods is defined in the file that it names.
#pragma once

#include "grammars/common/jvm.hpp"

namespace pmm::kotlin {

/// What `prepare` writes for the `@` of a top-level annotation, which thus becomes a statement of its own.
constexpr char kDetachedAnnotation = '!';

class Adapter final : public Jvm {
 public:
  using Jvm::Jvm;

 private:
  struct Local {
    std::string_view name;
    ExprId value{};
  };
  /// A type whose body is being visited.
  struct Owner {
    std::string_view name;
    std::vector<std::string> route_prefixes;
    std::vector<Local> parameters;  ///< Of its constructor, which only initialisers see.
    Exprs abstract_methods;         ///< Their signatures.
    bool in_companion = false;
  };
  /// The grammar reads `make<T>(x)` as two comparisons.
  struct MisreadCall {
    Node callee;
    Node type_argument;
    Node argument;
  };

  // declarations.cpp
  void visit_file(Node root) override;
  void declare_file_class(Node root, std::string_view package_name);
  static std::string_view word(Node identifier);
  static Node type_in(Node parent);
  ExprId type(Node node) override;
  ExprId function_type(Node node);

  static Annotation read_annotation(Node node);
  Annotations annotations_of(Node declaration) const;
  void visit_annotations(const Annotations& annotations);
  Definition definition_of(Kind kind, Node declaration, Node name) const;
  void declare_generics(Node declaration);
  void declare_type(Node node);
  void declare_bases(DefId id, Node node, const std::vector<Local>& parameters);
  std::vector<Local> declare_primary_constructor(Node type_node);
  void declare_members(DefId id, Node node, Owner owner);
  ExprId declare_anonymous(Node node, ExprId base = {});
  void declare_companion(Node node);
  void declare_enum_entry(Node node);
  void declare_alias(Node node);
  ExprId declare_receiver(DefId id, Node declaration, Node name);
  void declare_function(Node node);
  void declare_parameters(Node list);
  Formal formal(Node parameter, Node modifiers, Node default_value);
  void visit_body(Node body, ExprId result);
  DefId define_property(const Definition& definition, Node node);
  void declare_property(Node node);
  void bind_constructor_parameters();

  // expressions.cpp
  ExprId visit(Node node) override;
  ExprId visit_statement(Node node);
  Argument argument(Node node) override;
  ExprId visit_identifier(Node node);
  ExprId visit_this(Node node);
  ExprId visit_navigation(Node node);
  ExprId visit_call(Node node);
  ExprId visit_callee(Node node);
  ExprId visit_lambda(Node node);
  ExprId visit_lambda_body(Node node, ExprId wanted);
  ExprId visit_binary(Node node);
  ExprId visit_operator(ExprId left, std::string_view method, Node at, const Exprs& arguments);
  ExprId visit_initializer(Node property, ExprId declared);
  void bind_variables(Node parent, ExprId value);
  void bind_pattern(Node pattern, ExprId value);
  ExprId visit_if(Node node);
  ExprId visit_when(Node node);
  ExprId visit_type_test(Node node);
  void smart_cast(Local cast);

  Key home_ = 0;
  std::vector<Owner> owners_;
  std::vector<Local> receivers_;  ///< What `this` can mean, by label.
  Annotations detached_;          ///< Those of the next top-level declaration.
  std::vector<Local> unless_;     ///< The smart casts that hold if the condition being visited is false.
  MisreadCall misread_;
  ExprId result_{};  ///< A value of the type that the current function returns.
  bool has_cast_paths_ = false;
};

}  // namespace pmm::kotlin
