// Imports, definitions, and the statements that give variables their values.
#include <utility>

#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "grammars/python/adapter.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::python {
namespace {

unsigned marks_of(std::string_view name) { return name.starts_with('_') && !name.ends_with("__") ? Symbol::hidden : 0; }

bool is_test_file(std::string_view path) {
  const std::string_view name = name_of(path);
  return name.starts_with("test") || name.ends_with("_test.py") || name.ends_with("_tests.py");
}

}  // namespace

Node last_name(Node expression) {
  if (expression.is("call"_id)) expression = expression["function"_id];
  return expression.is("attribute"_id) ? expression["attribute"_id] : expression;
}

void Adapter::visit_file(Node root) {
  const std::string_view folder = folder_of(path());
  const std::string_view file = name_of(path());
  if (is_prelude(path())) {
    set_home(language().package(""));
  } else if (file == "__init__.py") {
    publish(importable_key(name_of(folder)), folder_of(folder));
  } else if (is_one_of(name_of(folder), {"src", "lib"})) {
    publish(importable_key(stem_of(file)), folder);
  }
  const bool is_package = file.starts_with("__init__.");
  const std::string parent = child_of(is_package ? folder_of(folder) : folder, "__init__.py");
  alias(DefId::file, submodule_key(file_key(parent), hash_of(is_package ? name_of(folder) : stem_of(file))));
  if (file == "__main__.py") mark(DefId::file, Symbol::entry);
  visit_body(root);
}

void Adapter::visit_body(Node block) {
  if (const Node first = block.first().first(); first.is("string"_id) && block.first().is("expression_statement"_id))
    add_docstring(first);
  visit_children(block);
}

void Adapter::bring(std::string_view text, ExprId target) {
  if (!in_function() || globals_.contains(text)) {
    define({.kind = Kind::import, .text = text, .within = in_function() ? DefId::file : scope()}, {}, target);
  } else {
    bind(text, def(import_as(text, target)));
  }
}

void Adapter::import_modules(Node statement) {
  for (const Node item : statement) {
    const std::string_view dotted = (item.is("aliased_import"_id) ? item["name"_id] : item).text();
    depend(module(dotted), item, dotted);
    if (item.is("aliased_import"_id)) {
      bring(item["alias"_id].text(), module(dotted));
      continue;
    }
    bring(item.first().text(), module(item.first().text()));
    for (const Node part : item)
      if (part != item.first()) imported_modules_.insert(dotted.substr(0, part.span().end - item.span().start));
  }
}

void Adapter::import_names(Node statement) {
  const std::string_view from = statement["module_name"_id].text();
  const ExprId source = module(from);
  const bool in_package = name_of(path()).starts_with("__init__.");
  if (statement.child("wildcard_import"_id)) {
    depend(source, statement, from);
    import_all(source);
  }
  for (const Node item : statement) {
    if (item.field() != "name"_id) continue;
    const std::string_view text = (item.is("aliased_import"_id) ? item["name"_id] : item).text();
    const ExprId submodule = module(std::string(from).append(from.ends_with('.') ? "" : ".").append(text));
    const ExprId target = in_package && from == "." ? submodule : fallback(member(source, text), submodule);
    depend(target, item, from);
    bring(item.is("aliased_import"_id) ? item["alias"_id].text() : text, target);
  }
}

void Adapter::declare_generics(Node list) {
  for (const Node item : list) {
    const bool is_bounded = item.first().is("constrained_type"_id);
    const DefId parameter = type_parameter((is_bounded ? item.first().first() : item).text());
    if (is_bounded) add_base(parameter, type(item.first().last()));
  }
}

/// A later function or class replaces an earlier definition of its name.
DefId Adapter::redefine(const Definition& definition) {
  const std::string_view text = definition.name.text();
  const std::optional<DefId> first = definition.kind == Kind::field ? std::nullopt : find(scope(), text);
  const DefId id = define(definition);
  if (!first) return id;
  Def& earlier = edit(std::exchange(latest_.try_emplace({scope(), text}, *first).first->second, id));
  if (!earlier.is(Def::declaration)) earlier.doubt = 1;
  // A variable would outrank a function or a class, and a mere other name does not.
  if (holds_value(earlier.kind) && !earlier.is(Def::computed)) earlier.kind = Kind::import;
  return id;
}

