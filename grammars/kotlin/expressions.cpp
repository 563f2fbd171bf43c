// Kotlin's statements and expressions. The grammar binds a prefix operator tighter than a dot or a call, so `!a.b()`
// arrives as `(!a).b()`, and such an operator is passed over.
#include <ranges>
#include <utility>

#include "grammars/kotlin/adapter.hpp"
#include "support/text.hpp"

namespace pmm::kotlin {
namespace {

// Longer paths are not smart cast, which spares hashing each link of a long chain.
constexpr std::size_t kMaxPathBytes = 80;

bool is_operation(Node node) {
  return node.is("binary_expression"_id, "infix_expression"_id, "range_expression"_id, "in_expression"_id);
}

/// Whether control never gets past the end of the branch.
bool jumps(Node branch) {
  const Node last = branch.is("block"_id) ? branch.last() : branch;
  const std::string_view text = last.text();
  return last.is("return_expression"_id, "throw_expression"_id) ||
         starts_with_any(text, {"continue", "break", "error("});
}

/// `(x)` or `{ … }`, if it stands right after what only looks like a comparison with `>`.
Node misread_argument(Node comparison) {
  const Node opening = comparison["left"_id]["operator"_id];
  if (!opening.is("<"_id) || opening.previous().span().end != opening.span().start ||
      comparison["left"_id].span().end != comparison["operator"_id].span().start)
    return {};
  Node argument = comparison["right"_id];
  while (argument && !argument.is("parenthesized_expression"_id, "lambda_literal"_id)) argument = argument.first();
  return argument.span().start == comparison["right"_id].span().start ? argument : Node();
}

}  // namespace

ExprId Adapter::visit(Node node) {
  if (node && node == misread_.argument) return visit_call(node);
  switch (node.type()) {
    case "identifier"_id: return visit_identifier(node);
    case "this_expression"_id: return visit_this(node);
    case "super_expression"_id: return type_in(node) ? instance(type(type_in(node))) : super();
    case "navigation_expression"_id:
    case "callable_reference"_id: return visit_navigation(node);
    case "call_expression"_id: return visit_call(node);
    case "lambda_literal"_id: return visit_lambda(node);
    case "binary_expression"_id: return visit_binary(node);
    case "if_expression"_id: return visit_if(node);
    case "when_expression"_id: return visit_when(node);
    case "is_expression"_id: return visit_type_test(node);
    case "object_literal"_id: return declare_anonymous(node);
    case "unary_expression"_id: return visit(node["argument"_id]);
    case "parenthesized_expression"_id: return visit_expecting(node.first(), expected(node));
    case "annotated_expression"_id: return visit_children(node);
    case "labeled_expression"_id: return jumps(node) ? null() : visit_expecting(node.last(), expected(node));
    case "as_expression"_id: {
      const ExprId value = visit(node["left"_id]);
      const ExprId cast = narrow(value, type(node["right"_id]));
      if (node.token("as"_id) && node.parent().is("block"_id, "lambda_literal"_id))
        smart_cast({node["left"_id].text(), cast});
      return cast;
    }
    case "infix_expression"_id: {
      const Node method = node.first().next();
      const Argument right = argument(method.next());
      return call(extended_member(visit(node.first()), word(method), Space::callable), method, {&right, 1});
    }
    case "index_expression"_id: {
      const ExprId collection = visit(node.first());
      Exprs indices;
      for (Node index = node.first().next(); index; index = index.next()) indices.push_back(visit(index));
      const bool is_assigned = node.field() == "left"_id && node.parent().is("assignment"_id);
      return visit_operator(collection, is_assigned ? "set" : "get", node.token("["_id), indices);
    }
    case "in_expression"_id: {
      const ExprId element = visit(node["left"_id]);
      visit_operator(visit(node["right"_id]), "contains", node, {element});
      return literal("boolean");
    }
    case "range_expression"_id: return literal("kotlin.ClosedRange", {visit_children(node)});
    case "try_expression"_id: {
      const ExprId value = visit(node.first());
      for (Node handler = node.first().next(); handler; handler = handler.next()) visit(handler);
      return value;
    }
    case "anonymous_function"_id: {
      const Scope inside = enter_lambda(expected(node));
      declare_parameters(node.child("function_value_parameters"_id));
      visit_body(node.child("function_body"_id), ExprId::unknown);
      return lambda();
    }
    case "string_literal"_id:
    case "multiline_string_literal"_id: visit_children(node); return string();
    case "string_content"_id: return ExprId::unknown;
    case "character_literal"_id: return literal("char");
    case "number_literal"_id: return literal(node.text().ends_with('L') ? "long" : "int");
    case "float_literal"_id: return literal(ends_with_any(node.text(), {"f", "F"}) ? "float" : "double");
    default: return visit_statement(node);
  }
}

ExprId Adapter::visit_statement(Node node) {
  switch (node.type()) {
    case "class_declaration"_id:
    case "object_declaration"_id: declare_type(node); break;
    case "companion_object"_id: declare_companion(node); break;
    case "enum_entry"_id: declare_enum_entry(node); break;
    case "type_alias"_id: declare_alias(node); break;
    case "function_declaration"_id:
    case "secondary_constructor"_id: declare_function(node); break;
    case "anonymous_initializer"_id: {
      const Scope inside = enter_lambda(ExprId::unknown);
      bind_constructor_parameters();
      visit_children(node);
      break;
    }
    case "annotation"_id: visit_annotations({read_annotation(node)}); break;

    case "property_declaration"_id: {
      const Node variable = node.child("variable_declaration"_id);
      const ExprId declared = type(type_in(variable));
      const ExprId value = visit_initializer(node, declared);
      variable ? bind(word(variable.child("identifier"_id)), declared, value) : bind_variables(node, value);
      break;
    }
    case "assignment"_id: visit_typed_assignment(node); break;
    case "for_statement"_id: {
      const Scope inside = block();
      const Node collection = node.token("in"_id).next();
      bind_variables(node, element_of(visit(collection)));
      visit(collection.next());
      break;
    }
    case "catch_block"_id: {
      const Scope inside = block();
      bind(word(node.child("identifier"_id)), instance(type(type_in(node))));
      return visit(node.last());
    }
    case "block"_id:
    case "while_statement"_id: return visit_block(node);
    case "return_expression"_id: {
      const Node label = node["label"_id];
      const ExprId value = visit_expecting(label ? label.next() : node.first(), label ? ExprId::unknown : result_);
      // Without a label it leaves the named function, which then declares its type.
      if (label) returns(value);
      return null();
    }
    case "throw_expression"_id: visit_children(node); return null();
    case "user_type"_id: type(node); break;
    default: visit_children(node);
  }
  return ExprId::unknown;
}

Argument Adapter::argument(Node node) {
  const bool is_wrapped = node.is("value_argument"_id, "annotated_lambda"_id);
  Argument read{is_wrapped ? node.last() : node};
  if (is_wrapped && node.token("="_id)) read.label = word(node.first());
  if (read.value.is("spread_expression"_id) || (is_wrapped && node.token("*"_id))) read.stand_in = spread();
  if (read.value.is("lambda_literal"_id)) {
    const Node parameters = read.value.child("lambda_parameters"_id);
    read.stand_in = parameters ? lambda_shape(parameters.count()) : lambda_shape();
    // Only a trailing literal goes to the last parameter.
    if (node.is("value_argument"_id) && read.label.empty() && !node.next())
      read.stand_in = signature_of(*read.stand_in);
  }
  return read;
}

ExprId Adapter::visit_identifier(Node node) {
  const std::string_view text = word(node);
  if (is_one_of(text, {"null", "break", "continue"})) return null();
  if (text == "true" || text == "false") return literal("boolean");
  const std::optional<ExprId> held = local(text);
  return held ? *held : refer(name(text), node);
}

ExprId Adapter::visit_this(Node node) {
  const std::string_view label = word(node.first());
  if (const std::optional<ExprId> cast = local("this"); cast && label.empty()) return *cast;
  for (auto& receiver : receivers_ | std::views::reverse)
    if (label.empty() || receiver.name == label) return receiver.value;
  return ExprId::unknown;
}

ExprId Adapter::visit_navigation(Node node) {
  const bool is_reference = static_cast<bool>(node.token("::"_id));
  const Node named = node.token("class"_id) ? node.token("class"_id) : node.last();
  const std::string_view text = word(named);
  if (node.first() == named) return refer(name(text, Space::callable), named);
  if (is_android_resource(node)) return literal("int");
  const ExprId object = node.is("callable_reference"_id) ? type(node.first()) : visit(node.first());
  if (is_reference && text == "class") return literal("java.lang.Class", {object});
  if (is_reference) return refer(extended_member(object, text, Space::callable), named);

  ExprId value = extended_member(object, text);
  if (object == ExprId::unknown || is_capitalised(text)) return refer(value, named);
  // Java's accessors are properties here.
  const bool is_assigned = node.field() == "left"_id && node.parent().is("assignment"_id);
  const ExprId accessor =
      member(object, text.starts_with("is") && !is_assigned ? text : accessor_name(is_assigned ? "set" : "get", text),
             Space::callable);
  refer(fallback(value, accessor), named);
  value = fallback(value, result(accessor));
  return has_cast_paths_ && node.text().size() <= kMaxPathBytes ? local(node.text()).value_or(value) : value;
}

ExprId Adapter::visit_call(Node node) {
  std::vector<Argument> arguments;
  const Node trailing = node.child("annotated_lambda"_id);
  // `f(x) { … }` arrives as a call of a call.
  if (const Node inner = node.first(); trailing && inner.next() == trailing && !inner.child("annotated_lambda"_id) &&
                                       (inner.is("call_expression"_id) || inner == misread_.argument))
    node = inner;
  Node callee = node.first();
  Exprs generics;
  if (node == misread_.argument) {
    const MisreadCall misread = std::exchange(misread_, {});
    callee = misread.callee;
    generics.push_back(type(misread.type_argument));
    arguments.push_back(argument(node.is("lambda_literal"_id) ? node : node.first()));
  } else {
    generics = types(node.child("type_arguments"_id));
    for (const Node one : node.child("value_arguments"_id)) arguments.push_back(argument(one));
  }
  if (trailing) arguments.push_back(argument(trailing));

  // Type arguments can also pull the operands before the callee into it.
  for (; is_operation(callee) || (callee.is("unary_expression"_id) && !callee.token("!!"_id)); callee = callee.last())
    if (is_operation(callee)) visit(callee.first());
  const Node named = callee.is("navigation_expression"_id) ? callee.last() : callee;
  const bool constructs = is_capitalised(named.text());
  const ExprId value =
      call(apply(visit_callee(callee), generics), named, arguments, constructs ? Op::construct : Op::call);
  if (is_one_of(named.text(), {"toString", "getString"})) return fallback(value, string());
  // An outside `inject<T>()` or `create(T::class.java)` gives a T; `getLogger` and `listOf` do not.
  if (const Node only = arguments.size() == 1 ? arguments[0].value : Node(); only.text().ends_with("::class.java"))
    generics = {type(only.first().first())};
  const bool may_give_it = !generics.empty() && !constructs && !ends_with_any(named.text(), {"Logger", "logger", "Of"});
  return may_give_it ? fallback(value, instance(generics[0])) : value;
}

ExprId Adapter::visit_callee(Node node) {
  if (node.is("navigation_expression"_id))
    return extended_member(visit(node.first()), word(node.last()), Space::callable);
  if (!node.is("identifier"_id)) return visit(node);
  const std::optional<ExprId> held = local(word(node));
  const ExprId function = nonlocal(word(node), Space::callable);
  // A local hides a function only if it can be called itself.
  return held ? fallback(member(*held, "invoke", Space::callable), fallback(signature_of(*held), function)) : function;
}

/// The members of a literal's receiver are in scope in a nameless function around it.
ExprId Adapter::visit_lambda(Node node) {
  const ExprId wanted = expected(node);
  if (wanted == ExprId::unknown) return visit_lambda_body(node, wanted);
  const ExprId receiver = protocol(wanted, "pmmReceiver");
  const DefId id = define({.kind = Kind::function});
  add_base(id, receiver);
  const Scope inside = enter(id);
  Node callee = node.parent().parent().first();
  if (callee.is("call_expression"_id)) callee = callee.first();
  receivers_.push_back(
      {(callee.is("identifier"_id) ? callee : callee.last()).text(), fallback(receiver, visit_this({}))});
  const ExprId value = visit_lambda_body(node, wanted);
  receivers_.pop_back();
  return value;
}

ExprId Adapter::visit_lambda_body(Node node, ExprId wanted) {
  const Scope inside = enter_lambda(wanted);
  const Node parameters = node.child("lambda_parameters"_id);
  std::size_t position = 0;
  for (const Node pattern : parameters) {
    add_parameter({});
    bind_pattern(pattern, parameter(wanted, position++));
  }
  // A literal that gets no argument sees the `it` around it.
  if (!parameters) bind("it", fallback(parameter(wanted, 0), local("it").value_or(ExprId::unknown)));
  ExprId last{};
  for (const Node statement : node)
    if (statement != parameters) last = visit(statement);
  returns(last);
  return parameters ? lambda() : open_lambda();
}

ExprId Adapter::visit_binary(Node node) {
  const Node sign = node["operator"_id];
  if (const Node argument = sign.is(">"_id) ? misread_argument(node) : Node()) {
    misread_ = {node["left"_id]["left"_id], node["left"_id]["right"_id], argument};
    return visit(node["right"_id]);
  }
  if (sign.is("||"_id)) {
    const std::size_t before = unless_.size();
    {
      const Scope first = block();
      visit(node["left"_id]);
    }
    const Scope second = block();
    if (unless_.size() > before) smart_cast(unless_.back());
    visit(node["right"_id]);
    return literal("boolean");
  }
  const ExprId left = visit(node["left"_id]);
  const ExprId right = visit(node["right"_id]);
  std::string_view method;
  switch (sign.type()) {
    case "?:"_id: return fallback(left, right);
    case "+"_id: method = "plus"; break;
    case "-"_id: method = "minus"; break;
    case "*"_id: method = "times"; break;
    case "/"_id: method = "div"; break;
    case "%"_id: method = "rem"; break;
    default: return literal("boolean");
  }
  return left == string() ? left : fallback(visit_operator(left, method, sign, {right}), operation(left, right));
}

/// Most operands are of basic types, so an operator is only a reference, and never a possible call.
ExprId Adapter::visit_operator(ExprId left, std::string_view method, Node at, const Exprs& arguments) {
  if (left == ExprId::unknown) return left;
  return result(refer(extended_member(left, method, Space::callable), at), arguments);
}

ExprId Adapter::visit_initializer(Node property, ExprId declared) {
  const Node delegate = property.child("property_delegate"_id).first();
  if (!delegate) return visit_expecting(property.token("="_id).next(), instance(declared));
  const ExprId holder = visit(delegate);
  // An outside delegate is taken for the value itself, as in `by viewModels<T>()`.
  return unwrap(holder, "getValue");
}

void Adapter::bind_variables(Node parent, ExprId value) {
  bind_pattern(parent.child("variable_declaration"_id, "multi_variable_declaration"_id), value);
}

void Adapter::bind_pattern(Node pattern, ExprId value) {
  if (pattern.is("variable_declaration"_id))
    return bind(word(pattern.child("identifier"_id)), type(type_in(pattern)), value);
  std::size_t position = 0;
  for (const Node part : pattern)
    bind_pattern(part, result(extended_member(value, "component" + std::to_string(++position), Space::callable)));
}

ExprId Adapter::visit_if(Node node) {
  const ExprId wanted = expected(node);
  const Node condition = node["condition"_id];
  const Node otherwise = node.token("else"_id).next();
  const Node then = condition.next() == otherwise ? Node() : condition.next();
  std::vector<Local> unless = std::exchange(unless_, {});
  ExprId first{};
  {
    const Scope inside = block();
    visit(condition);
    unless.swap(unless_);
    first = visit_expecting(then, wanted);
  }
  if (jumps(then))
    for (const Local& cast : unless) smart_cast(cast);
  const Scope inside = block();
  for (const Local& cast : unless) smart_cast(cast);
  return either({first, visit_expecting(otherwise, wanted)});
}

ExprId Adapter::visit_when(Node node) {
  const Scope outer = block();
  const Node subject = node.child("when_subject"_id);
  const Node variable = subject.child("variable_declaration"_id);
  const ExprId value = visit(subject.last());
  bind_pattern(variable, value);
  Exprs results;
  for (const Node entry : node) {
    if (!entry.is("when_entry"_id)) continue;
    const Scope inside = block();
    if (const Node test = entry.first();
        test.token("is"_id) && test.is("type_test"_id) && !test.next().is("type_test"_id))
      smart_cast({(variable ? variable.child("identifier"_id) : subject.last()).text(), narrow(value, type(test))});
    results.push_back(visit_children(entry));
  }
  return either(results);
}

ExprId Adapter::visit_type_test(Node node) {
  const ExprId value = visit(node["left"_id]);
  const Local cast{node["left"_id].text(), narrow(value, type(node["right"_id]))};
  if (!node.token("is"_id)) {
    unless_.push_back(cast);
  } else if (!node.parent().is("property_declaration"_id, "assignment"_id)) {
    smart_cast(cast);
  }
  return literal("boolean");
}

/// A path such as `a.b` is bound like a name.
void Adapter::smart_cast(Local cast) {
  if (cast.name.size() > kMaxPathBytes) return;
  has_cast_paths_ = has_cast_paths_ || cast.name.contains(".");
  bind(cast.name, cast.value);
}

}  // namespace pmm::kotlin
