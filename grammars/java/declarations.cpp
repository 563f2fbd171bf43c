// Java's types and declarations.
#include "grammars/java/adapter.hpp"

#include <utility>

#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::java {

void Adapter::visit_file(Node root) {
  const Node declaration = root.child("package_declaration"_id);
  set_home(language().package(dotted(declaration.child("scoped_identifier"_id, "identifier"_id))));
  for (const Node child : root) {
    if (child.is("import_declaration"_id)) {
      import(child, dotted(child), child.child("asterisk"_id) ? "*" : "");
    } else if (!child.is("package_declaration"_id, "module_declaration"_id)) {
      visit(child);
    }
  }
}

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "type_identifier"_id:
    case "identifier"_id: return node.text() == "var" ? ExprId::unknown : read(node, Space::type);
    case "scoped_type_identifier"_id:
    case "scoped_identifier"_id: {
      const Node last = node.last();
      return refer(member(type(node.first()), last.text(), Space::type), last);
    }
    case "generic_type"_id: {
      const ExprId generic = type(node.first());
      return apply(generic, types(node.last()));
    }
    case "array_type"_id: return with_dimensions(type(node["element"_id]), node["dimensions"_id]);
    case "integral_type"_id:
    case "floating_point_type"_id:
    case "boolean_type"_id:
    case "void_type"_id: return builtin(node.text());
    case "annotated_type"_id:
    case "wildcard"_id: return type(node.last());
    case "catch_type"_id: {
      // Of several, it is their common ancestor, which only the compiler works out.
      const Exprs caught = types(node);
      return caught.size() == 1 ? caught[0] : ExprId::unknown;
    }
    default: return ExprId::unknown;
  }
}

ExprId Adapter::with_dimensions(ExprId element, Node dimensions) {
  for (const Node mark : dimensions.all())
    if (mark.is("["_id)) element = pointer(element);
  return element;
}

Jvm::Annotations Adapter::annotations_of(Node declaration) {
  Annotations annotations;
  for (const Node annotation : declaration.child("modifiers"_id)) {
    const std::string_view text = annotation["name"_id].text();
    annotations.push_back({text.substr(text.rfind('.') + 1), annotation, annotation["arguments"_id]});
  }
  return annotations;
}

Definition Adapter::definition_of(Kind kind, Node declaration, Node name) {
  const Node modifiers = declaration.child("modifiers"_id);
  return {.kind = kind,
          .node = declaration,
          .name = name,
          .body = declaration["body"_id],
          .flags = flag_if(modifiers.token("static"_id), Def::is_static) |
                   flag_if(modifiers.token("private"_id), Def::file_private)};
}

void Adapter::declare_generics(Node list) {
  for (const Node declaration : list) {
    const DefId parameter = type_parameter(declaration.child("type_identifier"_id).text());
    for (const Node bound : declaration.child("type_bound"_id)) add_base(parameter, type(bound));
  }
}

void Adapter::declare_type(Node node, Kind kind) {
  const DefId id = define(definition_of(kind, node, node["name"_id]));
  {
    const Scope header = enter_header(id);
    visit_children(node.child("modifiers"_id));
    declare_generics(node["type_parameters"_id]);
    const Node parent = node["superclass"_id].first();
    add_base(id, type(parent), parent);
    for (const Node base : node.child("super_interfaces"_id, "extends_interfaces"_id).first())
      add_base(id, type(base), base);
  }
  Annotations annotations = annotations_of(node);
  std::vector<std::string> prefixes = route_prefixes(annotations);
  declare_members({id, node, std::move(annotations), std::move(prefixes)}, node["body"_id]);
}

ExprId Adapter::declare_anonymous(ExprId base, Node body) {
  const DefId id = define({.kind = Kind::class_});
  add_base(id, base);
  declare_members({id}, body);
  return instance(def(id));
}

void Adapter::declare_members(Owner owner, Node body) {
  const DefId id = owner.id;
  const Node node = owner.node;
  const Scope inside = enter(id);
  owners_.push_back(std::move(owner));
  if (node.is("enum_declaration"_id)) complete_enum(id, pointer(def(id)));
  // In a local class, a field hides a variable of the enclosing method.
  for (const Node field : body)
    if (field.is("field_declaration"_id))
      if (const std::string_view text = field["declarator"_id]["name"_id].text(); local(text))
        bind(text, nonlocal(text));
  visit_children(body);
  if (node.is("record_declaration"_id)) declare_components(node);
  for (const auto& [getter, held] : owners_.back().getters)
    if (!find(id, getter)) generate({.kind = Kind::method, .text = getter}, held);
  if (const Exprs& abstract = owners_.back().abstract_methods; abstract.size() == 1) add_base(id, abstract[0]);
  owners_.pop_back();
}

/// Comes after the record's body, which may spell out what is otherwise generated.
void Adapter::declare_components(Node record) {
  Exprs types;
  for (const Node component : record["parameters"_id]) {
    const bool is_variadic = component.is("spread_parameter"_id);
    const Node named = (is_variadic ? component.last() : component)["name"_id];
    const ExprId held =
        is_variadic ? pointer(type(component.last().previous().previous())) : type(component["type"_id]);
    types.push_back(held);
    if (!find(scope(), named.text())) generate({.kind = Kind::method, .node = component, .name = named}, held);
    define({.kind = Kind::field, .name = named}, held, {});
  }
  if (!record["body"_id].child("compact_constructor_declaration"_id))
    generate({.kind = Kind::constructor, .text = kConstructor}, {}, types);
}

