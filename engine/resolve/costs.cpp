// How well arguments fit parameters. The overload that costs least is meant.
#include <algorithm>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

// What it costs to pass an argument. A subtype costs its distance, and a conversion its place in the language's list.
constexpr int kProbably = 20;  // Two outside types, which may well be related.
constexpr int kGeneric = 30;
constexpr int kRootType = 40;
constexpr int kConstructed = 50;
constexpr int kPerhaps = 60;  // Only if an outside base of the argument is what is wanted.
constexpr int kVariadic = 200;
constexpr int kExtension = 400;
constexpr int kMismatch = 10'000;
// What is known to be wrong may still be the best there is, since not everything is known.
constexpr int kImplausible = kMismatch / 2;
constexpr int kIllFitting = kMismatch / 4;

bool has_name(const Value* value, std::string_view type) {
  const std::size_t stars = type.size() - 1 - type.find_last_not_of('*');
  return value->pointers == stars && value->type_name() == hash_of(type.substr(0, type.size() - stars));
}

const Conversion* conversions_of(const Language& language, const Value* value) {
  for (const Conversion& conversion : language.calls.conversions)
    if (has_name(value, conversion.from)) return &conversion;
  return nullptr;
}

/// A template's parameter comes after an exact match and before any conversion, and `T*` before `T`.
int among_templates(int cost, const Value* parameter) {
  if (cost == 0) return 0;
  if (parameter->is_type_parameter() && cost <= kGeneric) return parameter->pointers > 0 ? 1 : 2;
  return cost + 2;
}

bool is_basic(const Language& language, const Value* value) {
  const Conversion* conversion = conversions_of(language, value);
  return conversion != nullptr && !conversion->is_box;
}

}  // namespace

int Evaluator::call_cost(Unit& unit, const Value* function, const Member& candidate, std::span<const ExprId> arguments,
                         const Positions& positions) {
  const Language& language = *unit.language;
  int total = candidate.ref->is(Def::variadic) ? kVariadic : 0;
  if (function->is_extended && candidate.ref->is(Def::has_receiver))
    total += kExtension + receiver_cost(language, function->receiver, candidate.ref).value_or(0);
  if (const std::size_t stated = function->arguments.size();
      language.calls.strict_generics && stated != candidate.ref.generics().size())
    total += stated == 0 ? 1 : kMismatch;
  // Where a type and its instances may have members of one name, each means its own.
  if (language.calls.strict_labels && function->receiver != nullptr && function->receiver->is_object() &&
      candidate.ref->is(Def::is_static) != (function->receiver->sort == Sort::type))
    ++total;
  std::optional<Bindings> bindings;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Value* wanted = parameter_type(candidate.ref, positions[at]);
    if (wanted->is_generic && !bindings) bindings = bindings_for(candidate, function->receiver);
    if (wanted->is_generic) wanted = substitute(wanted, *bindings);
    const Value* given = evaluate(unit, arguments[at]);
    // An array can stand for all the variadic arguments.
    const bool is_all = candidate.ref->is(Def::variadic) && at + 1 == arguments.size() &&
                        arguments.size() == candidate.ref.parameters().size();
    if (is_all && language.members.arrays && given->pointers > wanted->pointers) {
      wanted = pointer_to(wanted, 1);
      total -= kVariadic;
    } else if (is_all && given->arguments.size() == 1 && given->type_name() == hash_of(kArray)) {
      given = given->arguments[0];
      total -= kVariadic;
    }
    const int price = argument_cost(language, given, wanted);
    total += language.calls.templates ? among_templates(price, wanted) : price;
  }
  return total;
}

bool Evaluator::is_implausible(int cost) { return cost >= kImplausible; }

