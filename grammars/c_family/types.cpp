// Types, declarators and qualified names. A reference is the thing itself, and an array is a pointer.
#include "grammars/c_family/adapter.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

constexpr std::size_t kMaxArgumentBytes = 64;

/// One spelling for each basic type, as on a 64-bit Unix.
std::string_view basic_name(std::string_view text) {
  switch (syntax_id(text)) {
    case "size_t"_id:
    case "uint64_t"_id:
    case "uintptr_t"_id: return "unsigned long";
    case "ssize_t"_id:
    case "int64_t"_id:
    case "intptr_t"_id:
    case "ptrdiff_t"_id: return "long";
    case "uint32_t"_id: return "unsigned";
    case "int32_t"_id: return "int";
    case "uint16_t"_id: return "unsigned short";
    case "int16_t"_id: return "short";
    case "uint8_t"_id: return "unsigned char";
    case "int8_t"_id: return "signed char";
    default: return text;
  }
}

std::string_view sized_name(std::string_view text) {
  const bool is_unsigned = text.contains("unsigned");
  if (text.contains("double")) return "long double";
  if (text.contains("char")) return is_unsigned ? "unsigned char" : "signed char";
  if (text.contains("short")) return is_unsigned ? "unsigned short" : "short";
  if (text.find("long") != text.rfind("long")) return is_unsigned ? "unsigned long long" : "long long";
  if (text.contains("long")) return is_unsigned ? "unsigned long" : "long";
  return is_unsigned ? "unsigned" : "int";
}

Node inner_declarator(Node node) {
  if (node.is("attributed_declarator"_id)) return node.first();
  const Node named = node["declarator"_id];
  return named || !node.is("reference_declarator"_id, "abstract_reference_declarator"_id, "parenthesized_declarator"_id,
                           "abstract_parenthesized_declarator"_id, "variadic_declarator"_id)
             ? named
             : node.last();
}

}  // namespace

Node whole_of(Node node) {
  while (node.parent().is("template_declaration"_id, "friend_declaration"_id, "type_definition"_id))
    node = node.parent();
  return node;
}

std::pair<Node, bool> peek_declarator(Node node) {
  bool is_function = false;
  for (;;) {
    if (node.is("function_declarator"_id)) is_function = true;
    if (node.is("pointer_declarator"_id, "array_declarator"_id, "block_pointer_declarator"_id)) is_function = false;
    const Node inner = node.is("reference_declarator"_id, "parenthesized_declarator"_id, "variadic_declarator"_id)
                           ? node.last()
                       : node.is("attributed_declarator"_id) ? node.first()
                                                             : node["declarator"_id];
    if (simple_name(node).is("operator_cast"_id)) return {node, true};
    if (!inner) return {node, is_function};
    node = inner;
  }
}

Node simple_name(Node name) {
  while (name.is("qualified_identifier"_id, "template_type"_id, "template_function"_id, "template_method"_id,
                 "dependent_name"_id))
    name = name.is("dependent_name"_id) ? name.first() : name["name"_id];
  return name;
}

std::string specialised_name(Node name) {
  std::string text(simple_name(name).text());
  for (const Node argument : name["arguments"_id]) {
    const Node named = simple_name(argument["type"_id]);
    text.append(",")
        .append((named ? named : argument).text().substr(0, kMaxArgumentBytes))
        .append(argument["declarator"_id] ? "*" : "");
  }
  return text;
}

bool has_specifier(Node declaration, std::string_view word) {
  const bool comes_last = declaration.is("function_declarator"_id, "abstract_function_declarator"_id);
  for (const Node part : declaration) {
    if (part.field() == "declarator"_id && !comes_last) break;
    if (part.is("storage_class_specifier"_id, "type_qualifier"_id) && part.text() == word) return true;
  }
  return false;
}

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "primitive_type"_id: return basic(basic_name(node.text()));
    case "sized_type_specifier"_id: return basic(sized_name(node.text()));
    case "type_identifier"_id:
    case "identifier"_id:
    case "template_type"_id:
    case "qualified_identifier"_id: return qualified(node, Space::type);
    case "struct_specifier"_id:
    case "union_specifier"_id:
    case "class_specifier"_id:
    case "enum_specifier"_id: return node["body"_id] ? define_type(node) : type(node["name"_id]);
    case "type_descriptor"_id: {
      const Declarator declared = read_declarator(node["declarator"_id], base_type(node));
      return declared.function ? function_type(declared.function, declared.type) : declared.type;
    }
    case "dependent_type"_id:
    case "trailing_return_type"_id: return type(node.first());
    case "macro_type_specifier"_id: return type(node["type"_id]);
    case "decltype"_id: return type_of(visit(node.first()));
    default: return ExprId::unknown;
  }
}