void Adapter::declare_enum_constant(Node node) {
  const ExprId owner = def(enclosing_type());
  Definition definition = definition_of(Kind::constant, node, node["name"_id]);
  definition.flags |= Def::is_static;
  const Scope inside = enter(define(definition, owner, {}));
  visit_children(node.child("modifiers"_id));
  if (node["arguments"_id]) call(owner, definition.name, node["arguments"_id], Op::construct);
  if (definition.body) declare_anonymous(owner, definition.body);
}

void Adapter::declare_fields(Node node) {
  const Node modifiers = node.child("modifiers"_id);
  const Annotations annotations = annotations_of(node);
  Definition definition = definition_of(Kind::field, node, {});
  if (node.is("constant_declaration"_id) || (modifiers.token("static"_id) && modifiers.token("final"_id))) {
    definition.kind = Kind::constant;
    definition.flags |= Def::is_static;
  }
  for (const Node declarator : node) {
    if (!declarator.is("variable_declarator"_id)) continue;
    definition.name = declarator["name"_id];
    const DefId id = define(definition);
    ExprId held{};
    {
      const Scope inside = enter(id);
      if (declarator == node["declarator"_id]) visit_children(modifiers);
      held = with_dimensions(type(node["type"_id]), declarator["dimensions"_id]);
      set_type(id, held);
      visit_as(declarator["value"_id], held);
    }
    if ((definition.flags & Def::is_static) == 0 && !owners_.empty())
      declare_lombok_accessors(annotations, definition.name.text(), held, node["type"_id].is("boolean_type"_id));
  }
}

/// They have no source to lead to, but carry types along a chain of calls.
void Adapter::declare_lombok_accessors(const Annotations& own, std::string_view field, ExprId held, bool is_boolean) {
  if (has(own, {"Getter"}) || has(owners_.back().annotations, {"Getter", "Data", "Value"}))
    owners_.back().getters.emplace_back(accessor_name(is_boolean ? "is" : "get", field), held);
}

unsigned Adapter::marks_of_method(Node node, const Annotations& annotations) const {
  const std::string_view text = node["name"_id].text();
  if (!node["type"_id].is("void_type"_id)) return test_marks(annotations);
  const Node modifiers = node.child("modifiers"_id);
  if (text == "main" && modifiers.token("static"_id)) return Symbol::entry;
  // JUnit 3 goes by names alone.
  const bool is_named_as_test = text.starts_with("test") && modifiers.token("public"_id) &&
                                !node["parameters"_id].first() && !owners_.empty() &&
                                owners_.back().node["superclass"_id].text().contains("Test");
  return is_named_as_test ? unsigned{Symbol::test} : test_marks(annotations);
}

void Adapter::declare_method(Node node, Kind kind) {
  const Annotations annotations = annotations_of(node);
  Definition definition = definition_of(kind, node, node["name"_id]);
  definition.marks |= marks_of_method(node, annotations);
  if (!definition.body) definition.flags |= Def::declaration;
  const bool in_interface = scope_kind() == Kind::interface;
  const DefId id = define(definition);
  const Scope inside = enter(id);
  visit_children(node.child("modifiers"_id));
  declare_generics(node["type_parameters"_id]);
  const ExprId result = set_type(id, with_dimensions(type(node["type"_id]), node["dimensions"_id]));
  const bool is_compact = node.is("compact_constructor_declaration"_id) && !owners_.empty();
  declare_parameters((is_compact ? owners_.back().node : node)["parameters"_id]);
  types(node.child("throws"_id));
  if (!owners_.empty()) {
    Owner& owner = owners_.back();
    const std::string_view text = definition.name.text();
    if (in_interface && !definition.body && !is_one_of(text, {"equals", "hashCode", "toString"}))
      owner.abstract_methods.push_back(signature(result, parameter_types()));
    if (!annotations.empty())
      add_routes(owner.route_prefixes, annotations, std::string(owner.node["name"_id].text()).append(".").append(text));
  }
  const Scoped own_result(result_, result);
  visit_children(definition.body);
}

void Adapter::declare_parameters(Node list) {
  for (const Node parameter : list) {
    const Node modifiers = parameter.child("modifiers"_id);
    visit_children(modifiers);
    if (parameter.is("formal_parameter"_id)) {
      add_parameter({.name = parameter["name"_id].text(),
                     .type = with_dimensions(type(parameter["type"_id]), parameter["dimensions"_id])});
    } else if (parameter.is("spread_parameter"_id)) {
      const ExprId element = type(modifiers ? modifiers.next() : parameter.first());
      add_parameter({.name = parameter.last()["name"_id].text(),
                     .type = element,
                     .value = instance(pointer(element)),
                     .variadic = true});
    } else if (parameter.is("identifier"_id)) {
      add_parameter({.name = parameter.text()});
    }
  }
}

}  // namespace pmm::java
