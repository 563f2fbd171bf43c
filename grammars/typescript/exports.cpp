// What a file imports and exports, and the assignments by which JavaScript defines things.
#include "grammars/typescript/adapter.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::typescript {
namespace {

bool is_exports(Node node) { return node.text() == "exports" || node.text() == "module.exports"; }

/// `A` for `A.prototype`.
Node prototype_owner(Node node) { return node["property"_id].text() == "prototype" ? node["object"_id] : Node(); }

}  // namespace

Node bare(Node expression) {
  while (expression.is("parenthesized_expression"_id, "as_expression"_id, "satisfies_expression"_id,
                       "non_null_expression"_id))
    expression = expression.first();
  return expression;
}

void Adapter::visit_file(Node root) {
  is_javascript_ = language().name == "javascript";
  // What a script defines is global. A module keeps it to itself.
  const bool is_module = root.child("import_statement"_id, "export_statement"_id) || source().contains("require(") ||
                         source().contains("exports");
  if (!is_module) set_home(language().package(""));
  exports_ = define({.kind = Kind::module});
  set_exports(exports_);
  if (source().starts_with("#!")) mark(DefId::file, Symbol::entry);

  for (std::size_t at = 0; is_javascript_ && (at = source().find(".prototype", at)) != std::string_view::npos; ++at) {
    const std::size_t start = at == 0 ? 0 : source().find_last_of(" \t\r\n(,;=.!", at - 1) + 1;
    prototypes_.insert(source().substr(start, at - start));
  }
  for (const Node child : root.all())
    if (is_javascript_ && child.is_comment()) declare_typedefs(child);
  visit_statements(root);
}

void Adapter::import_statement(Node node) {
  const Node clause = node.first();
  const std::string_view specifier = unquoted(node["source"_id] ? node["source"_id] : clause["source"_id]);
  const ExprId from = module(specifier);
  const auto bring = [&](Node as, ExprId target) {
    depend(target, as, specifier);
    import_as(as.text(), target);
  };
  if (clause.is("import_require_clause"_id)) return bring(clause.first(), from);
  if (!clause.is("import_clause"_id)) return depend(from, node, specifier);
  for (const Node part : clause) {
    if (part.is("identifier"_id)) bring(part, fallback(member(from, "default"), from));
    if (part.is("namespace_import"_id)) bring(part.first(), from);
    for (const Node item : part.is("named_imports"_id) ? part : Node())
      bring(item["alias"_id] ? item["alias"_id] : item["name"_id], member(from, unquoted(item["name"_id])));
  }
}

void Adapter::export_as(std::string_view text, ExprId value) {
  if (scope() == DefId::file && !text.empty())
    define({.kind = Kind::import, .text = text, .within = exports_}, {}, value);
}

void Adapter::export_pattern(Node pattern) {
  if (pattern.is("identifier"_id, "shorthand_property_identifier_pattern"_id))
    export_as(pattern.text(), nonlocal(pattern.text()));
  for (const Node part : pattern)
    if (part.field() != "right"_id) export_pattern(part);
}

void Adapter::export_statement(Node node) {
  const bool is_default = static_cast<bool>(node.token("default"_id));
  Node declaration = node["declaration"_id];
  if (declaration.is("ambient_declaration"_id)) declaration = declaration.first();
  if (const Node value = bare(node["value"_id]); is_function_literal(value) || value.is("class"_id))
    declaration = value;
  if (declaration.is("lexical_declaration"_id, "variable_declaration"_id)) {
    visit(declaration);
    for (const Node declarator : declaration) export_pattern(declarator["name"_id]);
    return;
  }
  if (declaration) {
    const DefId id = declare(declaration, node.token("default"_id));
    const std::string_view text = declaration["name"_id].text();
    // By name, so that it brings the overloads and the type or value of the same name too.
    if (is_default || !find(exports_, text))
      export_as(is_default ? "default" : text,
                text.empty() || declaration.is("class"_id, "function_expression"_id) ? def(id) : nonlocal(text));
    return;
  }
  if (is_default) return export_as("default", visit(node["value"_id]));
  if (node.token("="_id)) {
    set_value(exports_, visit(node.first()));
    return;
  }

  const std::string_view specifier = unquoted(node["source"_id]);
  const ExprId from = node["source"_id] ? module(specifier) : ExprId::unknown;
  const Node clause = node.child("export_clause"_id);
  for (const Node item : clause) {
    const std::string_view text = unquoted(item["name"_id]);
    const ExprId target = node["source"_id] ? member(from, text) : nonlocal(text);
    if (node["source"_id]) depend(target, item, specifier);
    export_as(item["alias"_id] ? unquoted(item["alias"_id]) : text, target);
  }
  if (clause || !node["source"_id]) return;
  depend(from, node, specifier);
  if (const Node named = node.child("namespace_export"_id)) return export_as(named.first().text(), from);
  add_base(exports_, from);
}

