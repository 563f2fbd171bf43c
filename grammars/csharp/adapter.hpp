// C#. Each group of methods is defined in the file that it names.
#pragma once

#include <string>
#include <vector>

#include "engine/extractor.hpp"
#include "support/text.hpp"

namespace pmm::csharp {

class Adapter final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  // declarations.cpp
  void visit_file(Node root) override;
  void visit_from(Node first);
  void declare_namespace(Node node, std::span<const std::string_view> parts);
  void declare_using(Node node);
  ExprId type(Node node) override;
  ExprId named_type(ExprId qualifier, Node node);
  Exprs type_arguments(Node generic_name) { return types(generic_name.child("type_argument_list"_id)); }
  ExprId array_of(ExprId element) { return builtin("System.pmmArray`1", {element}); }
  ExprId basic_type(std::string_view keyword);
  static Definition definition_of(Kind kind, Node declaration, Node name);
  DefId define_type(Kind kind, Node node);
  void declare_generics(Node declaration);
  void visit_attributes(Node declaration);
  void declare_type(Node node, Kind kind);
  void declare_primary_constructor(Node type_node);
  void declare_delegate(Node node);
  void declare_fields(Node node);
  void declare_property(Node node);
  void declare_function(Node node, Kind kind, Node name, std::string_view text = {});
  void extend_receiver(DefId id, std::string_view text, Node parameter);
  void declare_parameters(Node list);
  void visit_body(Node body, ExprId result);

  // expressions.cpp
  ExprId visit(Node node) override;
  ExprId visit_literal(Node node);
  ExprId visit_declaration(Node node);
  ExprId visit_statement(Node node);
  Argument argument(Node node) override;
  void declare_locals(Node node);
  void bind_pattern(Node pattern, ExprId value);
  ExprId visit_switch(Node node);
  ExprId visit_member(Node node, Space space);
  ExprId visit_call(Node node);
  ExprId visit_creation(Node node);
  void visit_initializer(Node node, ExprId object);
  ExprId visit_lambda(Node node);
  ExprId visit_binary(Node node);
  ExprId visit_query(Node node);

  // routes.cpp
  void note_attribute_routes(Node method);
  void note_call_route(Node method, Node arguments);

  Node owner_;  ///< The type whose body is being visited.
  Key namespace_ = 0;
  Node extended_;    ///< The receiver of the `extension` block being visited.
  ExprId result_{};  ///< A value of the type that the current function returns.
};

std::vector<Node> attributes_of(Node declaration);
/// The first with one of the names, which are given without `Attribute`.
Node find_attribute(Node declaration, Choices names);

}  // namespace pmm::csharp
