// Types, extensions, functions and properties. All modules share the family's root package, as Objective-C does.

#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "grammars/swift/adapter.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::swift {
namespace {

Node modifiers_of(Node declaration) { return declaration.first().is("modifiers"_id) ? declaration.first() : Node(); }

bool has_modifier(Node declaration, std::string_view word) {
  for (const Node modifier : modifiers_of(declaration))
    if (modifier.text() == word) return true;
  return false;
}

Node attribute(Node declaration, std::string_view name) {
  for (const Node modifier : modifiers_of(declaration))
    if (modifier.is("attribute"_id) && modifier.first().text() == name) return modifier;
  return {};
}

/// A package's targets are the folders in `Sources`, and an Xcode project's are conventionally at the top.
std::string_view module_of(std::string_view path) {
  constexpr std::string_view kSources = "Sources/";
  if (const std::size_t at = path.rfind(kSources); at != std::string_view::npos) {
    const std::string_view rest = path.substr(at + kSources.size());
    path = rest.contains("/") || at == 0 ? rest : name_of(path.substr(0, at - 1));
  }
  return path.substr(0, path.find('/'));
}

std::string_view label_of(Node parameter) {
  const std::string_view label = plain_name(parameter.child("simple_identifier"_id));
  return label == "_" ? "" : label;
}

}  // namespace

Node type_from(Node node) {
  while (node && !node.is("user_type"_id, "optional_type"_id, "array_type"_id, "dictionary_type"_id, "tuple_type"_id,
                          "function_type"_id, "opaque_type"_id, "existential_type"_id, "metatype"_id,
                          "protocol_composition_type"_id))
    node = node.next();
  return node;
}

std::string_view plain_name(Node identifier) {
  const std::string_view text = identifier.text();
  if (text.size() > 2 && text[0] == '`') return text.substr(1, text.size() - 2);
  return text.size() > 1 && text[0] == '$' && !is_digit(text[1]) ? text.substr(1) : text;
}

void Adapter::visit_file(Node root) {
  const bool is_library = is_prelude(path());
  set_home(language().package(is_library ? "Swift" : ""));
  if (!is_library) alias(DefId::file, residents_key(module_key(module_of(path()))));
  if (name_of(path()) == "main.swift") mark(DefId::file, Symbol::entry);
  visit_children(root);
}

bool Adapter::declare(Node node) {
  switch (node.type()) {
    case "import_declaration"_id:
      imports_.push_back(node.child("identifier"_id).first().text());
      depend(module(imports_.back()), node, imports_.back());
      break;
    case "class_declaration"_id:
    case "protocol_declaration"_id: declare_type(node); break;
    case "typealias_declaration"_id:
    case "associatedtype_declaration"_id: declare_alias(node); break;
    case "enum_entry"_id: declare_cases(node); break;
    case "function_declaration"_id:
    case "protocol_function_declaration"_id:
    case "init_declaration"_id:
    case "deinit_declaration"_id:
    case "subscript_declaration"_id: declare_function(node); break;
    case "property_declaration"_id:
    case "protocol_property_declaration"_id: declare_properties(node); break;
    default: return false;
  }
  return true;
}

Definition Adapter::definition(Kind kind, Node node, Node name, Node body) {
  const bool is_private = has_modifier(node, "private") || has_modifier(node, "fileprivate");
  return {.kind = kind,
          .node = node,
          .name = name,
          .body = body,
          .text = plain_name(name),
          .flags = flag_if(is_private && scope() == DefId::file, Def::file_private) |
                   flag_if(has_modifier(node, "static") || has_modifier(node, "class"), Def::is_static),
          .marks = flag_if(is_private, Symbol::hidden)};
}

// Types.

Exprs Adapter::types_from(Node first) {
  Exprs all;
  for (Node one = type_from(first); one; one = type_from(one.next())) all.push_back(type(one));
  return all;
}

ExprId Adapter::named_type(Node node, Node* last_name) {
  ExprId named{};
  Node word;
  ExprId unapplied{};
  for (const Node part : node) {
    if (part.is("type_arguments"_id)) {
      const Exprs arguments = types_from(part.first());
      named = word.text() == "Optional" && arguments.size() == 1 ? arguments[0] : apply(named, arguments);
      // `$name` is read as `name`, so a binding is also its value.
      if (word.text() == "Binding" && arguments.size() == 1) named = either({arguments[0], named});
    } else if (word && is_one_of(part.text(), {"Type", "Protocol"})) {
      named = type_of(named);
    } else {
      refer(unapplied, word);
      const std::string_view text = plain_name(part);
      named = word             ? module_member(word, text, Space::type, member(named, text, Space::type))
              : text == "Self" ? type_of(self())
                               : name(text, Space::type);
      unapplied = named;
      word = part;
    }
  }
  if (last_name == nullptr) refer(unapplied, word);
  if (last_name != nullptr) *last_name = word;
  return named;
}

