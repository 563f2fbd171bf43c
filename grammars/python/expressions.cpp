// Statements, expressions and annotations.
#include <utility>

#include "grammars/common/conventions.hpp"
#include "grammars/python/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::python {
namespace {

std::string_view operator_method(Node token) {
  switch (token.type()) {
    case "+"_id: return "__add__";
    case "-"_id: return "__sub__";
    case "*"_id: return "__mul__";
    case "/"_id: return "__truediv__";
    case "|"_id: return "__or__";
    case "&"_id: return "__and__";
    case "@"_id: return "__matmul__";
    default: return "__mod__";
  }
}

/// The built-in that an alias of `typing` stands for.
std::string_view plain_name(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
      {"List", "list"},   {"Dict", "dict"},        {"Set", "set"},     {"FrozenSet", "set"}, {"frozenset", "set"},
      {"Deque", "deque"}, {"DefaultDict", "dict"}, {"Tuple", "tuple"}, {"Type", "type"}};
  for (const auto& [alias, plain] : kAliases)
    if (alias == text) return plain;
  return text;
}

}  // namespace

Argument Adapter::argument(Node node) {
  if (node.is("list_splat"_id, "dictionary_splat"_id)) return {node, {}, spread()};
  Argument argument{node};
  if (node.is("keyword_argument"_id)) argument = {node["value"_id], node["name"_id].text()};
  if (argument.value.is("lambda"_id)) argument.stand_in = lambda_shape();
  return argument;
}

