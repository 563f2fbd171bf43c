// C#'s statements and expressions. The grammar makes tokens of `this` and `base`, which a loop over children skips.

#include "grammars/csharp/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::csharp {
namespace {

/// The last child that is an expression.
Node last_operand(Node node) {
  const Node self = node.token("this"_id);
  return self ? self : node.last();
}

Node bare_name(Node name) { return name.is("generic_name"_id) ? name.first() : name; }

Node member_name(Node node) {
  return node.is("conditional_access_expression"_id) ? node.last()["name"_id] : node["name"_id];
}

}  // namespace

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case "identifier"_id: return read(node);
    case "this"_id: return self();
    case "base"_id: return super();
    case "member_access_expression"_id: return visit_member(node, Space::value);
    case "conditional_access_expression"_id:
      if (member_name(node)) return visit_member(node, Space::value);
      [[fallthrough]];
    case "element_access_expression"_id: {
      const ExprId collection = visit(*node.all());
      visit_children(node.last());
      if (node.last().first().first().is("range_expression"_id)) return collection;
      if (collection != ExprId::unknown) refer(member(collection, "Item", Space::callable), node.last());
      return protocol(collection, "Item");
    }
    case "invocation_expression"_id: return visit_call(node);
    case "object_creation_expression"_id:
    case "implicit_object_creation_expression"_id: return visit_creation(node);
    case "lambda_expression"_id:
    case "anonymous_method_expression"_id: return visit_lambda(node);
    case "binary_expression"_id: return visit_binary(node);
    case "query_expression"_id: return visit_query(node);
    case "switch_expression"_id:
    case "switch_statement"_id: return visit_switch(node);
    case "argument"_id:
    case "parenthesized_expression"_id:
    case "checked_expression"_id:
    case "ref_expression"_id:
    case "prefix_unary_expression"_id:
    case "postfix_unary_expression"_id: return visit_expecting(last_operand(node), expected(node));
    case "await_expression"_id: return unwrap(visit(node.first()), "pmmResult");
    case "assignment_expression"_id: {
      const Node left = node["left"_id];
      if (left.is("tuple_expression"_id)) {
        bind_pattern(left, visit(node["right"_id]));
        return ExprId::unknown;
      }
      return visit_typed_assignment(node);
    }
    case "conditional_expression"_id: return visit_ternary(node);
    case "cast_expression"_id: visit(node["value"_id]); return instance(type(node["type"_id]));
    case "as_expression"_id: visit(node["left"_id]); return instance(type(node["right"_id]));
    case "is_expression"_id:
      visit(node["left"_id]);
      type(node["right"_id]);
      return literal("bool");
    case "is_pattern_expression"_id:
      bind_pattern(node["pattern"_id], visit(node["expression"_id]));
      return literal("bool");
    case "declaration_expression"_id: bind_pattern(node, expected(node)); return name(node["name"_id].text());
    case "with_expression"_id: {
      const ExprId value = visit(*node.all());
      for (const Node change : node)
        if (change.is("with_initializer"_id))
          visit_expecting(last_operand(change), refer(member(value, change.first().text()), change));
      return value;
    }
    default: return visit_literal(node);
  }
}

