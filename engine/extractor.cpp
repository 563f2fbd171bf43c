#include "engine/extractor.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::inline engine {

Extractor::Extractor(const Language& language, Source source) : ExprBuilder(language, source), source_(source) {
  facts_.defs.push_back({.key = file_key(source.path)});
  outline_.symbols.push_back({.first_line = 1, .line = 1, .end_line = 1});
  symbol_of_.push_back(0);
  frames_.emplace_back();
}

Extraction Extractor::extract(const Syntax* syntax) {
  visit_file(syntax != nullptr ? syntax->root() : Node());
  if (syntax != nullptr) {
    outline_.symbols[0].end_line = std::max(1U, syntax->root().end_line());
    outline_.symbols[0].end = source_.text.size();
    outline_.error_line = syntax->error_line();
    std::vector<Span> docstrings = std::exchange(outline_.comments, {});
    std::ranges::sort(docstrings, {}, &Span::start);
    std::ranges::merge(docstrings, syntax->comments(), std::back_inserter(outline_.comments), {}, &Span::start,
                       &Span::start);
  }
  return {std::move(outline_), std::move(facts_)};
}

// The walk.

ExprId Extractor::visit_children(Node node) {
  ExprId last = ExprId::unknown;
  for (const Node child : node) last = visit(child);
  return last;
}

ExprId Extractor::visit_block(Node node) {
  const Scope inside = block();
  return visit_children(node);
}

Exprs Extractor::visit_each(Node list) {
  Exprs values;
  for (const Node item : list) values.push_back(visit(item));
  return values;
}

Exprs Extractor::types(Node list) {
  Exprs named;
  for (const Node item : list) named.push_back(type(item));
  return named;
}

ExprId Extractor::visit_expecting(Node node, ExprId wanted) {
  const Scoped subject(expecting_, node);
  const Scoped expectation(wanted_, wanted);
  return visit(node);
}

ExprId Extractor::visit_quietly(Node node) {
  const std::size_t before = facts_.uses.size();
  const ExprId value = visit(node);
  facts_.uses.resize(before);
  return value;
}

ExprId Extractor::visit_ternary(Node node) {
  const ExprId wanted = expected(node);
  visit(node["condition"_id]);
  return either({visit_expecting(node["consequence"_id], wanted), visit_expecting(node["alternative"_id], wanted)});
}

ExprId Extractor::visit_typed_assignment(Node node) {
  const ExprId target = visit(node["left"_id]);
  visit_expecting(node["right"_id], target);
  return target;
}

// Expressions.

ExprId Extractor::name(std::string_view text, Space space) {
  if (text.empty()) return ExprId::unknown;
  const NameId id = intern(text);
  const bool sees_locals = space == Space::value || (space == Space::callable && !language_.members.methods_apart);
  const std::optional<ExprId> held = sees_locals ? locals_.find(id) : std::nullopt;
  return held ? *held : nonlocal(id, space);
}

ExprId Extractor::nonlocal(std::string_view text, Space space) {
  return text.empty() ? ExprId::unknown : nonlocal(intern(text), space);
}

ExprId Extractor::nonlocal(NameId id, Space space) {
  return make(
      {Op::name, space, frames_.back().in_header, static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(scope())});
}

ExprId Extractor::extended_member(ExprId object, std::string_view text, Space space) {
  return derive(Op::extended, member(object, text, space), scope());
}

// Uses.

void Extractor::use(EdgeKind kind, ExprId expr, Node at, std::uint32_t symbol) {
  if (expr == ExprId::unknown || !at) return;
  facts_.uses.push_back({expr, outline_.symbols[symbol].tag, at.line(), static_cast<std::uint32_t>(kind)});
}

ExprId Extractor::call(ExprId callee, Node at, Node arguments, Op op) {
  std::vector<Argument> read;
  for (const Node child : arguments) read.push_back(argument(child));
  return call(callee, at, read, op);
}

ExprId Extractor::call(ExprId callee, Node at, std::span<const Argument> arguments, Op op) {
  const auto labelled = [&](const Argument& argument, ExprId value) {
    return argument.label.empty() ? value : make(Op::labelled, value, intern(argument.label));
  };
  Exprs values;
  values.reserve(arguments.size());
  for (const Argument& argument : arguments)
    values.push_back(labelled(argument, argument.stand_in ? *argument.stand_in : visit(argument.value)));
  const ExprId head = call_with(callee, at, values, op);

  bool refined = false;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    if (!arguments[position].stand_in) continue;
    const ExprId value = visit_expecting(arguments[position].value, derive(Op::expected, head, position));
    values[position] = labelled(arguments[position], value);
    refined = true;
  }
  return refined ? derive(op, callee, list(values)) : head;
}

ExprId Extractor::call_with(ExprId callee, Node at, const Exprs& arguments, Op op) {
  const ExprId value = callee == ExprId::unknown ? callee : make(op, callee, list(arguments));
  use(EdgeKind::call, value, at, frames_.back().symbol);
  return value;
}