int Evaluator::qualifier_cost(Unit& unit, const Value* function, const Member& candidate,
                              std::span<const ExprId> arguments) {
  constexpr int kForbidden = 100;
  const Ref target = candidate.ref;
  const Bindings bindings = bindings_for(candidate, function->receiver);
  const bool on_read_only = function->receiver != nullptr && function->receiver->is_read_only;
  int total = (target->is(Def::read_only) == on_read_only ? 0 : 1) + static_cast<int>(target.generics().size());
  const std::span<const ExprId> parameters = target.parameters();
  for (std::size_t at = 0; at < std::min(arguments.size(), parameters.size()); ++at) {
    const Value* given = evaluate(unit, arguments[at]);
    const Value* wanted = substitute(parameter_type(target, at), bindings);
    const bool is_converted = given->type_name() != 0 && !wanted->is_generic && !is_a(given, wanted);
    const bool is_temporary = is_converted || (unit.facts[arguments[at]].op == Op::temporary && !given->is_read_only);
    if (target.facts()[parameters[at]].op == Op::temporary) {
      total += is_temporary ? 0 : kForbidden;
      continue;
    }
    if (is_temporary) ++total;
    if (given->is_read_only != parameter_type(target, at)->is_read_only) total += given->is_read_only ? kForbidden : 1;
  }
  return total;
}

bool Evaluator::same_qualifiers(Ref left, Ref right) {
  const std::span<const ExprId> ours = left.parameters();
  const std::span<const ExprId> theirs = right.parameters();
  for (std::size_t at = 0; at < std::min(ours.size(), theirs.size()); ++at)
    if ((left.facts()[ours[at]].op == Op::temporary) != (right.facts()[theirs[at]].op == Op::temporary) ||
        parameter_type(left, at)->is_read_only != parameter_type(right, at)->is_read_only)
      return false;
  return left->is(Def::read_only) == right->is(Def::read_only);
}

int Evaluator::argument_cost(const Language& language, const Value* argument, const Value* parameter) {
  const int direct = cost(language, argument, parameter);
  const bool may_construct = language.calls.converting_constructors && parameter->is_object() &&
                             !parameter->is_type_parameter() && parameter->pointers == 0;
  if (direct < kConstructed || !may_construct) return direct;
  if (const Value* constructors = constructors_of(*parameter->ref.unit, parameter))
    for (const Member& constructor : constructors->overloads)
      if (constructor.ref->required <= 1 && constructor.ref->parameters != ListId::empty &&
          !constructor.ref->is(Def::is_explicit) &&
          cost(language, argument, parameter_type(constructor.ref, 0)) <= kGeneric)
        return kConstructed;
  return direct;
}

int Evaluator::cost(const Language& language, const Value* argument, const Value* parameter) {
  // A prelude's type parameter is one that could not be inferred.
  if (argument->sort == Sort::unknown || (argument->is_type_parameter() && argument->ref.in_prelude())) return 0;
  if (argument->sort == Sort::outside && !argument->is_typed) {
    // What outside code made is of no class of the project.
    return language.members.arrays && parameter->is_from_project() && !parameter->is_type_parameter() ? kPerhaps : 0;
  }
  if (parameter->sort == Sort::either || argument->sort == Sort::either) {
    int lowest = kMismatch;
    for (const Value* wanted : choices_of(parameter))
      for (const Value* given : choices_of(argument)) lowest = std::min(lowest, cost(language, given, wanted));
    return lowest;
  }
  if (parameter->is_blank()) return kGeneric;
  const std::string_view root = language.members.root_type;
  const bool is_root = !root.empty() && parameter->type_name() == hash_of(root);
  if (argument->sort == Sort::null) {
    if (parameter->pointers > 0) return 0;
    return is_basic(language, parameter) ? kMismatch : is_root ? 2 : 1;
  }
  if (is_root && argument->pointers >= parameter->pointers) return root_cost(language, argument, parameter);
  if (parameter->is_type_parameter() && !same_type(argument, parameter))
    return type_parameter_cost(language, argument, parameter);
  if (argument->sort == Sort::lambda || argument->sort == Sort::function || argument->sort == Sort::signature)
    return callable_cost(argument, parameter);
  if (argument->sort == Sort::tuple || parameter->sort == Sort::tuple)
    return argument->sort == parameter->sort ? 0 : kPerhaps;
  return named_cost(language, argument, parameter);
}

int Evaluator::root_cost(const Language& language, const Value* argument, const Value* root) {
  if (argument->pointers == root->pointers) {
    if (same_type(argument, root)) return 0;
    // An array of a basic type is no array of objects.
    if (argument->pointers > 0 && is_basic(language, pointer_to(argument, -1))) return kMismatch;
  }
  return kRootType - root->pointers;
}

