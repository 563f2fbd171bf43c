// PHP. A file's namespace and `use` clauses decide every name, so the adapter spells each one out in full.
#include <algorithm>
#include <map>

#include "grammars/common/gradual.hpp"
#include "grammars/languages.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_php();

namespace pmm {
namespace {

constexpr auto npos = std::string_view::npos;

Location locate(Surroundings& /*project*/, std::string_view importer, std::string_view specifier) {
  return {join_path(folder_of(importer), specifier).value_or("")};
}

std::string dotted(std::string_view name) {
  std::string text(name.substr(name.starts_with('\\') ? 1 : 0));
  std::replace(text.begin(), text.end(), '\\', '.');
  return text;
}

/// The type after a tag in the doc comment before `node`, on the line that has `variable` if one is given.
std::string_view documented(Node node, std::string_view tag, std::string_view variable = {}) {
  for (const std::string_view line : lines_of(node.previous().is_comment() ? node.previous().text() : "")) {
    const std::size_t at = line.find(tag);
    if (at == npos) continue;
    const std::string_view rest = line.substr(at + tag.size());
    const std::size_t dollar = rest.find(" $");
    const std::string_view named =
        dollar == npos ? "" : rest.substr(dollar + 1, rest.find_first_of(" *", dollar + 1) - dollar - 1);
    if (variable.empty() || named == variable || (named.empty() && tag == "@var ")) return rest;
  }
  return {};
}

class Php final : public Gradual {
 public:
  using Gradual::Gradual;

 private:
  Argument argument(Node node) override {
    if (node.last().is("variadic_unpacking"_id)) return {node.last(), {}, spread()};
    return {node.last(), node["name"_id].text()};
  }

  ExprId visit(Node node) override {
    switch (node.type()) {
      case "namespace_definition"_id:
        namespace_ = dotted(node["name"_id].text());
        uses_.clear();
        visit_children(node["body"_id]);
        break;
      case "namespace_use_declaration"_id: declare_uses(node); break;
      case "class_declaration"_id:
      case "interface_declaration"_id:
      case "trait_declaration"_id:
      case "enum_declaration"_id:
      case "anonymous_class"_id: return def(declare_type(node));
      case "function_definition"_id:
      case "method_declaration"_id: declare_function(node); break;
      case "property_declaration"_id:
      case "const_declaration"_id:
      case "enum_case"_id: declare_values(node); break;
      case "use_declaration"_id: break;
      case "require_expression"_id:
      case "require_once_expression"_id:
      case "include_expression"_id:
      case "include_once_expression"_id: require(node.first()); break;
      case "return_statement"_id: returns(visit(node.first())); break;
      case "assignment_expression"_id: return assignment(node);
      case "foreach_statement"_id: {
        const ExprId element = protocol(visit(node.first()), "current");
        const Node named = node.nth(1).is("pair"_id, "by_ref"_id) ? node.nth(1).last() : node.nth(1);
        bind_in_function(named.text(), fallback(instance(written(documented(node, "@var ", named.text()))), element));
        visit(node["body"_id]);
        break;
      }
      case "catch_clause"_id:
        bind_in_function(node["name"_id].text(), instance(type(node["type"_id])));
        visit(node["body"_id]);
        break;
      case "if_statement"_id:
      case "else_if_clause"_id:
      case "conditional_expression"_id: return visit_branches(node);

      case "variable_name"_id: return node.text() == "$this" ? self() : local(node.text()).value_or(ExprId::unknown);
      case "name"_id:
      case "qualified_name"_id: return refer(function_or_constant(node.text(), Space::value), node);
      case "null"_id: return null();
      case "member_access_expression"_id:
      case "nullsafe_member_access_expression"_id: return access(visit(node["object"_id]), node["name"_id]);
      case "scoped_property_access_expression"_id: return access(scope_of(node["scope"_id]), node["name"_id].first());
      case "class_constant_access_expression"_id:
        return node.last().text() == "class" ? scope_of(node.first()) : access(scope_of(node.first()), node.last());
      case "member_call_expression"_id:
      case "nullsafe_member_call_expression"_id: return call_method(visit(node["object"_id]), node);
      case "scoped_call_expression"_id: return call_method(scope_of(node["scope"_id]), node);
      case "function_call_expression"_id: {
        const Node function = node["function"_id];
        const bool is_named = function.is("name"_id, "qualified_name"_id);
        return call(is_named ? function_or_constant(function.text(), Space::callable) : visit(function),
                    is_named ? function : Node(), node["arguments"_id]);
      }
      case "object_creation_expression"_id: {
        const Node made = node.first();
        const bool is_named = made.is("name"_id, "qualified_name"_id, "relative_scope"_id);
        return call(is_named ? class_named(made.text()) : visit(made), is_named ? made : Node(),
                    (is_named ? node : made).child("arguments"_id), Op::construct);
      }
      case "subscript_expression"_id: {
        const ExprId collection = visit(node.first());
        visit(node.nth(1));
        return protocol(collection, "offsetGet");
      }
      case "anonymous_function"_id:
      case "arrow_function"_id: {
        const Scope inside = enter_lambda({});
        declare_parameters(node);
        returns(instance(type(node["return_type"_id])));
        returns(visit(node["body"_id]));
        return lambda();
      }
      case "binary_expression"_id: return visit_binary(node);
      case "clone_expression"_id:
      case "parenthesized_expression"_id: return visit(node.first());
      case "attribute"_id:
        scope_of(node.first());
        visit(node["parameters"_id]);
        break;
      case "string"_id: break;
      default: visit_children(node);
    }
    return ExprId::unknown;
  }

