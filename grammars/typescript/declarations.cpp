// Functions, classes, objects and variables.
#include "grammars/typescript/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::typescript {
namespace {

bool is_function_declaration(Node node) {
  return node.is("function_declaration"_id, "generator_function_declaration"_id);
}

/// Decorators stand inside a field, but before a method.
Node first_decorator(Node member) {
  Node lead;
  for (Node before = member.previous(); before.is("decorator"_id); before = before.previous()) lead = before;
  return lead;
}

}  // namespace

void Adapter::visit_statements(Node block) {
  // A local function can be called, and a constructor be given members, before it is declared.
  for (const Node statement : block) {
    if (!is_function_declaration(statement)) continue;
    const bool is_class = prototypes_.contains(statement["name"_id].text());
    if (is_class || in_function())
      hoisted_[statement.span().start] = define({.kind = is_class ? Kind::class_ : Kind::function,
                                                 .node = statement,
                                                 .name = statement["name"_id],
                                                 .body = statement["body"_id]});
  }
  visit_children(block);
}

DefId Adapter::declare(Node node, Node fallback_name) {
  Node named = node["name"_id] ? node["name"_id] : fallback_name;
  const bool is_exported = node.parent().is("export_statement"_id);
  Definition definition{
      .node = node, .name = named, .body = node["body"_id], .lead = is_exported ? node.parent() : Node()};
  switch (node.type()) {
    case "class"_id:
    case "class_declaration"_id:
    case "abstract_class_declaration"_id:
    case "interface_declaration"_id: return declare_class(definition, node);
    case "type_alias_declaration"_id: {
      const bool is_shape = node["value"_id].is("object_type"_id);
      definition.kind = is_shape ? Kind::interface : Kind::alias;
      if (is_shape) definition.body = node["value"_id];
      const DefId id = define(definition);
      const Scope inside = enter(id);
      declare_generics(node["type_parameters"_id]);
      if (is_shape) declare_members(id, node["value"_id]);
      set_type(id, is_shape ? ExprId::unknown : type(node["value"_id]));
      return id;
    }
    case "enum_declaration"_id: {
      definition.kind = Kind::enum_;
      const DefId id = define(definition);
      const Scope inside = enter(id);
      for (const Node item : node["body"_id]) {
        define({.kind = Kind::constant,
                .node = item,
                .name = item["name"_id] ? item["name"_id] : item,
                .flags = Def::is_static},
               def(id), {});
        visit(item["value"_id]);
      }
      return id;
    }
    case "internal_module"_id:
    case "module"_id: {
      if (named.is("nested_identifier"_id)) definition.name = named["property"_id];
      definition.kind = Kind::module;
      const DefId id = define(definition);
      const Scope inside = enter(id);
      visit_children(node["body"_id]);
      return id;
    }
    case "import_alias"_id: return import_as(node.first().text(), type(node.last()));
    default: break;
  }

  if (prototypes_.contains(named.text())) return declare_constructor_function(definition, node);
  const Scoped own_this(this_, ExprId::unknown);
  definition.kind = Kind::function;
  const auto hoisted = hoisted_.find(node.span().start);
  const DefId id = hoisted == hoisted_.end() ? declare_function(definition, node) : hoisted->second;
  if (hoisted != hoisted_.end()) visit_function(id, node);
  return id;
}

// Functions.

DefId Adapter::declare_function(Definition definition, Node function, ExprId wanted) {
  definition.body = function["body"_id];
  if (!definition.body) definition.flags |= Def::declaration;
  const DefId id = define(definition);
  visit_function(id, function, wanted);
  return id;
}

void Adapter::visit_function(DefId id, Node function, ExprId wanted) {
  const Scope inside = enter(id);
  if (function.is("function_expression"_id) && function["name"_id]) bind(function["name"_id].text(), def(id));
  for (Node decorator = first_decorator(function); decorator.is("decorator"_id); decorator = decorator.next()) {
    visit_children(decorator);
    note_decorator_route(decorator, function["name"_id]);
  }
  const ExprId result = function_header(function, wanted);
  if (defined(id).kind != Kind::constructor) set_type(id, result);
  function_body(function);
}

