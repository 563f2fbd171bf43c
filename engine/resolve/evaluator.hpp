// Works out what expressions are. Each group of methods is defined in the file that it names.
#pragma once

#include <optional>
#include <vector>

#include "engine/resolve/value.hpp"

namespace pmm::inline engine {

class Evaluator {
 public:
  explicit Evaluator(const Program& program) : catalog(program) {}

  Catalog catalog;

  // expressions.cpp
  /// Never null.
  const Value* evaluate(Unit& unit, ExprId id);
  /// What a module stands for when it is called or extended.
  const Value* settle(const Value* value);

  // scopes.cpp
  /// Null if the name is not in scope.
  const Value* look_up(Ref scope, Hash name, Space space);
  /// Whether any definition comes before a declaration, or only its place counts.
  enum class Prefer { body, place };
  /// The one of `members` that is closest to the asking file.
  Member nearest(const Unit& asker, Members members, Prefer prefer = Prefer::body);

  // members.cpp
  /// Null if there is none.
  const Value* find_member(Unit& asker, const Value* object, Hash name, Space space);
  const Value* self_of(Ref type);
  const Lineage& lineage(Ref type);
  /// What a type or a module itself defines under a name.
  Refs own_members(Ref container, Hash name);

  // types.cpp
  const Value* instance_of(const Value* type);
  const Value* parameter_type(Ref function, std::size_t position);
  static bool same_type(const Value* left, const Value* right);
  bool same_parameters(Ref left, Ref right);

  // calls.cpp
  /// The function that a call expression names, or else its plain callee.
  const Value* callee_of(Unit& unit, const Expr& call);
  const Value* constructors_of(Unit& asker, const Value* type);
  /// The definition that a prototype or an overload's signature stands for, or else that itself.
  Ref definition_of(const Unit& asker, Ref declared);

  // overloads.cpp
  Choice choose(Unit& unit, const Value* function, std::span<const ExprId> arguments);

 private:
  /// For each argument, the position of its parameter; -1 if it has none.
  using Positions = std::vector<int>;

  // expressions.cpp
  const Value* compute(Unit& unit, const Expr& expr);
  Values evaluate_all(Unit& unit, ListId list);
  const Value* either(Values choices);
  const Value* unwrap(Unit& unit, const Value* value, Hash method);
  const Value* protocol(Unit& unit, const Value* value, Hash method);
  const Value* operation(Unit& unit, Hash method, ListId operands);
  const Value* part(const Value* whole, std::size_t position);
  const Value* type_of(const Value* value);
  const Value* fallback(Unit& unit, ExprId first, ExprId second);

  // scopes.cpp
  const Value* name(Unit& unit, const Expr& expr);
  const Value* look_in(Ref scope, Hash name, Space space);
  const Value* type_parameter(Ref scope, Hash name);
  Values global_imports(Unit& unit);
  const Value* implicit_name(Unit& unit, Hash name, Space space);
  const Value* module(Unit& unit, std::string_view specifier);
  const Value* module_member(Unit& asker, Ref module, Hash name, Space space);
  /// The package whose members this namespace also has, if any: see `merged_namespaces`.
  const Value* merged_package(Ref module);
  const Value* wildcard_member(Ref scope, Hash name, Space space, std::vector<const Def*>& visited);
  const Value* denote(Unit& asker, Refs found, Space space);
  const Value* denote(Unit& asker, Members found, Space space, const Value* receiver);
  const Value* value_of(const Member& member, Space space, const Value* receiver);
  const Value* first_telling(Unit& asker, std::vector<Member> found, Space space, const Value* receiver);
  const Value* imported(Ref import, Space space);
  static int fitness(Ref candidate, Space space);

  // includes.cpp
  /// The function with only those of its overloads that the file includes, if it includes any.
  const Value* among_included(Unit& unit, const Value* callee);
  std::span<const FileId> included_by(Unit& unit);

  // members.cpp
  const Value* member(Unit& asker, const Value* object, Hash name, Space space);
  const Value* object_member(Unit& asker, const Value* object, Hash name, Space space);
  const Value* outside_member(Unit& asker, const Value* object, Hash name, Space space);
  const Value* loose_member(Unit& asker, const Value* object, Hash name, Space space);
  Members members(const Language& asker, const Value* object, Hash name, Space space);
  void add_extension_members(const Language& asker, const Value* type, Hash name, std::vector<Member>& found);
  void add_conformance_members(const Language& asker, const Value* type, Hash type_name, Hash name,
                               std::vector<Member>& found);
  bool extends(Ref extension, const Value* type);
  std::vector<const Value*> bases_of(Ref type);
  /// Whether a member that the value lacks must be outside the project.
  bool leads_outside(const Language& asker, const Value* value);

