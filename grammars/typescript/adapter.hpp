// TypeScript and JavaScript, with ES modules, CommonJS and JSDoc.
#pragma once

#include <map>
#include <set>

#include "grammars/common/gradual.hpp"

namespace pmm::typescript {

// The prelude's methods for `x[i]`, `x()` and `await x`.
constexpr std::string_view kIndex = "pmmIndex";
constexpr std::string_view kCall = "pmmCall";
constexpr std::string_view kAwait = "pmmAwait";

inline bool is_function_literal(Node node) {
  return node.is("arrow_function"_id, "function_expression"_id, "generator_function"_id);
}
/// Without parentheses, `as`, `satisfies` and `!`.
Node bare(Node expression);

class Adapter final : public Gradual {
 public:
  using Gradual::Gradual;

 private:
  // exports.cpp
  void visit_file(Node root) override;
  void import_statement(Node node);
  void export_statement(Node node);
  void export_pattern(Node pattern);
  void export_as(std::string_view text, ExprId value);
  /// The value of `require("x")` or `import("x")`.
  std::optional<ExprId> required(Node call);
  ExprId assignment(Node node);
  /// The class or object of this file that gains a member from `holder.x = …`.
  std::optional<DefId> holder_of(Node holder);
  void note_inheritance(Node child, Node parent);

  // declarations.cpp
  void visit_statements(Node block);
  DefId declare(Node node, Node fallback_name = {});
  DefId declare_function(Definition definition, Node function, ExprId wanted = {});
  void visit_function(DefId id, Node function, ExprId wanted = {});
  ExprId visit_lambda(Node function, ExprId wanted);
  /// Adds the type parameters and parameters, and returns the result's type.
  ExprId function_header(Node function, ExprId wanted);
  void function_body(Node function);
  DefId declare_class(Definition definition, Node node);
  DefId declare_constructor_function(Definition definition, Node function);
  void declare_members(DefId owner, Node body, ExprId wanted = {});
  void declare_member(DefId owner, Node member, ExprId wanted);
  void declare_variable(Node declarator, Node declaration);
  void bind_pattern(Node pattern, ExprId value);
  ExprId object_literal(Node node, ExprId wanted);

  // expressions.cpp
  ExprId visit(Node node) override;
  ExprId visit_expression(Node node);
  Argument argument(Node node) override;
  ExprId visit_call(Node node);
  /// `[kName]`, the name of the member in `x[kName]`; empty if the key is no constant.
  std::string_view symbol_key(Node subscript);
  ExprId callee(Node function);
  TypeTest type_test(Node condition) override;

  // types.cpp
  ExprId type(Node node) override;
  ExprId array_of(ExprId element) override { return builtin("Array", {element}); }
  ExprId generic(std::string_view text, ExprId base, const Exprs& arguments);

  void declare_generics(Node list);
  /// The type that the doc comment before `node` gives under a tag, for that name if there is one.
  ExprId documented(Node node, std::string_view tag, std::string_view name = {});
  ExprId written_type(std::span<const std::string_view> path, const Exprs& arguments) override;
  void declare_typedefs(Node comment);

  // routes.cpp
  void note_call_route(Node function, Node arguments);
  void note_decorator_route(Node decorator, Node handler);

  DefId exports_{};
  ExprId this_{};
  bool is_javascript_ = false;
  std::set<std::string_view> prototypes_;      ///< The functions that are given a prototype, and so are classes.
  std::map<std::string_view, DefId> objects_;  ///< The top-level variables that hold an object of this file.
  std::map<std::uint32_t, DefId> hoisted_;     ///< Local functions, by where they start.
  std::string route_prefix_;
};

}  // namespace pmm::typescript
