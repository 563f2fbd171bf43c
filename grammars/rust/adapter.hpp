// Rust. References make no difference to what is called, so they are left out.
#pragma once

#include "engine/extractor.hpp"

namespace pmm::rust {

/// A macro's scope follows the text and not the modules, so all are in one container.
inline Key macros_key() { return hash_of("rust macros"); }

class Adapter final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  // declarations.cpp
  void visit_file(Node root) override;
  /// False if the node is no item.
  bool visit_item(Node node);
  Definition item(Kind kind, Node node);
  void declare_module(Node node);
  void declare_use(Node tree, std::optional<ExprId> prefix, std::string_view written);
  void declare_struct(Node node, DefId enumeration = {});
  void declare_variant(Node node);
  void declare_trait(Node node);
  void declare_impl(Node node);
  void declare_function(Node node);
  void declare_value(Node node);
  void declare_alias(Node node);

  // types.cpp
  ExprId type(Node node) override;
  /// Like `types`, less lifetimes and the like.
  Exprs plain_types(Node list);
  /// `a::b::c`, whose last name is sought in `space`. It records no use of that name.
  ExprId path_of(Node node, Space space);
  ExprId path_start(Node node, Space space);
  void declare_generics(Node item);
  void add_bounds(DefId bounded, Node bounds);

  // expressions.cpp
  ExprId visit(Node node) override;
  ExprId visit_operand(Node node);
  Argument argument(Node node) override;
  ExprId visit_call(Node node);
  ExprId visit_struct(Node node);
  ExprId visit_macro(Node node);
  ExprId visit_macro_body(Node tokens);
  void bind_pattern(Node pattern, ExprId value);

  // routes.cpp
  void note_attribute_route(Node attribute, Node handler);
  void note_call_route(Node method, Node arguments);

  std::vector<DefId> modules_{DefId::file};                   ///< The inline modules around the current node.
  std::string module_folder_;                                 ///< Their names, each with a slash.
  std::vector<std::pair<std::string_view, DefId>> generics_;  ///< Of the current item and those before it.
  int macro_depth_ = 0;
};

/// The last name of a path or of a generic type.
Node last_name(Node path);

}  // namespace pmm::rust
