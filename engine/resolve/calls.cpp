// What a call runs, and what it gives.
#include <algorithm>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

bool mentions_project(const Value* value) {
  if (value->is_object() && !value->ref.unit->is_prelude) return true;
  return std::any_of(value->arguments.begin(), value->arguments.end(), mentions_project);
}

}  // namespace

const Value* Evaluator::callee_of(Unit& unit, const Expr& call) {
  const Value* callee = settle(evaluate(unit, ExprId(call.a)));
  if (callee->sort == Sort::either) callee = callee->arguments[0];
  if (unit.language->implicit_receivers) return with_outer_namesakes(unit, callee, call);
  if (unit.language->loose_extensions) return outside_callee(unit, callee, unit.facts[ListId(call.b)]);
  return unit.language->argument_lookup ? with_argument_namespaces(unit, callee, call) : callee;
}

/// What the project adds to an outside type is meant only if the arguments fit it.
const Value* Evaluator::outside_callee(Unit& unit, const Value* callee, std::span<const ExprId> arguments) {
  const auto fits = [&](const Value* function) { return choose(unit, function, arguments).is_certain; };
  if (callee->sort == Sort::outside && callee->receiver == nullptr) {
    const Value* added = find_member(unit, callee, hash_of(kConstructor), Space::callable);
    return added != nullptr && added->sort == Sort::function && fits(added) ? added : callee;
  }
  const Value* receiver = callee->receiver;
  if (callee->sort != Sort::function || receiver == nullptr || callee->origin.unit->is_prelude) return callee;
  const bool is_added = self_of(catalog.scope_of(callee->origin))->sort == Sort::outside;
  return is_added && !fits(callee)
             ? make({.sort = Sort::outside, .is_doubtful = true, .name = callee->origin.name(), .receiver = receiver})
             : callee;
}

const Value* Evaluator::with_argument_namespaces(Unit& unit, const Value* callee, const Expr& call) {
  const Expr& named = unit.facts[ExprId(call.a)];
  const bool is_free = callee->sort == Sort::outside || (callee->sort == Sort::function && callee->receiver == nullptr);
  if (named.op != Op::name || !is_free) return callee;
  std::vector<Member> found(callee->overloads.begin(), callee->overloads.end());
  for (const Value* argument : evaluate_all(unit, ListId(call.b))) {
    if (!argument->is_object() || argument->is_type_parameter()) continue;
    Ref home = argument->ref;
    while (home->kind > Kind::module) home = catalog.scope_of(home);
    for (const Ref more : own_members(home, unit.facts[NameId(named.a)]))
      if (is_callable(more->kind) && (!more->is(Def::linked) || more.unit == &unit) &&
          std::none_of(found.begin(), found.end(), [&](const Member& had) { return had.ref.def == more.def; }))
        found.push_back({more});
  }
  return found.size() == callee->overloads.size() ? callee : denote(unit, found, Space::callable, nullptr);
}

const Value* Evaluator::constructors_of(Unit& asker, const Value* type) {
  const Value* found = denote(asker, members(*asker.language, type, hash_of(kConstructor), Space::callable),
                              Space::callable, instance_of(type));
  return found != nullptr && found->sort == Sort::function ? found : nullptr;
}

const Value* Evaluator::declared_result(Ref function) {
  if (function->type != ExprId::unknown) return instance_of(evaluate(*function.unit, function->type));
  return function->kind == Kind::constructor ? self_of(catalog.scope_of(function))
                                             : evaluate(*function.unit, function->value);
}

const Value* Evaluator::call(Unit& unit, const Value* callee, std::span<const ExprId> arguments, Op op) {
  switch (callee->sort) {
    case Sort::type: return construct(unit, callee, arguments);
    case Sort::outside: return op == Op::construct ? instance_of(callee) : outside_result(unit, callee, arguments);
    case Sort::function: {
      const Choice choice = choose(unit, callee, arguments);
      const Ref target = choice.member.ref;
      const Value* result = declared_result(target);
      if (!result->is_generic) return result;
      Bindings bindings = infer(unit, callee, choice.member, arguments);
      for (const Value* parameter : evaluate_all(*target.unit, target->generics))
        if (parameter->is_type_parameter() && parameter->ref->bases == ListId::empty)
          bindings.pairs.emplace_back(parameter->ref.def, &kUnknown);
      return substitute(result, bindings);
    }
    default: {
      // Such a language calls a property of another only to get it.
      if (unit.language->methods_apart && callee->origin && callee->origin->kind >= Kind::field) return callee;
      const Value* signature = signature_of(callee);
      return signature != nullptr && !signature->arguments.empty() ? signature->arguments[0] : &kUnknown;
    }
  }
}

