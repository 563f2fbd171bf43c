// Java's statements and expressions.
#include <utility>

#include "grammars/java/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::java {

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case "identifier"_id: return read(node);
    case "this"_id: return self();
    case "super"_id: return super();
    case "field_access"_id: return visit_field_access(node);
    case "method_invocation"_id: return visit_call(node);
    case "object_creation_expression"_id: return visit_creation(node);
    case "lambda_expression"_id: return visit_lambda(node);
    case "method_reference"_id: return visit_method_reference(node);
    case "binary_expression"_id: return visit_binary(node);
    case "switch_expression"_id: return visit_switch(node);
    case "parenthesized_expression"_id:
    case "update_expression"_id: return visit_expecting(node.first(), expected(node));
    case "unary_expression"_id: return visit(node["operand"_id]);
    case "assignment_expression"_id: return visit_typed_assignment(node);
    case "ternary_expression"_id: return visit_ternary(node);
    case "cast_expression"_id: {
      const ExprId target = type(node["type"_id]);
      visit_as(node["value"_id], target);
      return instance(target);
    }
    case "instanceof_expression"_id: {
      visit(node["left"_id]);
      visit(node["pattern"_id]);
      const ExprId tested = type(node["right"_id]);
      if (const Node named = node["name"_id]) bind(named.text(), instance(tested));
      return literal("boolean");
    }
    case "array_access"_id: {
      const ExprId array = visit(node["array"_id]);
      visit(node["index"_id]);
      return element_of(array);
    }
    case "array_creation_expression"_id: {
      ExprId array = type(node["type"_id]);
      for (const Node part : node) {
        if (part.field() == "dimensions"_id) array = with_dimensions(array, part);
        if (part.field() != "type"_id) visit_children(part);
      }
      return instance(array);
    }
    case "class_literal"_id: return literal("java.lang.Class", {type(node.first())});

    case "string_literal"_id: return string();
    case "null_literal"_id: return null();
    case "true"_id:
    case "false"_id: return literal("boolean");
    case "character_literal"_id: return literal("char");
    case "decimal_integer_literal"_id:
    case "hex_integer_literal"_id:
    case "octal_integer_literal"_id:
    case "binary_integer_literal"_id: return literal(ends_with_any(node.text(), {"L", "l"}) ? "long" : "int");
    case "decimal_floating_point_literal"_id:
    case "hex_floating_point_literal"_id: return literal(ends_with_any(node.text(), {"f", "F"}) ? "float" : "double");
    case "type_identifier"_id:
    case "scoped_type_identifier"_id:
    case "generic_type"_id:
    case "array_type"_id: return type(node);
    default: return visit_statement(node);
  }
}

ExprId Adapter::visit_statement(Node node) {
  switch (node.type()) {
    case "class_declaration"_id:
    case "record_declaration"_id: declare_type(node, Kind::class_); break;
    case "interface_declaration"_id:
    case "annotation_type_declaration"_id: declare_type(node, Kind::interface); break;
    case "enum_declaration"_id: declare_type(node, Kind::enum_); break;
    case "enum_constant"_id: declare_enum_constant(node); break;
    case "field_declaration"_id:
    case "constant_declaration"_id: declare_fields(node); break;
    case "method_declaration"_id:
    case "annotation_type_element_declaration"_id: declare_method(node, Kind::method); break;
    case "constructor_declaration"_id:
    case "compact_constructor_declaration"_id: declare_method(node, Kind::constructor); break;
    case "annotation"_id:
    case "marker_annotation"_id:
      type(node["name"_id]);
      visit_children(node["arguments"_id]);
      break;
    case "element_value_pair"_id: visit(node["value"_id]); break;
    case "explicit_constructor_invocation"_id: {
      const Node target = node["constructor"_id];
      visit(node["object"_id]);
      call(member(visit(target), kConstructor, Space::callable), target, node["arguments"_id]);
      break;
    }

    case "local_variable_declaration"_id: {
      visit_children(node.child("modifiers"_id));
      const ExprId declared = type(node["type"_id]);
      for (const Node part : node)
        if (part.is("variable_declarator"_id)) declare_local(part, declared, visit_as(part["value"_id], declared));
      break;
    }
    case "resource"_id: {
      if (!node["name"_id]) return visit_children(node);
      const ExprId declared = type(node["type"_id]);
      declare_local(node, declared, visit(node["value"_id]));
      break;
    }
    case "catch_formal_parameter"_id: declare_local(node, type(node.child("catch_type"_id)), {}); break;
    case "enhanced_for_statement"_id: {
      const Scope inside = block();
      const ExprId declared = type(node["type"_id]);
      const ExprId collection = visit(node["value"_id]);
      declare_local(node, declared, declared == ExprId::unknown ? element_of(collection) : declared);
      visit(node["body"_id]);
      break;
    }
    case "type_pattern"_id:
    case "record_pattern_component"_id: bind(node.last().text(), instance(type(node.first()))); break;
    case "block"_id:
    case "for_statement"_id:
    case "catch_clause"_id:
    case "try_with_resources_statement"_id: visit_block(node); break;
    case "return_statement"_id: returns(visit_as(node.first(), result_)); break;
    case "yield_statement"_id: yielded_.push_back(visit(node.first())); break;
    case "labeled_statement"_id: visit(node.last()); break;
    case "break_statement"_id:
    case "continue_statement"_id: break;
    case "expression_statement"_id: return visit(node.first());
    default: visit_children(node);
  }
  return ExprId::unknown;
}

