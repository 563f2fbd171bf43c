// From an object and a name to a member: bases, extensions and forwarding.
#include <algorithm>
#include <functional>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

constexpr std::size_t kMaxAncestors = 128;
constexpr int kMaxForwards = 4;

}  // namespace

const Value* Evaluator::member(Unit& asker, const Value* object, Hash name, Space space) {
  if (const Value* found = find_member(asker, object, name, space)) return found;
  if (const Value* found = loose_member(asker, object, name, space)) return found;

  const auto is_outside = [&](const Value* choice) { return leads_outside(*asker.language, choice); };
  if (!std::ranges::all_of(choices_of(object), is_outside)) return make({.name = name});
  const Key package = object->sort == Sort::outside && !object->is_typed ? object->package : 0;
  return make({.sort = Sort::outside,
               .is_doubtful = object->is_doubtful,
               .name = name,
               .package = package != 0 ? combine(package, name) : 0,
               .receiver = object});
}

bool Evaluator::leads_outside(const Language& asker, const Value* value) {
  if (asker.members.arrays && value->pointers > 0) return true;
  if (value->is_object())
    return value->ref.in_prelude() ? !value->is_type_parameter() : lineage(value->ref).has_outside;
  if (value->sort == Sort::module)
    return value->ref->is(Def::open) || value->ref->bases != ListId::empty || settle(value)->sort == Sort::outside;
  if (value->sort == Sort::function) return !value->overloads[0].ref->is(Def::decorated);
  return !value->is_blank();
}

const Value* Evaluator::find_member(Unit& asker, const Value* object, Hash name, Space space) {
  switch (object->sort) {
    case Sort::outside: return outside_member(asker, object, name, space);
    case Sort::module: return module_member(asker, object->ref, name, space);
    case Sort::type:
    case Sort::instance: return object_member(asker, object, name, space);
    case Sort::either:
      for (const Value* choice : object->arguments)
        if (const Value* found = find_member(asker, choice, name, space)) return found;
      return nullptr;
    default: return nullptr;
  }
}

const Value* Evaluator::object_member(Unit& asker, const Value* object, Hash name, Space space) {
  if (asker.language->members.arrays && object->pointers > 0) return nullptr;
  const std::string_view forwarder = asker.language->members.forwarder;
  for (int forwards = 0;; ++forwards) {
    if (const Value* found = denote(asker, members(*asker.language, object, name, space), space, object)) return found;
    if (forwarder.empty() || object->sort != Sort::instance || forwards == kMaxForwards || hash_of(forwarder) == name)
      return nullptr;
    object = protocol(asker, object, hash_of(forwarder));
    if (!object->is_object()) return find_member(asker, object, name, space);
  }
}

const Value* Evaluator::outside_member(Unit& asker, const Value* object, Hash name, Space space) {
  if (object->package != 0 && !object->is_typed)
    if (const Value* found = denote(asker, catalog.anywhere(combine(object->package, name)), space)) return found;
  if (!asker.language->members.extensions || object->name == 0) return nullptr;
  std::vector<Member> found;
  add_extension_members(*asker.language, object, name, found);
  if (found.empty()) add_conformance_members(*asker.language, object, object->name, name, found);
  return denote(asker, found, space, object);
}

/// A member of an extension that applies to every type, or that may apply to an outside one.
const Value* Evaluator::loose_member(Unit& asker, const Value* object, Hash name, Space space) {
  if (!asker.language->members.extensions || object->sort == Sort::module) return nullptr;
  std::vector<Member> found;
  for (const Ref candidate : catalog.anywhere(combine(asker.language->extension_key(hash_of(kEveryType)), name)))
    found.push_back({candidate, object});
  if (found.empty() && !object->is_blank())
    add_conformance_members(*asker.language, object, hash_of(kEveryType), name, found);
  const bool may_be_outside =
      object->sort == Sort::outside || (object->is_object() && lineage(object->ref).has_outside);
  if (found.empty() && asker.language->members.loose_extensions && may_be_outside) {
    for (const Ref candidate : catalog.anywhere(asker.language->loose_member_key(name))) {
      const Ref extension = catalog.scope_of(candidate);
      if (self_of(extension)->sort != Sort::outside || (object->is_typed && candidate->is(Def::is_static))) continue;
      if (!found.empty() && found[0].ref->key != candidate->key) return nullptr;
      found.push_back({candidate, object});
    }
  }
  // A prelude's catch-all must not claim a method that the unknown receiver may have itself.
  if (object->is_blank() && !found.empty() && !found[0].ref.in_prelude()) return nullptr;
  return denote(asker, found, space, object);
}

