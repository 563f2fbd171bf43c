// What a call runs, and what it gives.
#include <algorithm>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

bool mentions_project(const Value* value) {
  if (value->is_from_project()) return true;
  return std::ranges::any_of(value->arguments, mentions_project);
}

}  // namespace

const Value* Evaluator::callee_of(Unit& unit, const Expr& call) {
  const Value* callee = settle(evaluate(unit, ExprId(call.a)));
  if (callee->sort == Sort::either) callee = callee->arguments[0];
  if (unit.language->names.implicit_receivers) return with_outer_namesakes(unit, callee, call);
  if (unit.language->members.loose_extensions) return outside_callee(unit, callee, unit.facts[ListId(call.b)]);
  if (unit.language->calls.argument_lookup) callee = with_argument_namespaces(unit, callee, call);
  if (unit.language->names.included_first) return among_included(unit, callee);
  return unit.language->members.extensions ? through_outside_interface(unit, callee, unit.facts[ListId(call.b)])
                                           : callee;
}

/// `Display::fmt(x, f)` runs the method that an extension gives to x's type for the sake of that interface.
const Value* Evaluator::through_outside_interface(Unit& unit, const Value* callee, std::span<const ExprId> arguments) {
  const Value* interface = callee->receiver;
  if (callee->sort != Sort::outside || interface == nullptr || interface->sort != Sort::outside ||
      interface->is_typed || arguments.empty())
    return callee;
  const Value* object = evaluate(unit, arguments[0]);
  std::vector<Member> found;
  add_extension_members(*unit.language, object, callee->name, found);
  std::erase_if(found, [&](const Member& method) {
    const std::span<const ExprId> bases = catalog.scope_of(method.ref).bases();
    return !method.ref->is(Def::takes_self) || bases.empty() ||
           !same_type(evaluate(*method.ref.unit, bases[0]), interface);
  });
  return found.empty() ? callee : denote(unit, found, Space::callable, type_of(object));
}

/// What the project adds to an outside type is meant only if the arguments fit it.
const Value* Evaluator::outside_callee(Unit& unit, const Value* callee, std::span<const ExprId> arguments) {
  const auto fits = [&](const Value* function) { return choose(unit, function, arguments).is_certain; };
  if (callee->sort == Sort::outside && callee->receiver == nullptr) {
    const Value* added = find_member(unit, callee, hash_of(kConstructor), Space::callable);
    return added != nullptr && added->sort == Sort::function && fits(added) ? added : callee;
  }
  const Value* receiver = callee->receiver;
  if (callee->sort != Sort::function || receiver == nullptr || callee->origin.in_prelude()) return callee;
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
  const auto add_namespace_of = [&](const Value* type) {
    if (!type->is_from_project() || type->is_type_parameter()) return;
    Ref home = type->ref;
    while (!is_namespace(home->kind)) home = catalog.scope_of(home);
    for (const Ref more : own_members(home, unit.facts[NameId(named.a)]))
      if (is_callable(more->kind) && (!more->is(Def::linked) || more.unit == &unit) && !includes(found, more))
        found.push_back({more});
  };
  for (const Value* argument : evaluate_all(unit, ListId(call.b))) {
    add_namespace_of(argument);
    std::ranges::for_each(argument->arguments, add_namespace_of);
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
  if (function->kind == Kind::constructor) return self_of(catalog.scope_of(function));
  const Value* result = evaluate(*function.unit, function->value);
  // A name that means nothing where a macro is defined may well be the project's where it is used.
  return function->kind == Kind::macro && !result->is_known() && !result->is_typed ? &kUnknown : result;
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
      if (unit.language->members.methods_apart && callee->origin && holds_value(callee->origin->kind)) return callee;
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
  const Value* open = unit.language->members.loose_extensions ? &kDoubtful : &kUnknown;
  if (callee->is_doubtful || mentions_project(callee) ||
      (callee->receiver != nullptr && mentions_project(callee->receiver)))
    return open;
  for (const ExprId argument : arguments)
    if (const Value* given = evaluate(unit, argument); mentions_project(given) || given->sort == Sort::lambda)
      return open;
  // Where a constructor looks like a function, the result keeps its name, which an extension may know.
  return unit.language->members.loose_extensions && callee->receiver == nullptr ? instance_of(callee) : &kOutside;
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
  if (callee->sort != Sort::function) return parameter_of(callee, position);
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
        (language.calls.overloads || candidate->is(Def::is_static) == declared->is(Def::is_static)))
      bodies.push_back({candidate});
  };
  for (const Ref sibling : catalog.with_key_of(declared)) consider(sibling);
  const Ref owner = catalog.scope_of(declared);
  if (language.members.extensions && owner->kind != Kind::interface && owner->name != NameId::none) {
    for (const Ref outside : catalog.anywhere(combine(language.extension_key(owner.name()), declared.name())))
      if (const Value* extended = self_of(catalog.scope_of(outside)); extended->ref && extended->ref->key == owner->key)
        consider(outside);
  }
  if (language.calls.overloads) {
    std::erase_if(bodies, [&](const Member& body) { return !same_parameters(body.ref, declared); });
    keep_lowest(bodies, [&](const Member& body) { return !same_qualifiers(body.ref, declared); });
  }
  return bodies.empty() ? declared : nearest(asker, bodies).ref;
}

}  // namespace pmm::inline engine