Argument Adapter::argument(Node node) {
  if (!node.is("lambda_expression"_id)) return {node};
  const Node parameters = node["parameters"_id];
  return {node, {}, lambda_shape(parameters.is("identifier"_id) ? 1 : parameters.count())};
}

/// Only a function literal has use for the declared type.
ExprId Adapter::visit_as(Node value, ExprId declared) {
  return value.is("lambda_expression"_id, "ternary_expression"_id, "parenthesized_expression"_id)
             ? visit_expecting(value, instance(declared))
             : visit(value);
}

void Adapter::declare_local(Node declarator, ExprId declared, ExprId value) {
  bind(declarator["name"_id].text(), with_dimensions(declared, declarator["dimensions"_id]), value);
}

ExprId Adapter::visit_switch(Node node) {
  const ExprId subject = visit(node["condition"_id]);
  const Scope inside = block();
  Exprs outer = std::exchange(yielded_, {});
  for (const Node branch : node["body"_id]) {
    for (const Node part : branch) {
      if (!part.is("switch_label"_id)) {
        const ExprId value = visit(part);
        if (branch.is("switch_rule"_id)) yielded_.push_back(value);
        continue;
      }
      // An enum's constants need no qualifier here.
      for (const Node label : part)
        label.is("identifier"_id) ? refer(fallback(member(subject, label.text()), name(label.text())), label)
                                  : visit(label);
    }
  }
  return either(std::exchange(yielded_, std::move(outer)));
}

DefId Adapter::owner_named(std::string_view text) const {
  for (const Owner& owner : owners_)
    if (owner.node["name"_id].text() == text) return owner.id;
  return DefId::file;
}

/// What stands before the last dot of a call or a field access.
ExprId Adapter::visit_receiver(Node node) {
  const Node object = node["object"_id];
  if (!object.next().is("super"_id)) return visit(object);
  // `Outer.super.run()` names an enclosing class, and `Base.super.run()` an interface.
  const DefId outer = owner_named(object.text());
  if (outer == DefId::file) return visit(object);
  const Scope there = enter(outer);
  return super();
}

ExprId Adapter::visit_field_access(Node node) {
  const Node field = node["field"_id];
  if (field.is("this"_id)) return self(owner_named(node["object"_id].text()));
  if (is_android_resource(node)) return literal("int");
  const ExprId value = refer(member(visit_receiver(node), field.text()), field);
  return field.text() == "length" ? fallback(value, literal("int")) : value;
}

ExprId Adapter::visit_call(Node node) {
  const Node method = node["name"_id];
  const ExprId object = visit_receiver(node);
  const ExprId callee =
      node["object"_id] ? member(object, method.text(), Space::callable) : name(method.text(), Space::callable);
  const ExprId value = call(apply(callee, types(node["type_arguments"_id])), method, node["arguments"_id]);
  // What every object has, arrays and outside ones too.
  if (method.text() == "toString") return fallback(value, string());
  return method.text() == "clone" ? fallback(value, object) : value;
}

ExprId Adapter::visit_creation(Node node) {
  Node named = node["type"_id];
  Exprs generics;
  if (named.is("generic_type"_id)) {
    generics = types(named.last());
    named = named.first();
  }
  const bool is_qualified = named.is("scoped_type_identifier"_id);
  const Node last = is_qualified ? named.last() : named;
  // In `outer.new Inner()`, the class is a member of the object's.
  const bool has_outer = !(*node.all()).is("new"_id);
  const ExprId created = apply(has_outer      ? member(visit(node.first()), last.text(), Space::type)
                               : is_qualified ? member(type(named.first()), last.text(), Space::type)
                                              : name(last.text(), Space::type),
                               generics);
  const ExprId value = call(created, last, node["arguments"_id], Op::construct);
  const Node body = node.child("class_body"_id);
  return body ? declare_anonymous(created, body) : value;
}

ExprId Adapter::visit_lambda(Node node) {
  const Scope inside = enter_lambda(expected(node));
  const Node parameters = node["parameters"_id];
  if (parameters.is("identifier"_id)) add_parameter({.name = parameters.text()});
  declare_parameters(parameters);
  const Scoped own_result(result_, ExprId::unknown);
  returns(visit(node["body"_id]));
  return lambda();
}

ExprId Adapter::visit_method_reference(Node node) {
  const ExprId owner = visit(node.first());
  if (const Node creation = node.token("new"_id)) {
    refer(member(owner, kConstructor, Space::callable), creation);
    const Scope inside = enter_lambda(ExprId::unknown);
    returns(instance(owner));
    if (node.first().is("array_type"_id)) add_parameter({});
    return node.first().is("array_type"_id) ? lambda() : open_lambda();
  }
  const Node method = node.last();
  return fallback(refer(member(owner, method.text(), Space::callable), method), lambda_shape());
}

ExprId Adapter::visit_binary(Node node) {
  const ExprId left = visit(node["left"_id]);
  const ExprId right = visit(node["right"_id]);
  switch (node["operator"_id].type()) {
    case "+"_id: return left == string() || right == string() ? string() : operation(left, right);
    case "-"_id:
    case "*"_id:
    case "/"_id:
    case "%"_id: return operation(operation(left, right), literal("int"));
    case "&"_id:
    case "|"_id:
    case "^"_id: return operation(left, right);
    case "<<"_id:
    case ">>"_id:
    case ">>>"_id: return operation(left, literal("int"));
    default: return literal("boolean");
  }
}

}  // namespace pmm::java
