// Statements and expressions.
#include "grammars/go/adapter.hpp"

namespace pmm::go {

Argument Adapter::argument(Node node) {
  if (node.is("variadic_argument"_id)) return {node, {}, spread()};
  return {node};
}

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case "import_spec"_id: import(node); break;
    case "function_declaration"_id:
    case "method_declaration"_id: declare_function(node); break;
    case "type_spec"_id:
    case "type_alias"_id: declare_type(node); break;
    case "var_spec"_id: declare_values(node, Kind::variable); break;
    case "const_spec"_id: declare_values(node, Kind::constant); break;
    case "short_var_declaration"_id: assign(node["left"_id], visit_each(node["right"_id])); break;
    case "receive_statement"_id: assign(node["left"_id], {visit(node["right"_id])}); break;
    case "range_clause"_id: {
      const ExprId collection = visit(node["right"_id]);
      assign(node["left"_id], {protocol(collection, "pmmKey"), element_of(collection)});
      break;
    }
    case "type_switch_statement"_id: switch_on_type(node); break;
    case "block"_id:
    case "if_statement"_id:
    case "for_statement"_id:
    case "expression_switch_statement"_id:
    case "expression_case"_id:
    case "communication_case"_id:
    case "default_case"_id: visit_block(node); break;

    case "identifier"_id: return read(node);
    case "selector_expression"_id:
      return refer(member(visit(node["operand"_id]), node["field"_id].text()), node["field"_id]);
    case "call_expression"_id: return visit_call(node);
    case "composite_literal"_id: return composite(node["body"_id], instance(type(node["type"_id])));
    case "literal_value"_id: return composite(node, expected(node));
    case "func_literal"_id: {
      const Scope inside = enter_lambda(ExprId::unknown);
      returns(instance(function_header(node)));
      visit_children(node["body"_id]);
      return lambda();
    }
    case "index_expression"_id: {
      const ExprId collection = visit(node["operand"_id]);
      visit(node["index"_id]);
      return element_of(collection);
    }
    case "slice_expression"_id: return visit_first(node);
    case "unary_expression"_id: {
      const ExprId operand = visit(node["operand"_id]);
      return node["operator"_id].is("<-"_id) ? element_of(operand) : operand;
    }
    case "binary_expression"_id: {
      const ExprId left = visit(node["left"_id]);
      const ExprId right = visit(node["right"_id]);
      return node["operator"_id].is("+"_id, "-"_id, "*"_id, "/"_id, "%"_id, "|"_id, "&"_id, "^"_id, "&^"_id)
                 ? fallback(left, right)
                 : left;
    }
    case "type_assertion_expression"_id:
    case "type_conversion_expression"_id: visit(node["operand"_id]); return instance(type(node["type"_id]));
    case "parenthesized_expression"_id: return visit(node.first());
    case "interpreted_string_literal"_id:
    case "raw_string_literal"_id:
    case "int_literal"_id:
    case "package_clause"_id: break;
    case "type_identifier"_id:
    case "qualified_type"_id:
    case "generic_type"_id:
    case "pointer_type"_id:
    case "slice_type"_id:
    case "array_type"_id:
    case "map_type"_id:
    case "channel_type"_id:
    case "struct_type"_id:
    case "interface_type"_id:
    case "function_type"_id:
    case "type_instantiation_expression"_id: return type(node);
    default: visit_children(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_first(Node list) {
  const Exprs values = visit_each(list);
  return values.empty() ? ExprId::unknown : values[0];
}

void Adapter::switch_on_type(Node node) {
  const Scope outer = block();
  visit(node["initializer"_id]);
  const ExprId subject = visit(node["value"_id]);
  for (const Node branch : node) {
    if (!branch.is("type_case"_id, "default_case"_id)) continue;
    const Scope inside = block();
    Exprs types;
    for (const Node part : branch)
      if (part.field() == "type"_id) types.push_back(type(part));
    if (node["alias"_id])
      bind(node["alias"_id].first().text(),
           types.size() == 1 && branch["type"_id].text() != "nil" ? instance(types[0]) : subject);
    for (const Node part : branch)
      if (part.field() != "type"_id) visit(part);
  }
}

ExprId Adapter::composite(Node body, ExprId value) {
  for (const Node item : body) {
    const Node element = (item.is("keyed_element"_id) ? item["value"_id] : item).first();
    const Node key = item["key"_id].first();
    if (!key.is("identifier"_id)) {
      visit(key);
    } else if (!local(key.text())) {
      refer(fallback(member(value, key.text()), name(key.text())), key);
    }
    if (element.is("literal_value"_id)) {
      composite(element, element_of(value));
    } else {
      visit(element);
    }
  }
  return value;
}

ExprId Adapter::visit_call(Node node) {
  Node function = node["function"_id];
  const Node arguments = node["arguments"_id];
  Exprs generics = types(node["type_arguments"_id]);
  if (function.is("index_expression"_id) && function["operand"_id].is("identifier"_id) &&
      !local(function["operand"_id].text())) {
    // `F[T](x)` and `table[i](x)` look alike; applied to a variable, the argument is dropped.
    generics.push_back(visit(function["index"_id]));
    function = function["operand"_id];
  }
  if (function.is("selector_expression"_id)) {
    const Node method = function["field"_id];
    note_call_route(node);
    return call(apply(member(visit(function["operand"_id]), method.text(), Space::callable), generics), method,
                arguments);
  }
  if (!function.is("identifier"_id)) return call(visit(function), {}, arguments);
  const std::string_view text = function.text();
  if (const std::optional<ExprId> held = local(text)) return call(*held, {}, arguments);
  if (text == "new" || text == "make") return instance(visit_first(arguments));
  if (text == "append") return visit_first(arguments);
  return call(apply(name(text, Space::callable), generics), function, arguments);
}

}  // namespace pmm::go