ExprId Adapter::type(Node node) {
  Exprs parts;
  const auto add_each = [&](Node list) {
    for (const Node item : list) parts.push_back(type(item.is("tuple_type_item"_id) ? type_from(item.first()) : item));
  };
  switch (node.type()) {
    case "user_type"_id: return named_type(node);
    case "type_annotation"_id:
    case "optional_type"_id:
    case "opaque_type"_id:
    case "existential_type"_id: return type(type_from(node.first()));
    case "metatype"_id: return type_of(type(type_from(node.first())));
    case "array_type"_id: return builtin("Swift.Array", {type(type_from(node.first()))});
    case "dictionary_type"_id: add_each(node); return builtin("Swift.Dictionary", parts);
    case "protocol_composition_type"_id: add_each(node); return either(parts);
    case "tuple_type"_id: add_each(node); return parts.size() == 1 ? parts[0] : tuple(parts);
    case "function_type"_id: add_each(node["params"_id]); return signature(type(node.last()), parts);
    default: return ExprId::unknown;
  }
}

void Adapter::declare_generics(Node declaration) {
  std::vector<std::pair<std::string_view, DefId>> declared;
  const auto bound = [&](std::string_view parameter, ExprId limit) {
    const auto known =
        std::find_if(declared.begin(), declared.end(), [&](const auto& one) { return one.first == parameter; });
    if (known != declared.end()) add_base(known->second, limit);
  };
  const Node parameters = declaration.child("type_parameters"_id);
  for (const Node parameter : parameters)
    if (const std::string_view text = parameter.child("type_identifier"_id).text(); !text.empty())
      declared.emplace_back(text, type_parameter(text));
  for (const Node parameter : parameters) bound(parameter.first().text(), type(type_from(parameter.first())));
  for (const Node constraint : declaration.child("type_constraints"_id))
    bound(constraint.first()["constrained_type"_id].text(), type(type_from(constraint.first()["name"_id])));
}

DefId Adapter::declare_extension(Node node) {
  const Node extended = node["name"_id];
  Definition head = definition(Kind::extension, node, extended, node["body"_id]);
  for (const Node part : extended)
    if (part.is("type_identifier"_id)) head.text = part.text();
  if (!extended.is("user_type"_id)) head.text = extended.is("array_type"_id) ? "Array" : "Dictionary";
  // An optional has the members of its value, so those of Optional belong to every type.
  if (head.text == "Optional" && is_prelude(path())) head.text = kEveryType;
  head.flags = 0;
  const DefId id = define(head);
  const Scope header = enter_header(id);
  ExprId meant = type(extended);
  for (const Node constraint : node.child("type_constraints"_id)) {
    const std::string_view subject = constraint.first()["constrained_type"_id].text();
    if (subject.empty()) continue;
    const ExprId limit = type(type_from(constraint.first()["name"_id]));
    const DefId parameter = type_parameter(subject);
    add_base(parameter, limit);
    if (subject == "Element")
      meant = apply(meant, {constraint.first().is("equality_constraint"_id) ? limit : def(parameter)});
  }
  if (head.text == kEveryType) meant = def(type_parameter("Wrapped"));
  set_type(id, meant);
  return id;
}

void Adapter::declare_type(Node node) {
  const Node keyword = node["declaration_kind"_id];
  if (keyword.is("extension"_id)) return declare_members(declare_extension(node), node);
  const Kind kind = keyword.is("protocol"_id) ? Kind::interface
                    : keyword.is("enum"_id)   ? Kind::enum_
                    : keyword.is("struct"_id) ? Kind::struct_
                                              : Kind::class_;
  Definition head = definition(kind, node, node["name"_id], node["body"_id]);
  if (attribute(node, "main") || attribute(node, "UIApplicationMain") || attribute(node, "NSApplicationMain"))
    head.marks |= Symbol::entry;
  const DefId id = define(head);
  if (const Node renamed = attribute(node, "objc").child("simple_identifier"_id))
    alias(id, language().package(renamed.text()));
  {
    const Scope header = enter_header(id);
    declare_generics(node);
  }
  declare_members(id, node);
}

