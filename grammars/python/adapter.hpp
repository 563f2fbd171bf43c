// Python. Annotations are ordinary expressions, so types and values are read by the same rules.
#pragma once

#include <map>
#include <set>

#include "grammars/common/gradual.hpp"

namespace pmm::python {

/// The method that stands for unpacking a named tuple.
constexpr std::string_view kParts = "pmm_parts";

/// Each `__init__.py`, and each module directly in a `src` or `lib` folder, publishes itself under its name.
inline Key importable_key(std::string_view name) { return combine(hash_of("python module"), hash_of(name)); }

class Adapter final : public Gradual {
 public:
  using Gradual::Gradual;

 private:
  // declarations.cpp
  void visit_file(Node root) override;
  void import_modules(Node statement);
  void import_names(Node statement);
  void bring(std::string_view text, ExprId target);
  DefId redefine(const Definition& definition);
  void declare_class(Node node, Node decorated);
  void declare_bases(DefId id, Node node);
  void declare_function(Node node, Node decorated);
  void declare_parameters(Node list, ExprId receiver);
  void declare_generics(Node list);
  void visit_body(Node block);
  ExprId visit_assignment(Node node);
  void assign(Node target, ExprId type, ExprId value, Node statement = {});
  /// For a target whose old value cannot remain in the code that follows.
  void assign_anew(Node target, ExprId value);
  void visit_if(Node node);
  TypeTest type_test(Node condition) override;
  void visit_match_pattern(Node pattern, ExprId subject);

  // expressions.cpp
  ExprId visit(Node node) override;
  ExprId visit_expression(Node node);
  Argument argument(Node node) override;
  ExprId identifier(Node node, Space space);
  ExprId attribute(Node node, Space space);
  ExprId visit_call(Node node);
  ExprId comprehension(Node node, std::string_view collection);
  ExprId type(Node node) override;
  ExprId written_type(std::span<const std::string_view> path, const Exprs& arguments) override;
  ExprId array_of(ExprId element) override { return builtin("list", {element}); }
  ExprId generic(std::string_view written, ExprId base, Exprs arguments);
  ExprId next_of(ExprId iterable) { return protocol(protocol(iterable, "__iter__"), "__next__"); }

  // routes.cpp
  void note_decorator_route(Node decorator, Node handler);
  void note_call_route(Node call);
  void note_router(Node target, Node value);

  std::set<std::string_view> imported_modules_;                 ///< As in `import a.b.c`.
  std::set<std::string_view> globals_;                          ///< Declared `global` in some function.
  std::map<std::pair<DefId, std::string_view>, DefId> latest_;  ///< By scope and name.
  std::string_view self_name_;
  bool in_branch_ = false;  ///< The current statement may not run, although its function does.
  std::map<std::string_view, std::string> route_prefixes_;
};

/// The last name of `a.b.c` or of `a.b.c(…)`.
Node last_name(Node expression);

}  // namespace pmm::python