std::optional<ExprId> Adapter::required(Node call) {
  const Node specifier = call["arguments"_id].first();
  if (!specifier.is("string"_id) || !is_one_of(call["function"_id].text(), {"require", "import"})) return std::nullopt;
  const ExprId from = module(unquoted(specifier));
  depend(from, call, unquoted(specifier));
  return call["function"_id].is("import"_id) ? literal("Promise", {from}) : from;
}

std::optional<DefId> Adapter::holder_of(Node holder) {
  if (is_exports(holder)) return exports_;
  const Node named = prototype_owner(holder) ? prototype_owner(holder) : holder;
  if (!named.is("identifier"_id)) return std::nullopt;
  if (const auto known = objects_.find(named.text());
      known != objects_.end() && local(named.text()).value_or(def(known->second)) == def(known->second))
    return known->second;
  std::optional<DefId> found = find(scope(), named.text());
  if (!found && !local(named.text())) found = find(DefId::file, named.text());
  if (!found || defined(*found).kind == Kind::class_) return found;
  if (in_function() || defined(*found).kind == Kind::import || !is_javascript_) return std::nullopt;

  // A function or some other value that gains members becomes an object that otherwise stands for it.
  const bool is_function = is_callable(defined(*found).kind);
  const DefId object = define({.kind = Kind::module}, {}, is_function ? def(*found) : defined(*found).value);
  const ExprId wrapped = def(object);
  if (is_function) {
    bind(named.text(), wrapped);
  } else {
    set_value(*found, wrapped);
  }
  return objects_[named.text()] = object;
}

void Adapter::note_inheritance(Node child, Node parent) {
  if (parent.is("call_expression"_id)) parent = parent["arguments"_id].first();
  if (parent.is("new_expression"_id)) parent = parent["constructor"_id];
  if (prototype_owner(parent)) parent = prototype_owner(parent);
  const Node named = prototype_owner(child) ? prototype_owner(child) : child;
  const std::optional<DefId> id = find(scope(), named.text());
  if (id && defined(*id).kind == Kind::class_ && parent.is("identifier"_id, "member_expression"_id))
    add_base(*id, visit(parent), parent);
}

ExprId Adapter::assignment(Node node) {
  const Node target = node["left"_id];
  const Node right = node["right"_id];
  const Node given = bare(right);
  if (is_exports(target)) {
    ExprId value{};
    if (given.is("object"_id)) {
      declare_members(exports_, given);
    } else if (is_function_literal(given) || given.is("class"_id)) {
      value = def(declare(given, target.is("identifier"_id) ? target : target["property"_id]));
    } else {
      value = visit(right);
    }
    if (value != ExprId::unknown && value != def(exports_)) set_value(exports_, value);
    return def(exports_);
  }
  if (target.is("identifier"_id)) {
    const std::optional<ExprId> held = local(target.text());
    const ExprId value = visit_expecting(right, held.value_or(ExprId::unknown));
    if (held) rebind(target.text(), is_declared(*held) ? fallback(*held, value) : either({value, *held}));
    if (const std::optional<DefId> global = held ? std::nullopt : find(DefId::file, target.text());
        global && defined(*global).kind == Kind::variable) {
      set_value(*global, either({defined(*global).value, value}));
    }
    return value;
  }
  if (target.is("object_pattern"_id, "array_pattern"_id)) return visit(right);

  const Node object = target["object"_id];
  const Node named = target["property"_id];
  if (prototype_owner(target) && !given.is("object"_id)) note_inheritance(target, given);
  const std::optional<DefId> holder = !named ? std::nullopt : holder_of(prototype_owner(target) ? target : object);
  if (holder && prototype_owner(target) && given.is("object"_id)) {
    declare_members(*holder, given);
    return ExprId::unknown;
  }
  const bool on_class = holder && defined(*holder).kind == Kind::class_;
  const unsigned flags = on_class && !prototype_owner(object) ? Def::is_static : 0;
  if (holder && is_function_literal(given)) {
    const Scoped own_this(this_, flags != 0 ? def(*holder) : self(*holder));
    const DefId id =
        declare_function({.kind = *holder == exports_ && is_exports(object) ? Kind::function : Kind::method,
                          .node = node,
                          .name = named,
                          .owner = on_class || is_exports(object) ? "" : object.text(),
                          .flags = flags,
                          .within = holder},
                         given);
    return def(id);
  }

  ExprId place = visit(target);
  if (is_function_literal(given) && object.is("identifier"_id))
    place = fallback(place, protocol(name(object.text()), kIndex));
  const ExprId value = given.is("class"_id) && holder ? def(declare(given, named)) : visit_expecting(right, place);
  if (holder && !prototype_owner(target) && value != ExprId::unknown) {
    const bool is_alias =
        given.is("identifier"_id, "member_expression"_id, "class"_id) || given["function"_id].text() == "require";
    define({.kind = is_alias ? Kind::import : Kind::field, .name = named, .flags = flags, .within = holder}, {}, value);
  } else if (object.is("this"_id) && is_javascript_ && this_ == self()) {
    assign_field(node, named ? named : target, documented(node, "@type"), value,
                 named ? named.text() : symbol_key(target));
  }
  return value;
}

}  // namespace pmm::typescript