ExprId Adapter::visit_literal(Node node) {
  switch (node.type()) {
    case "interpolated_string_expression"_id: visit_children(node); [[fallthrough]];
    case "string_literal"_id:
    case "verbatim_string_literal"_id:
    case "raw_string_literal"_id: return literal("System.String");
    case "integer_literal"_id: return literal(node.text().ends_with('L') ? "long" : "int");
    case "real_literal"_id:
      if (ends_with_any(node.text(), {"f", "F"})) return literal("float");
      return literal(ends_with_any(node.text(), {"m", "M"}) ? "decimal" : "double");
    case "boolean_literal"_id: return literal("bool");
    case "character_literal"_id: return literal("char");
    case "null_literal"_id: return null();
    case "throw_expression"_id: visit_children(node); return null();
    case "typeof_expression"_id: type(node["type"_id]); return literal("System.Type");
    case "default_expression"_id: return instance(type(node["type"_id]));
    case "tuple_expression"_id: return tuple(visit_each(node));
    case "array_creation_expression"_id: {
      const ExprId array = instance(type(node["type"_id]));
      visit_initializer(node.child("initializer_expression"_id), array);
      return array;
    }
    case "implicit_array_creation_expression"_id: return instance(array_of(visit_children(node.first())));
    case "initializer_expression"_id:
    case "collection_expression"_id: visit_initializer(node, expected(node)); return ExprId::unknown;
    case "anonymous_object_creation_expression"_id:
      for (const Node part : node)
        if (!part.is("identifier"_id) || part.previous().is("="_id)) visit(part);
      return literal("System.Object");
    case "predefined_type"_id:
    case "generic_name"_id:
    case "qualified_name"_id:
    case "alias_qualified_name"_id: return type(node);
    default: return visit_declaration(node);
  }
}

