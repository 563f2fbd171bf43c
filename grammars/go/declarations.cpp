// Imports, types, functions and variables.
#include "grammars/go/adapter.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::go {
namespace {

/// The name that an import path conventionally declares: `gopkg.in/yaml.v3`, `x/go-isatty` and `x/chi/v5`.
std::string_view package_name(std::string_view path) {
  std::string_view name = name_of(path);
  if (name.size() > 1 && name[0] == 'v' && is_digit(name[1]) && name != path) name = name_of(folder_of(path));
  name = name.substr(name.starts_with("go-") || name.starts_with("go.") ? 3 : 0);
  return name.substr(0, name.find_first_of(".-"));
}

unsigned marks_of(Node name) {
  const std::string_view text = name.text();
  return flag_if(!text.empty() && is_ascii(text[0]) && !is_upper(text[0]), Symbol::hidden);
}

}  // namespace

void Adapter::visit_file(Node root) {
  package_ = root.child("package_clause"_id).first().text();
  home_ = package_in(folder_of(path()));
  // External tests share a folder with the package that they import.
  if (package_.ends_with("_test")) home_ = combine(home_, hash_of(package_));
  if (folder_of(path()) == kPreludeRoot) home_ = language().package("");
  set_home(home_);
  visit_children(root);
}

void Adapter::import(Node spec) {
  const std::string_view specifier = unquoted(spec["path"_id]);
  const ExprId target = module(specifier);
  depend(target, spec, specifier);
  const Node alias = spec["name"_id];
  if (alias.is("dot"_id)) return import_all(target);
  import_as(alias ? alias.text() : package_name(specifier), target);
}

// Types. Pointers make no difference to what is called, so they are left out.

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "type_identifier"_id: return refer(name(node.text(), Space::type), node);
    case "qualified_type"_id:
      return refer(member(name(node["package"_id].text(), Space::type), node["name"_id].text(), Space::type), node);
    case "generic_type"_id:
    case "type_instantiation_expression"_id: {
      Exprs arguments;
      for (const Node argument : node["type_arguments"_id] ? node["type_arguments"_id] : node)
        if (argument.field() != "type"_id) arguments.push_back(type(argument));
      const Node generic = node["type"_id];
      // The grammar cannot tell `list[i]` from `List[T]`.
      if (const auto held = local(generic.text())) return element_of(*held);
      return apply(generic.is("type_identifier"_id) ? read(generic) : type(generic), arguments);
    }
    case "pointer_type"_id:
    case "parenthesized_type"_id:
    case "type_constraint"_id:
    case "negated_type"_id:
    case "type_elem"_id: return type(node.first());
    case "array_type"_id: visit(node["length"_id]); [[fallthrough]];
    case "implicit_length_array_type"_id:
    case "slice_type"_id: return builtin("pmmSlice", {type(node["element"_id])});
    case "map_type"_id: return builtin("pmmMap", {type(node["key"_id]), type(node["value"_id])});
    case "channel_type"_id: return builtin("pmmChannel", {type(node["value"_id])});
    case "function_type"_id: {
      const Scope inside = enter_lambda(ExprId::unknown);
      return signature(function_header(node), {});
    }
    case "struct_type"_id:
    case "interface_type"_id: {
      const DefId id = define({.kind = node.is("struct_type"_id) ? Kind::struct_ : Kind::interface});
      const Scope inside = enter(id);
      declare_members(id, node);
      return def(id);
    }
    default: return node ? visit(node) : ExprId::unknown;
  }
}

void Adapter::declare_type(Node spec) {
  const Node body = spec["type"_id];
  const Kind kind = spec.is("type_alias"_id) ? Kind::alias : body.is("interface_type"_id) ? Kind::interface : Kind::struct_;
  const Node whole = spec.parent().count() == 1 ? spec.parent() : spec;
  const Node opening = body.is("struct_type"_id) ? body.first() : body.token("{"_id);
  const DefId id = define({.kind = kind,
                           .node = whole,
                           .name = spec["name"_id],
                           .body = opening,
                           .flags = Def::open,
                           .marks = marks_of(spec["name"_id])});
  const Scope inside = enter(id);
  declare_generics(spec["type_parameters"_id]);
  if (kind == Kind::alias) {
    set_type(id, type(body));
  } else if (body.is("struct_type"_id, "interface_type"_id)) {
    declare_members(id, body);
  } else {
    add_base(id, type(body));
  }
}

void Adapter::declare_members(DefId owner, Node body) {
  for (const Node item : body.is("struct_type"_id) ? body.first() : body) {
    if (item.is("method_elem"_id)) {
      define_function({.kind = Kind::method, .node = item, .name = item["name"_id], .flags = Def::declaration}, item);
      continue;
    }
    Node named = item.is("type_elem"_id) ? item.first() : item["type"_id];
    const ExprId held = type(named);
    for (const Node field : item)
      if (field.field() == "name"_id)
        define({.kind = Kind::field, .node = item, .name = field, .marks = marks_of(field)}, held, {});
    if (item["name"_id]) continue;
    // An embedded type lends its members, and is a field under its own name.
    add_base(owner, held, named);
    if (named.is("generic_type"_id)) named = named["type"_id];
    if (body.is("struct_type"_id))
      define({.kind = Kind::field, .name = named.is("qualified_type"_id) ? named["name"_id] : named}, held, {});
  }
}

