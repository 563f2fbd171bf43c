// Statements, patterns and expressions.
#include "grammars/common/conventions.hpp"
#include "grammars/rust/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::rust {

Argument Adapter::argument(Node node) {
  if (node.is("closure_expression"_id)) return {node, {}, lambda_shape(node["parameters"_id].count())};
  return {node};
}

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case "let_declaration"_id: {
      const ExprId declared = instance(type(node["type"_id]));
      const ExprId value = visit_expecting(node["value"_id], declared);
      visit(node["alternative"_id]);
      // `Vec<_>` says less than the value may.
      const bool has_gap = node["type"_id].text().contains("_>");
      bind_pattern(node["pattern"_id], declared == ExprId::unknown ? value
                                       : has_gap                   ? either({declared, value})
                                                                   : declared);
      break;
    }
    case "let_condition"_id: bind_pattern(node["pattern"_id], visit(node["value"_id])); break;
    case "assignment_expression"_id: {
      visit(node["left"_id]);
      const ExprId value = visit(node["right"_id]);
      const std::string_view text = node["left"_id].is("identifier"_id) ? node["left"_id].text() : "";
      if (const std::optional<ExprId> held = local(text); held && !is_declared(*held))
        rebind(text, either({*held, value}));
      break;
    }
    case "for_expression"_id: {
      const ExprId collection = visit(node["value"_id]);
      const Scope inside = block();
      bind_pattern(node["pattern"_id], element_of(collection));
      visit(node["body"_id]);
      break;
    }
    case "while_expression"_id: visit_block(node); break;
    case "return_expression"_id: returns(visit_children(node)); break;
    case "block"_id: return visit_block(node);
    case "expression_statement"_id:
      if (const ExprId value = visit(node.first()); !node.token(";"_id)) return value;
      break;
    case "unsafe_block"_id:
    case "async_block"_id:
    case "else_clause"_id:
    case "reference_expression"_id:
    case "parenthesized_expression"_id: return visit_children(node);
    case "unary_expression"_id: {
      // One star may only undo a reference. A second goes through a smart pointer.
      const ExprId operand = visit(node.first());
      return node.text().starts_with("**") ? unwrap(operand, "deref") : operand;
    }
    case "if_expression"_id: {
      const ExprId otherwise = visit(node["alternative"_id]);
      const Scope inside = block();
      visit(node["condition"_id]);
      return either({visit(node["consequence"_id]), otherwise});
    }
    case "match_expression"_id: {
      const ExprId subject = visit(node["value"_id]);
      Exprs values;
      for (const Node arm : node["body"_id]) {
        const Scope inside = block();
        bind_pattern(arm["pattern"_id].first(), subject);
        visit(arm["pattern"_id]["condition"_id]);
        values.push_back(visit(arm["value"_id]));
      }
      return either(values);
    }
    default: return visit_item(node) ? ExprId::unknown : visit_operand(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_operand(Node node) {
  switch (node.type()) {
    case "self"_id:
    case "identifier"_id: return node.text() == "Self" ? self() : read(node);
    case "scoped_identifier"_id:
      return refer(path_of(node, is_capitalised(node["name"_id].text()) ? Space::value : Space::callable),
                   node["name"_id]);
    case "generic_function"_id: return visit(node["function"_id]);
    case "field_expression"_id: {
      const ExprId object = visit(node["value"_id]);
      const Node field = node["field"_id];
      const ExprId value = member(object, field.text());
      return field.is("integer_literal"_id) ? fallback(part(object, field.text()[0] - '0'), value)
                                            : refer(value, field);
    }
    case "call_expression"_id: return visit_call(node);
    case "macro_invocation"_id: return visit_macro(node);
    case "struct_expression"_id: return visit_struct(node);
    case "try_expression"_id: return protocol(visit(node.first()), "pmm_try");
    case "await_expression"_id: return unwrap(visit(node.first()), "pmm_await");
    case "index_expression"_id: {
      const ExprId collection = visit(node.first());
      visit(node.last());
      return node.last().is("range_expression"_id) ? collection : protocol(collection, "index");
    }
    case "type_cast_expression"_id: visit(node["value"_id]); return instance(type(node["type"_id]));
    case "binary_expression"_id: {
      const ExprId left = visit(node["left"_id]);
      visit(node["right"_id]);
      return node["operator"_id].is("+"_id, "-"_id, "*"_id, "/"_id, "|"_id, "&"_id) ? left : literal("bool");
    }
    case "closure_expression"_id: {
      const ExprId wanted = expected(node);
      const Scope inside = enter_lambda(wanted);
      std::size_t position = 0;
      for (const Node one : node["parameters"_id].all()) {
        if (one.is_token() && !one.is("_"_id)) continue;
        add_parameter({});
        bind_pattern(one.is("parameter"_id) ? one["pattern"_id] : one,
                     fallback(instance(type(one["type"_id])), parameter(wanted, position++)));
      }
      returns(instance(type(node["return_type"_id])));
      returns(visit(node["body"_id]));
      return lambda();
    }
    case "tuple_expression"_id: return tuple(visit_each(node));
    case "array_expression"_id: {
      const Exprs items = visit_each(node);
      return literal("Slice", {items.empty() ? ExprId::unknown : items[0]});
    }
    case "string_literal"_id:
    case "raw_string_literal"_id:
      return node.text().starts_with('b') ? literal("Slice", {builtin("u8")}) : literal("str");
    case "boolean_literal"_id: return literal("bool");
    case "integer_literal"_id:
    case "label"_id: break;
    default: visit_children(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_call(Node node) {
  const Node arguments = node["arguments"_id];
  Node function = node["function"_id];
  const Exprs generics = plain_types(function["type_arguments"_id]);
  if (function.is("generic_function"_id)) function = function["function"_id];
  const Node named = last_name(function);
  if (function.is("field_expression"_id)) {
    note_call_route(named, arguments);
    return call(apply(member(visit(function["value"_id]), named.text(), Space::callable), generics), named, arguments);
  }
  const std::optional<ExprId> held = function.is("identifier"_id) ? local(function.text()) : std::nullopt;
  if (held || !function.is("identifier"_id, "scoped_identifier"_id))
    return call(held ? *held : visit(function), {}, arguments);
  return call(apply(path_of(function, Space::callable), generics), named, arguments);
}

ExprId Adapter::visit_struct(Node node) {
  const ExprId value = instance(type(node["name"_id]));
  for (const Node field : node["body"_id]) {
    if (!field.is("field_initializer"_id)) {
      visit_children(field);
    } else {
      visit_expecting(field["value"_id], refer(member(value, field["field"_id].text()), field));
    }
  }
  return value;
}

ExprId Adapter::visit_macro(Node node) {
  const Node named = last_name(node["macro"_id]);
  call_with(member(package(macros_key()), named.text(), Space::callable), named, {spread()});
  const ExprId value = visit_macro_body(node.child("token_tree"_id));
  const std::string_view text = named.text();
  if (text == "vec") return result(member(value, "to_vec", Space::callable));
  if (text == "format") return literal("String");
  if (text == "ready") return parameter(member(value, "Ready", Space::callable), 0);
  if (text.starts_with("try") || text == "r#try") return protocol(value, "pmm_try");
  return is_one_of(text, {"dbg", "pin"}) ? value : ExprId::unknown;
}

/// To the grammar a macro's arguments are only tokens. Most are expressions or items, so this parses them again.
ExprId Adapter::visit_macro_body(Node tokens) {
  constexpr int kMaxMacroDepth = 6;
  constexpr std::uint32_t kMaxBodyDepth = 200;
  if (macro_depth_ == kMaxMacroDepth) return ExprId::unknown;
  const bool is_block = tokens.text().starts_with('{');
  if (!is_block && !tokens.child("token_tree"_id)) {
    for (const Node token : tokens)
      if (token.is("identifier"_id) && is_capitalised(token.text())) read(token);
    return tokens.count() == 1 && tokens.text().starts_with('(')
               ? local(tokens.first().text()).value_or(ExprId::unknown)
               : ExprId::unknown;
  }
  const Syntax body(language().grammar(), source(), tokens, ";");
  if (body.depth() > kMaxBodyDepth) return ExprId::unknown;
  const Scoped deeper(macro_depth_, macro_depth_ + 1);
  const Node top = body.root().first();
  return visit_children(top.first().is("block"_id)          ? top.first()
                        : top.is("expression_statement"_id) ? top
                                                            : body.root());
}

void Adapter::bind_pattern(Node pattern, ExprId value) {
  switch (pattern.type()) {
    case "identifier"_id:
      if (!is_capitalised(pattern.text())) return bind(pattern.text(), value);
      [[fallthrough]];
    case "scoped_identifier"_id: visit(pattern); break;
    case "tuple_pattern"_id:
    case "tuple_struct_pattern"_id: {
      const Node path = pattern["type"_id];
      const ExprId named = refer(path_of(path, Space::callable), last_name(path));
      const ExprId variant = value == ExprId::unknown ? value : member(value, last_name(path).text(), Space::callable);
      std::size_t position = 0;
      for (const Node one : pattern.all()) {
        if (one.is(","_id)) ++position;
        if (one.is_token() || one == path) continue;
        const ExprId field =
            !path ? part(value, position)
                  : fallback(parameter(variant, position),
                             fallback(parameter(named, position), member(instance(named), std::to_string(position))));
        bind_pattern(one, field);
      }
      break;
    }
    case "struct_pattern"_id: {
      const ExprId declared = instance(type(pattern["type"_id]));
      for (const Node field : pattern) {
        const std::string_view text = field["name"_id].text();
        const ExprId held = fallback(member(value, text), member(declared, text));
        field["pattern"_id] ? bind_pattern(field["pattern"_id], held) : bind(text, held);
      }
      break;
    }
    case "slice_pattern"_id: value = element_of(value); [[fallthrough]];
    default:
      for (const Node one : pattern) bind_pattern(one, value);
  }
}

}  // namespace pmm::rust
