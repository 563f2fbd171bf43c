// Types and generics: instantiation, substitution and inference.
#include <algorithm>
#include <array>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

// Generic code can double a type's size at each step. Past this, a value loses its arguments.
constexpr unsigned kMaxWeight = 96;
constexpr int kMaxPointers = 16;

}  // namespace

const Value* Evaluator::make(Value value) {
  value.is_generic = value.is_generic || value.is_self || value.is_type_parameter();
  return catalog.arena().make(value);
}

const Value* Evaluator::with_arguments(Value value, Values arguments) {
  unsigned weight = 1;
  value.is_generic = false;
  for (const Value* argument : arguments) {
    weight += argument->is_blank() ? 0 : argument->weight;
    value.is_generic = value.is_generic || argument->is_generic;
  }
  if (weight > kMaxWeight) {
    if (!value.is_object()) return &kUnknown;
    arguments = {};
    weight = 1;
  }
  value.weight = weight;
  value.arguments = catalog.arena().copy(arguments);
  return make(value);
}

const Value* Evaluator::instance_of(const Value* type) {
  type = settle(type);
  if (type->sort == Sort::quoted) return type->arguments[0];
  if (type->sort == Sort::tuple || type->sort == Sort::either)
    return with_arguments({.sort = type->sort}, instances_of(type->arguments));
  if (type->sort != Sort::type && (type->sort != Sort::outside || type->is_typed)) return type;
  Value instance = *type;
  instance.origin = {};
  instance.receiver = nullptr;
  instance.is_typed = type->sort == Sort::outside && type->name != 0;
  if (type->sort == Sort::type) instance.sort = Sort::instance;
  return make(instance);
}

std::vector<const Value*> Evaluator::instances_of(Values types) {
  std::vector<const Value*> instances;
  instances.reserve(types.size());
  for (const Value* type : types) instances.push_back(instance_of(type));
  return instances;
}

const Value* Evaluator::pointer_to(const Value* target, int levels) {
  if (levels == 0 || target->is_blank()) return target;
  Value pointer = *target;
  pointer.pointers = std::clamp(pointer.pointers + levels, 0, kMaxPointers);
  return make(pointer);
}

const Value* Evaluator::narrow(const Value* value, const Value* type) {
  if (!value->is_object() || type->is_blank()) return type;
  if (is_a(value, type)) return value;
  const Value* own = type->is_object() ? self_of(type->ref) : type;
  const Value* ancestor = as_ancestor(own, value).first;
  if (ancestor == nullptr) return either(std::array{type, value});
  // The subtype's arguments follow from those of the value.
  Bindings bindings;
  unify(ancestor, value, bindings);
  if (bindings.pairs.empty()) return type;
  return with_arguments(*type, substitute(own, bindings)->arguments);
}

const Value* Evaluator::exclude(const Value* value, const Value* type) {
  if (value->sort != Sort::either) return value;
  const Values excluded = choices_of(type);
  std::vector<const Value*> kept(value->arguments.begin(), value->arguments.end());
  std::erase_if(kept, [&](const Value* choice) {
    return std::ranges::any_of(excluded, [&](const Value* one) { return is_a(choice, one); });
  });
  return either(kept);
}

const Value* Evaluator::apply(const Value* generic, Values arguments) {
  const std::vector<const Value*> instances = instances_of(arguments);
  if (generic->origin && generic->origin->kind == Kind::alias && generic->origin->generics != ListId::empty) {
    Bindings bindings;
    bind_generics(generic->origin, instances, bindings);
    return substitute(generic, bindings);
  }
  const bool takes_them =
      generic->sort == Sort::type || generic->sort == Sort::function || generic->sort == Sort::outside;
  return takes_them ? with_arguments(*generic, instances) : generic;
}

void Evaluator::bind_generics(Ref generic, Values arguments, Bindings& bindings) {
  const std::span<const ExprId> parameters = generic.generics();
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const Value* parameter = evaluate(*generic.unit, parameters[at]);
    if (!parameter->is_type_parameter()) continue;
    const Value* given = at < arguments.size() ? arguments[at] : &kUnknown;
    if (at >= arguments.size() && !is_callable(generic->kind))
      given = instance_of(evaluate(*parameter->ref.unit, parameter->ref->type));
    if (!given->is_blank()) bindings.pairs.emplace_back(parameter->ref.def, given);
  }
}

/// What `Self` is for this receiver; null if the receiver is no such type.
const Value* Evaluator::as_receiver(const Value* self, const Bindings& bindings) {
  const Value* receiver = bindings.self;
  if (!is_a(receiver, self)) return nullptr;
  if (!receiver->is_object() || !receiver->arguments.empty() || self->arguments.empty()) return receiver;
  // A bare type, as in `Pin::new(x)`, takes the arguments that the call implies.
  const Value* generic = self_of(receiver->ref);
  const Value* declared = as_ancestor(generic, self).first;
  const Bindings inferred{bindings.pairs};
  Bindings own;
  for (std::size_t at = 0; declared != nullptr && at < std::min(declared->arguments.size(), self->arguments.size());
       ++at)
    unify(declared->arguments[at], substitute(self->arguments[at], inferred), own);
  return own.pairs.empty() ? receiver : with_arguments(*receiver, substitute(generic, own)->arguments);
}

