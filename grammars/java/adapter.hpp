// Java. Each group of methods is defined in the file that it names.
#pragma once

#include "grammars/common/jvm.hpp"

namespace pmm::java {

class Adapter final : public Jvm {
 public:
  using Jvm::Jvm;

 private:
  /// A type whose body is being visited.
  struct Owner {
    DefId id{};
    Node node;
    Annotations annotations;
    std::vector<std::string> route_prefixes;
    Exprs abstract_methods;                               ///< Their signatures.
    std::vector<std::pair<std::string, ExprId>> getters;  ///< That Lombok writes, with their types.
  };

  // declarations.cpp
  void visit_file(Node root) override;
  ExprId type(Node node) override;
  ExprId with_dimensions(ExprId element, Node dimensions);

  static Annotations annotations_of(Node declaration);
  static Definition definition_of(Kind kind, Node declaration, Node name);
  void declare_generics(Node list);
  void declare_type(Node node, Kind kind);
  ExprId declare_anonymous(ExprId base, Node body);
  void declare_members(Owner owner, Node body);
  void declare_components(Node record);
  void declare_enum_constant(Node node);
  void declare_fields(Node node);
  void declare_lombok_accessors(const Annotations& own, std::string_view field, ExprId held, bool is_boolean);
  void declare_method(Node node, Kind kind);
  unsigned marks_of_method(Node node, const Annotations& annotations) const;
  void declare_parameters(Node list);

  // expressions.cpp
  ExprId visit(Node node) override;
  Argument argument(Node node) override;
  ExprId visit_statement(Node node);
  ExprId visit_as(Node value, ExprId declared);
  void declare_local(Node declarator, ExprId declared, ExprId value);
  ExprId visit_switch(Node node);
  ExprId visit_receiver(Node node);
  ExprId visit_field_access(Node node);
  ExprId visit_call(Node node);
  ExprId visit_creation(Node node);
  ExprId visit_lambda(Node node);
  ExprId visit_method_reference(Node node);
  ExprId visit_binary(Node node);
  DefId owner_named(std::string_view text) const;

  std::vector<Owner> owners_;
  ExprId result_{};  ///< The type that the current method returns.
  Exprs yielded_;    ///< By the switch expressions being visited.
};

}  // namespace pmm::java