ExprId Extractor::refer(ExprId expr, Node at) {
  const Op op = facts_[expr].op;
  if (op == Op::name || op == Op::member || op == Op::extended || op == Op::def || op == Op::fallback)
    use(EdgeKind::reference, expr, at, frames_.back().symbol);
  return expr;
}

ExprId Extractor::read(Node identifier, Space space) {
  if (space == Space::value)
    if (const std::optional<ExprId> held = local(identifier.text()))
      return facts_[*held].op == Op::def ? refer(*held, identifier) : *held;
  return refer(name(identifier.text(), space), identifier);
}

// Scopes.

Extractor::Scope::~Scope() { extractor_.pop(); }

Extractor::Scope Extractor::push(Frame frame) {
  frame.first_local = locals_.mark();
  frames_.push_back(frame);
  return Scope(*this);
}

void Extractor::pop() {
  const Frame& frame = frames_.back();
  if (!frame.owns_function) {
    locals_.leave_block(frame.first_local);
  } else {
    locals_.leave_function(frame.first_local);
    if (Function& function = functions_.back(); function.def) {
      const ListId parameters = list(function.parameters);
      const ExprId value = either(function.results);
      Def& def = edit(*function.def);
      if (parameters != ListId::empty) def.parameters = parameters;
      if (def.type == ExprId::unknown && def.value == ExprId::unknown) def.value = value;
    }
    functions_.pop_back();
  }
  frames_.pop_back();
}

Extractor::Scope Extractor::enter(DefId id) {
  const Kind kind = facts_[id].kind;
  const bool runs_code = is_callable(kind) || facts_[id].is(Def::computed);
  const bool is_value = holds_value(kind) && !runs_code;
  Frame frame = frames_.back();
  // A variable's initialiser uses things on the variable's behalf, but defines them beside it.
  if (!is_value) frame.def = id;
  frame.in_header = false;
  if (facts_[id].is(Def::symbol)) frame.symbol = symbol_of(id);
  if (has_methods(kind)) frame.type = id;
  // The values of an object literal are computed where it stands.
  if (!is_value && !facts_[id].is_object_literal()) frame.in_function = runs_code;
  frame.owns_function = runs_code;
  if (runs_code) {
    functions_.push_back({.def = id, .first_local = locals_.mark()});
    frame.function = functions_.size();
  }
  return push(frame);
}

Extractor::Scope Extractor::enter_header(DefId type) {
  Frame frame = frames_.back();
  frame.def = type;
  frame.symbol = symbol_of(type);
  frame.in_header = true;
  frame.owns_function = false;
  return push(frame);
}

Extractor::Scope Extractor::block() {
  Frame frame = frames_.back();
  frame.owns_function = false;
  return push(frame);
}

Extractor::Scope Extractor::enter_lambda(ExprId wanted) {
  functions_.push_back({.wanted = wanted, .first_local = locals_.mark()});
  Frame frame = frames_.back();
  frame.in_function = frame.owns_function = true;
  frame.function = functions_.size();
  return push(frame);
}

ExprId Extractor::lambda() {
  return make(Op::lambda, either(functions_.back().results), functions_.back().parameters.size());
}

void Extractor::returns(ExprId value) {
  if (frames_.back().function == 0 || value == ExprId::unknown) return;
  Exprs& results = functions_[frames_.back().function - 1].results;
  if (results.size() < 2 * kMaxChoices) results.push_back(value);
}

void Extractor::rebind(std::string_view text, ExprId value) {
  locals_.assign(find_name(text), value, [&](ExprId given, ExprId old) { return either({given, old}); });
}

// Modules.

void Extractor::set_home(Key package) {
  facts_.home = package;
  alias(DefId::file, residents_key(package));
}

void Extractor::depend(ExprId target, Node at, std::string_view specifier) {
  facts_.imports.push_back({target, at.line(), add_text(specifier)});
}

DefId Extractor::import_as(std::string_view text, ExprId target) {
  return define({.kind = Kind::import, .text = text, .flags = Def::file_private}, ExprId::unknown, target);
}

void Extractor::publish(Key key, std::string_view text) {
  const Definition holder{.kind = Kind::constant, .flags = Def::file_private, .within = DefId::file};
  alias(define(holder, ExprId::unknown, module(text)), key);
}

void Extractor::publish_includes() {
  if (facts_.imports.empty()) return;
  Exprs included;
  for (const Import& import : facts_.imports) included.push_back(import.expr);
  const DefId holder = define({.kind = Kind::constant, .flags = Def::file_private, .within = DefId::file});
  edit(holder).bases = list(included);
  alias(holder, includes_key(facts_[DefId::file].key));
}

void Extractor::add_route(std::string_view method, std::string_view route, std::string_view handler, Node at) {
  constexpr std::size_t kMaxHandlerBytes = 80;
  outline_.routes.push_back({std::string(method), std::string(route), one_line(handler, kMaxHandlerBytes), at.line()});
}

}  // namespace pmm::inline engine