Refs Evaluator::own_members(Ref container, Hash name) {
  const Key key = combine(container.facts().container(*container.def), name);
  const bool is_shared = container.facts().shares_members(*container.def);
  return is_shared ? catalog.anywhere(key) : catalog.in_unit(*container.unit, key);
}

Members Evaluator::members(const Language& asker, const Value* object, Hash name, Space space) {
  const Hash variant = static_cast<Hash>(space) << 3 | (asker.members.extensions ? 4 : 0) |
                       (asker.calls.overloads ? 2 : 0) | (object->skips_own ? 1 : 0);
  return catalog.remember_all(question(Topic::members, object->ref.identity(), name, variant), [&] {
    std::vector<Member> found;
    for (const Value* ancestor : lineage(object->ref).types.subspan(object->skips_own ? 1 : 0)) {
      const auto before = static_cast<std::ptrdiff_t>(found.size());
      if (ancestor->is_object())
        for (const Ref own : own_members(ancestor->ref, name)) found.push_back({own, ancestor});
      if (asker.members.extensions) add_extension_members(asker, ancestor, name, found);
      found.erase(std::remove_if(found.begin() + before, found.end(),
                                 [&](const Member& one) { return fitness(one.ref, space) == 0; }),
                  found.end());
      bool hides = false;
      if (ancestor->is_object() && ancestor->ref.language().calls.hides_overloads)
        hides = std::erase_if(found, [](const Member& one) {
                  return one.ref->kind == Kind::import && one.ref->value == ExprId::unknown;
                }) == 0;
      if (std::ssize(found) == before) continue;
      // Overloads gather from all ancestors, and a base may know the type of a field that is only assigned here.
      const Ref last = found.back().ref;
      const bool goes_on = is_callable(last->kind) ? asker.calls.overloads && !hides && last->kind != Kind::constructor
                                                   : last->kind == Kind::field && last->type == ExprId::unknown;
      if (!goes_on) break;
    }
    return found;
  });
}

bool Evaluator::extends(Ref extension, const Value* type) {
  const Value* extended = self_of(extension);
  if (extended->is_type_parameter()) {
    const Values bounds = lineage(extended->ref).types.subspan(1);
    return std::ranges::all_of(bounds, [&](const Value* bound) {
      return !bound->is_object() || bound->ref.in_prelude() || is_a(type, bound);
    });
  }
  if (type->is_object() && extended->is_object()) return extended->ref->key == type->ref->key;
  // A prelude describes some of the outside, and the project names the rest.
  const auto is_outside = [](const Value* value) { return value->sort == Sort::outside || (value->is_from_prelude()); };
  return is_outside(extended) && is_outside(type);
}

void Evaluator::add_extension_members(const Language& asker, const Value* type, Hash name, std::vector<Member>& found) {
  if (type->type_name() == 0 || type->is_type_parameter()) return;
  const auto before = static_cast<std::ptrdiff_t>(found.size());
  for (const Ref candidate : catalog.anywhere(combine(asker.extension_key(type->type_name()), name)))
    if (extends(catalog.scope_of(candidate), type)) found.push_back({candidate, type});
  if (found.size() - before > 1)
    std::stable_partition(found.begin() + before, found.end(), std::not_fn(is_for_interface));
}

/// What a type without a lineage of its own gains from the interfaces that extensions give it.
void Evaluator::add_conformance_members(const Language& asker, const Value* type, Hash type_name, Hash name,
                                        std::vector<Member>& found) {
  for (const Ref extension : catalog.anywhere(asker.extension_key(type_name))) {
    for (const ExprId written : extension.bases()) {
      const Value* base = instance_of(evaluate(*extension.unit, written));
      const Members gained = base->is_object() ? members(asker, base, name, Space::callable) : Members();
      if (gained.empty() || !extends(extension, type)) continue;
      found.assign(gained.begin(), gained.end());
      return;
    }
  }
}

