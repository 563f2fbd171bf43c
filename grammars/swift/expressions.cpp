// Statements, patterns and expressions.

#include "grammars/swift/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::swift {
namespace {

bool is_implicit_member(Node node) { return node.is("prefix_expression"_id) && node["operation"_id].is("."_id); }

/// What a chain of members, calls and `!` starts with.
Node leftmost(Node node) {
  while (node.is("call_expression"_id, "navigation_expression"_id, "postfix_expression"_id) ||
         (node.is("prefix_expression"_id) && node["operation"_id].is("\\"_id)))
    node = node.first();
  return node;
}

bool is_key_path(Node node) { return leftmost(node).is("key_path_expression"_id); }

/// The child after the cursor's, tokens included.
Node following(Node::Cursor<true> cursor) {
  while (*cursor && (*++cursor).is_comment()) {
  }
  return *cursor;
}

}  // namespace

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case 0: break;
    case "simple_identifier"_id: {
      const ExprId value = identifier(node, Space::value);
      return local(plain_name(node)) ? value : refer(value, node);
    }
    case "self_expression"_id: return self();
    case "super_expression"_id: return super();
    case "prefix_expression"_id:
      if (!is_implicit_member(node)) return visit(node["target"_id]);
      [[fallthrough]];
    case "navigation_expression"_id: {
      if (is_key_path(node)) {
        const Scope inside = enter_lambda(expected(node));
        add_parameter({.name = "\\"});
        returns(visit_key_path(node, name("\\")));
        return lambda();
      }
      Node at;
      const ExprId value = designate(node, Space::value, expected(node), at);
      return refer(value, at);
    }
    case "call_expression"_id:
    case "constructor_expression"_id: return visit_call(node);
    case "lambda_literal"_id: return visit_closure(node);
    case "try_expression"_id:
    case "await_expression"_id: return visit_expecting(node.last(), expected(node));
    case "postfix_expression"_id:
    case "directly_assignable_expression"_id: return visit_expecting(node.first(), expected(node));
    case "value_argument"_id:
    case "interpolated_expression"_id: return visit(node["value"_id]);
    case "user_type"_id:
    case "array_type"_id:
    case "dictionary_type"_id: return type(node);
    case "macro_invocation"_id:
      if (node.first().text() == "require") return visit_children(node.last().first());
      visit(node.last());
      break;
    case "selector_expression"_id:
      visit(node.first().is("call_expression"_id) ? node.first().first() : node.first());
      break;
    case "directive"_id:
    case "availability_condition"_id: break;

    case "statements"_id: return visit_block(node);
    case "control_transfer_statement"_id:
      if (node.token("return"_id)) returns(visit_expecting(node.last(), result_));
      if (node.child("throw_keyword"_id)) visit(node.last());
      break;
    case "guard_statement"_id: visit_conditions(node); break;
    case "if_statement"_id:
    case "while_statement"_id: {
      const Scope inside = block();
      visit_conditions(node);
      break;
    }
    case "switch_statement"_id: visit_switch(node); break;
    case "for_statement"_id:
    case "catch_block"_id: {
      const Scope inside = block();
      const Node pattern = node.child("pattern"_id);
      if (node.is("catch_block"_id)) bind("error", literal("Error"));
      bind_pattern(pattern.all(), element_of(visit(node["collection"_id])),
                   node.is("for_statement"_id) && !pattern.token("case"_id));
      visit(node.child("where_clause"_id));
      visit(node.child("statements"_id));
      break;
    }
    default: return declare(node) ? ExprId::unknown : visit_literal(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_literal(Node node) {
  const ExprId wanted = expected(node);
  Exprs items;
  switch (node.type()) {
    case "nil"_id: return null();
    case "integer_literal"_id: return literal("Int");
    case "real_literal"_id: return literal("Double");
    case "boolean_literal"_id: return literal("Bool");
    case "line_string_literal"_id:
    case "multi_line_string_literal"_id:
    case "raw_string_literal"_id: visit_children(node); return literal("String");
    case "array_literal"_id:
      // An option set is its own element.
      for (const Node item : node) items.push_back(visit_expecting(item, fallback(element_of(wanted), wanted)));
      return literal("Swift.Array", {type_of(either(items))});
    case "dictionary_literal"_id:
      for (const Node item : node) {
        const ExprId value = visit_expecting(item, part(element_of(wanted), item.field() == "key"_id ? 0 : 1));
        if (items.size() < 2) items.push_back(type_of(value));
      }
      return literal("Swift.Dictionary", items);
    case "tuple_expression"_id:
      for (const Node item : node)
        if (item.field() == "value"_id)
          items.push_back(visit_expecting(item, node.token(","_id) ? part(wanted, items.size()) : wanted));
      return items.size() == 1 ? items[0] : tuple(items);
    default: return visit_operator(node);
  }
}

ExprId Adapter::visit_operator(Node node) {
  const ExprId wanted = expected(node);
  switch (node.type()) {
    case "as_expression"_id:
    case "check_expression"_id: {
      const ExprId named = instance(type(type_from(node.first().next())));
      visit_expecting(node.first(), named);
      return node.is("as_expression"_id) ? named : literal("Bool");
    }
    case "ternary_expression"_id: {
      visit(node["condition"_id]);
      const ExprId first = visit_expecting(node["if_true"_id], wanted);
      return fallback(first, visit_expecting(node["if_false"_id], fallback(wanted, first)));
    }
    case "assignment"_id:
    case "nil_coalescing_expression"_id:
    case "additive_expression"_id:
    case "multiplicative_expression"_id:
    case "equality_expression"_id:
    case "comparison_expression"_id: {
      const ExprId left = visit_expecting(node.first(), wanted);
      const ExprId right = node.first().next() ? visit_expecting(node.last(), left) : ExprId::unknown;
      return node.is("equality_expression"_id, "comparison_expression"_id) ? literal("Bool") : fallback(left, right);
    }
    case "conjunction_expression"_id:
    case "disjunction_expression"_id: visit_children(node); return literal("Bool");
    default: visit_children(node); return ExprId::unknown;
  }
}

void Adapter::visit_body(Node statements, ExprId result) {
  const Scoped own_result(result_, result);
  if (const Node only = statements.first(); only && !only.next()) {
    returns(visit_expecting(only, result));
  } else {
    visit(statements);
  }
}

// Names and calls.

ExprId Adapter::identifier(Node node, Space space) {
  const std::string_view text = plain_name(node);
  if (text == "Self") return type_of(self());
  // A local that holds a value does not hide a function that is called with labels.
  const bool has_labels = space == Space::callable && node.next().first().first()["name"_id];
  return has_labels ? nonlocal(text, space) : name(text, space);
}

/// The grammar reads `a + b.c()` as `(a + b).c()`. This visits `a` and returns `b`.
Node Adapter::rightmost(Node operand) {
  while (operand.is("additive_expression"_id, "multiplicative_expression"_id, "comparison_expression"_id,
                    "equality_expression"_id, "conjunction_expression"_id, "disjunction_expression"_id,
                    "nil_coalescing_expression"_id, "range_expression"_id, "infix_expression"_id,
                    "bitwise_operation"_id, "ternary_expression"_id, "try_expression"_id, "await_expression"_id,
                    "open_start_range_expression"_id) ||
         (operand.is("prefix_expression"_id) && !is_implicit_member(operand))) {
    const Node last = operand.last();
    for (const Node part : operand)
      if (part != last) visit(part);
    operand = last;
  }
  return operand;
}

/// `Module.Name`, unless a type of the module's name has such a member.
ExprId Adapter::module_member(Node qualifier, std::string_view text, Space space, ExprId nested) {
  if (std::find(imports_.begin(), imports_.end(), qualifier.text()) == imports_.end()) return nested;
  return fallback(nested, member(module(qualifier.text()), text, space));
}

ExprId Adapter::designate(Node node, Space space, ExprId wanted, Node& at) {
  if (node.is("simple_identifier"_id)) {
    const ExprId value = identifier(node, space);
    if (local(plain_name(node)) != value) at = node;
    return value;
  }
  if (node.is("user_type"_id)) return named_type(node, &at);
  const bool is_implicit = is_implicit_member(node);
  if (!is_implicit && !node.is("navigation_expression"_id)) return visit_expecting(node, wanted);

  const Node word = is_implicit ? node["target"_id] : node["suffix"_id].first();
  const Node target = is_implicit ? Node() : rightmost(node.first());
  // Where nothing is known to be wanted, it is outside code that wants it.
  const ExprId object =
      is_implicit ? fallback(type_of(wanted), package(hash_of("."))) : visit_expecting(target, wanted);
  if (word.is("integer_literal"_id)) return part(object, word.text()[0] - '0');
  if (word.text() == "self") return object;
  at = word;
  if (word.text() == "init")
    return is_implicit && space == Space::callable ? object : member(object, kConstructor, space);
  return module_member(target, plain_name(word), space, member(object, plain_name(word), space));
}

Argument Adapter::argument(Node node) {
  const Node value = node.is("value_argument"_id) ? node["value"_id] : node;
  Argument read{value, plain_name(node["name"_id].first())};
  const Node head = leftmost(value.is("ternary_expression"_id) ? value["if_true"_id]
                             : value.is("array_literal"_id)    ? value.first()
                                                               : value);
  if (value.is("lambda_literal"_id) || is_key_path(value)) {
    read.stand_in = lambda_shape();
  } else if (is_implicit_member(head)) {
    read.stand_in = ExprId::unknown;
  }
  return read;
}

ExprId Adapter::visit_call(Node node) {
  const ExprId wanted = expected(node);
  // In `f(x) { … }` the grammar sometimes sees a call of the result of `f(x)`.
  const Node inner = node.first();
  const bool is_split = inner.is("call_expression"_id) && node.last().first().is("lambda_literal"_id) &&
                        inner.last().last().token("("_id);
  const Node function = rightmost(is_split ? inner.first() : inner);
  std::vector<Argument> arguments;
  bool is_subscript = false;
  bool only_names = false;
  for (const Node suffix : {is_split ? inner.last() : Node(), node.last()}) {
    std::string_view label;
    for (const Node part : suffix) {
      if (part.is("simple_identifier"_id)) label = part.text();
      if (part.is("lambda_literal"_id)) arguments.push_back({part, label, lambda_shape()});
      if (!part.is("value_arguments"_id)) continue;
      is_subscript = static_cast<bool>(part.token("["_id));
      only_names = static_cast<bool>(part.first()["reference_specifier"_id]);
      for (const Node given : part) arguments.push_back(argument(given));
    }
  }
  if (only_names) return visit(function);
  if (is_subscript) {
    const ExprId whole = visit(function);
    refer(member(whole, "subscript"), node.last());
    for (const Argument& index : arguments) visit(index.value);
    const bool is_slice =
        !arguments.empty() &&
        arguments[0].value.is("range_expression"_id, "open_start_range_expression"_id, "open_end_range_expression"_id);
    return is_slice ? whole : protocol(whole, "subscript");
  }
  if (function.is("array_literal"_id, "dictionary_literal"_id)) {
    // `[Item]()`
    const Exprs items = visit_each(function);
    for (const Argument& given : arguments) visit(given.value);
    return literal(items.size() == 1 ? "Swift.Array" : "Swift.Dictionary", items);
  }
  Node at;
  const ExprId callee = designate(function, Space::callable,
                                  function.is("lambda_literal"_id) ? signature(type_of(wanted), {}) : wanted, at);
  return call(callee, at, arguments);
}

ExprId Adapter::visit_closure(Node node) {
  constexpr std::string_view kShorthands[] = {"$0", "$1", "$2"};
  const ExprId wanted = expected(node);
  const Scope inside = enter_lambda(wanted);
  for (const Node capture : node["captures"_id])
    if (const Node value = capture["value"_id]) bind(capture["name"_id].text(), visit(value));
  const Node header = node["type"_id];
  const Node parameters = header.child("lambda_function_type_parameters"_id);
  std::size_t position = 0;
  for (const Node one : parameters) {
    // Several names may take one tuple apart.
    const ExprId piece = parameters.first().next() ? part(parameter(wanted, 0), position) : ExprId::unknown;
    add_parameter({.name = plain_name(one["name"_id]), .type = type(type_from(one.first())), .value = piece});
    if (position++ == 0 && piece != ExprId::unknown && !type_from(one.first()))
      bind(plain_name(one["name"_id]), fallback(piece, parameter(wanted, 0)));
  }
  if (!header)
    for (const std::string_view shorthand : kShorthands) bind(shorthand, parameter(wanted, position++));
  const ExprId declared = instance(type(type_from(header.first())));
  returns(declared);
  visit_body(node.child("statements"_id), fallback(declared, result(wanted)));
  return lambda();
}

ExprId Adapter::visit_key_path(Node node, ExprId root) {
  if (node.is("key_path_expression"_id)) {
    const Node named = node.child("type_identifier"_id);
    return named ? instance(read(named, Space::type)) : root;
  }
  const ExprId object = node ? visit_key_path(node.first(), root) : ExprId::unknown;
  const Node word = node["suffix"_id].first();
  return word && word.text() != "self" ? refer(member(object, word.text()), word) : object;
}

// Patterns.

/// Reads a pattern's tokens from the cursor to their end, or to the `=` of a condition.
/// With `binds`, a bare name is a new variable.
void Adapter::bind_pattern(Node::Cursor<true> cursor, ExprId value, bool binds) {
  ExprId parts = value;  // A tuple, or the case whose payload follows.
  bool is_case = false;
  std::size_t position = 0;
  bool in_parentheses = false;
  Node before;
  for (; *cursor && !(*cursor).is("="_id); before = *cursor, ++cursor) {
    const Node node = *cursor;
    const Node next = following(cursor);
    if (node.is("value_binding_pattern"_id)) binds = true;
    if (node.is("("_id)) in_parentheses = true;
    if (node.is("pattern"_id)) {
      const ExprId inner = in_parentheses     ? (is_case ? parameter(parts, position) : part(parts, position))
                           : next.is("as"_id) ? instance(type(type_from(node)))
                                              : value;
      bind_pattern(node.all(), inner, binds);
      ++position;
    } else if (node.is("user_type"_id) && !before.is("as"_id)) {
      value = type(node);
    } else if (node.is("simple_identifier"_id) && before.is("."_id)) {
      parts = refer(member(value, plain_name(node)), node);
      is_case = true;
    } else if (node.is("simple_identifier"_id) && (binds || next.is(":"_id))) {
      if (!next.is(":"_id)) bind(plain_name(node), value);
    } else if (!node.is_token() && !node.is("user_type"_id, "type_annotation"_id)) {
      visit_expecting(node, value);
    }
  }
}

/// The conditions of `if`, `guard` and `while` lie flat among the statement's children.
void Adapter::visit_conditions(Node statement) {
  const ExprId wanted = expected(statement);
  std::optional<Node::Cursor<true>> pattern;  // The start of one that waits for its value.
  bool is_value = false;
  for (Node::Cursor<true> cursor = statement.all(); *cursor; ++cursor) {
    const Node part = *cursor;
    if (part.is("value_binding_pattern"_id, "case"_id) && !pattern) {
      const Node next = part.next() ? following(++Node::Cursor<true>(cursor)) : Node();
      // `if let name` keeps the value that it had.
      if (part.is("case"_id) || next.is("="_id, "type_annotation"_id)) pattern = cursor;
    } else if (pattern && !is_value) {
      is_value = part.is("="_id);
    } else if (pattern && !part.is_token() && !part.is_comment()) {
      const Node annotation = (**pattern).next().next();
      const ExprId declared = annotation.is("type_annotation"_id) ? instance(type(annotation)) : ExprId::unknown;
      const ExprId value = visit_expecting(part, declared);
      bind_pattern(*pattern, declared != ExprId::unknown ? declared : value, false);
      pattern.reset();
      is_value = false;
    } else if (part.is("statements"_id) && !part.first().next()) {
      const Scope inside = block();
      visit_expecting(part.first(), wanted);
    } else if (!part.is_token()) {
      visit_expecting(part, part.is("if_statement"_id) ? wanted : ExprId::unknown);
    }
  }
}

void Adapter::visit_switch(Node node) {
  const ExprId wanted = expected(node);
  const ExprId subject = visit(node["expr"_id]);
  for (const Node entry : node) {
    if (!entry.is("switch_entry"_id)) continue;
    const Scope inside = block();
    for (const Node part : entry) {
      if (part.is("switch_pattern"_id)) {
        bind_pattern(part.first().all(), subject, false);
      } else {
        const bool is_result = part.is("statements"_id) && !part.first().next();
        is_result ? visit_expecting(part.first(), wanted) : visit(part);
      }
    }
  }
}

}  // namespace pmm::swift
