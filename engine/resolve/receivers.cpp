// Functions and properties that extend a type, but are found by scope like any other name.
#include <algorithm>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

bool has_receiver(const Member& member) { return member.ref->is(Def::has_receiver); }

}  // namespace

const Value* Evaluator::receiver_of(Ref extension) {
  const std::span<const ExprId> bases = extension.bases();
  return bases.empty() ? &kUnknown : evaluate(*extension.unit, bases[0]);
}

/// All the functions, or all the extension properties, that a name can mean, the innermost first.
Members Evaluator::namesakes(Ref scope, Hash name, Space space) {
  return catalog.remember_all(question(Topic::namesakes, scope.identity(), name, space), [&] {
    Unit& unit = *scope.unit;
    std::vector<Member> found;
    const auto add = [&](Ref one) {
      if (!one || is_callable(one->kind) != (space == Space::callable)) return;
      if ((space == Space::callable || has_receiver({one})) && !includes(found, one)) found.push_back({one});
    };
    const auto add_meant = [&](const Value* value) {
      if (value == nullptr) return;
      add(value->origin);
      for (const Member& overload : value->overloads) add(overload.ref);
    };
    if (!is_namespace(scope->kind)) {
      add_meant(look_in(scope, name, space));
    } else {
      for (const Ref own : catalog.in_unit(unit, combine(unit.facts.private_container(*scope.def), name)))
        own->kind == Kind::import ? add_meant(value_of({own}, space, nullptr)) : add(own);
      for (const Ref shared : own_members(scope, name)) add(shared);
      for (const Value* source : evaluate_all(unit, scope->bases)) add_meant(find_member(unit, source, name, space));
    }
    if (scope->kind != Kind::file) {
      for (const Member& outer : namesakes(catalog.scope_of(scope), name, space)) add(outer.ref);
    } else {
      for (const Value* source : global_imports(unit)) add_meant(find_member(unit, source, name, space));
      for (const std::string_view package : unit.language->names.implicit_packages)
        for (const Ref implied : catalog.anywhere(combine(unit.language->package(package), name))) add(implied);
    }
    return found;
  });
}

const Value* Evaluator::extension_for(Ref scope, const Value* object, Hash name, Space space, Members rivals) {
  const Language& language = scope.language();
  std::vector<Member> found;
  for (const Member& candidate : namesakes(scope, name, space))
    if (has_receiver(candidate) && receiver_cost(language, object, candidate.ref)) found.push_back(candidate);
  // Of a prelude's, only a catch-all can claim a method that the unknown receiver may have itself.
  const auto may_claim = [&](const Member& one) {
    return !object->is_blank() || !one.ref.in_prelude() || receiver_of(one.ref)->is_type_parameter();
  };
  if (std::ranges::none_of(found, may_claim)) return nullptr;
  if (space != Space::callable) {
    const auto suits_better = [&](const Member& left, const Member& right) {
      return receiver_cost(language, object, left.ref) < receiver_cost(language, object, right.ref);
    };
    return value_of(*std::ranges::min_element(found, suits_better), space, object);
  }
  found.insert(found.begin(), rivals.begin(), rivals.end());
  return make({.sort = Sort::function,
               .is_extended = true,
               .origin = found[0].ref,
               .overloads = catalog.arena().copy<Member>(found),
               .receiver = object});
}

const Value* Evaluator::extended_member(Unit& unit, const Expr& expr) {
  const Expr& plain = unit.facts[ExprId(expr.a)];
  const Value* own = evaluate(unit, ExprId(expr.a));
  if (own->origin && (own->sort == Sort::signature || plain.space != Space::callable)) return own;
  const Value* object = evaluate(unit, ExprId(plain.a));
  // Where a type is no value, such a name is a property, inherited from outside, that is called like a type.
  if (object->sort == Sort::type && !unit.language->names.implicit_receivers) {
    if (own->origin) return own;
    object = &kUnknown;
  }
  const Value* found =
      extension_for(catalog.ref(unit, DefId(expr.b)), object, unit.facts[NameId(plain.b)], plain.space, own->overloads);
  return found != nullptr ? found : own;
}

const Value* Evaluator::with_implicit_receiver(Ref scope, const Value* named, Hash name, Space space) {
  std::vector<Member> plain(named->overloads.begin(), named->overloads.end());
  if (std::erase_if(plain, has_receiver) == 0 && !(named->origin && has_receiver({named->origin}))) return named;
  for (Ref holder = scope; holder->kind != Kind::file; holder = catalog.scope_of(holder)) {
    const Value* object = is_type(holder->kind) ? self_of(holder) : receiver_of(holder);
    if (object->is_blank()) continue;
    if (const Value* found = extension_for(scope, object, name, space, plain)) return found;
  }
  // Outside code runs function literals on receivers of its own.
  const Value* found = extension_for(scope, &kOutside, name, space, plain);
  return found != nullptr ? found : named;
}

const Value* Evaluator::with_outer_namesakes(Unit& unit, const Value* callee, const Expr& call) {
  const Expr& written = unit.facts[ExprId(call.a)];
  const Expr& named = written.op == Op::apply ? unit.facts[ExprId(written.a)] : written;
  const auto accepts = [&](const Value* function) {
    return std::ranges::any_of(function->overloads, [&](const Member& one) {
      return match(unit, function, one.ref, unit.facts[ListId(call.b)]).has_value();
    });
  };
  if (named.op != Op::name || !callee->origin || is_type(callee->origin->kind) ||
      (callee->sort == Sort::function ? accepts(callee) : signature_of(callee) != nullptr))
    return callee;
  const Ref scope = catalog.ref(unit, DefId(named.b));
  const Hash name = unit.facts[NameId(named.a)];
  if (const Value* all = denote(unit, namesakes(scope, name, Space::callable), Space::callable, nullptr))
    if (const Value* outer = with_implicit_receiver(scope, all, name, Space::callable); accepts(outer)) return outer;
  const Value* other = look_up(scope, name, Space::value);
  return other != nullptr && other->sort != Sort::function && signature_of(other) != nullptr ? other : callee;
}

}  // namespace pmm::inline engine
