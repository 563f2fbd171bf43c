// C#'s namespaces, types and declarations.
#include "grammars/csharp/adapter.hpp"

#include <map>

#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::csharp {
namespace {

bool has_modifier(Node declaration, std::string_view text) {
  for (const Node child : declaration)
    if (child.is("modifier"_id) && child.text() == text) return true;
  return false;
}

/// Types that differ only in their number of type parameters are distinct, so that number is part of the name.
std::string with_arity(std::string_view text, std::size_t arity) {
  return arity == 0 ? std::string(text) : std::string(text) + "`" + std::to_string(arity);
}

}  // namespace

std::vector<Node> attributes_of(Node declaration) {
  std::vector<Node> attributes;
  for (const Node list : declaration)
    if (list.is("attribute_list"_id))
      for (const Node attribute : list) attributes.push_back(attribute);
  return attributes;
}

Node find_attribute(Node declaration, Choices names) {
  for (const Node attribute : attributes_of(declaration)) {
    const std::string_view text = attribute["name"_id].text();
    if (is_one_of(text.substr(text.rfind('.') + 1), names)) return attribute;
  }
  return {};
}

void Adapter::visit_file(Node root) {
  namespace_ = language().package("");
  set_home(namespace_);
  if (root.child("global_statement"_id)) mark(DefId::file, Symbol::entry);
  visit_from(root.first());
}

void Adapter::visit_from(Node first) {
  for (Node node = first; node; node = node.next()) {
    visit(node);
    if (node.is("file_scoped_namespace_declaration"_id)) return;
  }
}

void Adapter::declare_namespace(Node node, std::span<const std::string_view> parts) {
  if (parts.empty()) return visit_from(node["body"_id] ? node["body"_id].first() : node.next());
  const Scope inside = enter(define({.kind = Kind::module, .text = trim(parts[0]), .flags = Def::open}));
  const Scoped inner(namespace_, container_of(scope()));
  declare_namespace(node, parts.subspan(1));
}

void Adapter::declare_using(Node node) {
  const Node named = node.last();
  const ExprId target = named_type(package(""), named);
  depend(target, node, named.text());
  const bool is_global = static_cast<bool>(node.token("global"_id));
  if (const Node other_name = node["name"_id]) {
    define({.kind = Kind::import, .name = other_name, .flags = flag_if(!is_global, Def::file_private)}, {}, target);
  } else if (is_global) {
    const DefId holder = define({.kind = Kind::function});
    add_base(holder, target);
    alias(holder, kGlobalImportsKey);
  } else {
    import_all(target);
  }
}

ExprId Adapter::basic_type(std::string_view keyword) {
  return builtin(keyword == "string" ? "System.String" : keyword == "object" ? "System.Object" : keyword);
}

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "generic_name"_id:
      // An expression tree takes the same function literals as its delegate.
      if (node.first().text() == "Expression") return type(node.last().first());
      [[fallthrough]];
    case "identifier"_id:
    case "qualified_name"_id:
    case "alias_qualified_name"_id: return node.text() == "dynamic" ? ExprId::unknown : named_type({}, node);
    case "predefined_type"_id: return basic_type(node.text());
    case "array_type"_id: visit_children(node["rank"_id]); return array_of(type(node["type"_id]));
    case "tuple_type"_id: {
      Exprs parts;
      for (const Node element : node) parts.push_back(type(element["type"_id]));
      return tuple(parts);
    }
    default: return node["type"_id] ? type(node["type"_id]) : ExprId::unknown;
  }
}

/// Without a qualifier, the name is sought in scope.
ExprId Adapter::named_type(ExprId qualifier, Node node) {
  if (node.is("qualified_name"_id)) return named_type(named_type(qualifier, node["qualifier"_id]), node["name"_id]);
  if (node.is("alias_qualified_name"_id)) return named_type(package(""), node["name"_id]);
  if (!node.is("identifier"_id, "generic_name"_id)) return type(node);
  const auto sought = [&](std::string_view text) {
    return refer(qualifier == ExprId::unknown ? name(text, Space::type) : member(qualifier, text, Space::type), node);
  };
  if (node.is("identifier"_id)) return sought(node.text());
  const Exprs arguments = type_arguments(node);
  return apply(sought(with_arity(node.first().text(), std::max<std::size_t>(arguments.size(), 1))), arguments);
}

