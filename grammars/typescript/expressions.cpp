// Statements and expressions.
#include "grammars/common/conventions.hpp"
#include "grammars/typescript/adapter.hpp"
#include "support/text.hpp"

namespace pmm::typescript {
namespace {

/// `it("…", …)`, `test.only("…", …)` and `it.each(…)("…", …)`.
bool declares_test(Node function, Node arguments) {
  for (int level = 0; level < 3 && !function.is("identifier"_id); ++level) function = function.first();
  return is_one_of(function.text(), {"it", "test"}) && arguments.first().is("string"_id, "template_string"_id);
}

}  // namespace

Argument Adapter::argument(Node node) {
  if (node.is("spread_element"_id)) return {node, {}, spread()};
  if (is_function_literal(node)) return {node, {}, lambda_shape()};
  if (node.is("object"_id, "ternary_expression"_id)) return {node, {}, ExprId::unknown};
  return {node};
}

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case "import_statement"_id: import_statement(node); break;
    case "export_statement"_id: export_statement(node); break;
    case "function_declaration"_id:
    case "generator_function_declaration"_id:
    case "function_signature"_id:
    case "class_declaration"_id:
    case "abstract_class_declaration"_id:
    case "interface_declaration"_id:
    case "type_alias_declaration"_id:
    case "enum_declaration"_id:
    case "internal_module"_id:
    case "module"_id:
    case "import_alias"_id:
    case "class"_id: return def(declare(node));
    case "lexical_declaration"_id:
    case "variable_declaration"_id:
      for (const Node declarator : node) declare_variable(declarator, node);
      break;
    case "statement_block"_id:
    case "switch_body"_id:
    case "for_statement"_id: {
      const Scope inside = block();
      visit_statements(node);
      break;
    }
    case "for_in_statement"_id: {
      const ExprId collection = visit(node["right"_id]);
      const Scope inside = in_function() ? block() : enter_lambda({});
      bind_pattern(node["left"_id], node["operator"_id].is("of"_id) ? element_of(collection) : ExprId::unknown);
      visit(node["body"_id]);
      break;
    }
    case "catch_clause"_id: {
      const Scope inside = block();
      bind(node["parameter"_id].text(), ExprId::unknown);
      visit(node["body"_id]);
      break;
    }
    case "if_statement"_id:
    case "ternary_expression"_id: {
      const Node condition = node["condition"_id];
      visit(condition);
      const ExprId value = either({visit_branch(condition, true, node["consequence"_id], expected(node)),
                                   visit_branch(condition, false, node["alternative"_id], expected(node))});
      leave_if(condition, node["consequence"_id]);
      return value;
    }
    case "return_statement"_id: returns(visit_children(node)); break;
    default: return visit_expression(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_expression(Node node) {
  switch (node.type()) {
    case "identifier"_id:
    case "shorthand_property_identifier"_id:
      return is_javascript_ && node.text() == "exports" && !local("exports") ? def(exports_) : read(node);
    case "this"_id: return this_;
    case "super"_id: return super();
    case "null"_id:
    case "undefined"_id: return null();
    case "template_string"_id: visit_children(node); [[fallthrough]];
    case "string"_id: return literal("String");
    case "number"_id:
    case "regex"_id: return literal("Number");
    case "member_expression"_id: {
      const ExprId object = visit(node["object"_id]);
      const Node property = node["property"_id];
      if (property.text() == "prototype") return instance(object);
      if (property.text() == "constructor") return type_of(object);
      return node.text() == "module.exports" ? def(exports_) : refer(member(object, property.text()), property);
    }
    case "subscript_expression"_id: {
      const ExprId object = visit(node["object"_id]);
      const Node index = node["index"_id];
      visit(index);
      if (index.is("string"_id)) return refer(member(object, unquoted(index)), index);
      if (const std::string_view key = symbol_key(node); !key.empty())
        return fallback(member(object, key), protocol(object, kIndex));
      const ExprId item = protocol(object, kIndex);
      return index.is("number"_id) && index.text().size() == 1 ? fallback(part(object, index.text()[0] - '0'), item)
                                                               : item;
    }
    case "call_expression"_id: return visit_call(node);
    case "new_expression"_id: {
      const Node made = node["constructor"_id];
      // Which class `new this.constructor()` makes is known only at run time.
      const Node named = made["property"_id].text() == "constructor" ? Node()
                         : made["property"_id]                       ? made["property"_id]
                                                                     : made;
      return call(apply(callee(made), types(node["type_arguments"_id])), named, node["arguments"_id], Op::construct);
    }
    case "assignment_expression"_id: return assignment(node);
    case "augmented_assignment_expression"_id:
      return node["operator"_id].is("?\?="_id, "||="_id) ? assignment(node) : visit_children(node);
    case "arrow_function"_id:
    case "function_expression"_id:
    case "generator_function"_id: return visit_lambda(node, expected(node));
    case "object"_id: return object_literal(node, expected(node));
    case "array"_id: {
      constexpr std::size_t kMaxSampled = 8;
      Exprs items;
      for (const Node item : node)
        if (const ExprId value = visit(item); items.size() < kMaxSampled)
          items.push_back(item.is("spread_element"_id) ? element_of(value) : value);
      return instance(array_of(either(items)));
    }
    case "await_expression"_id: return unwrap(visit(node.first()), kAwait);
    case "parenthesized_expression"_id: {
      const ExprId value = visit_expecting(node.first(), expected(node));
      return is_javascript_ && node.previous().is_comment() ? fallback(instance(documented(node, "@type")), value)
                                                            : value;
    }
    case "non_null_expression"_id:
    case "sequence_expression"_id:
    case "spread_element"_id: return visit_children(node);
    case "as_expression"_id:
    case "satisfies_expression"_id: {
      const ExprId stated = node.token("const"_id) ? ExprId::unknown : instance(type(node.last()));
      const ExprId value = visit_expecting(node.first(), stated);
      return node.is("as_expression"_id) && !node.token("const"_id) ? stated : value;
    }
    case "type_assertion"_id: visit(node.last()); return instance(type(node.first().first()));
    case "instantiation_expression"_id: return apply(visit(node.first()), types(node["type_arguments"_id]));
    case "binary_expression"_id:
      if (is_logical(node)) return visit_logical(node);
      visit_children(node);
      return literal("String");
    case "jsx_opening_element"_id:
    case "jsx_self_closing_element"_id:
      for (const Node part : node)
        if (part.field() != "name"_id || !part.is("identifier"_id) || is_capitalised(part.text())) visit(part);
      break;
    case "jsx_closing_element"_id:
    case "jsx_text"_id:
    case "property_identifier"_id: break;
    default: visit_children(node);
  }
  return ExprId::unknown;
}

std::string_view Adapter::symbol_key(Node subscript) {
  const Node index = subscript["index"_id];
  if (!index.is("identifier"_id) || local(index.text())) return {};
  return Span{index.span().start - 1, index.span().end + 1}.in(source());
}

ExprId Adapter::callee(Node function) {
  while (function.is("non_null_expression"_id)) function = function.first();
  if (function.is("identifier"_id)) return name(function.text(), Space::callable);
  if (function.is("super"_id)) return member(super(), kConstructor, Space::callable);
  if (const std::string_view key = symbol_key(function); !key.empty()) {
    visit(function["index"_id]);
    return member(visit(function["object"_id]), key, Space::callable);
  }
  if (!function.is("member_expression"_id) || function["property"_id].text() == "constructor") return visit(function);
  return member(visit(function["object"_id]), function["property"_id].text(), Space::callable);
}

ExprId Adapter::visit_call(Node node) {
  if (const std::optional<ExprId> imported = required(node)) return *imported;
  Node function = node["function"_id];
  const Node arguments = node["arguments"_id];
  // The grammar reads `await f<T>(x)` as a call of `await f`.
  const bool is_awaited = function.is("await_expression"_id);
  while (function.is("non_null_expression"_id, "await_expression"_id)) function = function.first();
  const Node named = function["property"_id] ? function["property"_id] : function;

  if (declares_test(function, arguments) && is_function_literal(arguments.last())) {
    visit(function);
    visit_function(define_titled_test(node, arguments.first(), arguments.last()["body"_id]), arguments.last());
    return ExprId::unknown;
  }
  if (is_one_of(named.text(), {"inherits", "setPrototypeOf"})) note_inheritance(arguments.first(), arguments.nth(1));
  if (named != function) note_call_route(function, arguments);

  const bool is_indirect = named != function && is_one_of(named.text(), {"call", "apply", "bind"});
  const ExprId object = is_indirect ? visit(function["object"_id]) : ExprId::unknown;
  const ExprId target = is_indirect ? member(object, named.text(), Space::callable)
                                    : apply(callee(function), types(node["type_arguments"_id]));
  const ExprId value = call(target, named, arguments.is("arguments"_id) ? arguments : Node());
  if (!arguments.is("arguments"_id)) visit(arguments);
  // These are a function's own methods, unless the object has such a method itself.
  if (is_indirect) return named.text() == "bind" ? fallback(value, object) : fallback(value, result(object));
  return is_awaited ? unwrap(value, kAwait) : value;
}

Gradual::TypeTest Adapter::type_test(Node condition) {
  constexpr std::size_t kMaxClassBytes = 200;
  const Node guard = condition["function"_id];
  const Node subject = guard ? condition["arguments"_id].first() : condition["left"_id];
  const std::optional<ExprId> held = subject.is("identifier"_id) ? local(subject.text()) : std::nullopt;
  if (!held) return {};
  // A type guard's result is described as a pair: see `type`.
  if (guard.is("identifier"_id))
    return {subject.text(), *held, part(result(name(guard.text(), Space::callable), {*held}), 1)};
  if (!condition["operator"_id].is("instanceof"_id) || condition["right"_id].text().size() > kMaxClassBytes) return {};
  return {subject.text(), *held, callee(condition["right"_id])};
}

}  // namespace pmm::typescript
