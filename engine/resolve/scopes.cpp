// From a name to its definitions: scopes, imports and modules.
#include <algorithm>
#include <functional>

#include "engine/resolve/evaluator.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::inline engine {
namespace {

// Of thousands of namesakes, only those in the nearest files can win.
constexpr std::size_t kMaxNamesakes = 256;

// Of the assignments to one variable, the first few are asked what it holds.
constexpr std::size_t kMaxAssignments = 12;

/// It grows with the leading folders that two paths share, and is highest if they are the same file.
std::size_t closeness(const Unit& one, const Unit& other) {
  if (&one == &other) return SIZE_MAX;
  return 2 * shared_folders(one.path, other.path) + (folder_of(one.path) == folder_of(other.path) ? 1 : 0);
}

/// The namesakes are sorted by path, so the nearest stand around the place that the asker's path would have.
Refs nearest_few(Refs namesakes, const Unit& asker) {
  if (namesakes.size() <= kMaxNamesakes) return namesakes;
  const std::size_t here =
      std::ranges::partition_point(namesakes, [&](Ref one) { return one.unit->path < asker.path; }) - namesakes.begin();
  const std::size_t first = here - std::min(here, kMaxNamesakes / 2);
  return namesakes.subspan(std::min(first, namesakes.size() - kMaxNamesakes), kMaxNamesakes);
}

/// Whether a plain build takes this name from elsewhere.
bool borrows(const Member& one) {
  return one.ref->doubt == 0 &&
         (one.ref->kind == Kind::import || (one.ref->kind == Kind::alias && !one.ref->is(Def::declaration)));
}

/// Whether the asker's language has a way to name the definition.
bool can_name(const Language& asker, Ref target) {
  const Language& language = target.language();
  if (&language == &asker) return true;
  if (language.names.shares_only_classes && target->scope == DefId::file)
    return asker.calls.strict_labels &&
           (target->kind == Kind::class_ || target->kind == Kind::interface || target->kind == Kind::enum_);
  const bool is_template = language.calls.templates && target->generics != ListId::empty && target->kind != Kind::macro;
  return !is_template || asker.calls.overloads;
}

/// The module or macro that a value is, if it has all its members in its own file.
Ref closed_scope(const Value* value) {
  if (value->sort == Sort::function && value->origin && value->origin->kind == Kind::macro) return value->origin;
  const bool is_closed =
      value->sort == Sort::module && !value->ref->is(Def::open) && value->ref->value == ExprId::unknown;
  return is_closed ? value->ref : Ref();
}

}  // namespace

const Value* Evaluator::name(Unit& unit, const Expr& expr) {
  const Hash wanted = unit.facts[NameId(expr.a)];
  Ref scope = catalog.ref(unit, DefId(expr.b));
  if (expr.in_header != 0) {
    if (const Value* found = type_parameter(scope, wanted)) return found;
    scope = catalog.scope_of(scope);
  }
  if (const Value* found = look_up(scope, wanted, expr.space)) {
    if (unit.language->names.implicit_receivers) return with_implicit_receiver(scope, found, wanted, expr.space);
    const bool is_member = found->origin && (found->origin->kind == Kind::method || found->origin->kind == Kind::field);
    if (!scope->is(Def::read_only) || !is_member) return found;
    // A read-only method sees its own object as read-only.
    Value self = *self_of(catalog.scope_of(scope));
    self.is_read_only = true;
    const Value* member = find_member(unit, make(self), wanted, expr.space);
    return member != nullptr ? member : found;
  }
  return make({.sort = Sort::outside,
               .is_doubtful = expr.space == Space::value && unit.language->names.unseen_variables,
               .name = wanted,
               .package = combine(unit.language->package(""), wanted)});
}

