// Statements and expressions.
#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/platform.hpp"
#include "support/text.hpp"

namespace pmm::c_family {

ExprId Adapter::mention(ExprId expr, Node at) {
  if (!is_plain_c_) return refer(expr, at);
  std::uint32_t& last = last_mention_[combine(0, static_cast<Hash>(expr))];
  if (std::exchange(last, definitions_ + 1) != definitions_ + 1) refer(expr, at);
  return expr;
}

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case 0: break;
    case "identifier"_id: {
      const std::optional<ExprId> held = local(node.text());
      return held ? *held : mention(nonlocal(node.text()), node);
    }
    case "call_expression"_id: return visit_call(node);
    case "field_expression"_id: return visit_field(node, Space::value);
    case "for_statement"_id:
    case "if_statement"_id:
    case "while_statement"_id:
    case "switch_statement"_id: visit_block(node); break;
    case "type_descriptor"_id: return type(node);
    case "compound_statement"_id: return declare(node) ? ExprId::unknown : visit_block(node);
    case "string_literal"_id:
    case "raw_string_literal"_id:
    case "concatenated_string"_id:
      return is_plain_c_ ? ExprId::unknown
                         : read_only(pointer(instance(basic(node.text().starts_with('L') ? "wchar_t" : "char"))));
    default:
      if (declare(node)) break;
      if (!is_plain_c_) return visit_typed(node);
      visit_children(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_typed(Node node) {
  switch (node.type()) {
    case "qualified_identifier"_id:
    case "template_function"_id: return qualified(node, Space::value);
    case "this"_id: return pointer(in_read_only_method_ ? read_only(self()) : self());
    case "null"_id: return null();
    case "true"_id:
    case "false"_id: return instance(basic("bool"));
    case "char_literal"_id: return instance(basic("char"));
    case "number_literal"_id: return number(node.text());
    case "sizeof_expression"_id: visit_children(node); return instance(basic("unsigned long"));
    case "parenthesized_expression"_id:
    case "comma_expression"_id:
    case "parameter_pack_expansion"_id: {
      const ExprId last = visit_children(node);
      return node.is("parameter_pack_expansion"_id) ? spread() : last;
    }
    case "update_expression"_id: return visit(node["argument"_id]);
    case "unary_expression"_id: {
      const ExprId operand = visit(node["argument"_id]);
      return node["operator"_id].is("!"_id, "not"_id) ? instance(basic("bool")) : operand;
    }
    case "pointer_expression"_id: {
      const ExprId operand = visit(node["argument"_id]);
      return node["operator"_id].is("&"_id) ? pointer(operand) : unwrap(operand, "operator*");
    }
    case "subscript_expression"_id: {
      const ExprId collection = visit(node["argument"_id]);
      visit(node.last());
      return protocol(collection, "operator[]");
    }
    case "binary_expression"_id: return visit_binary(node);
    case "assignment_expression"_id: {
      const ExprId target = visit(node["left"_id]);
      visit(node["right"_id]);
      return target;
    }
    case "conditional_expression"_id: {
      visit(node["condition"_id]);
      const ExprId first = visit(node["consequence"_id]);
      return fallback(first, visit(node["alternative"_id]));
    }
    case "cast_expression"_id: visit(node["value"_id]); return instance(type(node["type"_id]));
    case "compound_literal_expression"_id: return construct(node["type"_id], node["value"_id]);
    case "new_expression"_id:
      visit(node["placement"_id]);
      visit(node["declarator"_id]);
      return pointer(node["declarator"_id] ? instance(type(node["type"_id]))
                                           : construct(node["type"_id], node["arguments"_id]));
    case "lambda_expression"_id: return visit_lambda(node);
    case "return_statement"_id: returns(visit(node.first())); break;
    case "for_range_loop"_id: visit_range_loop(node); break;
    case "catch_clause"_id: {
      const Scope inside = block();
      const Node parameter = node["parameters"_id].first();
      bind_declared(read_declarator(parameter["declarator"_id], base_type(parameter)), {});
      visit(node["body"_id]);
      break;
    }
    default: visit_children(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_binary(Node node) {
  const ExprId left = visit(node["left"_id]);
  const ExprId right = visit(node["right"_id]);
  const Node sign = node["operator"_id];
  if (sign.is("=="_id, "!="_id, "<"_id, ">"_id, "<="_id, ">="_id, "&&"_id, "||"_id, "and"_id, "or"_id))
    return instance(basic("bool"));
  return sign.is("<<"_id, ">>"_id) ? left : operation(left, right, "operator" + std::string(sign.text()));
}

/// Leaves the reference to a caller that asks for the member's node.
ExprId Adapter::visit_field(Node node, Space space, Node* last_name) {
  ExprId object = visit(node["argument"_id]);
  if (is_plain_c_) return ExprId::unknown;
  const Node field = node["field"_id];
  if (field.is("qualified_identifier"_id)) return qualified(field, space, last_name);
  if (node["operator"_id].is("->"_id)) object = unwrap(object, "operator->");
  const Node word = simple_name(field);
  const ExprId found = member(object, word.text(), space);
  if (last_name == nullptr) return refer(found, word);
  *last_name = word;
  if (word == field) return found;
  const ExprId general = apply(found, template_arguments(word.parent()["arguments"_id]));
  return object == ExprId::unknown ? general
                                   : fallback(member(object, specialised_name(word.parent()), space), general);
}

/// A private stand-in for other builds does not hide the function that it stands in for.
ExprId Adapter::function_named(Node identifier) {
  const std::string_view text = identifier.text();
  const ExprId nearest = nonlocal(text, Space::callable);
  const bool* is_likely = is_likely_here_.find(hash_of(text));
  if (is_likely == nullptr || *is_likely || doubt_at(identifier) != 0) return nearest;
  const ExprId shared = member(package(""), text, Space::callable);
  return is_library_function(text) ? shared : fallback(shared, nearest);
}

ExprId Adapter::visit_call(Node node) {
  Node function = node["function"_id];
  const Node arguments = node["arguments"_id];
  // Parentheses keep a macro of the same name from being used.
  if (function.is("parenthesized_expression"_id) && function.first().is("qualified_identifier"_id))
    function = function.first();
  const bool is_local = function.is("identifier"_id) && local(function.text());
  if (is_plain_c_) {
    if (function.is("identifier"_id) && !is_local) {
      call_with(function_named(function), function, {spread()});
    } else {
      visit(function);
    }
    visit_children(arguments);
    return ExprId::unknown;
  }
  if (function.is("primitive_type"_id)) return construct(function, arguments);
  if (function.is("template_function"_id) && function["name"_id].text().ends_with("_cast") &&
      is_one_of(function["name"_id].text(), {"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"})) {
    visit_children(arguments);
    return instance(type(function["arguments"_id].first()));
  }
  Node at;
  ExprId callee{};
  if (function.is("field_expression"_id)) {
    callee = visit_field(function, Space::callable, &at);
  } else if (!is_local && function.is("identifier"_id)) {
    callee = function_named(at = function);
  } else if (function.is("qualified_identifier"_id, "template_function"_id)) {
    callee = qualified(function, Space::callable, &at);
  } else {
    callee = visit(function);
  }
  const Exprs values = visit_arguments(arguments);
  // These run the constructor of their template argument.
  if (is_one_of(at.text(), {"make_unique", "make_shared"}))
    if (const ExprId made = type(at.parent()["arguments"_id].first()); made != ExprId::unknown)
      call_with(member(made, kConstructor, Space::callable), at, values);
  return call_with(callee, at, values);
}

Exprs Adapter::visit_arguments(Node list) {
  Exprs values;
  for (const Node argument : list) {
    const ExprId value = list.is("parameter_list"_id) ? misread_argument(argument) : visit(argument);
    const bool is_temporary =
        argument.is("call_expression"_id, "compound_literal_expression"_id, "initializer_list"_id,
                    "binary_expression"_id, "number_literal"_id, "new_expression"_id, "lambda_expression"_id);
    values.push_back(is_temporary && language().calls.templates ? temporary(value) : value);
  }
  return values;
}

ExprId Adapter::construct(Node type_name, Node arguments) {
  if (!type_name.is("type_identifier"_id, "template_type"_id, "qualified_identifier"_id)) {
    visit_children(arguments);
    return instance(type(type_name));
  }
  Node at;
  const ExprId made = qualified(type_name, Space::type, &at);
  return call_with(made, at, visit_arguments(arguments), Op::construct);
}

ExprId Adapter::visit_lambda(Node node) {
  const Scope inside = enter_lambda(ExprId::unknown);
  for (const Node capture : node["captures"_id])
    if (capture.is("lambda_capture_initializer"_id)) bind(capture["left"_id].text(), visit(capture["right"_id]));
  declare_parameters(node["declarator"_id]["parameters"_id]);
  returns(instance(type(node["declarator"_id].child("trailing_return_type"_id))));
  visit(node["body"_id]);
  return lambda();
}

void Adapter::visit_range_loop(Node node) {
  const Scope inside = block();
  visit(node["initializer"_id]);
  const ExprId element = unwrap(protocol(visit(node["right"_id]), "begin"), "operator*");
  bind_declared(read_declarator(node["declarator"_id], base_type(node)), element);
  visit(node["body"_id]);
}

// Local variables.

void Adapter::bind_declared(const Declarator& declared, ExprId value) {
  if (is_plain_c_) return bind(declared.name.text(), ExprId::unknown);
  if (!declared.name.is("structured_binding_declarator"_id)) return bind(declared.name.text(), declared.type, value);
  std::size_t position = 0;
  for (const Node one : declared.name) {
    bind(one.text(), position < 2 ? member(value, position == 0 ? "first" : "second") : ExprId::unknown);
    ++position;
  }
}

/// The grammar reads the arguments in `Type name(a, f(b))` as the parameters of a function.
ExprId Adapter::misread_argument(Node parameter) {
  const Node head = parameter["type"_id];
  const Node rest = parameter["declarator"_id];
  if (!head.is("type_identifier"_id, "qualified_identifier"_id, "template_type"_id)) return visit(head);
  if (!rest.is("abstract_function_declarator"_id, "parenthesized_declarator"_id)) {
    const ExprId value = local(head.text()) ? name(head.text()) : qualified(head, Space::value);
    return rest.is("abstract_array_declarator"_id) ? protocol(value, "operator[]") : value;
  }
  Exprs arguments;
  for (const Node inner : rest["parameters"_id]) arguments.push_back(misread_argument(inner));
  if (rest.is("parenthesized_declarator"_id)) arguments.push_back(visit(rest.first()));
  Node at;
  const ExprId callee = qualified(head, Space::callable, &at);
  return call_with(callee, at, arguments);
}

void Adapter::initialise(const Declarator& declared, Node type_name) {
  const bool has_arguments = declared.value.is("argument_list"_id, "parameter_list"_id, "initializer_list"_id);
  if (is_plain_c_ || (declared.value && !has_arguments)) return bind_declared(declared, visit(declared.value));
  const Exprs values = visit_arguments(declared.value);
  if (!declared.is_indirect && language().calls.templates &&
      type_name.is("type_identifier"_id, "template_type"_id, "qualified_identifier"_id))
    call_with(member(declared.type, kConstructor, Space::callable), declared.name, values);
  bind_declared(declared, values.empty() ? ExprId::unknown : values[0]);
}

void Adapter::initialise_members(Node list) {
  for (const Node initialiser : list) {
    Node at;
    const ExprId target = initialiser.first().is("field_identifier"_id)
                              ? nonlocal((at = initialiser.first()).text())
                              : qualified(initialiser.first(), Space::type, &at);
    refer(target, at);
    const Exprs values = visit_arguments(initialiser.last());
    // Only a base has a name that is a type.
    call_with(member(nonlocal(at.text(), Space::type), kConstructor, Space::callable), at, values);
  }
}

}  // namespace pmm::c_family
