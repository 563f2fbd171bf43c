// Ruby. All files share one namespace, any class can be reopened, and a top-level method belongs to Object.
#include <ranges>
#include <utility>

#include "engine/extractor.hpp"
#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "support/paths.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_ruby();

namespace pmm {
namespace {

Key library_key(std::string_view required) { return combine(hash_of("ruby library"), hash_of(required)); }

/// `specifier` starts with `./` if it is relative.
Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  const std::string file = std::string(specifier) + (specifier.ends_with(".rb") ? "" : ".rb");
  if (specifier.starts_with("./")) return {join_path(folder_of(importer), file).value_or("")};
  NearestFile nearest(importer);
  for (const Surroundings::Published& library : project.published(library_key(file))) nearest.offer(library.path);
  return nearest.location();
}

/// `a` for `:a` and for `"a"`.
std::string_view symbol_name(Node node) {
  return node.is("simple_symbol"_id) ? node.text().substr(1) : node.is("string"_id) ? unquoted(node) : "";
}

class Ruby final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node root) override {
    set_home(language().package(""));
    const std::string rooted = "/" + std::string(path());
    for (const std::string_view load_path : {"/lib/", "/test/", "/spec/"})
      if (const std::size_t at = rooted.rfind(load_path); at != std::string::npos)
        publish(library_key(rooted.substr(at + load_path.size())), "");
    if (source().starts_with("#!")) mark(DefId::file, Symbol::entry);
    self_ = literal("Object");
    visit_children(root);
  }

  Argument argument(Node node) override {
    if (node.is("splat_argument"_id, "hash_splat_argument"_id)) return {node, {}, spread()};
    return {node};
  }

  ExprId visit(Node node) override {
    switch (node.type()) {
      case "class"_id:
      case "module"_id: declare_type(node); break;
      case "singleton_class"_id: {
        const Scoped own_static(is_static_, true);
        visit_children(node["body"_id]);
        break;
      }
      case "method"_id:
      case "singleton_method"_id: declare_method(node); break;
      case "alias"_id: declare_alias(node["name"_id].text(), node["alias"_id].text()); break;
      case "assignment"_id:
      case "operator_assignment"_id: return assignment(node);
      case "return"_id: returns(visit(node.first().first())); break;
      case "rescue"_id: {
        const ExprId caught = visit_children(node["exceptions"_id]);
        assign(node["variable"_id].first(), instance(caught), node);
        return visit(node["body"_id]);
      }
      case "if"_id:
      case "elsif"_id:
      case "unless"_id:
      case "conditional"_id: {
        visit(node["condition"_id]);
        const ExprId taken = visit(node["consequence"_id]);
        return either({taken, visit(node["alternative"_id])});
      }
      case "then"_id:
      case "else"_id:
      case "begin"_id:
      case "block_body"_id:
      case "parenthesized_statements"_id:
      case "body_statement"_id: {
        ExprId last{};
        for (const Node statement : node)
          if (const ExprId value = visit(statement); !statement.is("rescue"_id, "ensure"_id)) last = value;
        return last;
      }
      case "block"_id:
      case "do_block"_id:
      case "lambda"_id: return visit_closure(node, {});

      case "identifier"_id:
        if (const std::optional<ExprId> held = local(node.text())) return *held;
        return send(self_, node, {});
      case "call"_id: return visit_call(node);
      case "super"_id: return send_to_super(node, {});
      case "self"_id: return self_;
      case "nil"_id: return null();
      case "constant"_id: return read(node);
      case "scope_resolution"_id:
        return refer(member(node["scope"_id] ? visit(node["scope"_id]) : package(""), node["name"_id].text()),
                     node["name"_id]);
      case "element_reference"_id: {
        const ExprId object = visit(node["object"_id]);
        for (const Node index : node)
          if (index.field() != "object"_id) visit(index);
        return protocol(object, "[]");
      }
      case "instance_variable"_id: return member(self(), node.text());
      case "binary"_id: {
        const ExprId left = visit(node["left"_id]);
        const ExprId right = visit(node["right"_id]);
        return node["operator"_id].is("||"_id, "or"_id)    ? either({left, right})
               : node["operator"_id].is("&&"_id, "and"_id) ? right
                                                           : ExprId::unknown;
      }
      case "string"_id:
      case "heredoc_beginning"_id: visit_children(node); return literal("String");
      case "array"_id: visit_children(node); return literal("Array");
      case "hash"_id: visit_children(node); return literal("Hash");
      default: visit_children(node);
    }
    return ExprId::unknown;
  }

  // Definitions.

  /// The key of `A::B` in `class A::B::C`. Which `A` is meant can be told only if it is around this place.
  Key key_of(Node scope_name) {
    if (scope_name.is("scope_resolution"_id))
      return combine(scope_name["scope"_id] ? key_of(scope_name["scope"_id]) : language().package(""),
                     hash_of(scope_name["name"_id].text()));
    for (auto& outer : nesting_ | std::views::reverse)
      if (outer.first == scope_name.text()) return outer.second;
    return combine(nesting_.empty() ? language().package("") : nesting_.back().second, hash_of(scope_name.text()));
  }

  void declare_type(Node node) {
    const Node written = node["name"_id];
    const Node superclass = node["superclass"_id];
    Definition definition{.kind = node.is("class"_id) ? Kind::class_ : Kind::interface,
                          .node = node,
                          .name = written,
                          .body = node["body"_id],
                          .flags = Def::open};
    if (written.is("scope_resolution"_id)) {
      definition.name = written["name"_id];
      definition.container = written["scope"_id] ? key_of(written["scope"_id]) : language().package("");
    }
    const DefId id = define(definition);
    nesting_.emplace_back(definition.name.text(), defined(id).key);
    const Scope inside = enter(id);
    const Scoped own_self(self_, type_of(self()));
    const Scoped own_static(is_static_, false);
    const Scoped own_private(is_private_, false);
    visit_children(node["body"_id]);
    {
      // It comes last, because what the body includes is searched first.
      const Scope header = enter_header(id);
      add_base(id, visit(superclass.first()), superclass);
    }
    nesting_.pop_back();
  }

  void declare_method(Node node) {
    const bool is_static = is_static_ || node.is("singleton_method"_id);
    const std::string_view text = node["name"_id].text();
    Definition definition{.kind = text == "initialize" ? Kind::constructor : Kind::method,
                          .node = node,
                          .name = node["name"_id],
                          .body = node["body"_id],
                          .flags = flag_if(is_static, Def::is_static),
                          .marks = flag_if(is_private_, Symbol::hidden),
                          .within = enclosing_type()};
    if (text.starts_with("test_") && path().contains("test")) definition.marks |= Symbol::test;
    if (enclosing_type() == DefId::file) {
      definition.kind = Kind::function;
      // In a block, as of a test, it belongs to a class that the block's runner makes.
      definition.flags = in_function() ? Def::file_private : 0;
      definition.within = object_class();
    }
    const Scope inside = enter(define(definition));
    const Scoped own_self(self_, enclosing_type() == DefId::file ? self_ : is_static ? type_of(self()) : self());
    const Scoped own_method(method_, definition.kind == Kind::constructor ? kConstructor : text);
    declare_parameters(node["parameters"_id], {});
    returns(visit(node["body"_id]));
  }

  DefId object_class() {
    if (object_ == DefId::file)
      object_ = define({.kind = Kind::class_, .text = "Object", .flags = Def::open, .within = DefId::file});
    return object_;
  }

  void declare_parameters(Node list, ExprId first) {
    for (const Node item : list) {
      if (item.is("destructured_parameter"_id)) declare_parameters(item, {});
      const ExprId preset = visit(item["value"_id]);
      add_parameter(
          {.name = (item.is("identifier"_id) ? item : item["name"_id]).text(),
           .value = fallback(std::exchange(first, {}), item["value"_id].is("call"_id) ? preset : ExprId::unknown),
           .optional = true});
    }
  }

  void declare_alias(std::string_view text, std::string_view original) {
    const auto plain = [](std::string_view name) { return name.substr(name.starts_with(':') ? 1 : 0); };
    if (enclosing_type() != DefId::file)
      define({.kind = Kind::import, .text = plain(text)}, {}, member(self(), plain(original), Space::callable));
  }

  /// What a class body says through calls. False if the call is an ordinary one.
  bool declare_by_call(Node node, std::string_view text) {
    const Node arguments = node["arguments"_id];
    const bool is_accessor = starts_with_any(text, {"attr_", "mattr_", "cattr_"});
    if (is_one_of(text, {"include", "prepend", "extend"})) {
      const DefId type = enclosing_type();
      for (const Node mixin : arguments) {
        if (mixin.is("self"_id)) continue;
        // A module nested in this one is found by key, since looking among the members would need the bases.
        const ExprId nested = member(package(defined(type).key), mixin.text());
        const Scope header = enter_header(type);
        add_base(type, fallback(nested, visit(mixin)), mixin);
      }
    } else if (text == "alias_method") {
      declare_alias(symbol_name(arguments.first()), symbol_name(arguments.last()));
    } else if (is_accessor || is_one_of(text, {"delegate", "def_delegators", "def_delegator", "scope", "belongs_to",
                                               "has_one", "has_many"})) {
      for (const Node named : arguments) {
        const std::string method(symbol_name(named));
        if (method.empty() || (text.starts_with("def_") && named == arguments.first()) ||
            (text == "def_delegator" && named != arguments.last()))
          continue;
        const Definition definition{.kind = Kind::method,
                                    .node = node,
                                    .name = named,
                                    .text = method,
                                    .flags = flag_if(is_static_ || text == "scope", Def::is_static)};
        if (!text.ends_with("writer"))
          define(definition, {}, is_accessor ? member(self(), "@" + method) : ExprId::unknown);
        if (text.ends_with("writer") || text.ends_with("accessor"))
          define({.kind = Kind::method, .node = node, .name = named, .text = method + "=", .flags = definition.flags});
      }
      visit_children(arguments);
    } else {
      // Callbacks name their methods by symbol.
      if (starts_with_any(text, {"before_", "after_", "around_"}) || text == "validate")
        for (const Node named : arguments) refer(member(self(), symbol_name(named), Space::callable), named);
      return false;
    }
    return true;
  }

  // Assignments.

  ExprId assignment(Node node) {
    const Node target = node["left"_id];
    const Node right = node["right"_id];
    if (!target.is("constant"_id)) {
      const ExprId before =
          node.is("operator_assignment"_id) ? visit(target.is("identifier"_id) ? Node() : target) : ExprId::unknown;
      const ExprId value = visit(right);
      if (node.is("assignment"_id) || node["operator"_id].is("||="_id)) assign(target, value, node);
      return fallback(value, before);
    }
    const bool makes_class = is_one_of(right["receiver"_id].text(), {"Class", "Struct", "Data"});
    const DefId id = define({.kind = makes_class ? Kind::class_ : Kind::constant,
                             .node = node,
                             .name = target,
                             .flags = Def::is_static | Def::open});
    const ExprId base =
        makes_class && right["receiver"_id].text() == "Class" ? visit(right["arguments"_id].first()) : ExprId::unknown;
    add_base(id, base, right);
    const Scope inside = enter(id);
    const ExprId value = visit(makes_class ? right["block"_id]["body"_id] : right);
    if (!makes_class) set_value(id, value);
    return value;
  }

  void assign(Node target, ExprId value, Node statement) {
    if (target.is("identifier"_id)) {
      const std::optional<ExprId> held = local(target.text());
      held ? rebind(target.text(), either({value, *held})) : bind(target.text(), value);
    } else if (target.is("instance_variable"_id)) {
      assign_field(statement, target, {}, value);
    } else if (target.is("call"_id)) {
      call_with(member(visit(target["receiver"_id]), std::string(target["method"_id].text()) + "=", Space::callable),
                target["method"_id], {value});
    } else if (target.is("left_assignment_list"_id, "destructured_left_assignment"_id, "rest_assignment"_id)) {
      for (const Node part : target) assign(part, {}, statement);
    } else {
      visit_children(target);
    }
  }

  // Calls.

  ExprId visit_closure(Node node, ExprId first_argument) {
    const Scope inside = enter_lambda({});
    declare_parameters(node["parameters"_id], first_argument);
    returns(visit(node["body"_id]));
    return lambda();
  }

  ExprId send(ExprId receiver, Node method, Node arguments) {
    const std::string_view text = method.text();
    if (!arguments && !in_function() && is_one_of(text, {"private", "protected", "public"}))
      is_private_ = text == "private";
    if (text == "class") return type_of(receiver);
    const ExprId found = member(receiver, text, Space::callable);
    return text == "new" ? call(type_of(instance(receiver)), method, arguments, Op::construct)
                         : call(found, method, arguments);
  }

  ExprId send_to_super(Node at, Node arguments) {
    return call(member(super(), method_, Space::callable), at, arguments);
  }

  ExprId visit_call(Node node) {
    const Node method = node["method"_id];
    const Node receiver = node["receiver"_id];
    const Node arguments = node["arguments"_id];
    const Node block = node["block"_id];
    const std::string_view text = method.text();
    if (!receiver && is_one_of(text, {"require", "require_relative", "autoload"}) && arguments.last().is("string"_id)) {
      const std::string_view library = unquoted(arguments.last());
      if (!library.contains("#{"))
        depend(module((text == "require_relative" ? "./" : "") + std::string(library)), node, library);
      return ExprId::unknown;
    }
    if (!receiver && text == "include" && scope() == DefId::file && !in_function()) {
      add_base(object_class(), visit(arguments.first()));
      return ExprId::unknown;
    }
    if (!receiver && enclosing_type() != DefId::file && method_.empty() && declare_by_call(node, text))
      return ExprId::unknown;
    if (!receiver && block && arguments.first().is("string"_id) &&
        is_one_of(text, {"it", "test", "should", "specify", "scenario"})) {
      const Scope inside = enter(define_titled_test(node, arguments.first(), block));
      const Scoped own_self(self_, fallback(self(), self_));
      visit(block["body"_id]);
      return ExprId::unknown;
    }

    const ExprId object = receiver ? visit(receiver) : self_;
    const ExprId value = method.is("super"_id) ? send_to_super(method, arguments) : send(object, method, arguments);
    if (text == "raise" && arguments.first().is("constant"_id, "scope_resolution"_id))
      call_with(visit(arguments.first()), arguments.first(), {spread()}, Op::construct);
    if (block) visit_closure(block, is_one_of(text, {"tap", "then"}) ? object : ExprId::unknown);
    return is_one_of(text, {"tap", "dup", "clone", "freeze"}) ? object : value;
  }

  ExprId self_{};
  DefId object_{};
  std::string_view method_;  ///< The one around the current node, which `super` calls.
  std::vector<std::pair<std::string_view, Key>> nesting_;
  bool is_static_ = false;
  bool is_private_ = false;
};

}  // namespace

void add_ruby(Languages& languages) {
  languages.push_back({.name = "ruby",
                       .family = "ruby",
                       .files = {".rb", ".rake", ".gemspec", "Rakefile"},
                       .grammar = tree_sitter_ruby,
                       .extract = Extractor::run<Ruby>,
                       .locate = locate,
                       .names = {.implicit_packages = {""}, .implicit_self = true},
                       .members = {.root_type = "Object"}});
}

}  // namespace pmm
