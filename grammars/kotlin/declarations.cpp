// Kotlin's types and declarations.
#include "grammars/kotlin/adapter.hpp"

#include <utility>

#include "support/paths.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::kotlin {
namespace {

// No JVM method has more.
constexpr std::size_t kMaxParameters = 255;

bool has_modifier(Node modifiers, std::string_view text) {
  for (const Node modifier : modifiers)
    if (modifier.text() == text) return true;
  return false;
}

bool is_marked(Node declaration, std::string_view text) {
  return has_modifier(declaration.child("modifiers"_id), text);
}

bool is_type_node(Node node) {
  return node.is("user_type"_id, "nullable_type"_id, "function_type"_id, "non_nullable_type"_id,
                 "parenthesized_type"_id);
}

}  // namespace

void Adapter::visit_file(Node root) {
  const std::string package_name = dotted(root.child("package_header"_id));
  home_ = language().package(package_name);
  // What a script defines is its own.
  if (!path().ends_with(".kts") || !package_name.empty()) set_home(home_);
  for (const Node child : root) {
    if (child.is("import"_id)) {
      import(child, dotted(child.first()), child.token("*"_id) ? "*" : word(child.child("identifier"_id)));
    } else if (child.text().starts_with(kDetachedAnnotation)) {
      detached_.push_back(read_annotation(child));
    } else if (!child.is("package_header"_id, "file_annotation"_id)) {
      child.is("property_declaration"_id) ? declare_property(child) : static_cast<void>(visit(child));
      detached_.clear();
    }
  }
  if (root.child("function_declaration"_id, "property_declaration"_id)) declare_file_class(root, package_name);
}

/// Java reaches top-level definitions through a class that is named after the file.
void Adapter::declare_file_class(Node root, std::string_view package_name) {
  const std::string_view file = name_of(path());
  std::string text = capitalised(file.substr(0, file.find('.'))) + "Kt";
  for (const Node child : root)
    if (child.is("file_annotation"_id))
      if (const Annotation annotation = read_annotation(child); annotation.name == "JvmName")
        text = unquoted(annotation.arguments.first());
  define({.kind = Kind::import, .text = text}, ExprId::unknown, package(package_name));
}

std::string_view Adapter::word(Node identifier) {
  return identifier.text().starts_with('`') ? unquoted(identifier) : identifier.text();
}

Node Adapter::type_in(Node parent) {
  for (const Node child : parent)
    if (is_type_node(child)) return child;
  return {};
}

ExprId Adapter::type(Node node) {
  switch (node.type()) {
    case "user_type"_id: {
      ExprId named{};
      for (const Node part : node) {
        if (part.is("type_arguments"_id)) named = apply(named, types(part));
        if (!part.is("identifier"_id)) continue;
        named = refer(named == ExprId::unknown ? name(word(part), Space::type) : member(named, word(part), Space::type),
                      part);
      }
      return named;
    }
    case "function_type"_id: return function_type(node);
    case "identifier"_id: return refer(name(word(node), Space::type), node);
    case "navigation_expression"_id: return refer(member(type(node.first()), word(node.last()), Space::type), node);
    default: return node ? type(type_in(node)) : ExprId::unknown;
  }
}

/// The prelude has a type for each number of parameters after a receiver.
ExprId Adapter::function_type(Node node) {
  constexpr std::size_t kMaxAfterReceiver = 3;
  const Node list = node.child("function_type_parameters"_id);
  Exprs parts = types(list);
  const ExprId result = type(list.next());
  if (!node.token("."_id) || parts.size() > kMaxAfterReceiver) return signature(result, parts);
  const std::string generic = "kotlin.pmmWithReceiver" + std::to_string(parts.size());
  parts.insert(parts.begin(), {type(type_in(node)), result});
  return builtin(generic, parts);
}

Jvm::Annotation Adapter::read_annotation(Node node) {
  if (const Node invocation = node.child("constructor_invocation"_id)) node = invocation;
  const Node arguments = node.child("value_arguments"_id);
  const Node named = node.is("call_expression"_id) ? node.first() : type_in(node) ? type_in(node) : node;
  const std::string_view text = named.text();
  return {text.substr(text.find_last_of(".!") + 1), node, arguments};
}

