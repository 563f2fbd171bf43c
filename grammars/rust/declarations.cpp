// Items: modules, imports, types, traits, functions and values.
#include <algorithm>

#include "grammars/languages.hpp"
#include "grammars/rust/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::rust {
namespace {

/// The attributes before an item, the nearest first.
std::vector<Node> attributes_of(Node item) {
  std::vector<Node> attributes;
  for (Node before = item.previous(); before.is("attribute_item"_id) || before.is_comment(); before = before.previous())
    if (!before.is_comment()) attributes.push_back(before.first());
  return attributes;
}

/// Whether a `cfg` leaves the item out of a build for Linux with all features.
bool is_unlikely(const std::vector<Node>& attributes) {
  return std::any_of(attributes.begin(), attributes.end(), [](Node attribute) {
    const std::string_view condition = attribute.first().text() == "cfg" ? attribute["arguments"_id].text() : "";
    const bool is_usual =
        contains_any(condition, {"unix", "linux"}) || !contains_any(condition, {"windows", "target_os", "wasm"});
    return !condition.empty() && is_usual == condition.starts_with("(not(");
  });
}

}  // namespace

void Adapter::visit_file(Node root) {
  if (is_prelude(path())) set_home(language().package(""));
  visit_children(root);
}

bool Adapter::visit_item(Node node) {
  const std::size_t outer_generics = generics_.size();
  switch (node.type()) {
    case "mod_item"_id: declare_module(node); break;
    case "use_declaration"_id: declare_use(node["argument"_id], std::nullopt, node["argument"_id].text()); break;
    case "extern_crate_declaration"_id:
      if (node["alias"_id]) {
        const std::string_view crate = node["name"_id].text();
        define({.kind = Kind::import, .name = node["alias"_id]}, {},
               module(crate == "self" ? "crate" : "extern " + std::string(crate)));
      }
      break;
    case "struct_item"_id:
    case "union_item"_id:
    case "enum_item"_id: declare_struct(node); break;
    case "trait_item"_id: declare_trait(node); break;
    case "impl_item"_id: declare_impl(node); break;
    case "function_item"_id:
    case "function_signature_item"_id: declare_function(node); break;
    case "const_item"_id:
    case "static_item"_id: declare_value(node); break;
    case "type_item"_id: declare_alias(node); break;
    case "foreign_mod_item"_id: visit_children(node["body"_id]); break;
    case "macro_definition"_id: {
      Definition definition = item(Kind::macro, node);
      definition.body = node.child("macro_rule"_id).previous();
      definition.container = macros_key();
      define(definition);
      break;
    }
    case "associated_type"_id:
    case "attribute_item"_id:
    case "inner_attribute_item"_id: break;
    default: return false;
  }
  generics_.resize(outer_generics);
  return true;
}

Definition Adapter::item(Kind kind, Node node) {
  const std::vector<Node> attributes = attributes_of(node);
  const bool is_private = !node.child("visibility_modifier"_id) && (is_namespace(scope_kind()) || kind == Kind::field);
  return {.kind = kind,
          .node = node,
          .name = node["name"_id],
          .body = node["body"_id],
          .lead = attributes.empty() ? Node() : attributes.back(),
          .marks = flag_if(is_private, Symbol::hidden),
          .doubt = is_unlikely(attributes) ? 1U : 0U};
}

void Adapter::declare_module(Node node) {
  const std::string_view text = node["name"_id].text();
  if (!node["body"_id]) {
    std::string specifier = "mod " + module_folder_ + std::string(text);
    for (const Node attribute : attributes_of(node))
      if (attribute.first().text() == "path") specifier = "path " + std::string(unquoted(attribute["value"_id]));
    depend(module(specifier), node, text);
    define({.kind = Kind::import, .text = text, .doubt = item(Kind::import, node).doubt}, {}, module(specifier));
    return;
  }
  modules_.push_back(define(item(Kind::module, node)));
  const Scoped folder(module_folder_, module_folder_ + std::string(text) + "/");
  const Scope inside = enter(modules_.back());
  visit_children(node["body"_id]);

  modules_.pop_back();
}