void Adapter::declare_members(DefId id, Node node) {
  const bool is_extension = node["declaration_kind"_id].is("extension"_id);
  const Scoped own_body(body_, {.is_test_case = is_extension && node["name"_id].text().ends_with("Tests"),
                                .is_seen_by_objc = attribute(node, "objcMembers") || attribute(node, "objc")});
  {
    const Scope header = enter_header(id);
    visit_attributes(node);
    for (const Node inherited : node) {
      if (!inherited.is("inheritance_specifier"_id)) continue;
      Node at;
      const ExprId base = named_type(inherited.first(), &at);
      add_base(id, base, at);
      body_.is_test_case = body_.is_test_case || at.text().contains("Test");
    }
  }
  const Scope inside = enter(id);
  visit_children(node["body"_id]);
  if (node["declaration_kind"_id].is("struct"_id) && !body_.has_initialiser) {
    const Scope memberwise = enter(define({.kind = Kind::constructor, .text = "init"}));
    for (const Formal& property : body_.stored) add_parameter(property);
  }
}

void Adapter::declare_alias(Node node) {
  const DefId id = define(definition(Kind::alias, node, node.child("type_identifier"_id)));
  const Scope header = enter_header(id);
  declare_generics(node);
  // An associated type stands for its bound.
  set_type(id, type(type_from(node.first())));
}

void Adapter::declare_cases(Node entry) {
  for (const Node part : entry) {
    if (part.field() != "name"_id) continue;
    const DefId id = define(definition(Kind::constant, entry, part));
    const Scope inside = enter(id);
    const ExprId made = type_of(self());
    const Node payload = part.next();
    set_type(id, payload.is("enum_type_parameters"_id) ? signature(made, types_from(payload.first())) : made);
  }
}

// Functions.

void Adapter::declare_function(Node node) {
  const bool is_member = has_methods(scope_kind()) && !in_function();
  const Node body = node["body"_id] ? node["body"_id] : node.child("computed_property"_id);
  const Node name = node.is("subscript_declaration"_id) ? node.token("subscript"_id)
                    : node.is("deinit_declaration"_id)  ? node.token("deinit"_id)
                                                        : node["name"_id];
  const Kind kind = node.is("init_declaration"_id) ? Kind::constructor : is_member ? Kind::method : Kind::function;
  Definition head = definition(kind, node, name, body);
  if (!body) head.flags |= Def::declaration;
  const bool is_xctest = body_.is_test_case && is_member && head.text.starts_with("test") &&
                         !node.child("parameter"_id) && head.marks == 0;
  if (is_xctest || attribute(node, "Test")) head.marks |= Symbol::test;
  body_.has_initialiser = body_.has_initialiser || kind == Kind::constructor;
  const DefId id = define(head);
  if (kind == Kind::method && (body_.is_seen_by_objc || attribute(node, "objc"))) export_to_objc(id, node);

  const Scope inside = enter(id);
  visit_attributes(node);
  declare_generics(node);
  declare_parameters(node);
  ExprId result{};
  for (const Node part : node.all())
    if (part.is("->"_id)) result = type(type_from(part.next()));
  if (kind != Kind::constructor) set_type(id, result != ExprId::unknown ? result : builtin("Void"));
  if (body.is("computed_property"_id)) return visit_accessors(body, instance(result));
  visit_body(body.child("statements"_id), instance(result));
}

void Adapter::declare_parameters(Node function) {
  const bool is_unlabelled = function.is("subscript_declaration"_id) || function["name"_id].is("custom_operator"_id);
  for (const Node parameter : function) {
    if (!parameter.is("parameter"_id)) continue;
    const ExprId declared = type(type_from(parameter.first()));
    // A default such as `nil` is a token.
    const Node after = parameter.next();
    const std::size_t equals = source().find_first_not_of(" \t\r\n", parameter.span().end);
    const bool is_optional = equals < source().size() && source()[equals] == '=';
    if (after.field() == "default_value"_id) visit_expecting(after, instance(declared));
    const bool is_variadic = static_cast<bool>(parameter.token("..."_id));
    add_parameter({.name = plain_name(parameter["name"_id]),
                   .type = declared,
                   .value = is_variadic ? literal("Swift.Array", {declared}) : ExprId::unknown,
                   .label = is_unlabelled ? "" : label_of(parameter),
                   .optional = is_optional,
                   .variadic = is_variadic});
  }
}