  // Names.

  void declare_uses(Node node) {
    const Node group = node["body"_id];
    const std::string prefix = group ? dotted(node.first().text()) + "." : "";
    for (const Node clause : group ? group : node) {
      const std::string full = prefix + dotted(clause.first().text());
      const Node kind = clause["type"_id] ? clause["type"_id] : node["type"_id];
      uses_[clause["alias"_id] ? std::string(clause["alias"_id].text()) : full.substr(full.rfind('.') + 1)] = full;
      depend(global(full, !kind                    ? Space::type
                          : kind.is("function"_id) ? Space::callable
                                                   : Space::value),
             clause, full.substr(0, full.find('.')));
    }
  }

  ExprId global(std::string_view full, Space space) {
    const std::size_t dot = full.rfind('.');
    return member(package(full.substr(0, dot == npos ? 0 : dot)), full.substr(dot + 1), space);
  }

  std::string in_full(std::string_view written) const {
    std::string text = dotted(written);
    if (written.starts_with('\\')) return text;
    const std::size_t dot = std::min(text.find('.'), text.size());
    if (const auto used = uses_.find(text.substr(0, dot)); used != uses_.end()) return used->second + text.substr(dot);
    return namespace_.empty() ? text : namespace_ + "." + text;
  }

  ExprId class_named(std::string_view text) {
    if (is_one_of(text, {"self", "static", "$this"})) return type_of(self());
    if (is_one_of(text, {"mixed", "object", "callable", ""})) return ExprId::unknown;
    if (is_one_of(text, {"null", "void", "false"})) return null();
    return text == "parent" ? super() : global(in_full(text), Space::type);
  }

  ExprId function_or_constant(std::string_view text, Space space) {
    const ExprId own = global(in_full(text), space);
    return namespace_.empty() || text.contains("\\") ? own : fallback(own, global(text, space));
  }

  /// What stands before `::`.
  ExprId scope_of(Node node) {
    return node.is("name"_id, "qualified_name"_id, "relative_scope"_id) ? refer(class_named(node.text()), node)
                                                                        : visit(node);
  }

  ExprId type(Node node) override {
    if (node.is("name"_id, "qualified_name"_id)) return scope_of(node);
    if (node.is("primitive_type"_id)) return class_named(node.text());
    return either(types(node));
  }

  ExprId written_type(std::span<const std::string_view> path, const Exprs& arguments) override {
    return path.empty() ? ExprId::unknown : apply(class_named(path[0]), arguments);
  }
  ExprId array_of(ExprId element) override { return apply(class_named("array"), {element}); }

  /// A doc comment can say what a collection holds, which a declaration cannot.
  ExprId best_type(Node declared, std::string_view documentation) {
    const ExprId plain = type(declared);
    const bool says_more = !declared || declared.text().contains("array") || declared.text().contains("iterable");
    const ExprId documented = says_more ? written(documentation) : ExprId::unknown;
    return documented != ExprId::unknown ? documented : plain;
  }

  // Definitions.

  Definition member_or_global(Kind kind, Node node, Node named) {
    const bool is_global =
        kind != Kind::method && kind != Kind::field && (enclosing_type() == DefId::file || kind != Kind::constant);
    return {.kind = kind,
            .node = node,
            .name = named,
            .body = node["body"_id],
            .flags = flag_if(node.child("static_modifier"_id), Def::is_static),
            .marks = flag_if(node.child("visibility_modifier"_id).text() == "private", Symbol::hidden),
            .container = is_global && named ? language().package(namespace_) : 0};
  }

  DefId declare_type(Node node) {
    const Kind kind = node.is("enum_declaration"_id) ? Kind::enum_ : node.is("interface_declaration"_id, "trait_declaration"_id) ? Kind::interface : Kind::class_;
    const DefId id = define(member_or_global(kind, node, node["name"_id]));
    const Scope inside = enter(id);
    visit(node["attributes"_id]);
    // A trait's methods come before the parent's.
    for (const Node holder : {node["body"_id], node})
      for (const Node clause : holder)
        for (const Node base :
             clause.is("use_declaration"_id, "base_clause"_id, "class_interface_clause"_id) ? clause : Node())
          if (!base.is("use_list"_id)) add_base(id, class_named(base.text()), base);
    visit_children(node["body"_id]);
    return id;
  }