ExprId Adapter::visit_lambda(Node function, ExprId wanted) {
  const Scoped own_this(this_, function.is("arrow_function"_id) ? this_ : ExprId::unknown);
  // What it declares must not land among the file's own names.
  const bool needs_scope =
      function["type_parameters"_id] || (!is_callable(scope_kind()) && function["body"_id].is("statement_block"_id));
  const Scope around = needs_scope ? enter(define({.kind = Kind::function, .flags = Def::file_private})) : block();
  const Scope inside = enter_lambda(wanted);
  const ExprId result = instance(function_header(function, {}));
  returns(result);
  function_body(function);
  return lambda();
}

ExprId Adapter::function_header(Node function, ExprId wanted) {
  declare_generics(function["type_parameters"_id]);
  if (const Node only = function["parameter"_id]) add_parameter({.name = only.text(), .value = parameter(wanted, 0)});
  std::size_t position = 0;
  for (const Node item : function["parameters"_id]) {
    Node pattern = item["pattern"_id] ? item["pattern"_id] : item.is("assignment_pattern"_id) ? item["left"_id] : item;
    const Node initial = item.is("assignment_pattern"_id) ? item["right"_id] : item["value"_id];
    const bool is_rest = pattern.is("rest_pattern"_id);
    if (is_rest) pattern = pattern.first();
    const ExprId declared = item["type"_id] ? type(item["type"_id]) : documented(function, "@param", pattern.text());
    if (pattern.is("this"_id)) {
      this_ = instance(declared);
      continue;
    }
    for (const Node decorator : item)
      if (decorator.is("decorator"_id)) visit_children(decorator);
    const ExprId preset = visit(initial);
    const ExprId value =
        is_rest ? instance(declared)
                : fallback(parameter(wanted, position++), initial.is("new_expression"_id) ? preset : ExprId::unknown);
    // A pattern's parts come from the parameter, which needs a name for that.
    const std::string_view text = pattern.is("identifier"_id) ? pattern.text() : "(pattern)";
    add_parameter({.name = text,
                   .type = is_rest ? type_of(protocol(value, kIndex)) : declared,
                   .value = value,
                   .optional = initial || item.is("optional_parameter"_id) || is_javascript_,
                   .variadic = is_rest});
    if (!pattern.is("identifier"_id)) bind_pattern(pattern, local(text).value_or(ExprId::unknown));
    if (item.child("accessibility_modifier"_id) || item.token("readonly"_id))
      assign_field(item, pattern, declared, preset);
  }
  if (function["return_type"_id]) return type(function["return_type"_id]);
  return function.is("construct_signature"_id, "constructor_type"_id) ? type(function["type"_id])
                                                                      : documented(function, "@return");
}

void Adapter::function_body(Node function) {
  const Node body = function["body"_id];
  if (body.is("statement_block"_id)) return visit_statements(body);
  returns(visit(body));
}

// Classes and objects.

DefId Adapter::declare_class(Definition definition, Node node) {
  definition.kind = node.is("interface_declaration"_id) ? Kind::interface : Kind::class_;
  const DefId id = define(definition);
  if (in_function() && node["name"_id]) bind(node["name"_id].text(), def(id));
  {
    const Scope header = enter_header(id);
    declare_generics(node["type_parameters"_id]);
    route_prefix_.clear();
    for (const Node holder : {definition.lead, node})
      for (const Node decorator : holder) {
        if (!decorator.is("decorator"_id)) continue;
        visit_children(decorator);
        note_decorator_route(decorator, {});
      }
    for (const Node base : node.child("extends_type_clause"_id)) add_base(id, type(base), base);
    for (const Node clause : node.child("class_heritage"_id)) {
      if (clause.is("implements_clause"_id)) {
        for (const Node base : clause) add_base(id, type(base), base);
      } else {
        const Node base = clause.is("extends_clause"_id) ? clause["value"_id] : clause;
        add_base(id, apply(visit(base), types(clause["type_arguments"_id])), base);
      }
    }
  }
  declare_members(id, node["body"_id]);
  return id;
}