const Value* Evaluator::self_of(Ref type) {
  const Value* known = catalog.remember(question(Topic::self, type.identity()), [&] {
    if (type->kind == Kind::module) return make({.sort = Sort::module, .ref = type});
    if (type->kind != Kind::extension)
      return with_arguments({.sort = Sort::instance, .is_self = type->kind != Kind::type_parameter, .ref = type},
                            instances_of(evaluate_all(*type.unit, type->generics)));
    Value extended = *instance_of(evaluate(*type.unit, type->type));
    if (extended.sort == Sort::instance && extended.arguments.empty() && !extended.is_type_parameter())
      return self_of(extended.ref);
    extended.is_self = extended.sort == Sort::instance;
    return make(extended);
  });
  return known != nullptr ? known : &kUnknown;
}

std::vector<const Value*> Evaluator::bases_of(Ref type) {
  std::vector<const Value*> bases;
  const auto add = [&](Ref holder, const Bindings& bindings) {
    for (const Value* base : evaluate_all(*holder.unit, holder->bases))
      bases.push_back(substitute(instance_of(base), bindings));
  };
  const bool has_parts = type->is(Def::open) && type->is(Def::shared) && !type.language().members.structural_interfaces;
  for (const Ref part : has_parts ? catalog.anywhere(type->key) : Refs(&type, 1))
    if (is_type(part->kind) || part->kind == Kind::type_parameter) add(part, {});
  if (!type.language().members.extensions || type->kind == Kind::type_parameter) return bases;
  for (const Ref extension : catalog.anywhere(type.language().extension_key(type.name()))) {
    if (extension->bases == ListId::empty || !extends(extension, self_of(type))) continue;
    Bindings bindings;
    for (std::size_t at = 0; at < std::min(self_of(extension)->arguments.size(), self_of(type)->arguments.size()); ++at)
      unify(self_of(extension)->arguments[at], self_of(type)->arguments[at], bindings);
    add(extension, bindings);
  }
  return bases;
}

const Lineage& Evaluator::lineage(Ref type) {
  static constexpr const Value* kAlone[] = {&kUnknown};
  static constexpr Lineage kNone{kAlone};
  const Lineage* known = catalog.remember(question(Topic::lineage, type.identity()), [&] {
    std::vector<const Value*> types{self_of(type)};
    bool has_outside = false;
    // An ancestor that two bases share comes after both.
    const auto add = [&](const Value* ancestor) {
      if (same_type(ancestor, types[0]) || types.size() > kMaxAncestors) return;
      const auto earlier = std::ranges::find_if(types, [&](const Value* other) { return same_type(other, ancestor); });
      if (earlier != types.end()) {
        if ((*earlier)->weight >= ancestor->weight) ancestor = *earlier;
        types.erase(earlier);
      }
      types.push_back(ancestor);
    };
    for (const Value* base : bases_of(type)) {
      has_outside = has_outside || base->sort == Sort::outside;
      if (base->sort == Sort::outside || base->sort == Sort::signature) add(base);
      for (const Value* one : choices_of(base)) {
        if (!one->is_object()) continue;
        const Lineage& inherited = lineage(one->ref);
        has_outside = has_outside || inherited.has_outside || one->ref.in_prelude();
        Bindings bindings;
        bind_generics(one->ref, one->arguments, bindings);
        add(one);
        for (const Value* ancestor : inherited.types.subspan(1)) add(substitute(ancestor, bindings));
      }
    }
    if (const std::string_view root = type.language().members.root_type; !root.empty())
      if (const Value* found = implicit_name(*type.unit, hash_of(root), Space::type)) {
        add(instance_of(found));
        // Where the root can be reopened, it may have been given mixins.
        if (type->kind == Kind::class_ && found->is_object() && found->ref->is(Def::open) &&
            found->ref->key != type->key)
          for (const Value* mixin : lineage(found->ref).types.subspan(1)) add(mixin);
      }
    return catalog.arena().make(Lineage{catalog.arena().copy<const Value*>(types), has_outside});
  });
  return known != nullptr ? *known : kNone;
}

}  // namespace pmm::inline engine