void Adapter::declare_class(Node node, Node decorated) {
  const Node named = node["name"_id];
  const DefId id = redefine({.kind = Kind::class_,
                             .node = node,
                             .name = named,
                             .body = node["body"_id],
                             .lead = decorated,
                             .marks = marks_of(named.text())});
  if (in_function()) bind(named.text(), def(id));
  const bool is_record = last_name(node["superclasses"_id].first()).text() == "NamedTuple";
  {
    const Scope header = enter_header(id);
    for (const Node decorator : decorated)
      if (decorator.is("decorator"_id)) visit_children(decorator);
    declare_generics(node["type_parameters"_id]);
    declare_bases(id, node);
  }
  const Scope inside = enter(id);
  visit_body(node["body"_id]);
  if (!is_record) return;
  Exprs fields;
  for (const Node statement : node["body"_id])
    if (const Node field = statement.first(); field["type"_id])
      fields.push_back(member(self(), field["left"_id].text()));
  define({.kind = Kind::method, .text = kParts}, {}, tuple(fields));
}

void Adapter::declare_bases(DefId id, Node node) {
  for (const Node base : node["superclasses"_id]) {
    const Node head = base.is("subscript"_id) ? base["value"_id] : base;
    if (base.is("keyword_argument"_id)) {
      visit(base["value"_id]);
    } else if (!is_one_of(last_name(head).text(), {"Generic", "Protocol", "ABC", "object"})) {
      add_base(id, head.is("identifier"_id) && head == base ? identifier(base, Space::value) : type(base), base);
    }
    // The type variables among a base's arguments are the class's own parameters.
    if (head == base || node["type_parameters"_id] ||
        (defined(id).generics != ListId::empty && last_name(head).text() != "Generic"))
      continue;
    Exprs generics;
    for (const Node argument : base)
      if (argument != head && argument.is("identifier"_id)) generics.push_back(nonlocal(argument.text()));
    edit(id).generics = list(generics);
  }
}

void Adapter::declare_function(Node node, Node decorated) {
  const Node named = node["name"_id];
  const bool is_method = scope_kind() == Kind::class_ && !in_function();
  Definition definition{.kind = is_method ? Kind::method : Kind::function,
                        .node = node,
                        .name = named,
                        .body = node["body"_id],
                        .lead = decorated,
                        .marks = marks_of(named.text())};
  ExprId receiver = is_method ? self() : ExprId::unknown;
  if (is_method && named.text() == "__init__") definition.kind = Kind::constructor;
  if (is_method && is_one_of(named.text(), {"__new__", "__init_subclass__", "__class_getitem__"}))
    receiver = type_of(receiver);
  if (named.text().starts_with("test") && is_test_file(path()) && !in_function()) definition.marks |= Symbol::test;
  bool manages_context = false;
  for (const Node decorator : decorated) {
    const std::string_view text = last_name(decorator.first()).text();
    if (decorator.is("decorator"_id)) definition.flags |= Def::decorated;
    if (text == "staticmethod") receiver = ExprId::unknown;
    if (text == "classmethod") receiver = type_of(receiver);
    if (text == "overload") definition.flags |= Def::declaration;
    if (text == "fixture") definition.marks &= ~unsigned{Symbol::test};
    manages_context = manages_context || text.ends_with("contextmanager");
    if (is_method && (text.ends_with("property") || is_one_of(text, {"setter", "getter", "deleter"}))) {
      definition.kind = Kind::field;
      definition.flags |= Def::computed;
    }
  }
  if (is_method && receiver == self()) definition.flags |= Def::takes_self;

  const DefId id = redefine(definition);
  // `super().__init__()` names the constructor like any method.
  if (definition.kind == Kind::constructor) define({.kind = Kind::import, .text = "__init__"}, {}, def(id));
  const Scope inside = enter(id);
  const Scoped unbranched(in_branch_, false);
  const Scoped own_self(self_name_, self_name_);
  for (const Node decorator : decorated) {
    if (!decorator.is("decorator"_id)) continue;
    visit_children(decorator);
    note_decorator_route(decorator, named);
  }
  declare_generics(node["type_parameters"_id]);
  declare_parameters(node["parameters"_id], receiver);
  ExprId result = definition.kind == Kind::constructor ? ExprId::unknown : type(node["return_type"_id]);
  if (manages_context) result = builtin("ContextManager", {next_of(instance(result))});
  if (definition.kind == Kind::field && decorated.first().text().ends_with("etter")) result = ExprId::unknown;
  set_type(id, result);
  visit_body(node["body"_id]);
}