DefId Adapter::declare_constructor_function(Definition definition, Node function) {
  definition.kind = Kind::class_;
  const auto hoisted = hoisted_.find(function.span().start);
  const DefId id = hoisted != hoisted_.end() ? hoisted->second : define(definition);
  if (in_function()) bind(definition.name.text(), def(id));
  const Scope inside = enter(id);
  const Scoped own_this(this_, self());
  declare_function({.kind = Kind::constructor, .name = definition.name}, function);
  return id;
}

void Adapter::declare_members(DefId owner, Node body, ExprId wanted) {
  const Scope inside = enter(owner);

  for (const Node item : body) {
    const bool binds_this = !item.is("pair"_id, "spread_element"_id) || item["value"_id].is("function_expression"_id);
    const bool is_static = item.token("static"_id) || item.is("class_static_block"_id);
    const Scoped own_this(this_, !binds_this ? this_ : is_static ? type_of(self(owner)) : self(owner));
    declare_member(owner, item, wanted);
  }
}

void Adapter::declare_member(DefId owner, Node item, ExprId wanted) {
  const Node named = item["name"_id] ? item["name"_id] : item["property"_id] ? item["property"_id] : item["key"_id];
  const Node value = item["value"_id];
  const bool is_hidden =
      named.is("private_property_identifier"_id) || item.child("accessibility_modifier"_id).text() == "private";
  Definition definition{.kind = owner == exports_ ? Kind::function : Kind::method,
                        .node = item,
                        .name = named,
                        .lead = first_decorator(item),
                        .text = named.is("string"_id) ? unquoted(named) : named.text(),
                        .flags = flag_if(item.token("static"_id), Def::is_static),
                        .marks = flag_if(is_hidden, Symbol::hidden)};
  const ExprId shape = member(wanted, definition.text);
  if (named.is("computed_property_name"_id)) visit_children(named);
  switch (item.type()) {
    case "method_definition"_id:
    case "method_signature"_id:
    case "abstract_method_signature"_id:
      if (definition.text == "constructor" && defined(owner).kind == Kind::class_) definition.kind = Kind::constructor;
      if (item.token("get"_id) || item.token("set"_id)) {
        definition.kind = Kind::field;
        definition.flags |= Def::computed;
      }
      declare_function(definition, item, shape);
      break;
    case "call_signature"_id:
    case "construct_signature"_id: declare_function({.kind = Kind::method, .text = kCall}, item); break;
    case "index_signature"_id: define({.kind = Kind::method, .text = kIndex}, type(item["type"_id]), {}); break;
    case "shorthand_property_identifier"_id: define({.kind = Kind::import, .name = item}, {}, read(item)); break;
    case "spread_element"_id: add_base(owner, visit(item.first())); break;
    case "pair"_id:
    case "field_definition"_id:
    case "public_field_definition"_id:
    case "property_signature"_id: {
      if (is_function_literal(bare(value))) {
        declare_function(definition, bare(value), fallback(instance(type(item["type"_id])), shape));
        break;
      }
      if (item.is("pair"_id)) {
        const ExprId held = visit_expecting(value, shape);
        const Kind kind = bare(value).is("identifier"_id, "member_expression"_id) ? Kind::import : Kind::field;
        if (held != ExprId::unknown) define({.kind = kind, .text = definition.text}, {}, held);
        break;
      }
      definition.kind = Kind::field;
      const DefId id = define(definition);
      const Scope inside = enter(id);
      for (const Node decorator : item)
        if (decorator.is("decorator"_id)) visit_children(decorator);
      const ExprId declared = item["type"_id] ? type(item["type"_id]) : documented(item, "@type");
      const ExprId held = visit_expecting(value, instance(declared));
      set_type(id, declared);
      set_value(id, held);
      break;
    }
    case "decorator"_id: break;
    default: visit_children(item);
  }
}