ExprId Adapter::visit(Node node) {
  switch (node.type()) {
    case "import_statement"_id: import_modules(node); break;
    case "import_from_statement"_id: import_names(node); break;
    case "class_definition"_id: declare_class(node, {}); break;
    case "function_definition"_id: declare_function(node, {}); break;
    case "decorated_definition"_id: {
      const Node inner = node["definition"_id];
      inner.is("class_definition"_id) ? declare_class(inner, node) : declare_function(inner, node);
      break;
    }
    case "type_alias_statement"_id: {
      const Node left = node["left"_id].first();
      const DefId id =
          define({.kind = Kind::alias, .node = node, .name = left.is("generic_type"_id) ? left.first() : left});
      const Scope inside = enter(id);
      declare_generics(left.child("type_parameter"_id));
      set_type(id, type(node["right"_id]));
      break;
    }
    case "global_statement"_id:
      for (const Node item : node) globals_.insert(item.text());
      break;
    case "assignment"_id: return visit_assignment(node);
    case "named_expression"_id: {
      const ExprId value = visit(node["value"_id]);
      assign(node["name"_id], {}, value);
      return value;
    }
    case "if_statement"_id: visit_if(node); break;
    case "assert_statement"_id:
      visit_children(node);
      assume_outcome(node.first(), true);
      break;
    case "for_statement"_id:
    case "for_in_clause"_id: {
      assign_anew(node["left"_id], next_of(visit(node["right"_id])));
      const Scoped looping(in_branch_, true);
      visit(node["body"_id]);
      visit(node["alternative"_id]);
      break;
    }
    case "while_statement"_id:
    case "except_clause"_id: {
      const Scoped branching(in_branch_, true);
      visit_children(node);
      break;
    }
    case "as_pattern"_id: {
      const ExprId value = visit(node.first());
      const std::string_view method = node.parent().parent().parent().token("async"_id) ? "__aenter__" : "__enter__";
      assign_anew(node["alias"_id], node.parent().is("except_clause"_id) ? instance(value) : unwrap(value, method));
      break;
    }
    case "case_clause"_id: {
      const Scope inside = block();
      for (const Node part : node)
        part.is("case_pattern"_id) ? visit_match_pattern(part, {}) : static_cast<void>(visit(part));
      break;
    }
    case "return_statement"_id: returns(visit_children(node)); break;
    case "yield"_id:
      if (const ExprId value = visit_children(node); !node.token("from"_id)) returns(literal("Generator", {value}));
      break;
    default: return visit_expression(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::visit_expression(Node node) {
  switch (node.type()) {
    case "identifier"_id: return identifier(node, Space::value);
    case "attribute"_id: return attribute(node, Space::value);
    case "call"_id: return visit_call(node);
    case "subscript"_id: {
      const ExprId object = visit(node["value"_id]);
      const Node index = node["subscript"_id];
      for (Node item = index; item; item = item.next()) visit(item);
      if (index.is("slice"_id)) return object;
      const ExprId item = protocol(object, "__getitem__");
      return index.is("integer"_id) && index.text().size() == 1 ? fallback(part(object, index.text()[0] - '0'), item)
                                                                : item;
    }
    case "await"_id: return unwrap(visit(node.first()), "__await__");
    case "parenthesized_expression"_id: return visit_children(node);
    case "conditional_expression"_id: {
      const Node condition = node.nth(1);
      visit(condition);
      return either({visit_branch(condition, true, node.first()), visit_branch(condition, false, node.nth(2))});
    }
    case "boolean_operator"_id: return visit_logical(node);
    case "binary_operator"_id: {
      const ExprId left = visit(node["left"_id]);
      const ExprId right = visit(node["right"_id]);
      return operation(left, right, operator_method(node["operator"_id]));
    }
    case "lambda"_id: {
      const Scope inside = enter_lambda(expected(node));
      declare_parameters(node["parameters"_id], {});
      returns(visit(node["body"_id]));
      return lambda();
    }
    case "tuple"_id:
    case "expression_list"_id: return tuple(visit_each(node));
    case "list"_id: return literal("list", {either(visit_each(node))});
    case "set"_id: return literal("set", {either(visit_each(node))});
    case "dictionary"_id: {
      Exprs values;
      for (const Node pair : node) values.push_back(visit_children(pair));
      return literal("dict", {ExprId::unknown, either(values)});
    }
    case "list_comprehension"_id: return comprehension(node, "list");
    case "set_comprehension"_id: return comprehension(node, "set");
    case "generator_expression"_id: return comprehension(node, "Generator");
    case "dictionary_comprehension"_id: return comprehension(node, "dict");
    case "string"_id:
      for (const Node part : node)
        if (part.is("interpolation"_id)) visit_children(part);
      return literal("str");
    case "concatenated_string"_id: return visit_children(node);
    case "integer"_id:
    case "float"_id: return literal("int");
    case "true"_id:
    case "false"_id: return literal("bool");
    case "none"_id: return null();
    case "keyword_argument"_id: return visit(node["value"_id]);
    case "future_import_statement"_id:
    case "nonlocal_statement"_id: break;
    default: visit_children(node);
  }
  return ExprId::unknown;
}

ExprId Adapter::identifier(Node node, Space space) {
  // A class body sees its own names so far, but its methods do not.
  if (scope_kind() == Kind::class_ && !in_function())
    if (const std::optional<DefId> own = find(scope(), node.text())) return refer(def(*own), node);
  return space == Space::value ? read(node) : name(node.text(), space);
}

ExprId Adapter::attribute(Node node, Space space) {
  constexpr std::size_t kMaxModuleBytes = 200;
  if (!imported_modules_.empty() && node.text().size() < kMaxModuleBytes && imported_modules_.contains(node.text()))
    return module(node.text());
  const ExprId value = member(visit(node["object"_id]), node["attribute"_id].text(), space);
  return space == Space::value ? refer(value, node["attribute"_id]) : value;
}

ExprId Adapter::visit_call(Node node) {
  const Node function = node["function"_id];
  const Node named = last_name(function);
  const Node arguments = node["arguments"_id];
  if (function.text() == "super") return super();
  if (named.text() == "cast" && arguments.count() == 2) {
    visit(arguments.last());
    return instance(type(arguments.first()));
  }
  if (function.text() == "type" && arguments.count() == 1) return type_of(visit(arguments.first()));
  if (named.text() == "__class__") return instance(type_of(visit(function["object"_id])));
  note_call_route(node);

  const ExprId callee = function.is("identifier"_id)  ? identifier(function, Space::callable)
                        : function.is("attribute"_id) ? attribute(function, Space::callable)
                        : function.is("subscript"_id) && is_capitalised(last_name(function["value"_id]).text())
                            ? type(function)
                            : visit(function);
  if (arguments.is("generator_expression"_id)) return call_with(callee, named, {visit(arguments)});
  return call(callee, named, arguments);
}

ExprId Adapter::comprehension(Node node, std::string_view collection) {
  const Scope inside = enter_lambda({});
  for (const Node clause : node) {
    if (clause.field() != "body"_id) visit(clause);
    if (clause.is("if_clause"_id)) assume_outcome(clause.first(), true);
  }
  const Node body = node["body"_id];
  if (!body.is("pair"_id)) return literal(collection, {visit(body)});
  return literal(collection, {visit(body["key"_id]), visit(body["value"_id])});
}

ExprId Adapter::generic(std::string_view written, ExprId base, Exprs arguments) {
  const std::string_view plain = plain_name(written);
  if (arguments.empty()) {
    if (written == "Self") return type_of(self());
    if (is_one_of(written, {"Any", "object", "Final", "ClassVar", "Callable", "Type", "type"})) return ExprId::unknown;
    return written == "None" ? null() : plain != written ? builtin(plain) : base;
  }
  if (is_one_of(plain, {"Optional", "Union"})) return either(arguments);
  if (is_one_of(plain, {"ClassVar", "Final", "Annotated", "Required", "NotRequired", "InitVar", "Mapped"}))
    return arguments[0];
  if (plain == "Literal") return builtin("str");
  if (plain == "type") return type_of(arguments[0]);
  if (plain == "Callable") return signature(arguments.back(), {arguments.begin(), arguments.end() - 1});
  if (plain == "tuple") return arguments.back() == spread() ? builtin("Sequence", {arguments[0]}) : tuple(arguments);
  return apply(plain != written ? builtin(plain) : base, arguments);
}

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "type"_id:
    case "parenthesized_expression"_id: return type(node.first());
    case "ellipsis"_id: return spread();
    case "string"_id: return written(unquoted(node));
    case "union_type"_id:
    case "binary_operator"_id: return either({type(node.first()), type(node.last())});
    case "member_type"_id: return refer(member(type(node.first()), node.last().text()), node);
    case "identifier"_id:
    case "attribute"_id: return generic(last_name(node).text(), visit(node), {});
    case "generic_type"_id:
    case "subscript"_id: {
      const Node head = node.first();
      const bool is_literal = last_name(head).text() == "Literal";
      Exprs arguments;
      for (const Node item : node.is("subscript"_id) ? node : node.last()) {
        const Node inner = item.is("type"_id) ? item.first() : item;
        if (item == head) continue;
        if (!inner.is("list"_id)) arguments.push_back(is_literal ? visit(inner) : type(inner));
        for (const Node parameter : inner.is("list"_id) ? inner : Node()) arguments.push_back(type(parameter));
      }
      return generic(last_name(head).text(), visit(head), arguments);
    }
    default: return node ? visit(node) : ExprId::unknown;
  }
}

ExprId Adapter::written_type(std::span<const std::string_view> path, const Exprs& arguments) {
  if (path.empty()) return spread();  // `...`
  ExprId base = nonlocal(path[0]);
  for (const std::string_view part : path.subspan(1)) base = member(base, part);
  return generic(path.back(), base, arguments);
}

}  // namespace pmm::python
