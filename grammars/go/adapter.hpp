// Go. A folder is a package, and a type implements an interface by having its methods.
#pragma once

#include <map>

#include "engine/extractor.hpp"

namespace pmm::go {

inline Key package_in(std::string_view folder) { return combine(hash_of("go package"), hash_of(folder)); }
/// The prelude describes a few packages of the standard library, each in a folder of its import path.
constexpr std::string_view kPreludeRoot = "/go";

class Adapter final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  // declarations.cpp
  void visit_file(Node root) override;
  void import(Node spec);
  ExprId type(Node node) override;
  void declare_type(Node spec);
  void declare_members(DefId owner, Node body);
  void declare_generics(Node list);
  ExprId function_header(Node function);
  std::vector<Formal> formals(Node list);
  void define_function(Definition definition, Node node, Node receiver = {});
  void declare_function(Node node);
  ExprId share(const Exprs& values, std::size_t position, std::size_t names);
  void assign(Node names, const Exprs& values);
  void declare_values(Node spec, Kind kind);

  // expressions.cpp
  Argument argument(Node node) override;
  ExprId visit(Node node) override;
  /// Visits every child, and returns the value of the first.
  ExprId visit_first(Node list);
  void switch_on_type(Node node);
  ExprId composite(Node body, ExprId value);
  ExprId visit_call(Node node);

  // routes.cpp
  void note_call_route(Node call);

  std::string_view package_;
  Key home_ = 0;
  /// Neighbouring methods of one type share the definition that says whose they are.
  std::string_view owner_text_;
  DefId extension_{};
  ExprId last_constant_{};
  std::map<std::string_view, std::string> route_prefixes_;  ///< By the variable that holds the group.
};

}  // namespace pmm::go