void Adapter::declare_use(Node tree, std::optional<ExprId> prefix, std::string_view written) {
  const auto extended = [&](const auto& again, Node path) -> ExprId {
    if (!prefix) return path_of(path, Space::type);
    if (!path || path.is("self"_id)) return *prefix;
    return member(path.is("scoped_identifier"_id) ? again(again, path["path"_id]) : *prefix, last_name(path).text(),
                  Space::type);
  };
  const std::string_view crate = written.substr(0, written.find_first_of(": "));
  switch (tree.type()) {
    case "use_list"_id:
      for (const Node one : tree) declare_use(one, prefix, prefix ? written : one.text());
      break;
    case "scoped_use_list"_id:
      declare_use(tree["list"_id], tree["path"_id] ? extended(extended, tree["path"_id]) : prefix, written);
      break;
    case "use_wildcard"_id:
      import_all(extended(extended, tree.first()));
      if (!is_one_of(crate, {"super", "self"})) depend(extended(extended, tree.first()), tree, crate);
      break;
    default: {
      const Node path = tree.is("use_as_clause"_id) ? tree["path"_id] : tree;
      const Node named = tree["alias"_id] ? tree["alias"_id]
                                          : last_name(path.is("self"_id) ? tree.parent().parent()["path"_id] : path);
      // In `use log::log`, the first name cannot mean the import itself.
      const bool names_itself = !prefix && crate == named.text();
      const ExprId whole_crate = names_itself ? module("extern " + std::string(crate)) : ExprId::unknown;
      const ExprId target = !names_itself   ? extended(extended, path)
                            : path == named ? whole_crate
                                            : member(whole_crate, named.text());
      if (!is_one_of(crate, {"super", "self", "crate"}) || path.is("scoped_identifier"_id, "identifier"_id))
        depend(target, tree, crate);
      define({.kind = Kind::import, .name = named}, {}, target);
    }
  }
}

void Adapter::declare_struct(Node node, DefId enumeration) {
  const Node body = node["body"_id];
  const bool is_tuple = body.is("ordered_field_declaration_list"_id);
  Definition definition = item(node.is("enum_item"_id) ? Kind::enum_ : Kind::struct_, node);
  if (is_tuple) definition.body = {};
  const DefId id = define(definition);
  if (enumeration != DefId::file) add_base(id, def(enumeration));
  const Scope inside = enter(id);
  declare_generics(node);
  Exprs positional;
  for (const Node part : body) {
    if (part.is("enum_variant"_id)) declare_variant(part);
    if (part.is("field_declaration"_id)) define(item(Kind::field, part), type(part["type"_id]), {});
    if (!is_tuple || part.field() != "type"_id) continue;
    positional.push_back(type(part));
    define({.kind = Kind::field, .text = std::to_string(positional.size() - 1)}, positional.back(), {});
  }
  if (!is_tuple) return;
  const Scope constructor = enter(define({.kind = Kind::constructor, .text = kConstructor}));
  for (const ExprId field : positional) add_parameter({.type = field});
}

void Adapter::declare_variant(Node node) {
  const Node body = node["body"_id];
  if (body.is("field_declaration_list"_id)) return declare_struct(node, scope());
  const Definition definition{
      .kind = body ? Kind::function : Kind::constant, .node = node, .name = node["name"_id], .flags = Def::is_static};
  const Scope inside = enter(define(definition, type_of(self()), {}));
  for (const Node part : body)
    if (part.field() == "type"_id) add_parameter({.type = type(part)});
}

void Adapter::declare_trait(Node node) {
  const DefId id = define(item(Kind::interface, node));
  const Scope inside = enter(id);
  declare_generics(node);
  // An associated type is one more parameter of the trait, which a member stands for.
  for (const Node part : node["body"_id]) {
    if (!part.is("associated_type"_id)) continue;
    const DefId parameter = type_parameter("Self::" + std::string(part["name"_id].text()));
    add_bounds(parameter, part["bounds"_id]);
    define(item(Kind::alias, part), def(parameter), {});
  }
  for (const Node base : node["bounds"_id]) add_base(id, type(base), base);
  visit_children(node["body"_id]);
}