const Value* Evaluator::substitute(const Value* value, const Bindings& bindings) {
  if (!value->is_generic) return value;
  const Value* replacement = value->is_type_parameter() ? bindings.find(value->ref.def) : nullptr;
  if (value->is_self && bindings.self != nullptr && replacement == nullptr) replacement = as_receiver(value, bindings);
  if (replacement != nullptr) {
    if (value->sort == Sort::instance && value->pointers == 0 && !value->is_self) return replacement;
    Value result = *replacement;
    if (result.is_object()) result.sort = value->sort;
    result.pointers = value->pointers + (value->is_self ? 0 : result.pointers);
    result.skips_own = false;
    return make(result);
  }
  if (value->arguments.empty()) return value;
  std::vector<const Value*> arguments;
  arguments.reserve(value->arguments.size());
  for (const Value* argument : value->arguments) arguments.push_back(substitute(argument, bindings));
  if (value->sort == Sort::either) return either(arguments);
  Value result = *value;
  result.is_self = result.is_self && bindings.self == nullptr;
  return with_arguments(result, arguments);
}

void Evaluator::unify(const Value* pattern, const Value* actual, Bindings& bindings) {
  if (!pattern->is_generic || actual->is_blank()) return;
  if (pattern->is_type_parameter()) {
    if (pattern->sort == Sort::type) actual = instance_of(actual);
    if (bindings.find(pattern->ref.def) != nullptr) return;
    bindings.pairs.emplace_back(pattern->ref.def, pointer_to(actual, -pattern->pointers));
    // A bound may mention further parameters, as in `F: Fn() -> T`.
    for (const Value* bound : evaluate_all(*pattern->ref.unit, pattern->ref->bases))
      unify(instance_of(bound), actual, bindings);
    return;
  }
  if (pattern->sort == Sort::either) {
    // In `T | Promise<T>` the bare parameter takes only what nothing else did.
    for (const bool bare : {false, true})
      for (const Value* choice : pattern->arguments)
        if (choice->is_type_parameter() == bare) unify(choice, actual, bindings);
    return;
  }
  if (actual->sort == Sort::either) actual = actual->arguments[0];
  if (actual->sort == Sort::lambda || actual->sort == Sort::function || pattern->sort == Sort::signature) {
    const Value* wanted = signature_of(pattern);
    if (wanted == nullptr || !wanted->arguments[0]->is_generic) return;
    if (const Value* given = signature_of(actual)) unify(wanted->arguments[0], given->arguments[0], bindings);
    return;
  }
  if (pattern->is_object() && actual->sort == Sort::tuple && pattern->arguments.size() == 1)
    return unify(pattern->arguments[0], either(actual->arguments), bindings);
  const Value* aligned =
      pattern->sort == Sort::tuple && actual->sort == Sort::tuple ? actual : as_ancestor(actual, pattern).first;
  if (aligned == nullptr && actual->sort == Sort::outside && actual->arguments.size() == pattern->arguments.size())
    aligned = actual;
  if (aligned == nullptr) return;
  for (std::size_t at = 0; at < std::min(pattern->arguments.size(), aligned->arguments.size()); ++at)
    unify(pattern->arguments[at], aligned->arguments[at], bindings);
}

Bindings Evaluator::bindings_for(const Member& member, const Value* receiver) {
  Bindings bindings;
  if (receiver != nullptr && member.owner == nullptr && member.ref->is(Def::has_receiver))
    unify(receiver_of(member.ref), receiver, bindings);
  if (receiver == nullptr || member.owner == nullptr) return bindings;
  bindings.self = instance_of(receiver);
  const Value* owner = bindings.self;
  if (receiver->is_object() && !same_type(member.owner, receiver)) {
    Bindings own;
    bind_generics(receiver->ref, receiver->arguments, own);
    // A bare type leaves its parameters to be inferred from the call.
    if (receiver->sort == Sort::type)
      for (const Value* parameter : self_of(receiver->ref)->arguments)
        own.pairs.emplace_back(parameter->ref.def, &kUnknown);
    owner = substitute(member.owner, own);
  }
  const Ref holder = catalog.scope_of(member.ref);
  if (holder->kind != Kind::extension) {
    bind_generics(holder, owner->arguments, bindings);
    return bindings;
  }
  unify(self_of(holder), owner, bindings);
  if (owner->is_object()) bind_generics(owner->ref, owner->arguments, bindings);
  return bindings;
}