ExprId Adapter::base_type(Node declaration) {
  const ExprId named = type(declaration["type"_id]);
  return !is_plain_c_ && has_specifier(declaration, "const") ? read_only(named) : named;
}

ExprId Adapter::function_type(Node declarator, ExprId result) {
  Exprs parameters;
  for (const Node parameter : declarator["parameters"_id])
    if (parameter.text() != "void")
      parameters.push_back(read_declarator(parameter["declarator"_id], base_type(parameter)).type);
  return signature(result, parameters);
}

Adapter::Declarator Adapter::read_declarator(Node node, ExprId base) {
  Declarator declared{.type = base};
  // What points to a function is a variable.
  const auto point = [&] {
    declared.type = declared.function ? function_type(declared.function, declared.type) : pointer_to(declared.type);
    declared.function = {};
    declared.is_indirect = true;
  };
  for (; node; node = inner_declarator(node)) {
    switch (node.type()) {
      case "init_declarator"_id: declared.value = node["value"_id]; break;
      case "array_declarator"_id:
      case "abstract_array_declarator"_id: visit(node["size"_id]); [[fallthrough]];
      case "pointer_declarator"_id:
      case "block_pointer_declarator"_id:
      case "abstract_block_pointer_declarator"_id:
      case "abstract_pointer_declarator"_id: point(); break;
      case "reference_declarator"_id:
      case "abstract_reference_declarator"_id:
        declared.is_indirect = true;
        declared.wants_temporary = static_cast<bool>(node.token("&&"_id));
        break;
      case "function_declarator"_id:
      case "abstract_function_declarator"_id: declared.function = node; break;
      case "parenthesized_declarator"_id:
      case "abstract_parenthesized_declarator"_id:
      case "attributed_declarator"_id:
      case "variadic_declarator"_id: break;
      default:
        declared.name = node;
        if (const Node cast = simple_name(node); cast.is("operator_cast"_id)) {
          const Declarator result = read_declarator(cast["declarator"_id], base_type(cast));
          declared.function = result.function;
          declared.type = result.type;
        }
        return declared;
    }
  }
  return declared;
}

Exprs Adapter::template_arguments(Node list) {
  Exprs arguments;
  for (const Node argument : list) {
    const bool is_type = argument.is("type_descriptor"_id);
    const ExprId given = is_type ? type(argument) : visit(argument);
    arguments.push_back(is_type ? given : ExprId::unknown);
  }
  return arguments;
}

/// Records a reference to each part, but leaves the last to a caller that asks for its node.
ExprId Adapter::qualified(Node node, Space space, Node* last_name) {
  std::optional<ExprId> outer;
  const bool is_standard = node["scope"_id].text() == "std";
  const auto step = [&](Node part, Space wanted, bool is_reference) {
    if (part.is("decltype"_id)) return type(part);
    if (part.is("dependent_name"_id)) part = part.first();
    const Node word = simple_name(part);
    const auto find = [&](std::string_view text) { return outer ? member(*outer, text, wanted) : name(text, wanted); };
    const ExprId found = find(word.text());
    if (is_reference) mention(found, word);
    if (word == part) return found;
    const ExprId general = apply(found, template_arguments(part["arguments"_id]));
    return is_standard ? general : fallback(find(specialised_name(part)), general);
  };
  for (; node.is("qualified_identifier"_id); node = node["name"_id])
    outer = node["scope"_id] ? step(node["scope"_id], Space::type, !is_standard) : package("");
  if (last_name != nullptr) *last_name = simple_name(node);
  if (outer && basic_name(node.text()) != node.text()) return basic(basic_name(node.text()));
  return step(node, space, last_name == nullptr);
}

ExprId Adapter::number(std::string_view text) {
  const bool is_hex = text.contains("x") || text.contains("X");
  if (!is_hex && text.find_first_of(".eE") != std::string_view::npos)
    return instance(basic(text.ends_with('f') || text.ends_with('F') ? "float" : "double"));
  const std::string suffix = lower(text.substr(text.find_last_not_of("uUlL") + 1));
  const std::string spelled =
      std::string(suffix.contains("u") ? "unsigned " : "") + (suffix.contains("ll")  ? "long long"
                                                              : suffix.contains("l") ? "long"
                                                                                     : "");
  return instance(basic(sized_name(spelled)));
}

}  // namespace pmm::c_family