Jvm::Annotations Adapter::annotations_of(Node declaration) const {
  Annotations annotations = declaration.parent().is("source_file"_id) ? detached_ : Annotations();
  for (const Node modifier : declaration.child("modifiers"_id))
    if (modifier.is("annotation"_id)) annotations.push_back(read_annotation(modifier));
  return annotations;
}

void Adapter::visit_annotations(const Annotations& annotations) {
  for (const Annotation& annotation : annotations) {
    refer(name(annotation.name, Space::type), annotation.node);
    for (const Node argument : annotation.arguments) visit(argument.last());
  }
}

Definition Adapter::definition_of(Kind kind, Node declaration, Node name) const {
  const bool is_top_level = declaration.parent().is("source_file"_id);
  Definition definition{
      .kind = kind,
      .node = declaration,
      .name = name,
      .body = declaration.child("function_body"_id, "class_body"_id, "enum_class_body"_id, "block"_id),
      .lead = is_top_level && !detached_.empty() ? detached_[0].node : Node(),
      .text = word(name)};
  if (is_marked(declaration, "private")) definition.flags = Def::file_private;
  if (!owners_.empty() && owners_.back().in_companion && !is_marked(declaration, "override"))
    definition.flags |= Def::is_static;
  return definition;
}

void Adapter::declare_generics(Node declaration) {
  constexpr std::size_t kMaxConstraints = 32;
  const Node constraints = declaration.child("type_constraints"_id);
  const bool is_constrained = constraints && !constraints.nth(kMaxConstraints);
  for (const Node one : declaration.child("type_parameters"_id)) {
    const std::string_view text = word(one.child("identifier"_id));
    const DefId parameter = type_parameter(text);
    // `Any` only rules out null.
    if (const Node bound = type_in(one); bound.text() != "Any") add_base(parameter, type(bound));
    for (const Node constraint : is_constrained ? constraints : Node())
      if (word(constraint.first()) == text) add_base(parameter, type(constraint));
  }
}

void Adapter::declare_type(Node node) {
  const Kind kind = node.token("interface"_id) ? Kind::interface : is_marked(node, "enum") ? Kind::enum_ : Kind::class_;
  const Definition definition = definition_of(kind, node, node["name"_id]);
  const Annotations annotations = annotations_of(node);
  const DefId id = define(definition);
  {
    const Scope header = enter_header(id);
    visit_annotations(annotations);
    declare_generics(node);
  }
  declare_members(id, node, {definition.text, route_prefixes(annotations)});
}

void Adapter::declare_bases(DefId id, Node node, const std::vector<Local>& parameters) {
  const Scope header = enter_header(id);
  for (const Local& parameter : parameters) bind(parameter.name, parameter.value);
  for (const Node specifier : node.child("delegation_specifiers"_id)) {
    const Node detail = specifier.child("constructor_invocation"_id, "explicit_delegation"_id);
    const Node named = type_in(detail ? detail : specifier);
    const ExprId base = type(named);
    add_base(id, base, node.is("class_declaration"_id, "object_declaration"_id) ? named : Node());
    if (detail.is("constructor_invocation"_id)) call(base, named, detail.last(), Op::construct);
    if (detail.is("explicit_delegation"_id)) visit(detail.last());
  }
}

/// It has no symbol, so calls of it lead to the class. Returns its parameters.
std::vector<Adapter::Local> Adapter::declare_primary_constructor(Node type_node) {
  const Node list = type_node.child("primary_constructor"_id).child("class_parameters"_id);
  if (!list) return {};
  std::vector<Formal> formals;
  std::vector<Local> parameters;
  {
    const Scope inside = enter(define({.kind = Kind::constructor, .text = kConstructor}));
    for (const Node parameter : list) {
      formals.push_back(formal(parameter, parameter.child("modifiers"_id), parameter.token("="_id).next()));
      add_parameter(formals.back());
      parameters.push_back({formals.back().name, name(formals.back().name)});
    }
  }
  const bool is_data = is_marked(type_node, "data");
  std::size_t position = 0;
  for (const Node parameter : list) {
    const ExprId value = parameters[position++].value;
    if (!parameter.token("val"_id) && !parameter.token("var"_id)) continue;
    const DefId field =
        define_property(definition_of(Kind::field, parameter, parameter.child("identifier"_id)), parameter);
    set_type(field, value);
    if (is_data) generate({.kind = Kind::method, .text = "component" + std::to_string(position)}, value);
  }
  if (is_data) {
    const Scope inside = enter(define({.kind = Kind::method, .text = "copy"}, self(), ExprId::unknown));
    for (const Formal& one : formals) add_parameter({.type = one.type, .label = one.label, .optional = true});
  }
  return parameters;
}