void Adapter::declare_impl(Node node) {
  Node target = node["type"_id];
  while (target.is("reference_type"_id, "pointer_type"_id, "dynamic_type"_id)) target = target.last();
  Definition definition{.node = node, .name = last_name(target), .body = node["body"_id]};
  if (target.is("array_type"_id)) definition.text = "Slice";
  for (const Node parameter : node["type_parameters"_id])
    if (parameter["name"_id].text() == target.text()) definition.text = kEveryType;
  if (target.is("tuple_type"_id, "unit_type"_id, "function_type"_id)) definition.text = "()";

  const DefId id = extend(definition, {});
  const Scope inside = enter(id);
  declare_generics(node);
  set_type(id, type(target));
  if (const Node trait = node["trait"_id]) {
    Exprs arguments = plain_types(trait["type_arguments"_id]);
    // Associated types go by position, which is known only if there is one, or for the usual first ones.
    std::vector<Node> associated;
    for (const Node part : node["body"_id])
      if (part.is("type_item"_id)) associated.push_back(part);
    for (const Node part : associated)
      if (associated.size() == 1 || is_one_of(part["name"_id].text(), {"Item", "Output"}))
        arguments.push_back(type(part["type"_id]));
    add_base(id, apply(path_of(trait.is("generic_type"_id) ? trait["type"_id] : trait, Space::type), arguments), trait);
  }
  visit_children(node["body"_id]);
}

void Adapter::declare_function(Node node) {
  const bool is_member = scope_kind() == Kind::extension || scope_kind() == Kind::interface;
  const Node receiver = node["parameters"_id].first();
  const bool takes_self = receiver.is("self_parameter"_id) || receiver["pattern"_id].text().ends_with("self");
  Definition definition = item(is_member ? Kind::method : Kind::function, node);
  definition.flags |= flag_if(takes_self, Def::takes_self) | flag_if(is_member && !takes_self, Def::is_static) |
                      flag_if(!definition.body, Def::declaration);
  if (!is_member && scope() == DefId::file && definition.name.text() == "main") definition.marks |= Symbol::entry;
  for (const Node attribute : attributes_of(node)) {
    if (is_one_of(last_name(attribute.first()).text(), {"test", "rstest", "test_case", "quickcheck"}))
      definition.marks |= Symbol::test;
    note_attribute_route(attribute, definition.name);
  }
  const DefId id = define(definition);
  const Scope inside = enter(id);
  declare_generics(node);
  for (const Node parameter : node["parameters"_id]) {
    if (takes_self && parameter == receiver) {
      bind("self", parameter["type"_id] ? instance(type(parameter["type"_id])) : self());
    } else if (parameter.is("parameter"_id, "variadic_parameter"_id)) {
      const ExprId declared = type(parameter["type"_id]);
      add_parameter({.type = declared, .variadic = parameter.is("variadic_parameter"_id)});
      bind_pattern(parameter["pattern"_id], instance(declared));
    }
  }
  set_type(id, node["return_type"_id] ? type(node["return_type"_id]) : null());
  visit_children(node["body"_id]);
}

void Adapter::declare_value(Node node) {
  Definition definition = item(node.is("const_item"_id) ? Kind::constant : Kind::variable, node);
  definition.flags |= Def::is_static;
  const DefId id = define(definition);
  const Scope inside = enter(id);
  const ExprId declared = set_type(id, type(node["type"_id]));
  visit_expecting(node["value"_id], instance(declared));
}

void Adapter::declare_alias(Node node) {
  const DefId id = define(item(Kind::alias, node));
  const Scope inside = enter(id);
  declare_generics(node);
  set_type(id, type(node["type"_id]));
}

}  // namespace pmm::rust