Definition Adapter::definition_of(Kind kind, Node declaration, Node name) {
  return {.kind = kind,
          .node = declaration,
          .name = name,
          .body = declaration["body"_id] ? declaration["body"_id]
                                         : declaration.child("accessor_list"_id, "arrow_expression_clause"_id),
          .flags = flag_if(has_modifier(declaration, "static"), Def::is_static),
          .marks = flag_if(has_modifier(declaration, "private"), Symbol::hidden)};
}

DefId Adapter::define_type(Kind kind, Node node) {
  Definition definition = definition_of(kind, node, node["name"_id]);
  if (has_modifier(node, "partial")) definition.flags |= Def::open;
  if (has_modifier(node, "file")) definition.flags |= Def::file_private;
  const std::size_t arity = node.child("type_parameter_list"_id).count();
  if (arity == 0) return define(definition);
  definition.container = combine(container_of(scope()), arity);
  const DefId id = define(definition);
  alias(id, container_of(scope()), with_arity(definition.name.text(), arity));
  return id;
}

void Adapter::declare_generics(Node declaration) {
  std::map<std::string_view, DefId> parameters;
  for (const Node parameter : declaration.child("type_parameter_list"_id))
    parameters[parameter["name"_id].text()] = type_parameter(parameter["name"_id].text());
  for (const Node clause : parameters.empty() ? Node() : declaration) {
    const auto parameter = parameters.find(clause.first().text());
    if (!clause.is("type_parameter_constraints_clause"_id) || parameter == parameters.end()) continue;
    for (const Node constraint : clause)
      if (constraint["type"_id].text() != "notnull") add_base(parameter->second, type(constraint["type"_id]));
  }
}

void Adapter::visit_attributes(Node declaration) {
  for (const Node attribute : attributes_of(declaration)) {
    const std::string_view text = attribute["name"_id].text();
    refer(fallback(name(std::string(text) + "Attribute", Space::type), name(text, Space::type)), attribute);
    for (const Node argument : attribute.child("attribute_argument_list"_id)) visit(argument.last());
  }
}

void Adapter::declare_type(Node node, Kind kind) {
  const DefId id = define_type(kind, node);
  const Node bases = node.child("base_list"_id);
  {
    const Scope header = enter_header(id);
    visit_attributes(node);
    declare_generics(node);
    for (const Node base : kind == Kind::enum_ ? Node() : bases) add_base(id, type(base), base);
  }
  const Scope inside = enter(id);
  declare_primary_constructor(node);
  if (const Node arguments =
          bases.first().is("primary_constructor_base_type"_id) ? bases.first().last() : bases.child("argument_list"_id))
    call(member(super(), kConstructor, Space::callable), arguments, arguments);
  const Scoped own(owner_, node);
  visit_children(node["body"_id]);
}

/// Its parameters are a record's properties, and are in scope throughout any other type.
void Adapter::declare_primary_constructor(Node type_node) {
  const Node list = type_node.child("parameter_list"_id);
  if (!list) return;
  {
    const Scope inside = enter(define({.kind = Kind::constructor, .text = kConstructor}));
    declare_parameters(list);
  }
  for (const Node parameter : list)
    if (parameter.is("parameter"_id))
      define({.kind = Kind::field,
              .node = type_node.is("record_declaration"_id) ? parameter : Node(),
              .name = parameter["name"_id]},
             type(parameter["type"_id]), {});
}

void Adapter::declare_delegate(Node node) {
  const DefId id = define_type(Kind::alias, node);
  const Scope header = enter(id);
  declare_generics(node);
  const Scope parameters = enter_lambda(ExprId::unknown);
  declare_parameters(node["parameters"_id]);
  set_type(id, signature(type(node["type"_id]), parameter_types()));
}

void Adapter::declare_fields(Node node) {
  const Node variables = node.child("variable_declaration"_id);
  Definition definition = definition_of(has_modifier(node, "const") ? Kind::constant : Kind::field, node, {});
  for (const Node declarator : variables) {
    if (!declarator.is("variable_declarator"_id)) continue;
    definition.name = declarator["name"_id];
    const DefId id = define(definition);
    const Scope inside = enter(id);
    if (declarator == variables.first().next()) visit_attributes(node);
    const ExprId declared = set_type(id, type(variables["type"_id]));
    visit_expecting(declarator.token("="_id).next(), instance(declared));
  }
}

