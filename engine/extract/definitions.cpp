// How a definition gets its key, its tag and its symbol.
#include <algorithm>

#include "engine/extractor.hpp"
#include "support/text.hpp"

namespace pmm::inline engine {

std::uint32_t Extractor::unique_tag(Hash identity) {
  for (;;) {
    const auto tag = static_cast<std::uint32_t>(combine(identity, tag_counts_[identity]++));
    if (tag != 0 && tag_counts_[combine(0, tag)]++ == 0) return tag;
  }
}

/// Returns the key of the definition's container, and says in its flags who can find it there.
Key Extractor::place(const Definition& definition, Def& def) {
  Def& outer = edit(def.scope);
  const bool outer_is_shared = facts_.shares_members(outer);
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
  return definition.within ? symbol_of(*definition.within) : frames_.back().symbol;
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
  symbol.flags = definition.marks | flag_if(def.is(Def::declaration), Symbol::declaration) |
                 flag_if(def.is(Def::file_private), Symbol::hidden) | flag_if(is_local, Symbol::local);
  outline_.symbols.push_back(symbol);
  return outline_.symbols.size() - 1;
}

DefId Extractor::define(const Definition& definition, ExprId type, ExprId value) {
  const std::string_view text = definition.text.empty() ? definition.name.text() : definition.text;
  Def def{.scope = definition.within.value_or(scope()),
          .type = type,
          .value = value,
          .line = (definition.name ? definition.name : definition.node).line(),
          .doubt = definition.doubt,
          .kind = definition.kind,
          .flags = static_cast<std::uint16_t>(definition.flags)};
  if (!text.empty()) def.name = intern(def.kind == Kind::constructor ? kConstructor : text);
  const Hash name = facts_[def.name];
  const Hash surroundings = combine(facts_[def.scope].tag, hash_of(definition.owner));
  def.tag = unique_tag(combine(surroundings, name + static_cast<Hash>(def.kind)));
  if (def.kind == Kind::extension) {
    def.key = language_.extension_key(name);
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

  register_member(id);

  // A local function hides a local variable, and a function of its name in another block.
  const bool is_local = is_symbol && !definition.within && in_function() && facts_[def.scope].kind != Kind::module;
  if (is_local && def.kind == Kind::function && !language_.calls.overloads) bind(text, this->def(id));
  return id;
}

/// Where the language seeks members without knowing their type, they need a key for that.
void Extractor::register_member(DefId id) {
  const Def& added = facts_[id];
  const Kind outer = facts_[added.scope].kind;
  const bool is_required =
      language_.members.structural_interfaces && outer == Kind::interface && added.kind == Kind::method;
  if (is_required) edit(added.scope).parameters = appended(facts_[added.scope].parameters, def(id));
  if (is_required || (language_.members.loose_extensions && outer == Kind::extension))
    alias(id, language_.loose_member_key(facts_[added.name]));
}

DefId Extractor::define_titled_test(Node whole, Node title, Node body) {
  constexpr std::size_t kMaxTitleBytes = 200;
  return define({.kind = Kind::function,
                 .node = whole,
                 .body = body,
                 .text = one_line(unquoted(title), kMaxTitleBytes),
                 .marks = Symbol::test,
                 .within = define({.kind = Kind::function})});
}

DefId Extractor::extend(Definition definition, ExprId type) {
  definition.kind = Kind::extension;
  return define(definition, type, ExprId::unknown);
}

DefId Extractor::type_parameter(std::string_view text) {
  const DefId id = define({.kind = Kind::type_parameter, .text = text});
  edit(scope()).generics = appended(facts_[scope()].generics, def(id));
  return id;
}

void Extractor::add_parameter(const Formal& formal) {
  if (frames_.back().function == 0) return;
  Function& function = functions_[frames_.back().function - 1];
  const std::size_t position = function.parameters.size();
  ExprId type = formal.type;
  if (!formal.label.empty()) {
    if (language_.calls.overloads && (formal.optional || formal.variadic)) type = make(Op::optional, type);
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
  edit(type).bases = appended(facts_[type].bases, base);
  use(EdgeKind::inherit, base, at, symbol_of(type));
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
  if (id == DefId::file || facts_[id].is(Def::symbol)) outline_.symbols[symbol_of(id)].flags |= marks;
}

}  // namespace pmm::inline engine
