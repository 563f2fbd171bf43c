#include "engine/extractor.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "support/text.hpp"

namespace pmm::inline engine {
namespace {

// A few alternatives tell a value's type as well as many, and keep evaluation linear.
constexpr std::size_t kMaxChoices = 6;
constexpr std::size_t kMaxBases = 1024;

template <class Id>
std::size_t at(Id id) {
  return static_cast<std::size_t>(id);
}

}  // namespace

Key Language::package(std::string_view dotted) const {
  Key key = hash_of(family);
  for (std::size_t start = 0, end = 0; start < dotted.size(); start = end + 1) {
    end = std::min(dotted.find('.', start), dotted.size());
    key = combine(key, hash_of(dotted.substr(start, end - start)));
  }
  return key;
}

std::string_view unquoted(Node literal) {
  std::string_view text = literal.text();
  const std::size_t open = text.find_first_of("\"'`<");
  if (open == std::string_view::npos) return text;
  const char quote = text[open];
  const std::size_t width = text.size() >= open + 6 && text[open + 1] == quote && text[open + 2] == quote ? 3 : 1;
  text = text.substr(open + width);
  return text.substr(0, text.find_last_of(quote == '<' ? '>' : quote) + 1 - width);
}

Extractor::Extractor(const Language& language, Source source)
    : language_(language),
      source_(source),
      root_(language.package("")),
      name_ids_(std::min<std::size_t>(source.text.size() / 96, 4096)),
      expr_ids_(std::min<std::size_t>(source.text.size() / 48, 8192)) {
  facts_.defs.push_back({.key = file_key(source.path)});
  facts_.exprs.emplace_back();
  facts_.names.push_back(0);
  facts_.lists.emplace_back();
  innermost_.push_back(0);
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
    std::vector<Span>& comments = outline_.comments;
    const auto docstrings = static_cast<std::ptrdiff_t>(comments.size());
    const auto earlier = [](Span left, Span right) { return left.start < right.start; };
    std::sort(comments.begin(), comments.end(), earlier);
    const std::span<const FlatNode> nodes = syntax->nodes();
    for (std::size_t next = 0; next < nodes.size(); next += nodes[next].comment != 0 ? nodes[next].size : 1)
      if (nodes[next].comment != 0) comments.push_back({nodes[next].start, nodes[next].end});
    std::inplace_merge(comments.begin(), comments.begin() + docstrings, comments.end(), earlier);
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

ExprId Extractor::visit_expecting(Node node, ExprId wanted) {
  const Node outer_node = std::exchange(expecting_, node);
  const ExprId outer_wanted = std::exchange(wanted_, wanted);
  const ExprId value = visit(node);
  expecting_ = outer_node;
  wanted_ = outer_wanted;
  return value;
}

// Expressions.

NameId Extractor::intern(Hash hash) {
  NameId& id = name_ids_[hash];
  if (id == NameId::none) {
    id = NameId(facts_.names.size());
    facts_.names.push_back(hash);
    innermost_.push_back(0);
  }
  return id;
}

ExprId Extractor::make(Expr expr) {
  ExprId& id =
      expr_ids_[combine(Hash{expr.a} << 32 | expr.b, at(expr.in_header) << 16 | at(expr.op) << 8 | at(expr.space))];
  if (id == ExprId::unknown) {
    id = ExprId(facts_.exprs.size());
    facts_.exprs.push_back(expr);
  }
  return id;
}

ListId Extractor::list(std::span<const ExprId> items) {
  if (items.empty()) return ListId::empty;
  ListId& id = list_ids_[hash_of({reinterpret_cast<const char*>(items.data()), items.size_bytes()})];
  if (id == ListId::empty) {
    id = ListId(facts_.lists.size());
    facts_.lists.push_back(ExprId(items.size()));
    facts_.lists.insert(facts_.lists.end(), items.begin(), items.end());
  }
  return id;
}

ListId Extractor::appended(ListId old, ExprId item) {
  Exprs items(facts_[old].begin(), facts_[old].end());
  if (items.size() >= kMaxBases) return old;
  items.push_back(item);
  return list(items);
}

ExprId Extractor::name(std::string_view text, Space space) {
  if (text.empty()) return ExprId::unknown;
  const NameId id = intern(text);
  const bool sees_locals = space == Space::value || (space == Space::callable && !language_.methods_apart);
  if (const std::uint32_t binding = innermost_[at(id)]; binding != 0 && sees_locals)
    return bindings_[binding - 1].value;
  return nonlocal(id, space);
}

ExprId Extractor::nonlocal(std::string_view text, Space space) {
  return text.empty() ? ExprId::unknown : nonlocal(intern(text), space);
}

ExprId Extractor::nonlocal(NameId id, Space space) {
  return make(
      {Op::name, space, frames_.back().in_header, static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(scope())});
}

ExprId Extractor::builtin(std::string_view dotted) {
  const std::size_t dot = dotted.rfind('.');
  const ExprId home = dot == std::string_view::npos ? package(root_) : package(dotted.substr(0, dot));
  return member(home, dotted.substr(dot + 1), Space::type);
}

ExprId Extractor::member(ExprId object, std::string_view text, Space space) {
  // Only a call on the unknown leaves a trace, as a possible call.
  if (text.empty() || (object == ExprId::unknown && space != Space::callable)) return ExprId::unknown;
  return make(Op::member, object, intern(text), space);
}

ExprId Extractor::module(std::string_view specifier) {
  if (facts_.texts.empty() || facts_.texts.back() != specifier) facts_.texts.emplace_back(specifier);
  return make(Op::module, facts_.texts.size() - 1);
}

ExprId Extractor::package(std::string_view dotted) {
  return package(language_.package(dotted), dotted.substr(dotted.rfind('.') + 1));
}

ExprId Extractor::package(Key key, std::string_view last_part) {
  const NameId whole = intern(key);
  return make(Op::package, whole, last_part.empty() ? NameId::none : intern(last_part));
}

ExprId Extractor::apply(ExprId generic, const Exprs& arguments) {
  return arguments.empty() ? generic : derive(Op::apply, generic, list(arguments));
}

ExprId Extractor::either(const Exprs& choices) {
  Exprs kept;
  for (const ExprId choice : choices)
    if (choice != ExprId::unknown && kept.size() < kMaxChoices &&
        std::find(kept.begin(), kept.end(), choice) == kept.end())
      kept.push_back(choice);
  return kept.empty() ? ExprId::unknown : kept.size() == 1 ? kept[0] : make(Op::either, 0, list(kept));
}

ExprId Extractor::fallback(ExprId first, ExprId second) {
  return first == ExprId::unknown                       ? second
         : second == ExprId::unknown || first == second ? first
                                                        : make(Op::fallback, first, second);
}

ExprId Extractor::operation(ExprId left, ExprId right, std::string_view method) {
  if (left == ExprId::unknown && right == ExprId::unknown) return left;
  // A long chain with one kind of operand says no more than its first link.
  if (facts_[left].op == Op::operation && facts_[ListId(facts_[left].b)][1] == right) return left;
  const ListId operands = list(std::array{left, right});
  return make(Op::operation, method.empty() ? NameId::none : intern(method), operands);
}

// Uses.

void Extractor::use(EdgeKind kind, ExprId expr, Node at, std::uint32_t from) {
  if (expr == ExprId::unknown || !at) return;
  facts_.uses.push_back({expr, from, at.line(), static_cast<std::uint32_t>(kind)});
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
  use(EdgeKind::call, value, at, outline_.symbols[frames_.back().symbol].tag);
  return value;
}

ExprId Extractor::refer(ExprId expr, Node at) {
  const Op op = facts_[expr].op;
  if (op == Op::name || op == Op::member || op == Op::extended || op == Op::def || op == Op::fallback)
    use(EdgeKind::reference, expr, at, outline_.symbols[frames_.back().symbol].tag);
  return expr;
}

ExprId Extractor::read(Node identifier, Space space) {
  if (space == Space::value)
    if (const std::optional<ExprId> held = local(identifier.text()))
      return facts_[*held].op == Op::def ? refer(*held, identifier) : *held;
  return refer(name(identifier.text(), space), identifier);
}

// Definitions.

std::uint32_t Extractor::unique_tag(Hash identity) {
  for (;;) {
    const auto tag = static_cast<std::uint32_t>(combine(identity, tag_counts_[identity]++));
    if (tag != 0 && tag_counts_[combine(0, tag)]++ == 0) return tag;
  }
}

/// Returns the key of the definition's container, and says in its flags who can find it there.
Key Extractor::place(const Definition& definition, Def& def) {
  Def& outer = edit(def.scope);
  const bool outer_is_shared =
      outer.kind == Kind::file ? facts_.home != 0 : outer.is(Def::open) && outer.is(Def::shared);
  if (definition.container != 0) {
    def.flags |= Def::shared;
    return definition.container;
  }
  if (def.kind == Kind::type_parameter) return facts_.generics_container(outer);
  if (outer_is_shared && (def.is(Def::file_private) || def.name == NameId::none)) {
    outer.flags |= Def::has_private_members;
    return facts_.private_container(outer);
  }
  outer.flags |= Def::has_members;
  if (outer_is_shared) def.flags |= Def::shared;
  return facts_.container(outer);
}

std::uint32_t Extractor::parent_symbol(const Definition& definition) const {
  return definition.within ? symbol_of_[at(*definition.within)] : frames_.back().symbol;
}

std::uint32_t Extractor::add_symbol(const Definition& definition, std::string_view text, const Def& def) {
  Symbol symbol{.tag = def.tag, .parent = parent_symbol(definition), .line = def.line, .kind = def.kind};
  symbol.name.start = outline_.names.size();
  if (!definition.owner.empty()) outline_.names.append(definition.owner).push_back('.');
  symbol.name.end = outline_.names.append(text).size();
  outline_.names.push_back('\0');

  const Span whole = definition.node.span();
  symbol.first_line = std::min((definition.lead ? definition.lead : definition.node).line(), def.line);
  symbol.end_line = std::max(definition.node.end_line(), def.line);
  symbol.signature = {whole.start, definition.body ? std::max(whole.start, definition.body.span().start) : whole.end};
  symbol.end = whole.end;
  const Symbol& parent = outline_.symbols[symbol.parent];
  const bool is_local = is_callable(parent.kind) || parent.is(Symbol::local) || (!definition.within && in_function());
  symbol.flags = definition.marks | (def.is(Def::declaration) ? Symbol::declaration : 0) |
                 (def.is(Def::file_private) ? Symbol::hidden : 0) | (is_local ? Symbol::local : 0);
  outline_.symbols.push_back(symbol);
  return outline_.symbols.size() - 1;
}

DefId Extractor::define(const Definition& definition) {
  const std::string_view text = definition.text.empty() ? definition.name.text() : definition.text;
  Def def{.scope = definition.within.value_or(scope()),
          .line = (definition.name ? definition.name : definition.node).line(),
          .kind = definition.kind,
          .flags = static_cast<std::uint16_t>(definition.flags)};
  if (!text.empty()) def.name = intern(def.kind == Kind::constructor ? kConstructor : text);
  const Hash name = facts_[def.name];
  def.tag = unique_tag(combine(combine(facts_[def.scope].tag, hash_of(definition.owner)), name + at(def.kind)));
  if (def.kind == Kind::extension) {
    def.key = extension_key(name);
    if (!text.empty()) def.flags |= Def::shared | Def::open;
  } else {
    const Key container = place(definition, def);
    def.key = combine(container, text.empty() ? def.tag : name);
  }

  const bool is_symbol = definition.node && !text.empty();
  if (is_symbol) def.flags |= Def::symbol;
  symbol_of_.push_back(is_symbol ? add_symbol(definition, text, def) : parent_symbol(definition));
  const auto id = DefId(facts_.defs.size());
  facts_.defs.push_back(def);
  if (DefId& first = first_defs_[def.key]; first == DefId::file) first = id;

  const Kind outer = facts_[def.scope].kind;
  if (language_.loose_extensions && outer == Kind::extension) alias(id, loose_member_key(name));
  if (language_.structural_interfaces && outer == Kind::interface && def.kind == Kind::method) {
    alias(id, loose_member_key(name));
    const ListId methods = appended(facts_[def.scope].parameters, this->def(id));
    edit(def.scope).parameters = methods;
  }
  // A local definition hides a local variable, and one in another block.
  if (is_symbol && !definition.within && in_function() && def.kind == Kind::function && outer != Kind::module &&
      !language_.overloads)
    bind(text, this->def(id));
  return id;
}

DefId Extractor::define(const Definition& definition, ExprId type, ExprId value) {
  const DefId id = define(definition);
  edit(id).type = type;
  edit(id).value = value;
  return id;
}

DefId Extractor::extend(Definition definition, ExprId type) {
  definition.kind = Kind::extension;
  return define(definition, type, ExprId::unknown);
}

DefId Extractor::type_parameter(std::string_view text) {
  const DefId id = define({.kind = Kind::type_parameter, .text = text});
  const ListId generics = appended(facts_[scope()].generics, def(id));
  edit(scope()).generics = generics;
  return id;
}

void Extractor::add_parameter(const Formal& formal) {
  if (frames_.back().function == 0) return;
  Function& function = functions_[frames_.back().function - 1];
  const std::size_t position = function.parameters.size();
  ExprId type = formal.type;
  if (!formal.label.empty()) {
    if (language_.overloads && (formal.optional || formal.variadic)) type = make(Op::optional, type);
    type = make(Op::labelled, type, intern(formal.label));
  }
  function.parameters.push_back(type);
  if (function.def) {
    Def& def = edit(*function.def);
    if (formal.variadic) def.flags |= Def::variadic;
    if (!formal.optional && !formal.variadic && def.required < UINT8_MAX) ++def.required;
  }
  if (formal.name.empty()) return;
  const ExprId declared = formal.variadic ? formal.value : instance(formal.type);
  bind(formal.name,
       declared != ExprId::unknown ? declared : fallback(parameter(function.wanted, position), formal.value));
}

void Extractor::add_base(DefId type, ExprId base, Node at) {
  if (base == ExprId::unknown) return;
  const ListId bases = appended(facts_[type].bases, base);
  edit(type).bases = bases;
  use(EdgeKind::inherit, base, at, outline_.symbols[symbol_of_[pmm::at(type)]].tag);
}

void Extractor::assign_field(Node statement, Node at, ExprId type, ExprId value, std::string_view text) {
  const DefId owner = enclosing_type();
  if (owner == DefId::file || text.empty()) return;
  const std::optional<DefId> known = find(owner, text);
  if (known && (facts_[*known].kind != Kind::field || (type == ExprId::unknown && value == ExprId::unknown))) return;
  if (assignments_[combine(facts_[owner].key, hash_of(text))]++ >= kMaxChoices) return;
  define({.kind = Kind::field, .node = known ? Node() : statement, .name = at, .text = text, .within = owner}, type,
         value);
}

std::optional<DefId> Extractor::find(DefId scope, std::string_view text) {
  for (const Key container : {facts_.container(facts_[scope]), facts_.private_container(facts_[scope])})
    if (const DefId* found = first_defs_.find(combine(container, hash_of(text)))) return *found;
  return std::nullopt;
}

void Extractor::mark(DefId id, unsigned marks) {
  if (id == DefId::file || facts_[id].is(Def::symbol)) outline_.symbols[symbol_of_[at(id)]].flags |= marks;
}

// Scopes.

Extractor::Scope::~Scope() { extractor_.pop(); }

Extractor::Scope Extractor::push(Frame frame) {
  frame.bindings = bindings_.size();
  frames_.push_back(frame);
  return Scope(*this);
}

void Extractor::pop() {
  const Frame& frame = frames_.back();
  std::vector<Binding> lasting;
  for (; bindings_.size() > frame.bindings; bindings_.pop_back()) {
    innermost_[at(bindings_.back().name)] = bindings_.back().hidden;
    if (bindings_.back().outlives_block && !frame.owns_function) lasting.push_back(bindings_.back());
  }
  for (auto kept = lasting.rbegin(); kept != lasting.rend(); ++kept) bind(*kept);
  if (frame.owns_function) {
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
  const bool is_value = kind >= Kind::field && !runs_code;
  Frame frame = frames_.back();
  // A variable's initialiser uses things on the variable's behalf, but defines them beside it.
  if (!is_value) frame.def = id;
  frame.in_header = false;
  if (facts_[id].is(Def::symbol)) frame.symbol = symbol_of_[at(id)];
  if (kind >= Kind::extension && kind <= Kind::enum_) frame.type = id;
  // The values of an object literal are computed where it stands.
  const bool is_literal = kind == Kind::module && facts_[id].name == NameId::none;
  if (!is_value && !is_literal) frame.in_function = runs_code;
  frame.owns_function = runs_code;
  if (runs_code) {
    functions_.push_back({.def = id, .bindings = bindings_.size()});
    frame.function = functions_.size();
  }
  return push(frame);
}

Extractor::Scope Extractor::enter_header(DefId type) {
  Frame frame = frames_.back();
  frame.def = type;
  frame.symbol = symbol_of_[at(type)];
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
  functions_.push_back({.wanted = wanted, .bindings = bindings_.size()});
  Frame frame = frames_.back();
  frame.in_function = frame.owns_function = true;
  frame.function = functions_.size();
  return push(frame);
}

ExprId Extractor::lambda() {
  const ExprId value = either(functions_.back().results);
  return make(Op::lambda, value, functions_.back().parameters.size());
}

void Extractor::returns(ExprId value) {
  if (frames_.back().function == 0 || value == ExprId::unknown) return;
  Exprs& results = functions_[frames_.back().function - 1].results;
  if (results.size() < 2 * kMaxChoices) results.push_back(value);
}

// Locals.

void Extractor::bind(Binding binding) {
  binding.hidden = innermost_[at(binding.name)];
  bindings_.push_back(binding);
  innermost_[at(binding.name)] = bindings_.size();
}

void Extractor::bind(std::string_view text, ExprId value) { bind({intern(text), value}); }

void Extractor::bind_in_function(std::string_view text, ExprId value) {
  bind({.name = intern(text), .value = value, .outlives_block = true});
}

std::optional<ExprId> Extractor::own_local(std::string_view text) {
  const std::uint32_t binding = innermost_[at(intern(text))];
  return binding > (functions_.empty() ? 0 : functions_.back().bindings) ? std::optional(bindings_[binding - 1].value)
                                                                         : std::nullopt;
}

void Extractor::bind(std::string_view text, ExprId type, ExprId value) {
  bind(text, type != ExprId::unknown ? instance(type) : value);
}

bool Extractor::rebind(std::string_view text, ExprId value) {
  const std::uint32_t binding = innermost_[at(intern(text))];
  if (binding == 0) return false;
  Binding* own = &bindings_[binding - 1];
  own->value = value;
  for (std::size_t steps = 0; own->is_assumed && own->hidden != 0 && steps < kMaxChoices; ++steps) {
    own = &bindings_[own->hidden - 1];
    own->value = either({value, own->value});
  }
  return true;
}

std::optional<ExprId> Extractor::local(std::string_view text) {
  const NameId* id = name_ids_.find(hash_of(text));
  const std::uint32_t binding = id == nullptr ? 0 : innermost_[at(*id)];
  return binding == 0 ? std::nullopt : std::optional(bindings_[binding - 1].value);
}

// Modules.

void Extractor::set_home(Key package) {
  facts_.home = package;
  alias(DefId::file, residents_key(package));
}

void Extractor::depend(ExprId target, Node at, std::string_view specifier) {
  if (facts_.texts.empty() || facts_.texts.back() != specifier) facts_.texts.emplace_back(specifier);
  facts_.imports.push_back({target, at.line(), static_cast<std::uint32_t>(facts_.texts.size() - 1)});
}

DefId Extractor::import_as(std::string_view text, ExprId target) {
  return define({.kind = Kind::import, .text = text, .flags = Def::file_private}, ExprId::unknown, target);
}

void Extractor::publish(Key key, std::string_view text) {
  const Definition holder{.kind = Kind::constant, .flags = Def::file_private, .within = DefId::file};
  alias(define(holder, ExprId::unknown, module(text)), key);
}

void Extractor::add_route(std::string_view method, std::string_view route, std::string_view handler, Node at) {
  std::string capitals(method);
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  outline_.routes.push_back({capitals, std::string(route), one_line(handler, 80), at.line()});
}

}  // namespace pmm::inline engine