  void declare_function(Node node) {
    const std::string_view text = node["name"_id].text();
    Definition definition =
        member_or_global(node.is("method_declaration"_id) ? Kind::method : Kind::function, node, node["name"_id]);
    if (text == "__construct") definition.kind = Kind::constructor;
    if (!definition.body) definition.flags |= Def::declaration;
    if (path().ends_with("Test.php") &&
        (text.starts_with("test") || node["attributes"_id].text().contains("Test]") ||
         (node.previous().is_comment() ? node.previous().text() : "").contains("@test")))
      definition.marks |= Symbol::test;
    const DefId id = define(definition);
    const Scope inside = enter(id);
    visit(node["attributes"_id]);
    declare_parameters(node);
    set_type(id, best_type(node["return_type"_id], documented(node, "@return ")));
    visit_children(node["body"_id]);
  }

  void declare_parameters(Node function) {
    for (const Node item : function["parameters"_id]) {
      const Node named = item["name"_id].is("by_ref"_id) ? item["name"_id].first() : item["name"_id];
      const ExprId declared = best_type(item["type"_id], documented(function, "@param ", named.text()));
      const bool is_variadic = item.is("variadic_parameter"_id);
      visit(item["default_value"_id]);
      add_parameter({.name = named.text(),
                     .type = declared,
                     .value = is_variadic ? instance(array_of(declared)) : ExprId::unknown,
                     .label = named.first().text(),
                     .optional = true,
                     .variadic = is_variadic});
      if (item.is("property_promotion_parameter"_id))
        define({.kind = Kind::field, .node = item, .name = named.first(), .within = enclosing_type()}, declared, {});
    }
  }

  void declare_values(Node node) {
    if (node.is("enum_case"_id))
      return static_cast<void>(define(member_or_global(Kind::constant, node, node["name"_id]), type_of(self()), {}));
    for (const Node item : node) {
      if (!item.is("property_element"_id, "const_element"_id)) continue;
      const bool is_property = item.is("property_element"_id);
      const DefId id = define(member_or_global(is_property ? Kind::field : Kind::constant, node,
                                               is_property ? item.first().first() : item.first()));
      const Scope inside = enter(id);
      set_type(id, best_type(node["type"_id], documented(node, "@var ")));
      visit(item.nth(1));
    }
  }

  // Expressions.

  void require(Node target) {
    if (target.is("parenthesized_expression"_id)) target = target.first();
    if (target["left"_id].text() == "__DIR__") target = target["right"_id];
    if (target.is("string"_id, "encapsed_string"_id)) depend(module(unquoted(target)), target, unquoted(target));
    visit_children(target);
  }

  ExprId access(ExprId object, Node named) {
    if (named.is("name"_id)) return refer(member(object, named.text()), named);
    visit(named);
    return ExprId::unknown;
  }

  ExprId call_method(ExprId object, Node node) {
    const Node named = node["name"_id];
    const std::string_view text = named.text() == "__construct" ? kConstructor : named.text();
    return call(named.is("name"_id) ? member(object, text, Space::callable) : access({}, named), named,
                node["arguments"_id]);
  }

  ExprId assignment(Node node) {
    const Node target = node["left"_id];
    const ExprId value =
        fallback(instance(written(documented(node.parent(), "@var ", target.text()))), visit(node["right"_id]));
    if (!target.is("variable_name"_id)) {
      visit(target);
      if (target["object"_id].text() == "$this" && target["name"_id].is("name"_id))
        assign_field({}, target["name"_id], {}, value);
    } else if (const std::optional<ExprId> held = own_local(target.text())) {
      rebind(target.text(), either({value, *held}));
    } else {
      bind_in_function(target.text(), value);
    }
    return value;
  }

  ExprId visit_binary(Node node) {
    if (is_logical(node)) return visit_logical(node);
    visit(node["left"_id]);
    node["operator"_id].is("instanceof"_id) ? scope_of(node["right"_id]) : visit(node["right"_id]);
    return ExprId::unknown;
  }

  ExprId visit_branches(Node node) {
    const Node condition = node["condition"_id];
    Exprs values{visit(condition)};
    // Only `a ?: b` has the value of its condition.
    if (node["body"_id]) values.clear();
    for (const Node branch : node)
      if (branch != condition) values.push_back(visit_branch(condition, branch.field() == "body"_id, branch));
    leave_if(condition, node["body"_id]);
    return either(values);
  }

  TypeTest type_test(Node condition) override {
    const Node subject = condition["left"_id];
    const Node tested = condition["right"_id];
    if (!condition["operator"_id].is("instanceof"_id) || !subject.is("variable_name"_id) ||
        tested.is("variable_name"_id))
      return {};
    return {subject.text(), visit(subject), class_named(tested.text())};
  }

  std::string namespace_;  ///< Dotted, like the values of `uses_`.
  std::map<std::string, std::string> uses_;
};

}  // namespace

void add_php(Languages& languages) {
  languages.push_back({.name = "php",
                       .family = "php",
                       .files = {".php"},
                       .grammar = tree_sitter_php,
                       .extract = Extractor::run<Php>,
                       .locate = locate,
                       .members = {.methods_apart = true},
                       .calls = {.call_method = "__invoke"}});
}

}  // namespace pmm