ExprId Adapter::object_literal(Node node, ExprId wanted) {
  // Most literals are plain data, and a definition for each would swell the index.
  const Node parent = node.parent();
  bool matters = !parent.is("arguments"_id, "array"_id, "pair"_id, "jsx_expression"_id) && node.first();
  for (const Node item : node)
    matters = matters || item.is("method_definition"_id) || is_function_literal(item["value"_id]);
  if (!matters && !(parent.is("pair"_id) && scope_kind() == Kind::module && !in_function())) {
    for (const Node item : node) {
      if (item["key"_id].is("computed_property_name"_id)) visit(item["key"_id]);
      item.is("pair"_id)
          ? visit_expecting(item["value"_id],
                            item["value"_id].is("object"_id) ? member(wanted, item["key"_id].text()) : ExprId::unknown)
          : visit(item);
    }
    return ExprId::unknown;
  }
  const DefId id = define({.kind = Kind::module});
  declare_members(id, node, wanted);
  return def(id);
}

// Variables.

void Adapter::declare_variable(Node declarator, Node declaration) {
  const Node named = declarator["name"_id];
  const Node value = declarator["value"_id];
  const Node given = bare(value);
  const Node whole = declaration.count() == 1 ? declaration : declarator;
  const auto declared_type = [&] {
    return declarator["type"_id] ? type(declarator["type"_id]) : documented(declaration, "@type");
  };
  Definition definition{.kind = declaration.token("const"_id) ? Kind::constant : Kind::variable,
                        .node = whole,
                        .name = named,
                        .body = given.is("object"_id, "array"_id, "call_expression"_id) ? value : Node()};
  if (named.is("identifier"_id) && given.is("class"_id)) return static_cast<void>(declare_class(definition, given));
  if (named.is("identifier"_id) && is_function_literal(given)) {
    if (prototypes_.contains(named.text())) return static_cast<void>(declare_constructor_function(definition, given));
    definition.kind = Kind::function;
    return static_cast<void>(declare_function(definition, given, instance(declared_type())));
  }

  Node source = given;
  while (source.is("member_expression"_id)) source = source["object"_id];
  if (in_function() || !named.is("identifier"_id) || source["function"_id].text() == "require" ||
      !declaration.parent().is("program"_id, "export_statement"_id, "ambient_declaration"_id, "statement_block"_id)) {
    const ExprId declared = instance(declared_type());
    // A callback among the arguments may already use the variable.
    const Node maker = given.is("new_expression"_id, "call_expression"_id) ? given.first() : Node();
    if (in_function() && named.is("identifier"_id) && maker.is("identifier"_id) &&
        given["arguments"_id].child("object"_id, "arrow_function"_id, "function_expression"_id))
      bind(named.text(), fallback(declared, result(callee(maker))));
    const ExprId held = visit_expecting(value, declared);
    return bind_pattern(named, declared != ExprId::unknown ? declared : held);
  }
  const DefId id = define(definition);
  const Scope inside = enter(id);
  const ExprId declared = declared_type();
  const ExprId held = visit_expecting(value, instance(declared));
  set_type(id, declared);
  set_value(id, held);
  if (const std::optional<DefId> object = defined_by(held); object && defined(*object).kind == Kind::module)
    objects_[named.text()] = *object;
}

void Adapter::bind_pattern(Node pattern, ExprId value) {
  switch (pattern.type()) {
    case "identifier"_id:
    case "shorthand_property_identifier_pattern"_id:
      if (in_function()) return bind(pattern.text(), value);
      import_as(pattern.text(), value);
      break;
    case "object_pattern"_id:
      for (const Node item : pattern) {
        const Node key = item.is("pair_pattern"_id)                ? item["key"_id]
                         : item.is("object_assignment_pattern"_id) ? item["left"_id]
                                                                   : item;
        bind_pattern(item.is("pair_pattern"_id) ? item["value"_id] : item,
                     item.is("rest_pattern"_id) ? value : refer(member(value, key.text()), key));
      }
      break;
    case "array_pattern"_id: {
      std::size_t position = 0;
      for (const Node item : pattern.all()) {
        if (item.is(","_id)) ++position;
        if (!item.is_token())
          bind_pattern(item, item.is("rest_pattern"_id) ? value : fallback(part(value, position), element_of(value)));
      }
      break;
    }
    case "assignment_pattern"_id:
    case "object_assignment_pattern"_id: visit(pattern["right"_id]); return bind_pattern(pattern["left"_id], value);
    case "rest_pattern"_id: return bind_pattern(pattern.first(), value);
    default: break;
  }
}

}  // namespace pmm::typescript