const Value* Evaluator::look_up(Ref scope, Hash name, Space space) {
  for (; scope->kind != Kind::file && !has_methods(scope->kind); scope = catalog.scope_of(scope))
    if (const Value* found = look_in(scope, name, space)) return found;

  return catalog.remember(question(Topic::in_scope, scope.identity(), name, space), [&]() -> const Value* {
    if (const Value* found = look_in(scope, name, space)) return found;
    if (scope->kind == Kind::file) return implicit_name(*scope.unit, name, space);
    if (const Value* found = look_up(catalog.scope_of(scope), name, space)) return found;
    if (!scope.language().names.implicit_self) return nullptr;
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
  if (has_methods(scope->kind))
    return scope.language().names.implicit_self ? find_member(unit, self_of(scope), name, space) : nullptr;

  if (scope->is(Def::has_private_members)) {
    const Refs hidden = catalog.in_unit(unit, combine(unit.facts.private_container(*scope.def), name));
    if (const Value* found = denote(unit, hidden, space)) {
      if (found->sort != Sort::function || !unit.language->calls.overloads) return found;
      // Private functions overload the shared ones instead of hiding them.
      std::vector<Member> both(found->overloads.begin(), found->overloads.end());
      for (const Ref shared : own_members(scope, name))
        if (is_callable(shared->kind)) both.push_back({shared});
      return denote(unit, both, space, nullptr);
    }
  }
  // The members of an object literal are not in scope in its methods.
  const bool is_literal = scope->is_object_literal();
  if (!is_literal && (scope->is(Def::has_members) || !is_callable(scope->kind)))
    if (const Value* found = denote(unit, own_members(scope, name), space)) return found;
  if (scope->bases == ListId::empty || is_literal) return nullptr;
  if (scope->is(Def::has_receiver) && !unit.language->names.implicit_receivers) return nullptr;
  std::vector<const Def*> visited;
  return wildcard_member(scope, name, space, visited);
}

Values Evaluator::global_imports(Unit& unit) {
  if (!unit.language->names.global_imports || unit.is_prelude) return {};
  return catalog.remember_all(question(Topic::globals, hash_of(folder_of(unit.path))), [&] {
    const Refs all = catalog.anywhere(kGlobalImportsKey);
    std::vector<Ref> holders(all.begin(), all.end());
    // A repository may hold several projects, and the nearest is the file's own.
    const auto rank = [&](Ref holder) { return shared_folders(unit.path, holder.unit->path); };
    std::ranges::stable_sort(holders, std::greater(), rank);
    std::vector<const Value*> sources;
    for (const Ref holder : holders)
      for (const Value* source : evaluate_all(*holder.unit, holder->bases))
        if (source->ref && sources.size() < kMaxNamesakes &&
            std::ranges::none_of(sources, [&](const Value* had) { return had->ref->key == source->ref->key; }))
          sources.push_back(source);
    return sources;
  });
}

const Value* Evaluator::implicit_name(Unit& unit, Hash name, Space space) {
  for (const Value* source : global_imports(unit))
    if (const Value* found = find_member(unit, source, name, space)) return found;
  for (const std::string_view package : unit.language->names.implicit_packages)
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
    if (const Value* found = denote(asker, own_members(module, name), space)) return found;
    const Value* merged = merged_package(module);
    return merged != nullptr ? denote(asker, catalog.anywhere(combine(merged->package, name)), space) : nullptr;
  }
  if (const Value* found = denote(asker, own_members(module, name), space)) return found;
  if (module.language().members.submodules)
    if (const Value* found = denote(asker, catalog.anywhere(submodule_key(module->key, name)), space)) return found;
  if (module->bases != ListId::empty) {
    const Value* found = catalog.remember(question(Topic::wildcard, module.identity(), name, space), [&] {
      std::vector<const Def*> visited;
      return wildcard_member(module, name, space, visited);
    });
    if (found != nullptr) return found;
  }
  if (module->value == ExprId::unknown) return nullptr;
  return catalog.remember(question(Topic::module, module.identity(), name, space), [&] {
    return find_member(*module.unit, evaluate(*module.unit, module->value), name, space);
  });
}

const Value* Evaluator::merged_package(Ref module) {
  if (!module.language().names.merged_namespaces || module->kind != Kind::module || module->name == NameId::none)
    return nullptr;
  return catalog.remember(question(Topic::merged, module.identity()), [&]() -> const Value* {
    if (const Refs merged = catalog.anywhere(merged_key(module->key)); !merged.empty())
      return imported(merged[0], Space::type);
    const Value* outer = merged_package(catalog.scope_of(module));
    if (outer == nullptr) return nullptr;
    return make({.sort = Sort::outside, .package = combine(outer->package, module.facts()[module->name])});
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
    const Ref closed = closed_scope(source);
    // A macro from outside the project is no package.
    if (!closed && unit.facts[imported].space == Space::callable) continue;
    // Modules may import each other, so this walks them itself instead of asking each in turn.
    const Value* found =
        closed ? denote(unit, own_members(closed, name), space) : find_member(unit, source, name, space);
    if (found == nullptr && closed && closed->bases != ListId::empty)
      found = wildcard_member(closed, name, space, visited);
    if (found != nullptr && (found->is_known() || found->origin)) return found;
    // It may be an import of that module's which only leads back here.
    if (weak == nullptr) weak = found;
  }
  return weak;
}

/// 0 if the definition cannot be meant. Of several, the fittest are.
int Evaluator::fitness(Ref candidate, Space space) {
  enum Fit { none, remote, poor, fair, good, exact };
  const Kind kind = candidate->kind;
  const Language& language = candidate.language();
  if (kind == Kind::extension) return none;
  if (kind == Kind::import) return fair;
  if (is_callable(kind)) {
    if (space == Space::type || (space == Space::value && kind == Kind::method && language.members.methods_apart))
      return none;
    // Where functions overload, a variable or a type may share their name.
    if (space == Space::value && language.calls.overloads) return remote;
    return kind == Kind::macro ? fair : exact;
  }
  if (holds_value(kind)) {
    if (space == Space::type || (space == Space::callable && language.members.methods_apart)) return none;
    return space == Space::value ? exact : good;
  }
  if (space == Space::type) return kind == Kind::alias ? good : exact;
  return kind == Kind::interface || kind == Kind::alias || kind == Kind::module ? poor : good;
}

Member Evaluator::nearest(const Unit& asker, Members members, Prefer prefer) {
  const auto rank = [&](const Member& member) {
    return std::tuple(prefer == Prefer::body && !member.ref->is(Def::declaration), closeness(asker, *member.ref.unit),
                      -static_cast<int>(member.ref->doubt), member.ref->is(Def::linked));
  };
  return *std::ranges::max_element(members, {}, rank);
}

const Value* Evaluator::denote(Unit& asker, Refs found, Space space) {
  if (found.empty()) return nullptr;
  if (found.size() == 1) {
    const Member only{found[0]};
    return denote(asker, Members(&only, 1), space, nullptr);
  }
  found = nearest_few(found, asker);
  std::vector<Member> members;
  members.reserve(found.size());
  for (const Ref one : found) members.push_back({one});
  return denote(asker, members, space, nullptr);
}

const Value* Evaluator::denote(Unit& asker, Members found, Space space, const Value* receiver) {
  const bool is_borrowed = std::ranges::any_of(found, borrows);
  const auto rank = [&](const Member& member) {
    // What only some builds define stands in for what the others borrow.
    if (is_borrowed && member.ref->doubt != 0) return 0;
    const int fit = can_name(*asker.language, member.ref) ? fitness(member.ref, space) : 0;
    if (member.ref->is(Def::linked) && member.ref.unit != &asker) return fit == 0 || member.ref->doubt != 0 ? 0 : 1;
    const bool suits_receiver = receiver == nullptr || asker.language->calls.overloads ||
                                member.ref->is(Def::is_static) == (receiver->sort == Sort::type);
    return fit == 0 ? 0 : fit * 2 + (suits_receiver ? 1 : 0);
  };
  int best = 0;
  for (const Member& member : found) best = std::max(best, rank(member));
  if (best == 0) return nullptr;
  std::vector<Member> fittest;
  if (found.size() > 1) {
    const auto first = std::ranges::find(found, best, rank);
    const bool callable = is_callable(first->ref->kind);
    for (const Member& member : found)
      if (rank(member) == best && is_callable(member.ref->kind) == callable) fittest.push_back(member);
    found = fittest;
  }
  if (is_callable(found[0].ref->kind))
    return make({.sort = Sort::function,
                 .origin = found[0].ref,
                 .overloads = catalog.arena().copy(found),
                 .receiver = receiver});

  return found.size() == 1 ? value_of(found[0], space, receiver)
                           : first_telling(asker, std::move(fittest), space, receiver);
}

/// Of several definitions of one thing, a declared type says most. After that comes the first that says anything.
const Value* Evaluator::first_telling(Unit& asker, std::vector<Member> found, Space space, const Value* receiver) {
  std::ranges::stable_sort(found, std::greater(), [&](const Member& one) {
    return std::tuple(one.ref->type != ExprId::unknown, !one.ref->is(Def::declaration),
                      one.owner == nullptr ? closeness(asker, *one.ref.unit) : 0, -static_cast<int>(one.ref->doubt));
  });
  const Value* value = nullptr;
  for (const Member& member : Members(found).first(std::min(found.size(), kMaxAssignments))) {
    const Value* next = value_of(member, space, receiver);
    if (value == nullptr || next->sort > value->sort) value = next;
    if (next->is_known() || member.ref->type != ExprId::unknown) break;
  }
  if (!value->origin || value->origin->is(Def::symbol)) return value;
  // Of several assignments to a field, one has the symbol.
  Value named = *value;
  const auto with_symbol =
      std::ranges::find_if(found, [](const Member& member) { return member.ref->is(Def::symbol); });
  if (with_symbol != found.end()) named.origin = with_symbol->ref;
  return make(named);
}

/// An import brings whatever its name means where it is used.
const Value* Evaluator::imported(Ref import, Space space) {
  Unit& unit = *import.unit;
  const Value* value = catalog.remember(question(Topic::import, import.identity(), 0, space), [&] {
    Expr target = unit.facts[import->value];
    if (target.op != Op::member && target.op != Op::name) return evaluate(unit, import->value);
    target.space = space;
    return compute(unit, target);
  });
  return value != nullptr ? value : &kUnknown;
}

const Value* Evaluator::value_of(const Member& member, Space space, const Value* receiver) {
  const Ref ref = member.ref;
  Unit& unit = *ref.unit;
  switch (ref->kind) {
    case Kind::file:
    case Kind::module: return make({.sort = Sort::module, .ref = ref, .origin = ref});
    case Kind::import: return imported(ref, space);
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