  // receivers.cpp
  const Value* extended_member(Unit& unit, const Expr& expr);
  const Value* with_implicit_receiver(Ref scope, const Value* named, Hash name, Space space);
  /// Null if no extension in scope suits the object. `rivals` are the other functions that the call may mean.
  const Value* extension_for(Ref scope, const Value* object, Hash name, Space space, Members rivals);
  /// A function hides others of its name, and a type, only from the calls that it accepts.
  const Value* with_outer_namesakes(Unit& unit, const Value* callee, const Expr& call);
  Members namesakes(Ref scope, Hash name, Space space);
  const Value* receiver_of(Ref extension);

  // types.cpp
  const Value* narrow(const Value* value, const Value* type);
  const Value* exclude(const Value* value, const Value* type);
  const Value* make(Value value);
  const Value* with_arguments(Value value, Values arguments);
  std::vector<const Value*> instances_of(Values types);
  const Value* apply(const Value* generic, Values arguments);
  const Value* pointer_to(const Value* target, int levels);
  const Value* as_receiver(const Value* self, const Bindings& bindings);
  const Value* substitute(const Value* value, const Bindings& bindings);
  void unify(const Value* pattern, const Value* actual, Bindings& bindings);
  void bind_generics(Ref generic, Values arguments, Bindings& bindings);
  Bindings bindings_for(const Member& member, const Value* receiver);
  /// `value` as the ancestor that has `wanted`'s type, with its distance; null if it has none.
  std::pair<const Value*, int> as_ancestor(const Value* value, const Value* wanted);
  bool is_a(const Value* value, const Value* type) { return as_ancestor(value, type).first != nullptr; }
  /// What something that can be called takes at that position.
  const Value* parameter_of(const Value* callable, std::size_t position);
  /// Null if it cannot be called.
  const Value* signature_of(const Value* value);
  static bool alike(const Value* one, const Value* other);

  // calls.cpp
  const Value* call(Unit& unit, const Value* callee, std::span<const ExprId> arguments, Op op);
  const Value* construct(Unit& unit, const Value* type, std::span<const ExprId> arguments);
  const Value* outside_result(Unit& unit, const Value* callee, std::span<const ExprId> arguments);
  const Value* declared_result(Ref function);
  Bindings infer(Unit& unit, const Value* function, const Member& target, std::span<const ExprId> arguments);
  const Value* expected(Unit& unit, const Expr& call, std::size_t position);
  const Value* outside_callee(Unit& unit, const Value* callee, std::span<const ExprId> arguments);
  const Value* through_outside_interface(Unit& unit, const Value* callee, std::span<const ExprId> arguments);
  const Value* with_argument_namespaces(Unit& unit, const Value* callee, const Expr& call);

  // overloads.cpp
  /// Unset if the function cannot take such arguments, whatever their types.
  std::optional<Positions> match(Unit& unit, const Value* function, Ref target, std::span<const ExprId> arguments);
  /// Of candidates that cost the same.
  Choice choose_among_equals(Unit& unit, const Value* function, std::span<const ExprId> arguments,
                             std::vector<Member> best);
  /// Among functions with the same parameters.
  Choice break_tie(Unit& unit, const Value* function, std::span<const ExprId> arguments, std::vector<Member> tied);

  // costs.cpp
  int call_cost(Unit& unit, const Value* function, const Member& candidate, std::span<const ExprId> arguments,
                const Positions& positions);
  static bool is_implausible(int cost);
  /// Unset if the extension does not apply to the object.
  std::optional<int> receiver_cost(const Language& language, const Value* object, Ref extension);
  /// The same as `cost`, unless a converting constructor is cheaper.
  int argument_cost(const Language& language, const Value* argument, const Value* parameter);
  int cost(const Language& language, const Value* argument, const Value* parameter);
  int root_cost(const Language& language, const Value* argument, const Value* root);
  int type_parameter_cost(const Language& language, const Value* argument, const Value* parameter);
  int callable_cost(const Value* argument, const Value* parameter);
  int named_cost(const Language& language, const Value* argument, const Value* parameter);
  int type_arguments_cost(const Language& language, Values given, Values wanted);
  /// How badly `const` and `&&` fit, which alone tell some overloads apart.
  int qualifier_cost(Unit& unit, const Value* function, const Member& candidate, std::span<const ExprId> arguments);
  bool same_qualifiers(Ref left, Ref right);

  static const Value kUnknown;
  static const Value kNull;
  static const Value kOutside;
  static const Value kDoubtful;
};

}  // namespace pmm::inline engine
