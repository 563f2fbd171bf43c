// Python. Annotations are ordinary expressions, so types and values are read by the same rules.
#pragma once

#include <map>
#include <set>

#include "engine/extractor.hpp"
#include "engine/written_type.hpp"

namespace pmm::python {

/// The method that stands for unpacking a named tuple.
constexpr std::string_view kParts = "pmm_parts";

class Adapter final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  // python.cpp: statements.
  void visit_file(Node root) override;
  void import_modules(Node statement);
  void import_names(Node statement);
  void bring(std::string_view text, ExprId target);
  DefId redefine(const Definition& definition);
  void declare_class(Node node, Node decorated);
  void declare_function(Node node, Node decorated);
  void declare_parameters(Node list, ExprId receiver);
  void declare_generics(Node list);
  void visit_body(Node block);
  ExprId visit_assignment(Node node);
  void assign(Node target, ExprId type, ExprId value, Node statement = {});
  void visit_if(Node node);
  /// Gives locals the types that they have if the condition is `outcome`.
  void narrow(Node condition, bool outcome);
  void visit_match_pattern(Node pattern, ExprId subject);

  // expressions.cpp
  ExprId visit(Node node) override;
  ExprId visit_expression(Node node);
  Argument argument(Node node) override;
  ExprId identifier(Node node, Space space);
  ExprId attribute(Node node, Space space);
  ExprId visit_call(Node node);
  ExprId comprehension(Node node, std::string_view collection);
  ExprId annotation(Node node);
  ExprId written(const WrittenChoices& choices);
  ExprId generic(std::string_view written, ExprId base, Exprs arguments);
  ExprId element_of(ExprId iterable) { return protocol(protocol(iterable, "__iter__"), "__next__"); }
  ExprId collection(std::string_view type, const Exprs& arguments) { return instance(apply(builtin(type), arguments)); }

  // routes.cpp
  void note_decorator_route(Node decorator, Node handler);
  void note_call_route(Node call);
  void note_router(Node target, Node value);

  std::set<std::string_view> imported_modules_;                 ///< As in `import a.b.c`.
  std::set<std::string_view> globals_;                          ///< Declared `global` in some function.
  std::map<std::pair<DefId, std::string_view>, DefId> latest_;  ///< By scope and name.
  std::string_view self_name_;
  /// How many branches and loops of the current function are around the current statement.
  int branch_depth_ = 0;
  std::map<std::string_view, std::string> route_prefixes_;
};

/// The last name of `a.b.c` or of `a.b.c(…)`.
Node last_name(Node expression);

}  // namespace pmm::python
