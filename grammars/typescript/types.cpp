// Types, as TypeScript and JSDoc write them.
#include "grammars/typescript/adapter.hpp"
#include "support/text.hpp"

namespace pmm::typescript {
namespace {

constexpr auto npos = std::string_view::npos;

Node doc_comment(Node node) {
  for (int level = 0; level < 4; ++level) {
    if (const Node before = node.previous(); before.is_comment()) return before;
    node = node.parent();
    if (!node.is("variable_declarator"_id, "lexical_declaration"_id, "variable_declaration"_id, "export_statement"_id,
                 "assignment_expression"_id, "expression_statement"_id, "pair"_id, "field_definition"_id))
      break;
  }
  return {};
}

/// The end of the text if there is none.
std::size_t closing_brace(std::string_view text, std::size_t at) {
  for (int depth = 0; at < text.size(); ++at) {
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) break;
  }
  return at;
}

/// Calls `take` with the type and the following word of each `@tag {type} word`, until it returns true.
template <class Take>
void each_tag(std::string_view comment, std::string_view tag, const Take& take) {
  for (std::size_t at = 0; (at = comment.find(tag, at)) != npos; ++at) {
    const std::size_t open = comment.find_first_not_of("s ", at + tag.size());
    if (open == npos || comment[open] != '{') continue;
    const std::size_t close = closing_brace(comment, open);
    const std::string_view rest = comment.substr(std::min(comment.find_first_not_of("} [", close), comment.size()));
    if (take(comment.substr(open + 1, close - open - 1), rest.substr(0, rest.find_first_of(" \r\n]=*")))) return;
    at = close;
  }
}

}  // namespace

void Adapter::declare_generics(Node list) {
  for (const Node item : list) {
    const DefId id = type_parameter(item["name"_id].text());
    add_base(id, type(item["constraint"_id].first()));
    set_type(id, type(item["value"_id].first()));
  }
}

ExprId Adapter::generic(std::string_view text, ExprId base, const Exprs& arguments) {
  if (arguments.size() == 1 && (text == "ReturnType" || text == "InstanceType"))
    return type_of(result(instance(arguments[0])));
  if (arguments.size() == 1 && text == "Awaited") return type_of(unwrap(instance(arguments[0]), kAwait));
  return apply(base, arguments);
}

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "type_annotation"_id:
    case "parenthesized_type"_id:
    case "readonly_type"_id:
    case "optional_type"_id:
    case "rest_type"_id:
    case "type_predicate_annotation"_id: return type(node.first());
    case "required_parameter"_id:
    case "optional_parameter"_id: return type(node["type"_id]);
    // A guard gives a truth value, and with it the type of its subject.
    case "type_predicate"_id: return tuple({builtin("Boolean"), type(node["type"_id])});
    case "identifier"_id:
    case "type_identifier"_id: return refer(name(node.text(), Space::type), node);
    case "nested_identifier"_id:
    case "nested_type_identifier"_id:
      return refer(member(type(node.first()), node.last().text(), Space::type), node.last());
    case "member_expression"_id:
      return refer(
          member(node.first().is("call_expression"_id) ? unwrap(visit(node.first()), kAwait) : type(node.first()),
                 node.last().text(), Space::type),
          node);
    case "generic_type"_id:
      return generic(node["name"_id].text(), type(node["name"_id]), types(node["type_arguments"_id]));
    case "predefined_type"_id:
      return is_one_of(node.text(), {"any", "unknown", "object"}) ? ExprId::unknown
             : is_one_of(node.text(), {"void", "never"}) ? null()
                                                         : builtin(node.text() == "string" ? "String" : "Number");
    case "literal_type"_id:
      return node.first().is("null"_id, "undefined"_id) ? null()
                                                        : builtin(node.first().is("string"_id) ? "String" : "Number");
    case "this_type"_id: return type_of(self());
    case "array_type"_id: return array_of(type(node.first()));
    case "tuple_type"_id: return tuple(types(node));
    case "union_type"_id:
    case "intersection_type"_id: return either(types(node));
    case "conditional_type"_id:
      type(node["left"_id]);
      type(node["right"_id]);
      return either({type(node["consequence"_id]), type(node["alternative"_id])});
    case "type_query"_id: return type_of(visit(node.first()));
    case "lookup_type"_id: {
      const ExprId object = instance(type(node.first()));
      const Node key = node.last().first();
      type(node.last());
      return type_of(key.is("string"_id) ? member(object, unquoted(key)) : protocol(object, kIndex));
    }
    case "function_type"_id:
    case "constructor_type"_id: {
      const Scope around = node["type_parameters"_id] ? enter(define({.kind = Kind::function})) : block();
      const Scope inside = enter_lambda({});
      const ExprId result = function_header(node, {});
      return signature(result, parameter_types());
    }
    case "object_type"_id: {
      const DefId id = define({.kind = Kind::interface});
      declare_members(id, node);
      return def(id);
    }
    case "infer_type"_id: return ExprId::unknown;
    default: types(node); return ExprId::unknown;
  }
}

ExprId Adapter::written_type(std::span<const std::string_view> path, const Exprs& arguments) {
  constexpr std::string_view kImport = "import(";
  if (path.empty() || is_one_of(lower(path[0]), {"any", "*", "object", "unknown", "function"})) return ExprId::unknown;
  if (is_one_of(path[0], {"null", "undefined", "void"})) return null();
  ExprId base = path[0].starts_with(kImport) ? module(unquoted(path[0])) : nonlocal(path[0]);
  for (const std::string_view part : path.subspan(1)) base = member(base, part);
  return apply(base, arguments);
}

ExprId Adapter::documented(Node node, std::string_view tag, std::string_view name) {
  ExprId found{};
  each_tag(is_javascript_ ? doc_comment(node).text() : "", tag, [&](std::string_view text, std::string_view word) {
    if (!name.empty() && word != name) return false;
    found = written(text);
    return true;
  });
  return found;
}

void Adapter::declare_typedefs(Node comment) {
  each_tag(comment.text(), "@typedef", [&](std::string_view text, std::string_view word) {
    const ExprId meant = written(text);
    const DefId id =
        define({.kind = meant == ExprId::unknown ? Kind::interface : Kind::alias, .text = word}, meant, {});
    export_as(word, def(id));
    each_tag(meant == ExprId::unknown ? comment.text() : "", "@property",
             [&](std::string_view held, std::string_view property) {
               define({.kind = Kind::field, .text = property, .within = id}, written(held), {});
               return false;
             });
    return false;
  });
}

}  // namespace pmm::typescript