/// Objective-C knows `load(user:)` as `loadWithUser:` and `move(to:)` as `moveTo:`.
void Adapter::export_to_objc(DefId id, Node function) {
  std::string selector(attribute(function, "objc").child("simple_identifier"_id).text());
  if (const std::string_view label = label_of(function.child("parameter"_id)); selector.empty() && !label.empty()) {
    const std::string_view first_word = label.substr(0, std::ranges::find_if(label, is_upper) - label.begin());
    const bool is_preposition = is_one_of(
        first_word, {"with", "for", "at", "to", "from", "in", "into", "by", "of", "on", "as", "after", "before"});
    selector = std::string(plain_name(function["name"_id])) + (is_preposition ? "" : "With") + capitalised(label);
  }
  if (!selector.empty() && selector != function["name"_id].text()) alias(id, defined(scope()).key, selector);
}

// Properties.

ExprId Adapter::visit_attributes(Node declaration) {
  ExprId given{};
  for (const Node modifier : modifiers_of(declaration)) {
    if (!modifier.is("attribute"_id) || is_one_of(modifier.first().text(), {"objc", "available"})) continue;
    type(modifier.first());
    for (Node part = modifier.first().next(); part; part = part.next()) {
      if (part.is("simple_identifier"_id)) continue;
      // SwiftUI's `@Environment(Store.self)` and `@Environment(\.store)` hold what they name.
      const bool names_value = modifier.first().text() == "Environment";
      const ExprId value = names_value && part.text().starts_with("\\.")
                               ? visit_key_path(part, literal("EnvironmentValues"))
                               : visit(part);
      if (names_value) given = instance(value);
    }
  }
  return given;
}

void Adapter::declare_properties(Node node) {
  for (const Node part : node)
    if (part.field() == "name"_id) declare_property(node, part);
}

void Adapter::declare_property(Node node, Node pattern) {
  Node annotation;
  Node initial;
  Node accessors;
  for (Node part = pattern.next(); part && part.field() != "name"_id; part = part.next()) {
    if (part.is("type_annotation"_id)) annotation = part;
    if (part.field() == "value"_id) initial = part;
    if (part.is("computed_property"_id, "willset_didset_block"_id)) accessors = part;
  }
  const Node name = pattern["bound_identifier"_id];
  if (in_function() || !name) {
    const ExprId declared = instance(type(annotation));
    const ExprId wrapped = visit_attributes(node);
    const ExprId value = fallback(visit_expecting(initial, declared), wrapped);
    bind_pattern(pattern.all(), annotation ? declared : value, true);
    const Scope inside = enter_lambda(ExprId::unknown);
    return visit_accessors(accessors, declared);
  }

  const bool is_let = node.child("value_binding_pattern"_id).text() == "let";
  const bool is_computed = accessors.is("computed_property"_id);
  const Kind kind = scope() != DefId::file ? Kind::field : is_let ? Kind::constant : Kind::variable;
  Definition head = definition(kind, node, name,
                               accessors                          ? accessors
                               : initial.is("call_expression"_id) ? initial.last()
                                                                  : Node());
  if (accessors) head.flags |= Def::computed;
  const DefId id = define(head);
  const Scope inside = enter(id);
  const ExprId declared = type(annotation);
  const ExprId wrapped = visit_attributes(node);
  const ExprId value = fallback(visit_expecting(initial, instance(declared)), wrapped);
  set_type(id, declared);
  set_value(id, value);
  visit_accessors(accessors, annotation ? instance(declared) : value);
  if (!is_computed && (head.flags & Def::is_static) == 0 && !(is_let && initial))
    body_.stored.push_back({.type = annotation ? declared : type_of(value), .label = head.text, .optional = true});
}

void Adapter::visit_accessors(Node block, ExprId value) {
  for (const Node accessor : block) {
    const Scope inside = this->block();
    if (accessor.is("computed_setter"_id, "willset_clause"_id, "didset_clause"_id)) {
      const Node named = accessor.child("simple_identifier"_id);
      bind(named ? named.text() : accessor.is("didset_clause"_id) ? "oldValue" : "newValue", value);
    }
    visit_body(accessor.is("statements"_id) ? accessor : accessor.child("statements"_id), value);
  }
}

}  // namespace pmm::swift