void Adapter::declare_generics(Node list) {
  for (const Node declaration : list)
    for (const Node part : declaration)
      if (part.field() == "name"_id) {
        const DefId parameter = type_parameter(part.text());
        add_base(parameter, type(declaration["type"_id]));
      }
}

// Functions.

/// Adds the parameters, and returns the result's type.
ExprId Adapter::function_header(Node function) {
  for (const Formal& formal : formals(function["parameters"_id])) add_parameter(formal);
  const Node result = function["result"_id];
  if (!result.is("parameter_list"_id)) return type(result);
  Exprs types;
  for (const Formal& formal : formals(result)) {
    types.push_back(formal.type);
    if (!formal.name.empty()) bind(formal.name, instance(formal.type));
  }
  return types.size() == 1 ? types[0] : tuple(types);
}

std::vector<Formal> Adapter::formals(Node list) {
  std::vector<Formal> all;
  for (const Node declaration : list) {
    Formal formal{.type = type(declaration["type"_id]),
                  .variadic = declaration.is("variadic_parameter_declaration"_id)};
    if (formal.variadic) formal.value = literal("pmmSlice", {formal.type});
    if (!declaration["name"_id]) all.push_back(formal);
    for (const Node part : declaration) {
      formal.name = part.text();
      if (part.field() == "name"_id) all.push_back(formal);
    }
  }
  return all;
}

void Adapter::define_function(Definition definition, Node node, Node receiver) {
  definition.marks |= marks_of(definition.name);
  const DefId id = define(definition);
  const Scope inside = enter(id);
  if (receiver) bind(receiver.text(), self());
  declare_generics(node["type_parameters"_id]);
  set_type(id, function_header(node));
  visit_children(node["body"_id]);
}

void Adapter::declare_function(Node node) {
  Definition definition{.kind = Kind::function, .node = node, .name = node["name"_id], .body = node["body"_id]};
  const std::string_view text = definition.name.text();
  if (path().ends_with("_test.go") && starts_with_any(text, {"Test", "Fuzz", "Example"}) && text != "TestMain")
    definition.marks |= Symbol::test;
  const Node receiver = node["receiver"_id].first();
  if (!receiver) {
    if (package_ == "main" && text == "main") definition.marks |= Symbol::entry;
    return define_function(definition, node);
  }

  Node owner = receiver["type"_id];
  while (owner.is("pointer_type"_id, "parenthesized_type"_id)) owner = owner.first();
  const bool is_new_owner = owner.text() != owner_text_;
  if (is_new_owner) extension_ = extend({}, ExprId::unknown);
  owner_text_ = owner.text();
  const Scope inside = enter(extension_);
  const Node owner_name = owner.is("generic_type"_id) ? owner["type"_id] : owner;
  if (is_new_owner) {
    Exprs generics;
    for (const Node parameter : owner["type_arguments"_id]) generics.push_back(def(type_parameter(parameter.text())));
    set_type(extension_, apply(name(owner_name.text(), Space::type), generics));
  }
  definition.kind = Kind::method;
  definition.owner = owner_name.text();
  definition.flags = Def::takes_self;
  definition.container = combine(home_, hash_of(definition.owner));
  define_function(definition, node, receiver["name"_id]);
}

// Variables.

/// What the name at `position` receives. One value for several names is a tuple, or a value and `ok`.
ExprId Adapter::share(const Exprs& values, std::size_t position, std::size_t names) {
  if (values.size() != 1 || names == 1) return position < values.size() ? values[position] : ExprId::unknown;
  return position == 0 ? fallback(part(values[0], 0), values[0]) : part(values[0], position);
}

void Adapter::assign(Node names, const Exprs& values) {
  const std::size_t count = names.count();
  std::size_t position = 0;
  for (const Node target : names) {
    const ExprId value = share(values, position++, count);
    if (!target.is("identifier"_id)) {
      visit(target);
    } else if (!names.parent().token("="_id)) {
      bind(target.text(), value);
    }
  }
}

void Adapter::declare_values(Node spec, Kind kind) {
  std::vector<Node> names;
  for (const Node part : spec)
    if (part.field() == "name"_id) names.push_back(part);
  std::vector<DefId> ids;
  const bool is_function = spec["value"_id].first().is("func_literal"_id) && names.size() == 1;
  if (!in_function())
    for (const Node one : names)
      ids.push_back(define({.kind = kind,
                            .node = spec,
                            .name = one,
                            .body = is_function ? spec["value"_id].first()["body"_id] : Node(),
                            .marks = marks_of(one)}));
  ExprId declared{};
  Exprs values;
  {
    const Scope inside = ids.empty() ? block() : enter(ids[0]);
    declared = type(spec["type"_id]);
    values = visit_each(spec["value"_id]);
  }
  // A constant without a value repeats the one above it.
  if (kind == Kind::constant && !spec["value"_id]) declared = last_constant_;
  if (kind == Kind::constant) last_constant_ = fallback(declared, type_of(share(values, 0, 1)));
  for (std::size_t at = 0; at < names.size(); ++at) {
    const ExprId value = share(values, at, names.size());
    if (ids.empty()) {
      bind(names[at].text(), declared, value);
    } else {
      edit(ids[at]).type = declared;
      edit(ids[at]).value = value;
    }
  }
}

}  // namespace pmm::go