void Adapter::declare_members(DefId id, Node node, Owner owner) {
  {
    const Scope inside = enter(id);
    owner.parameters = declare_primary_constructor(node);
  }
  declare_bases(id, node, owner.parameters);
  const Scope inside = enter(id);
  std::erase_if(owner.parameters, [&](const Local& parameter) { return find(id, parameter.name).has_value(); });
  if (owner.parameters.size() > kMaxParameters) owner.parameters.resize(kMaxParameters);
  receivers_.push_back({owner.name, self()});
  owners_.push_back(std::move(owner));
  if (scope_kind() == Kind::enum_) complete_enum(id, builtin("kotlin.Array", {def(id)}));
  if (node.is("object_declaration"_id)) define({.kind = Kind::constant, .text = "INSTANCE"}, def(id), {});
  for (const Node member : node.child("class_body"_id, "enum_class_body"_id))
    member.is("property_declaration"_id) ? declare_property(member) : static_cast<void>(visit(member));
  if (const Exprs& abstract = owners_.back().abstract_methods; node.token("fun"_id) && abstract.size() == 1)
    add_base(id, abstract[0]);
  owners_.pop_back();
  receivers_.pop_back();
}

ExprId Adapter::declare_anonymous(Node node, ExprId base) {
  const DefId id = define({.kind = Kind::class_});
  add_base(id, base);
  declare_members(id, node, {});
  return instance(def(id));
}

/// Code reaches a companion's members through its class, so that is where they go.
void Adapter::declare_companion(Node node) {
  if (owners_.empty()) return;
  const DefId owner = enclosing_type();
  define({.kind = Kind::import, .text = node["name"_id] ? word(node["name"_id]) : "Companion"}, {}, def(owner));
  declare_members(owner, node, {.name = owners_.back().name, .in_companion = true});
}

void Adapter::declare_enum_entry(Node node) {
  const ExprId owner = def(enclosing_type());
  Definition definition = definition_of(Kind::constant, node, node.child("identifier"_id));
  definition.flags |= Def::is_static;
  const Scope inside = enter(define(definition, owner, {}));
  visit_annotations(annotations_of(node));
  if (const Node arguments = node.child("value_arguments"_id)) call(owner, definition.name, arguments, Op::construct);
  if (definition.body) declare_anonymous(node, owner);
}

void Adapter::declare_alias(Node node) {
  const DefId id = define(definition_of(Kind::alias, node, node["type"_id]));
  const Scope header = enter_header(id);
  declare_generics(node);
  set_type(id, type(type_in(node)));
}

/// Also declares the type parameters, and returns what `this` is inside.
ExprId Adapter::declare_receiver(DefId id, Node declaration, Node name) {
  const Scope header = enter_header(id);
  declare_generics(declaration);
  const Node written = type_in(declaration);
  if (!written || written.span().start > name.span().start) return ExprId::unknown;
  const ExprId receiver = instance(type(written));
  edit(id).flags |= Def::has_receiver;
  add_base(id, receiver);
  return receiver;
}

void Adapter::declare_function(Node node) {
  const bool is_constructor = node.is("secondary_constructor"_id);
  const Kind kind = is_constructor                            ? Kind::constructor
                    : is_type(scope_kind()) && !in_function() ? Kind::method
                                                              : Kind::function;
  const Node parameters = node.child("function_value_parameters"_id);
  const Annotations annotations = annotations_of(node);
  Definition definition = definition_of(kind, node, is_constructor ? parameters : node["name"_id]);
  if (is_constructor) definition.text = owners_.empty() ? "constructor" : owners_.back().name;
  if (!definition.body && !is_constructor) definition.flags |= Def::declaration;
  definition.marks |= test_marks(annotations);
  if (definition.text == "main" && (scope() == DefId::file || has(annotations, {"JvmStatic"})))
    definition.marks |= Symbol::entry;
  const DefId id = define(definition);
  const ExprId receiver = declare_receiver(id, node, definition.name);

  const Scope inside = enter(id);
  if (receiver != ExprId::unknown) receivers_.push_back({definition.text, receiver});
  visit_annotations(annotations);
  declare_parameters(parameters);
  const ExprId result = set_type(id, is_type_node(parameters.next()) ? type(parameters.next()) : ExprId::unknown);
  if (kind == Kind::method && !owners_.empty()) {
    Owner& owner = owners_.back();
    if (!definition.body) owner.abstract_methods.push_back(signature(result, parameter_types()));
    if (!annotations.empty())
      add_routes(owner.route_prefixes, annotations, std::string(owner.name).append(".").append(definition.text));
  }
  if (const Node delegation = node.child("constructor_delegation_call"_id))
    call(delegation.token("this"_id) ? def(enclosing_type()) : member(super(), kConstructor, Space::callable),
         delegation, delegation.first());
  visit_body(definition.body, result);
  if (receiver != ExprId::unknown) receivers_.pop_back();
}

