// Paths, types and generics.
#include <algorithm>

#include "grammars/common/conventions.hpp"
#include "grammars/rust/adapter.hpp"
#include "support/text.hpp"

namespace pmm::rust {

Node last_name(Node path) {
  if (path.is("generic_type"_id, "generic_type_with_turbofish"_id)) path = path["type"_id];
  if (path.is("generic_function"_id)) path = path["function"_id];
  return path.is("scoped_identifier"_id, "scoped_type_identifier"_id) ? path["name"_id]
         : path.is("field_expression"_id)                             ? path["field"_id]
                                                                      : path;
}

ExprId Adapter::path_start(Node node, Space space) {
  const std::string_view text = node.text();
  if (text == "Self") return type_of(self());
  if (text == "crate" || text == "$crate") return module("crate");
  if (text == "self") return def(modules_.back());
  if (text == "super") return modules_.size() > 1 ? def(modules_[modules_.size() - 2]) : module("super");
  if (is_one_of(text, {"std", "core", "alloc"})) return package("");
  if (space == Space::type && is_one_of(text, {"u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64",
                                               "i128", "isize", "f32", "f64", "bool"}))
    return builtin(text);
  const ExprId in_scope = nonlocal(text, space);
  const bool may_be_crate = node.is("identifier"_id) && space == Space::type && !is_capitalised(text);
  return may_be_crate ? fallback(in_scope, module("extern " + std::string(text))) : in_scope;
}

ExprId Adapter::path_of(Node node, Space space) {
  switch (node.type()) {
    case "scoped_identifier"_id:
    case "scoped_type_identifier"_id: {
      const Node before = node["path"_id];
      if (!before) return module("extern " + std::string(node["name"_id].text()));
      if (node["name"_id].is("super"_id)) return module(modules_.size() > 1 ? "super" : "super super");
      const ExprId owner = path_of(before, Space::type);
      // Naming a type on the way is a use of it. Naming a module says nothing more than the rest of the path.
      if (is_capitalised(last_name(before).text())) refer(owner, last_name(before));
      return member(owner, node["name"_id].text(), space);
    }
    case "generic_type"_id:
    case "generic_type_with_turbofish"_id:
      return apply(path_of(node["type"_id], space), plain_types(node["type_arguments"_id]));
    case "bracketed_type"_id: return type(node.first());
    case "primitive_type"_id: return builtin(node.text());
    default: return node ? path_start(node, space) : ExprId::unknown;
  }
}

Exprs Adapter::plain_types(Node list) {
  Exprs all;
  for (const Node item : list)
    if (!item.is("lifetime"_id, "removed_trait_bound"_id, "attribute_item"_id)) all.push_back(type(item));
  return all;
}

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "type_identifier"_id:
    case "scoped_identifier"_id:
    case "scoped_type_identifier"_id: return refer(path_of(node, Space::type), last_name(node));
    case "generic_type"_id:
    case "generic_type_with_turbofish"_id: return apply(type(node["type"_id]), plain_types(node["type_arguments"_id]));
    case "primitive_type"_id: return builtin(node.text());
    case "reference_type"_id:
    case "pointer_type"_id:
    case "higher_ranked_trait_bound"_id:
    case "type_binding"_id:
    case "qualified_type"_id:
    case "parameter"_id: return type(node["type"_id]);
    case "dynamic_type"_id:
    case "abstract_type"_id: return type(node["trait"_id]);
    case "bounded_type"_id: return either(plain_types(node));
    case "array_type"_id: visit(node["length"_id]); return builtin("Slice", {type(node["element"_id])});
    case "tuple_type"_id:
      return node.count() == 1 && !node.token(","_id) ? type(node.first()) : tuple(plain_types(node));
    case "function_type"_id: return signature(type(node["return_type"_id]), plain_types(node["parameters"_id]));
    case "unit_type"_id:
    case "never_type"_id: return null();
    default: return ExprId::unknown;
  }
}

void Adapter::add_bounds(DefId bounded, Node bounds) {
  for (const ExprId bound : plain_types(bounds)) add_base(bounded, bound);
}

void Adapter::declare_generics(Node item) {
  for (const Node parameter : item["type_parameters"_id]) {
    if (!parameter.is("type_parameter"_id, "const_parameter"_id)) continue;
    const DefId id = type_parameter(parameter["name"_id].text());
    generics_.emplace_back(parameter["name"_id].text(), id);
    add_bounds(id, parameter["bounds"_id]);
    set_type(id, type(parameter["default_type"_id]));
  }
  for (const Node predicate : item.child("where_clause"_id)) {
    const auto is_bounded = [&](const auto& generic) { return generic.first == predicate["left"_id].text(); };
    const auto found = std::find_if(generics_.rbegin(), generics_.rend(), is_bounded);
    if (found != generics_.rend()) add_bounds(found->second, predicate["bounds"_id]);
  }
}

}  // namespace pmm::rust