int Evaluator::type_parameter_cost(const Language& language, const Value* argument, const Value* parameter) {
  if (argument->pointers < parameter->pointers) return kMismatch;
  const Values bounds = lineage(parameter->ref).types.subspan(1);
  if (parameter->ref->bases != ListId::empty && !bounds.empty() && bounds[0]->is_object() &&
      !bounds[0]->is_type_parameter())
    return 1 + cost(language, argument, pointer_to(bounds[0], parameter->pointers));
  return language.calls.strict_generics ? 1 : kGeneric - parameter->pointers;
}

std::optional<int> Evaluator::receiver_cost(const Language& language, const Value* object, Ref extension) {
  const int total = cost(language, object, receiver_of(extension));
  return total < kIllFitting ? std::optional(total) : std::nullopt;
}

/// Type arguments count for a tenth, so that they only decide between the same generic types.
int Evaluator::type_arguments_cost(const Language& language, Values given, Values wanted) {
  constexpr int kShare = 10;
  int total = 0;
  for (std::size_t at = 0; at < std::min(given.size(), wanted.size()); ++at) {
    // A bound is not checked: it may mention its parameter again, as in `T extends Comparable<T>`.
    const bool takes_any =
        wanted[at]->is_type_parameter() &&
        (language.calls.strict_generics || language.calls.templates || wanted[at]->ref->bases != ListId::empty);
    if (takes_any || given[at]->is_type_parameter()) continue;
    total += std::min(cost(language, given[at], wanted[at]), kMismatch / kShare) / kShare;
    if (given[at]->type_name() != 0 && !same_type(given[at], wanted[at])) ++total;
  }
  return total;
}

int Evaluator::named_cost(const Language& language, const Value* argument, const Value* parameter) {
  if (argument->pointers == parameter->pointers)
    if (const auto [aligned, distance] = as_ancestor(argument, parameter); aligned != nullptr)
      return std::min(distance, kProbably - 1) +
             type_arguments_cost(language, aligned->arguments, parameter->arguments);
  const Conversion* converts = conversions_of(language, argument);
  for (std::size_t at = 0; converts != nullptr && at < converts->to.size(); ++at)
    if (has_name(parameter, converts->to[at])) return (converts->is_box ? kRootType + 1 : 1) + static_cast<int>(at);
  if (argument->pointers > 0 && has_name(parameter, "void*")) return kProbably;
  if (argument->is_type_parameter() && language.members.root_type.empty()) return 0;
  if (argument->pointers != parameter->pointers) return kMismatch;
  if (argument->is_object() && argument->ref->kind == Kind::enum_ && conversions_of(language, parameter) != nullptr)
    return has_name(parameter, "int") ? kProbably : kPerhaps;

  // An outside type has no base in the project, and the language's list says all there is about its basic types.
  const bool wants_outside = parameter->sort == Sort::outside || (parameter->is_from_prelude());
  if (!wants_outside || conversions_of(language, parameter) != nullptr) return kMismatch;
  if (language.members.arrays && argument->pointers > 0 &&
      (is_basic(language, pointer_to(argument, -1)) || is_basic(language, pointer_to(parameter, -1))))
    return kMismatch;
  if (argument->sort == Sort::outside) return converts == nullptr ? kProbably : kImplausible;
  return argument->is_object() && parameter->sort == Sort::outside &&
                 (argument->ref.in_prelude() || lineage(argument->ref).has_outside)
             ? kPerhaps
             : kMismatch;
}

int Evaluator::callable_cost(const Value* argument, const Value* parameter) {
  const Value* wanted = signature_of(parameter);
  if (wanted == nullptr) return parameter->sort == Sort::outside ? kPerhaps : kMismatch;
  if (argument->sort == Sort::function) {
    // Named through its type, a method also takes its receiver.
    const bool may_take_self = argument->receiver != nullptr && argument->receiver->sort == Sort::type;
    const auto fits = [&](const Member& one) {
      const std::size_t count = wanted->arguments.size() - (may_take_self && !one.ref->is(Def::is_static) ? 2 : 1);
      return count >= one.ref->required && (count <= one.ref.parameters().size() || one.ref->is(Def::variadic));
    };
    return std::ranges::any_of(argument->overloads, fits) ? 0 : 1;
  }
  const bool counts = argument->sort == Sort::lambda && argument->lambda.b != kAnyCount;
  return counts && argument->lambda.b + 1 != wanted->arguments.size() ? kIllFitting : 0;
}

}  // namespace pmm::inline engine