void Adapter::declare_property(Node node) {
  const bool is_indexer = node.is("indexer_declaration"_id);
  Definition definition = definition_of(is_indexer ? Kind::method : Kind::field, node,
                                        is_indexer ? node["parameters"_id] : node["name"_id]);
  if (is_indexer) definition.text = "Item";
  if (!is_indexer) definition.flags |= Def::computed;
  const DefId id = define(definition);
  const Scope inside = enter(id);
  extend_receiver(id, definition.name.text(), extended_);
  visit_attributes(node);
  const ExprId declared = set_type(id, type(node["type"_id]));
  declare_parameters(node["parameters"_id]);
  visit_body(node["value"_id], declared);
  for (const Node accessor : node["accessors"_id]) {
    const Scope own = block();
    if (!accessor["name"_id].is("get"_id)) bind("value", instance(declared));
    visit_body(accessor["body"_id], declared);
  }
}

void Adapter::declare_function(Node node, Kind kind, Node name, std::string_view text) {
  Definition definition = definition_of(kind, node, name);
  definition.text = text;
  if (!node["body"_id]) definition.flags |= Def::declaration;
  // The other parts of a partial type see its private members too.
  if (scope_kind() != Kind::interface && !defined(scope()).is(Def::open) && kind != Kind::function &&
      !has_modifier(node, "public") && !has_modifier(node, "protected") && !has_modifier(node, "internal"))
    definition.flags |= Def::file_private;
  if (find_attribute(node, {"Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod"}))
    definition.marks |= Symbol::test;
  if (name.text() == "Main" && has_modifier(node, "static")) definition.marks |= Symbol::entry;
  const DefId id = define(definition);
  const Node first = node["parameters"_id].first();
  const Scope inside = enter(id);
  visit_attributes(node);
  declare_generics(node);
  if (kind == Kind::method) extend_receiver(id, name.text(), has_modifier(first, "this") ? first : extended_);
  const ExprId result = set_type(id, type(node["returns"_id] ? node["returns"_id] : node["type"_id]));
  declare_parameters(node["parameters"_id]);
  if (const Node initializer = node.child("constructor_initializer"_id))
    call(member(initializer.token("base"_id) ? super() : self(), kConstructor, Space::callable), initializer,
         initializer.first());
  note_attribute_routes(node);
  visit_body(node["body"_id], has_modifier(node, "async") ? type_of(unwrap(instance(result), "pmmResult")) : result);
}

/// An extension is in scope wherever its namespace is.
void Adapter::extend_receiver(DefId id, std::string_view text, Node parameter) {
  if (!parameter) return;
  if (parameter == extended_) declare_generics(extended_.parent());
  const ExprId receiver = instance(type(parameter["type"_id]));
  edit(id).flags |= Def::has_receiver;
  add_base(id, receiver);
  alias(id, namespace_, text);
  bind(parameter["name"_id].text(), receiver);
}

void Adapter::declare_parameters(Node list) {
  for (const Node part : list) {
    if (part.is("parameter"_id) && !has_modifier(part, "this")) {
      visit_attributes(part);
      const std::string_view text = part["name"_id].text();
      const Node default_value = part.token("="_id).next();
      const ExprId declared = type(part["type"_id]);
      visit(default_value);
      add_parameter({.name = text, .type = declared, .label = text, .optional = static_cast<bool>(default_value)});
    } else if (part.field() == "type"_id) {
      // The parts of a `params` parameter lie in the list itself.
      const std::string_view text = part.next().text();
      const ExprId collection = instance(type(part));
      const ExprId declared = part.is("array_type"_id) ? type(part["type"_id]) : element_of(collection);
      add_parameter({.name = text, .type = declared, .value = collection, .label = text, .variadic = true});
    }
  }
}

void Adapter::visit_body(Node body, ExprId result) {
  const Scoped own_result(result_, instance(result));
  visit_expecting(body.is("arrow_expression_clause"_id) ? body.first() : body, result_);
}

}  // namespace pmm::csharp
