// From a name to its definitions: scopes, imports and modules.
#include <algorithm>

#include "engine/resolve/evaluator.hpp"
#include "support/text.hpp"

namespace pmm::inline engine {
namespace {

// Of thousands of namesakes, only those in the nearest files can win.
constexpr std::size_t kMaxNamesakes = 256;

enum Question : Hash { kInScope = 1, kModule, kWildcard, kImport, kGlobals };

Hash question(Question kind, Hash subject, Hash name, Space space) {
  return combine(subject + kind * 4 + static_cast<Hash>(space), name);
}

std::size_t shared_folders(const Unit& one, const Unit& other) {
  const auto differs = std::mismatch(one.path.begin(), one.path.end(), other.path.begin(), other.path.end()).first;
  return std::count(one.path.begin(), differs, '/');
}

/// It grows with the leading folders that two paths share, and is highest if they are the same file.
std::size_t closeness(const Unit& one, const Unit& other) {
  if (&one == &other) return SIZE_MAX;
  return 2 * shared_folders(one, other) + (folder_of(one.path) == folder_of(other.path) ? 1 : 0);
}

bool has_object_scope(Ref scope) { return scope->kind >= Kind::extension && scope->kind <= Kind::enum_; }

}  // namespace

const Value* Evaluator::name(Unit& unit, const Expr& expr) {
  const Hash wanted = unit.facts[NameId(expr.a)];
  Ref scope = catalog.ref(unit, DefId(expr.b));
  if (expr.in_header != 0) {
    if (const Value* found = type_parameter(scope, wanted)) return found;
    scope = catalog.scope_of(scope);
  }
  if (const Value* found = look_up(scope, wanted, expr.space)) {
    if (unit.language->implicit_receivers) return with_implicit_receiver(scope, found, wanted, expr.space);
    if (!scope->is(Def::read_only) || !found->origin || found->origin->kind < Kind::method ||
        found->origin->kind > Kind::field)
      return found;
    // A read-only method sees its own object as read-only.
    Value self = *self_of(catalog.scope_of(scope));
    self.is_read_only = true;
    const Value* member = find_member(unit, make(self), wanted, expr.space);
    return member != nullptr ? member : found;
  }
  return make({.sort = Sort::outside, .name = wanted, .package = combine(unit.language->package(""), wanted)});
}

const Value* Evaluator::look_up(Ref scope, Hash name, Space space) {
  for (; scope->kind != Kind::file && !has_object_scope(scope); scope = catalog.scope_of(scope))
    if (const Value* found = look_in(scope, name, space)) return found;

  return catalog.remember(question(kInScope, scope.identity(), name, space), [&]() -> const Value* {
    if (const Value* found = look_in(scope, name, space)) return found;
    if (scope->kind == Kind::file) return implicit_name(*scope.unit, name, space);
    if (const Value* found = look_up(catalog.scope_of(scope), name, space)) return found;
    if (!scope.language().implicit_self) return nullptr;
    const Value* self = self_of(scope);
    // A member written outside its type also sees what is around that type.
    if (scope->kind == Kind::extension && self->is_object() && self->ref->scope != DefId::file &&
        !self->is_type_parameter())
      if (const Value* found = look_up(catalog.scope_of(self->ref), name, space)) return found;
    return loose_member(*scope.unit, self, name, space);
  });
}

const Value* Evaluator::type_parameter(Ref scope, Hash name) {
  if (scope->generics == ListId::empty) return nullptr;
  return denote(*scope.unit, catalog.in_unit(*scope.unit, combine(scope.facts().generics_container(*scope.def), name)),
                Space::type);
}

const Value* Evaluator::look_in(Ref scope, Hash name, Space space) {
  Unit& unit = *scope.unit;
  if (const Value* found = type_parameter(scope, name)) return found;
  if (has_object_scope(scope))
    return scope.language().implicit_self ? find_member(unit, self_of(scope), name, space) : nullptr;

  if (scope->is(Def::has_private_members)) {
    const Refs hidden = catalog.in_unit(unit, combine(unit.facts.private_container(*scope.def), name));
    if (const Value* found = denote(unit, hidden, space)) {
      if (found->sort != Sort::function || !unit.language->overloads) return found;
      // Private functions overload the shared ones instead of hiding them.
      std::vector<Member> both(found->overloads.begin(), found->overloads.end());
      for (const Ref shared : own_members(scope, name))
        if (is_callable(shared->kind)) both.push_back({shared});
      return denote(unit, both, space, nullptr);
    }
  }
  // The members of an object literal are not in scope in its methods.
  const bool is_literal = scope->kind == Kind::module && scope->name == NameId::none;
  if (!is_literal && (scope->is(Def::has_members) || !is_callable(scope->kind)))
    if (const Value* found = denote(unit, own_members(scope, name), space)) return found;
  if (scope->bases == ListId::empty || is_literal) return nullptr;
  if (scope->is(Def::has_receiver) && !unit.language->implicit_receivers) return nullptr;
  std::vector<const Def*> visited;
  return wildcard_member(scope, name, space, visited);
}

Values Evaluator::global_imports(Unit& unit) {
  if (!unit.language->global_imports || unit.is_prelude) return {};
  const Values* known = catalog.remember(question(kGlobals, hash_of(folder_of(unit.path)), 0, Space::type), [&] {
    const Refs all = catalog.anywhere(kGlobalImportsKey);
    std::vector<Ref> holders(all.begin(), all.end());
    // A repository may hold several projects, and the nearest is the file's own.
    const auto rank = [&](Ref holder) { return shared_folders(unit, *holder.unit); };
    std::stable_sort(holders.begin(), holders.end(), [&](Ref left, Ref right) { return rank(left) > rank(right); });
    std::vector<const Value*> sources;
    for (const Ref holder : holders)
      for (const Value* source : evaluate_all(*holder.unit, holder->bases))
        if (source->ref && sources.size() < kMaxNamesakes &&
            std::none_of(sources.begin(), sources.end(),
                         [&](const Value* had) { return had->ref->key == source->ref->key; }))
          sources.push_back(source);
    return catalog.arena().make(catalog.arena().copy<const Value*>(sources));
  });
  return known != nullptr ? *known : Values();
}

const Value* Evaluator::implicit_name(Unit& unit, Hash name, Space space) {
  for (const Value* source : global_imports(unit))
    if (const Value* found = find_member(unit, source, name, space)) return found;
  for (const std::string_view package : unit.language->implicit_packages)
    if (const Value* found = denote(unit, catalog.anywhere(combine(unit.language->package(package), name)), space))
      return found;
  return nullptr;
}

const Value* Evaluator::module(Unit& unit, std::string_view specifier) {
  if (unit.language->locate == nullptr) return &kOutside;
  const Location location = unit.language->locate(catalog, unit.path, specifier);
  if (Unit* target = location.file.empty() ? nullptr : catalog.unit_at(location.file))
    return make({.sort = Sort::module, .ref = catalog.ref(*target, target->facts.exports)});
  return make({.sort = Sort::outside, .package = location.package});
}

const Value* Evaluator::module_member(Unit& asker, Ref module, Hash name, Space space) {
  if (module->is(Def::open)) {
    if (const Value* found =
            denote(asker, catalog.in_unit(asker, combine(asker.facts.private_container(*module.def), name)), space))
      return found;
    return denote(asker, own_members(module, name), space);
  }
  if (const Value* found = denote(asker, own_members(module, name), space)) return found;
  if (module.language().submodules)
    if (const Value* found = denote(asker, catalog.anywhere(submodule_key(module->key, name)), space)) return found;
  if (module->bases != ListId::empty) {
    const Value* found = catalog.remember(question(kWildcard, module.identity(), name, space), [&] {
      std::vector<const Def*> visited;
      return wildcard_member(module, name, space, visited);
    });
    if (found != nullptr) return found;
  }
  if (module->value == ExprId::unknown) return nullptr;
  return catalog.remember(question(kModule, module.identity(), name, space), [&] {
    return find_member(*module.unit, evaluate(*module.unit, module->value), name, space);
  });
}

const Value* Evaluator::wildcard_member(Ref scope, Hash name, Space space, std::vector<const Def*>& visited) {
  constexpr std::size_t kMaxModules = 2000;
  if (visited.size() > kMaxModules || std::find(visited.begin(), visited.end(), scope.def) != visited.end())
    return nullptr;
  visited.push_back(scope.def);
  const Value* weak = nullptr;
  Unit& unit = *scope.unit;
  for (const ExprId imported : unit.facts[scope->bases]) {
    const Value* source = evaluate(unit, imported);
    const bool is_closed =
        source->sort == Sort::module && !source->ref->is(Def::open) && source->ref->value == ExprId::unknown;
    // Modules may import each other, so this walks them itself instead of asking each in turn.
    const Value* found =
        is_closed ? denote(unit, own_members(source->ref, name), space) : find_member(unit, source, name, space);
    if (found == nullptr && is_closed && source->ref->bases != ListId::empty)
      found = wildcard_member(source->ref, name, space, visited);
    if (found != nullptr && (found->is_known() || found->origin)) return found;
    // It may be an import of that module's which only leads back here.
    if (weak == nullptr) weak = found;
  }
  return weak;
}

/// 0 if the definition cannot be meant. Of several, the fittest are.
int Evaluator::fitness(Ref candidate, Space space) {
  const Kind kind = candidate->kind;
  if (kind == Kind::extension) return 0;
  if (kind == Kind::import) return 3;
  if (is_callable(kind)) {
    if (space == Space::type || (space == Space::value && kind == Kind::method && candidate.language().methods_apart))
      return 0;
    // Where functions overload, a variable or a type may share their name.
    return space == Space::value && candidate.language().overloads ? 1 : kind == Kind::macro ? 3 : 5;
  }
  if (kind >= Kind::field && kind <= Kind::constant) {
    if (space == Space::type || (space == Space::callable && candidate.language().methods_apart)) return 0;
    return space == Space::value ? 5 : 4;
  }
  if (space == Space::type) return kind == Kind::alias ? 4 : 5;
  return kind == Kind::interface || kind == Kind::alias || kind == Kind::module ? 2 : 4;
}

Member Evaluator::nearest(const Unit& asker, Members members, bool prefers_body) {
  const auto rank = [&](const Member& member) {
    return std::tuple(prefers_body && !member.ref->is(Def::declaration), closeness(asker, *member.ref.unit),
                      !member.ref->is(Def::unlikely), member.ref->is(Def::linked));
  };
  return *std::max_element(members.begin(), members.end(),
                           [&](const Member& left, const Member& right) { return rank(left) < rank(right); });
}

const Value* Evaluator::denote(Unit& asker, Refs found, Space space) {
  if (found.empty()) return nullptr;
  if (found.size() == 1) {
    const Member only{found[0]};
    return denote(asker, Members(&only, 1), space, nullptr);
  }
  if (found.size() > kMaxNamesakes) {
    const std::size_t here =
        std::partition_point(found.begin(), found.end(), [&](Ref one) { return one.unit->path < asker.path; }) -
        found.begin();
    found =
        found.subspan(std::min(here - std::min(here, kMaxNamesakes / 2), found.size() - kMaxNamesakes), kMaxNamesakes);
  }
  std::vector<Member> members;
  members.reserve(found.size());
  for (const Ref one : found) members.push_back({one});
  return denote(asker, members, space, nullptr);
}

const Value* Evaluator::denote(Unit& asker, Members found, Space space, const Value* receiver) {
  const auto rank = [&](const Member& member) {
    const int fit = fitness(member.ref, space);
    if (member.ref->is(Def::linked) && member.ref.unit != &asker)
      return fit == 0 || member.ref->is(Def::unlikely) ? 0 : 1;
    const bool suits_receiver = receiver == nullptr || asker.language->overloads ||
                                member.ref->is(Def::is_static) == (receiver->sort == Sort::type);
    return fit == 0 ? 0 : fit * 2 + (suits_receiver ? 1 : 0);
  };
  int best = 0;
  for (const Member& member : found) best = std::max(best, rank(member));
  if (best == 0) return nullptr;
  std::vector<Member> fittest;
  if (found.size() > 1) {
    const bool callable = is_callable(std::find_if(found.begin(), found.end(), [&](const Member& member) {
                                        return rank(member) == best;
                                      })->ref->kind);
    for (const Member& member : found)
      if (rank(member) == best && is_callable(member.ref->kind) == callable) fittest.push_back(member);
    found = fittest;
  }
  if (is_callable(found[0].ref->kind))
    return make({.sort = Sort::function,
                 .origin = found[0].ref,
                 .overloads = catalog.arena().copy(found),
                 .receiver = receiver});

  // A declared type says most. After that comes the first definition that says anything.
  std::stable_sort(fittest.begin(), fittest.end(), [&](const Member& left, const Member& right) {
    const auto order = [&](Ref ref) {
      return std::tuple(ref->type != ExprId::unknown, !ref->is(Def::declaration),
                        left.owner == nullptr ? closeness(asker, *ref.unit) : 0, !ref->is(Def::unlikely));
    };
    return order(left.ref) > order(right.ref);
  });
  const Value* value = nullptr;
  for (const Member& member : found.first(std::min<std::size_t>(found.size(), 12))) {
    const Value* next = value_of(member, space, receiver);
    if (value == nullptr || next->sort > value->sort) value = next;
    if (next->is_known() || member.ref->type != ExprId::unknown) break;
  }
  if (value == nullptr || found.size() == 1 || !value->origin || value->origin->is(Def::symbol)) return value;
  // Of several assignments to a field, one has the symbol.
  Value named = *value;
  const auto with_symbol =
      std::find_if(found.begin(), found.end(), [](const Member& member) { return member.ref->is(Def::symbol); });
  if (with_symbol != found.end()) named.origin = with_symbol->ref;
  return make(named);
}

const Value* Evaluator::value_of(const Member& member, Space space, const Value* receiver) {
  const Ref ref = member.ref;
  Unit& unit = *ref.unit;
  switch (ref->kind) {
    case Kind::file:
    case Kind::module: return make({.sort = Sort::module, .ref = ref, .origin = ref});
    case Kind::import: {
      // An import brings whatever its name means where it is used.
      const Expr& target = unit.facts[ref->value];
      const Value* value = catalog.remember(question(kImport, ref.identity(), 0, space), [&]() -> const Value* {
        if (target.op == Op::member)
          return this->member(unit, evaluate(unit, ExprId(target.a)), unit.facts[NameId(target.b)], space);
        if (target.op != Op::name) return evaluate(unit, ref->value);
        return name(unit,
                    {.op = Op::name, .space = space, .in_header = target.in_header, .a = target.a, .b = target.b});
      });
      return value != nullptr ? value : &kUnknown;
    }
    case Kind::alias:
    case Kind::field:
    case Kind::variable:
    case Kind::constant: {
      const Value* value = evaluate(unit, ref->type != ExprId::unknown ? ref->type : ref->value);
      if (ref->kind != Kind::alias && ref->type != ExprId::unknown) value = instance_of(value);
      if (value->is_generic && receiver != nullptr) value = substitute(value, bindings_for(member, receiver));
      Value named = *value;
      named.origin = ref;
      if (receiver != nullptr && receiver->is_read_only && named.pointers == 0) named.is_read_only = true;
      if (named.sort == Sort::unknown) named.name = 0;
      return make(named);
    }
    default: return make({.sort = Sort::type, .ref = ref, .origin = ref});
  }
}

}  // namespace pmm::inline engine