void Adapter::declare_parameters(Node list, ExprId receiver) {
  for (const Node item : list) {
    Node named = item["name"_id] ? item["name"_id] : item.is("typed_parameter"_id) ? item.first() : item;
    const bool is_rest = named.is("list_splat_pattern"_id);
    const bool is_options = named.is("dictionary_splat_pattern"_id);
    if (is_rest || is_options) named = named.first();
    if (!named.is("identifier"_id)) continue;
    const ExprId declared = type(item["type"_id]);
    const ExprId initial = visit(item["value"_id]);
    if (receiver != ExprId::unknown && !is_rest) {
      self_name_ = named.text();
      bind(self_name_, std::exchange(receiver, ExprId::unknown));
      continue;
    }
    const ExprId held = is_rest                          ? literal("list", {declared})
                        : is_options                     ? literal("dict", {builtin("str"), declared})
                        : item["value"_id].is("call"_id) ? initial
                                                         : ExprId::unknown;
    add_parameter({.name = named.text(),
                   .type = declared,
                   .value = held,
                   .label = named.text(),
                   .optional = static_cast<bool>(item["value"_id]),
                   .variadic = is_rest || is_options});
  }
}

ExprId Adapter::visit_assignment(Node node) {
  const Node target = node["left"_id];
  const Node right = node["right"_id];
  if (in_function() || !target.is("identifier"_id)) {
    const ExprId declared = type(node["type"_id]);
    const ExprId value = visit(right);
    note_router(target, right);
    assign(target, declared, value, node);
    return value;
  }

  const std::string_view text = target.text();
  if (right.is("call"_id) && last_name(right).text() == "TypeVar") {
    const DefId id = define({.kind = Kind::variable, .node = node, .name = target, .marks = marks_of(text)});
    const DefId parameter = define({.kind = Kind::type_parameter, .text = text});
    set_value(id, def(parameter));
    const Scope inside = enter(id);
    for (const Node option : right["arguments"_id])
      if (option["name"_id].text() == "bound") add_base(parameter, type(option["value"_id]));
    return ExprId::unknown;
  }
  const bool in_class = scope_kind() == Kind::class_;
  const bool is_constant = std::ranges::none_of(text, is_lower);
  const Node holder = right.is("subscript"_id) ? last_name(right["value"_id]) : Node();
  const bool is_alias =
      node["type"_id].text().ends_with("TypeAlias") ||
      (holder && !node["type"_id] && !is_constant && is_capitalised(text) && is_capitalised(holder.text()));
  const DefId id = define({.kind = is_alias      ? Kind::alias
                                   : in_class    ? Kind::field
                                   : is_constant ? Kind::constant
                                                 : Kind::variable,
                           .node = find(scope(), text) ? Node() : node,
                           .name = target,
                           .marks = marks_of(text)});
  const Scope inside = enter(is_alias ? scope() : id);
  const ExprId declared = type(is_alias ? right : node["type"_id]);
  const ExprId value = is_alias ? declared : visit(right);
  set_type(id, declared);
  set_value(id, value);
  note_router(target, right);
  return value;
}