void Adapter::declare_parameters(Node list) {
  Node modifiers;
  for (const Node part : list) {
    if (part.is("parameter_modifiers"_id)) modifiers = part;
    if (!part.is("parameter"_id)) continue;
    const Node after = part.next();
    add_parameter(formal(part, std::exchange(modifiers, {}),
                         after.is("parameter"_id, "parameter_modifiers"_id) ? Node() : after));
  }
}

Formal Adapter::formal(Node parameter, Node modifiers, Node default_value) {
  const std::string_view text = word(parameter.child("identifier"_id));
  Formal one{
      .name = text, .type = type(type_in(parameter)), .label = text, .optional = static_cast<bool>(default_value)};
  for (const Node modifier : modifiers)
    if (modifier.is("annotation"_id)) visit(modifier);
  one.variadic = has_modifier(modifiers, "vararg");
  if (one.variadic) one.value = literal("kotlin.Array", {one.type});
  if (default_value) visit_expecting(default_value, instance(one.type));
  return one;
}

void Adapter::visit_body(Node body, ExprId result) {
  const Scoped own_result(result_, instance(result));
  const Node code = body.is("function_body"_id) ? body.first() : body;
  const ExprId value = visit_expecting(code, result_);
  if (!code.is("block"_id)) returns(value);
}

/// Java finds it under the names of its accessors.
DefId Adapter::define_property(const Definition& definition, Node node) {
  const DefId id = define(definition);
  if ((definition.flags & Def::file_private) != 0 || definition.kind == Kind::constant) return id;
  const Key container = scope() == DefId::file ? home_ : defined(scope()).key;
  alias(id, container, accessor_name("get", definition.text));
  if (node.token("var"_id)) alias(id, container, accessor_name("set", definition.text));
  return id;
}

void Adapter::declare_property(Node node) {
  const Node variable = node.child("variable_declaration"_id);
  if (!variable) return static_cast<void>(visit(node));
  const Kind kind = is_marked(node, "const") ? Kind::constant : scope() == DefId::file ? Kind::variable : Kind::field;
  Definition definition = definition_of(kind, node, variable.child("identifier"_id));
  const Node getter = node.child("getter"_id).child("function_body"_id);
  const Node setter = node.child("setter"_id);
  definition.body = getter ? node.child("getter"_id) : node.child("property_delegate"_id);
  if (getter || setter.child("function_body"_id) || type_in(node)) definition.flags |= Def::computed;
  const DefId id = define_property(definition, node);
  const ExprId receiver = type_in(node) ? declare_receiver(id, node, variable) : ExprId::unknown;

  const Scope inside = enter(id);
  if (receiver != ExprId::unknown) receivers_.push_back({definition.text, receiver});
  visit_annotations(annotations_of(node));
  const ExprId declared = set_type(id, type(type_in(variable)));
  {
    const Scope initializer = enter_lambda(ExprId::unknown);
    bind_constructor_parameters();
    const ExprId value = visit_initializer(node, declared);
    if (declared == ExprId::unknown) set_value(id, value);
  }
  if (getter || setter) bind("field", def(id));
  visit_body(getter, declared);
  if (const Node parameter = setter.child("identifier"_id)) bind(word(parameter), declared, defined(id).value);
  visit(setter.child("function_body"_id).first());
  if (receiver != ExprId::unknown) receivers_.pop_back();
}

void Adapter::bind_constructor_parameters() {
  if (owners_.empty()) return;
  for (const Local& parameter : owners_.back().parameters) bind(parameter.name, parameter.value);
}

}  // namespace pmm::kotlin
