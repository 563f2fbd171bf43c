// The adapter for Swift. An optional is its wrapped value. Each group of methods is defined in the file that it names.
#pragma once

#include <vector>

#include "engine/extractor.hpp"

namespace pmm::swift {

/// The package that stands for "some file is in a module of this name".
inline Key module_key(std::string_view name) { return combine(hash_of("swift module"), hash_of(name)); }

class Adapter final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  /// What is known of the type whose body is being read.
  struct Body {
    bool is_test_case = false;
    bool is_seen_by_objc = false;
    bool has_initialiser = false;
    std::vector<Formal> stored;  ///< The parameters of a struct's memberwise initialiser.
  };

  // declarations.cpp
  void visit_file(Node root) override;
  /// Returns whether the node is a declaration.
  bool declare(Node node);
  Definition definition(Kind kind, Node node, Node name, Node body = {});
  void declare_type(Node node);
  DefId declare_extension(Node node);
  void declare_members(DefId id, Node node);
  void declare_generics(Node declaration);
  void declare_alias(Node node);
  void declare_cases(Node entry);
  void declare_function(Node node);
  void declare_parameters(Node function);
  void export_to_objc(DefId id, Node function);
  void declare_properties(Node node);
  void declare_property(Node node, Node pattern);
  /// Returns the type that a property wrapper's argument gives the property.
  ExprId visit_attributes(Node declaration);
  void visit_accessors(Node block, ExprId value);
  ExprId type(Node node) override;
  ExprId named_type(Node node, Node* last_name = nullptr);
  /// The types among the children from `first` on.
  Exprs types_from(Node first);

  // expressions.cpp
  ExprId visit(Node node) override;
  Argument argument(Node node) override;
  ExprId visit_literal(Node node);
  ExprId visit_operator(Node node);
  /// Visits statements whose value, if there is only one, is the result.
  void visit_body(Node statements, ExprId result);
  ExprId identifier(Node node, Space space);
  Node rightmost(Node operand);
  /// What a name, a member or an implicit member means. It records no use of that, and says where its name is.
  ExprId designate(Node node, Space space, ExprId wanted, Node& at);
  ExprId module_member(Node qualifier, std::string_view text, Space space, ExprId nested);
  ExprId visit_call(Node node);
  ExprId visit_closure(Node node);
  ExprId visit_key_path(Node node, ExprId root);
  void visit_conditions(Node statement);
  void visit_switch(Node node);
  void bind_pattern(Node::Cursor<true> cursor, ExprId value, bool binds);

  Body body_;
  ExprId result_{};  ///< What `return` is expected to give.
  std::vector<std::string_view> imports_;
};

/// The first type among the children from `node` on. The grammar gives types and names one field.
Node type_from(Node node);
/// Without backticks, or the `$` of a property wrapper's projection.
std::string_view plain_name(Node identifier);

}  // namespace pmm::swift