void Adapter::assign(Node target, ExprId type, ExprId value, Node statement) {
  switch (target.type()) {
    case "identifier"_id: {
      const std::string_view text = target.text();
      if (!in_function() || globals_.contains(text)) {
        define({.kind = Kind::variable, .name = target, .within = in_function() ? DefId::file : scope()}, type, value);
      } else if (const std::optional<ExprId> held = own_local(text); held && type == ExprId::unknown) {
        // After a branch the old value may remain, and a declared type outlasts a value that cannot be told.
        rebind(text, in_branch_ ? either({value, *held}) : is_declared(*held) ? fallback(value, *held) : value);
      } else {
        bind_in_function(text, type != ExprId::unknown ? instance(type) : value);
      }
      break;
    }
    case "attribute"_id:
      if (in_function() && target["object"_id].text() == self_name_)
        assign_field(statement ? statement : target, target["attribute"_id], type, value);
      visit(target);
      break;
    case "pattern_list"_id:
    case "tuple_pattern"_id:
    case "list_pattern"_id:
    case "tuple"_id:
    case "list"_id: {
      std::size_t position = 0;
      for (const Node item : target)
        assign(item, {}, fallback(part(unwrap(value, kParts), position++), next_of(value)), statement);
      break;
    }
    case "as_pattern_target"_id:
    case "parenthesized_expression"_id: assign(target.first(), type, value, statement); break;
    case "list_splat_pattern"_id: assign(target.first(), {}, literal("list", {value})); break;
    default: visit(target);
  }
}

void Adapter::assign_anew(Node target, ExprId value) {
  const Scoped certain(in_branch_, false);
  assign(target, {}, value);
}

Gradual::TypeTest Adapter::type_test(Node condition) {
  const Node subject = condition["arguments"_id].first();
  if (condition["function"_id].text() != "isinstance" || !subject.is("identifier"_id)) return {};
  const Node tested = subject.next();
  return {subject.text(), local(subject.text()).value_or(ExprId::unknown),
          tested.is("tuple"_id) ? either(types(tested)) : type(tested)};
}

void Adapter::visit_if(Node node) {
  const Node condition = node["condition"_id];
  if (!in_function() && condition.first().text() == "__name__") mark(DefId::file, Symbol::entry);
  const Scoped branching(in_branch_, true);
  visit(condition);
  visit_branch(condition, true, node["consequence"_id]);
  if (node["alternative"_id]) {
    const Scope otherwise = block();
    assume_outcome(condition, false);
    for (Node clause = node["alternative"_id]; clause; clause = clause.next()) {
      const Node own = clause["condition"_id];
      visit(own);
      visit_branch(own, true, clause[own ? "consequence"_id : "body"_id]);
      assume_outcome(own, false);
    }
  }
  leave_if(condition, node["consequence"_id]);
}

void Adapter::visit_match_pattern(Node pattern, ExprId subject) {
  if (pattern.is("class_pattern"_id)) {
    ExprId matched = read(pattern.first().first());
    for (const Node part : pattern.first())
      if (part != pattern.first().first()) matched = refer(member(matched, part.text()), part);
    subject = instance(matched);
    const Node whole = pattern.parent().parent();
    if (whole.is("as_pattern"_id)) bind(whole.last().text(), subject);
    if (const Node named = whole.parent().parent()["subject"_id]; named.is("identifier"_id))
      bind(named.text(), subject);
  }
  if (pattern.is("keyword_pattern"_id))
    return visit_match_pattern(pattern.last(), member(subject, pattern.first().text()));
  if (pattern.is("dotted_name"_id) && pattern.count() == 1) return bind(pattern.text(), subject);
  for (const Node part : pattern)
    if (!pattern.is("class_pattern"_id) || part != pattern.first())
      visit_match_pattern(
          part, part.first().is("keyword_pattern"_id) || pattern.is("case_pattern"_id) ? subject : ExprId::unknown);
}

}  // namespace pmm::python