ExprId Adapter::visit_declaration(Node node) {
  constexpr std::size_t kMaxNamespaceBytes = 400;
  switch (node.type()) {
    case "using_directive"_id: declare_using(node); break;
    case "namespace_declaration"_id:
    case "file_scoped_namespace_declaration"_id:
      declare_namespace(node, split(node["name"_id].text().substr(0, kMaxNamespaceBytes), '.'));
      break;
    case "class_declaration"_id:
    case "record_declaration"_id: declare_type(node, node.token("struct"_id) ? Kind::struct_ : Kind::class_); break;
    case "struct_declaration"_id: declare_type(node, Kind::struct_); break;
    case "interface_declaration"_id: declare_type(node, Kind::interface); break;
    case "enum_declaration"_id: declare_type(node, Kind::enum_); break;
    case "delegate_declaration"_id: declare_delegate(node); break;
    case "enum_member_declaration"_id: {
      const Scope inside = enter(define(definition_of(Kind::constant, node, node["name"_id]), self(), {}));
      visit(node["value"_id]);
      break;
    }
    case "extension_declaration"_id:
      extended_ = node.child("receiver_parameter"_id);
      visit_children(node.child("extension_body"_id));
      extended_ = {};
      break;
    case "field_declaration"_id:
    case "event_field_declaration"_id: declare_fields(node); break;
    case "property_declaration"_id:
    case "event_declaration"_id:
    case "indexer_declaration"_id: declare_property(node); break;
    case "method_declaration"_id: declare_function(node, Kind::method, node["name"_id]); break;
    case "local_function_statement"_id: declare_function(node, Kind::function, node["name"_id]); break;
    case "constructor_declaration"_id: declare_function(node, Kind::constructor, node["name"_id]); break;
    case "destructor_declaration"_id: declare_function(node, Kind::method, node["name"_id], "Finalize"); break;
    case "operator_declaration"_id:
      declare_function(node, Kind::method, node["operator"_id], "operator" + std::string(node["operator"_id].text()));
      break;
    case "conversion_operator_declaration"_id: declare_function(node, Kind::method, node["type"_id], "operator"); break;
    default: return visit_statement(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_statement(Node node) {
  switch (node.type()) {
    case "variable_declaration"_id: declare_locals(node); break;
    case "catch_declaration"_id: bind_pattern(node, ExprId::unknown); break;
    case "foreach_statement"_id: {
      const Scope inside = block();
      const ExprId declared = type(node["type"_id]);
      const ExprId element = element_of(visit(node["right"_id]));
      bind_pattern(node["left"_id], declared != ExprId::unknown ? instance(declared) : element);
      visit(node["body"_id]);
      break;
    }
    case "block"_id:
    case "for_statement"_id:
    case "using_statement"_id:
    case "catch_clause"_id: visit_block(node); break;
    case "return_statement"_id: returns(visit_expecting(last_operand(node), result_)); break;
    case "yield_statement"_id: visit_expecting(node.first(), element_of(result_)); break;
    case "labeled_statement"_id: visit(node.last()); break;
    case "goto_statement"_id:
    case "preproc_pragma"_id:
    case "global_attribute"_id: break;
    default: visit_children(node);
  }
  return ExprId::unknown;
}

Argument Adapter::argument(Node node) {
  Argument read{last_operand(node), node["name"_id].text()};
  if (read.value.is("lambda_expression"_id)) {
    const Node parameters = read.value["parameters"_id];
    read.stand_in = lambda_shape(parameters.is("implicit_parameter"_id) ? 1 : parameters.count());
  } else if (read.value.is("declaration_expression"_id)) {
    read.stand_in = instance(type(read.value["type"_id]));
  } else if (read.value.is("collection_expression"_id)) {
    read.stand_in = instance(
        either({array_of({}), builtin("System.ReadOnlySpan`1"), builtin("System.Collections.Generic.List`1")}));
  } else if (read.value.is("implicit_object_creation_expression"_id)) {
    read.stand_in = ExprId::unknown;
  }
  return read;
}

void Adapter::declare_locals(Node node) {
  const ExprId declared = instance(type(node["type"_id]));
  for (const Node declarator : node) {
    if (!declarator.is("variable_declarator"_id)) continue;
    const Node initial = declarator.token("this"_id) ? declarator.token("this"_id) : declarator.token("="_id).next();
    const ExprId value = visit_expecting(initial, declared);
    bind_pattern(declarator.first(), declared != ExprId::unknown ? declared : value);
  }
}

/// Declares the variables of a pattern, a deconstruction or a plain name.
void Adapter::bind_pattern(Node pattern, ExprId value) {
  switch (pattern.type()) {
    case "identifier"_id: return bind(pattern.text(), value);
    case "tuple_pattern"_id:
    case "tuple_expression"_id:
    case "parenthesized_variable_designation"_id: {
      std::size_t position = 0;
      for (const Node one : pattern) {
        const ExprId held = fallback(part(value, position), member(value, position == 0 ? "Key" : "Value"));
        ++position;
        const Node target = one.is("argument"_id) ? one.last() : one;
        one == target || target.is("declaration_expression"_id) ? bind_pattern(target, held)
                                                                : static_cast<void>(visit(target));
      }
      return;
    }
    case "constant_pattern"_id:
    case "relational_pattern"_id: visit_children(pattern); return;
    case "subpattern"_id: {
      const Node property = pattern.first();
      return bind_pattern(pattern.last(), property.is("identifier"_id) ? refer(member(value, property.text()), property)
                                                                       : ExprId::unknown);
    }
    default:
      if (const ExprId tested = type(pattern["type"_id]); tested != ExprId::unknown) value = instance(tested);
      for (const Node one : pattern)
        if (one.field() != "type"_id) bind_pattern(one, value);
  }
}

ExprId Adapter::visit_switch(Node node) {
  const ExprId wanted = expected(node);
  const bool is_statement = node.is("switch_statement"_id);
  const ExprId subject = visit(is_statement ? node["value"_id] : *node.all());
  const Scope inside = block();
  Exprs results;
  for (const Node branch : is_statement ? node["body"_id] : node) {
    if (!branch.is("switch_section"_id, "switch_expression_arm"_id)) continue;
    const Node pattern = branch.token("default"_id) ? Node() : branch.first();
    bind_pattern(pattern, subject);
    for (const Node part : branch)
      if (part != pattern) results.push_back(visit_expecting(part, wanted));
  }
  return either(results);
}

ExprId Adapter::visit_member(Node node, Space space) {
  // The grammar reads `a ?? b?.c` as `(a ?? b)?.c`.
  Node written = *node.all();
  for (; written.is("binary_expression"_id); written = written["right"_id]) visit(written["left"_id]);
  const ExprId object = visit(written);
  const Node named = member_name(node);
  if (space == Space::callable) return extended_member(object, bare_name(named).text(), space);
  if (named.is("generic_name"_id)) return object == ExprId::unknown ? object : named_type(object, named);
  const ExprId value = refer(member(object, named.text()), named);
  // Of a nullable, or of an outside wrapper such as `IOptions<T>`.
  return named.text() == "Value" ? fallback(value, unwrap(object, "pmmValue")) : value;
}

ExprId Adapter::visit_call(Node node) {
  const Node function = node["function"_id];
  const Node arguments = node["arguments"_id];
  const bool is_member =
      function.is("member_access_expression"_id, "conditional_access_expression"_id) && member_name(function);
  const Node named = is_member ? member_name(function) : function;
  if (!named.is("identifier"_id, "generic_name"_id)) return call(visit(function), {}, arguments);
  const std::string_view text = bare_name(named).text();
  if (text == "nameof" && !is_member) {
    visit_children(arguments);
    return literal("System.String");
  }
  if (is_member) note_call_route(named, arguments);
  const Exprs generics = type_arguments(named);
  const ExprId callee =
      apply(is_member ? visit_member(function, Space::callable) : name(text, Space::callable), generics);
  const ExprId value = call(callee, is_member || !local(text) ? named : Node(), arguments);
  if (text == "ToString") return fallback(value, literal("System.String"));
  // An outside `GetRequiredService<T>()` or `Deserialize<T>(…)` gives a T.
  return generics.size() == 1 ? fallback(value, instance(generics[0])) : value;
}

ExprId Adapter::visit_creation(Node node) {
  const Node named = node["type"_id];
  const ExprId created = named ? type(named) : type_of(expected(node));
  const Node at = named.is("qualified_name"_id) ? named["name"_id] : named ? named : node;
  call(created, at, node.child("argument_list"_id), Op::construct);
  visit_initializer(node.child("initializer_expression"_id), instance(created));
  return instance(created);
}

void Adapter::visit_initializer(Node node, ExprId object) {
  for (const Node item : node) {
    const Node left = item["left"_id];
    if (item.is("assignment_expression"_id) && left.is("identifier"_id)) {
      visit_expecting(item["right"_id], refer(member(object, left.text()), left));
    } else {
      visit_expecting(item.is("collection_element"_id) ? item.first().first() : item, element_of(object));
    }
  }
}

ExprId Adapter::visit_lambda(Node node) {
  const ExprId wanted = expected(node);
  const Scope inside = enter_lambda(wanted);
  const Node parameters = node["parameters"_id];
  if (parameters.is("implicit_parameter"_id)) add_parameter({.name = parameters.text()});
  declare_parameters(parameters);
  const Scoped own_result(result_, ExprId::unknown);
  const ExprId value = visit(node["body"_id] ? node["body"_id] : node.child("block"_id));
  returns(node.first().text() == "async" && value != ExprId::unknown ? literal("System.Threading.Tasks.Task`1", {value})
                                                                     : value);
  return lambda();
}

ExprId Adapter::visit_binary(Node node) {
  const ExprId left = visit(node["left"_id]);
  const ExprId right = visit_expecting(node["right"_id], left);
  const Node sign = node["operator"_id];
  if (sign.is("??"_id)) return fallback(left, right);
  return sign.is("=="_id, "!="_id, "<"_id, ">"_id, "<="_id, ">="_id, "&&"_id, "||"_id) ? literal("bool")
                                                                                       : operation(left, right);
}

ExprId Adapter::visit_query(Node node) {
  const Scope inside = block();
  ExprId selected{};
  for (const Node clause : node) {
    const Node keyword = clause.is("let_clause"_id) ? clause.token("="_id) : clause.token("in"_id);
    if (!keyword) {
      selected = visit_children(clause);
      continue;
    }
    const ExprId value = visit(keyword.next());
    bind(keyword.previous().text(), type(clause["type"_id]), clause.is("let_clause"_id) ? value : element_of(value));
    for (Node key = keyword.next().next(); key; key = key.next()) visit(key);
  }
  return instance(apply(builtin("System.Collections.Generic.IEnumerable`1"),
                        {node.last().is("select_clause"_id) ? selected : ExprId::unknown}));
}

}  // namespace pmm::csharp