const Value* Evaluator::construct(Unit& unit, const Value* type, std::span<const ExprId> arguments) {
  const Value* made = instance_of(type);
  if (!type->arguments.empty() || type->ref->generics == ListId::empty || arguments.empty()) return made;
  const Value* constructors = constructors_of(unit, type);
  if (constructors == nullptr) return made;
  const Bindings bindings = infer(unit, constructors, choose(unit, constructors, arguments).member, arguments);
  std::vector<const Value*> inferred;
  for (const Value* parameter : evaluate_all(*type->ref.unit, type->ref->generics)) {
    const Value* bound = bindings.find(parameter->ref.def);
    inferred.push_back(bound != nullptr ? bound : &kUnknown);
  }
  return with_arguments(*made, inferred);
}

/// Outside code can hand back an object of the project only if it was given one.
const Value* Evaluator::outside_result(Unit& unit, const Value* callee, std::span<const ExprId> arguments) {
  // A chain of calls on outside types often ends in an extension of one.
  const Value* open = unit.language->loose_extensions ? &kDoubtful : &kUnknown;
  if (callee->is_doubtful || mentions_project(callee) ||
      (callee->receiver != nullptr && mentions_project(callee->receiver)))
    return open;
  for (const ExprId argument : arguments)
    if (const Value* given = evaluate(unit, argument); mentions_project(given) || given->sort == Sort::lambda)
      return open;
  // Where a constructor looks like a function, the result keeps its name, which an extension may know.
  return unit.language->loose_extensions && callee->receiver == nullptr ? instance_of(callee) : &kOutside;
}

Bindings Evaluator::infer(Unit& unit, const Value* function, const Member& target, std::span<const ExprId> arguments) {
  const Value* receiver = function->receiver;
  if (receiver != nullptr && receiver->sort == Sort::type && target.ref->is(Def::takes_self) && !arguments.empty())
    if (const Value* given = evaluate(unit, arguments[0]); same_type(given, receiver)) receiver = given;
  Bindings bindings = bindings_for(target, receiver);
  bind_generics(target.ref, function->arguments, bindings);
  const std::optional<Positions> positions = match(unit, function, target.ref, arguments);
  for (std::size_t at = 0; positions && at < arguments.size(); ++at)
    if (const Value* wanted = parameter_type(target.ref, (*positions)[at]); wanted->is_generic)
      unify(wanted, evaluate(unit, arguments[at]), bindings);
  return bindings;
}

const Value* Evaluator::expected(Unit& unit, const Expr& call, std::size_t position) {
  const std::span<const ExprId> arguments = unit.facts[ListId(call.b)];
  const Value* callee = callee_of(unit, call);
  if (callee->sort == Sort::type) callee = constructors_of(unit, callee);
  if (callee == nullptr) return &kUnknown;
  if (callee->sort != Sort::function) {
    const Value* signature = signature_of(callee);
    return signature != nullptr && position + 1 < signature->arguments.size() ? signature->arguments[position + 1]
                                                                              : &kUnknown;
  }
  const Member target = choose(unit, callee, arguments).member;
  const std::optional<Positions> positions = match(unit, callee, target.ref, arguments);
  const Value* wanted = positions ? parameter_type(target.ref, (*positions)[position]) : &kUnknown;
  if (const Value* bound = wanted->is_type_parameter() ? signature_of(wanted) : nullptr) wanted = bound;
  return wanted->is_generic ? substitute(wanted, infer(unit, callee, target, arguments)) : wanted;
}

Ref Evaluator::definition_of(const Unit& asker, Ref declared) {
  if (!declared->is(Def::declaration)) return declared;
  const Language& language = declared.language();
  std::vector<Member> bodies;
  const auto consider = [&](Ref candidate) {
    if (is_callable(candidate->kind) && candidate->kind != Kind::macro && !candidate->is(Def::declaration) &&
        (language.overloads || candidate->is(Def::is_static) == declared->is(Def::is_static)))
      bodies.push_back({candidate});
  };
  for (const Ref sibling :
       declared->is(Def::shared) ? catalog.anywhere(declared->key) : catalog.in_unit(*declared.unit, declared->key))
    consider(sibling);
  const Ref owner = catalog.scope_of(declared);
  if (language.extensions && owner->kind != Kind::interface && owner->name != NameId::none) {
    for (const Ref outside : catalog.anywhere(combine(extension_key(owner.name()), declared.name())))
      if (const Value* extended = self_of(catalog.scope_of(outside)); extended->ref && extended->ref->key == owner->key)
        consider(outside);
  }
  if (language.overloads) {
    const auto keep = [&](const auto& suits) {
      const auto end =
          std::stable_partition(bodies.begin(), bodies.end(), [&](const Member& body) { return suits(body.ref); });
      if (end != bodies.begin()) bodies.erase(end, bodies.end());
      return end != bodies.begin();
    };
    if (!keep([&](Ref body) { return same_parameters(body, declared); })) return declared;
    keep([&](Ref body) { return same_qualifiers(body, declared); });
  }
  return bodies.empty() ? declared : nearest(asker, bodies).ref;
}

}  // namespace pmm::inline engine