bool Evaluator::same_type(const Value* left, const Value* right) {
  if (left->is_object() && right->is_object()) return left->ref->key == right->ref->key;
  return left == right || (left->sort == Sort::outside && right->sort == Sort::outside && left->name == right->name);
}

std::pair<const Value*, int> Evaluator::as_ancestor(const Value* value, const Value* wanted) {
  if (same_type(value, wanted)) return {value, 0};
  if (!value->is_object()) return {};
  const Values ancestors = lineage(value->ref).types;
  const auto found =
      std::ranges::find_if(ancestors, [&](const Value* ancestor) { return same_type(ancestor, wanted); });
  if (found == ancestors.end()) return {};
  Bindings bindings;
  if ((*found)->is_generic) bind_generics(value->ref, value->arguments, bindings);
  return {substitute(*found, bindings), found - ancestors.begin()};
}

const Value* Evaluator::parameter_type(Ref function, std::size_t position) {
  const std::span<const ExprId> parameters = function.parameters();
  // An argument with no parameter of its own may be the receiver.
  if (position == SIZE_MAX && function->is(Def::has_receiver)) return receiver_of(function);
  return position < parameters.size() ? instance_of(evaluate(*function.unit, parameters[position])) : &kUnknown;
}

/// Whether two declarations of one function could spell a parameter in these ways.
bool Evaluator::alike(const Value* one, const Value* other) {
  if (one->is_type_parameter() || other->is_type_parameter())
    return one->is_type_parameter() == other->is_type_parameter();
  if (one->pointers != other->pointers || (one->type_name() != 0 ? !same_type(one, other) : one->sort != other->sort))
    return false;
  for (std::size_t at = 0; at < std::min(one->arguments.size(), other->arguments.size()); ++at)
    if (!one->arguments[at]->is_generic && !other->arguments[at]->is_generic &&
        !alike(one->arguments[at], other->arguments[at]))
      return false;
  return true;
}

bool Evaluator::same_parameters(Ref left, Ref right) {
  const std::span<const ExprId> ours = left.parameters();
  const std::span<const ExprId> theirs = right.parameters();
  if (ours.size() != theirs.size() || left->is(Def::has_receiver) != right->is(Def::has_receiver)) return false;
  const auto label = [](Ref function, ExprId parameter) {
    const Expr& expr = function.facts()[parameter];
    return expr.op == Op::labelled && function.language().calls.strict_labels ? function.facts()[NameId(expr.b)] : 0;
  };
  if (left->is(Def::has_receiver) && !alike(receiver_of(left), receiver_of(right))) return false;
  for (std::size_t at = 0; at < ours.size(); ++at)
    if (label(left, ours[at]) != label(right, theirs[at]) ||
        !alike(parameter_type(left, at), parameter_type(right, at)))
      return false;
  return true;
}

const Value* Evaluator::parameter_of(const Value* callable, std::size_t position) {
  const Value* signature = signature_of(callable);
  return signature != nullptr && position + 1 < signature->arguments.size() ? signature->arguments[position + 1]
                                                                            : &kUnknown;
}

const Value* Evaluator::signature_of(const Value* value) {
  switch (value->sort) {
    case Sort::signature: return value;
    case Sort::lambda:
    case Sort::type: {
      const Value* result =
          value->sort == Sort::type ? instance_of(value) : evaluate(*value->ref.unit, ExprId(value->lambda.a));
      return with_arguments({.sort = Sort::signature}, {&result, 1});
    }
    case Sort::function: {
      const Member& first = value->overloads[0];
      const Bindings bindings = bindings_for(first, value->receiver);
      std::vector<const Value*> types{substitute(declared_result(first.ref), bindings)};
      for (std::size_t at = 0; at < first.ref.parameters().size(); ++at)
        types.push_back(substitute(parameter_type(first.ref, at), bindings));
      const Value* signature = with_arguments({.sort = Sort::signature}, types);
      return signature->sort == Sort::signature ? signature : nullptr;
    }
    case Sort::either:
      for (const Value* choice : value->arguments)
        if (const Value* signature = signature_of(choice)) return signature;
      return nullptr;
    case Sort::instance: {
      for (const Value* ancestor : lineage(value->ref).types) {
        if (ancestor->sort != Sort::signature) continue;
        Bindings bindings;
        bind_generics(value->ref, value->arguments, bindings);
        const Value* signature = substitute(ancestor, bindings);
        return signature->sort == Sort::signature ? signature : nullptr;
      }
      const std::string_view method = value->ref.language().calls.call_method;
      const Value* found =
          method.empty() ? nullptr : find_member(*value->ref.unit, value, hash_of(method), Space::callable);
      return found != nullptr && found->sort == Sort::function ? signature_of(found) : nullptr;
    }
    default: return nullptr;
  }
}

}  // namespace pmm::inline engine
