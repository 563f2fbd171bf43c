// What Python, TypeScript and PHP share: a condition can tell a variable's type, and a type may be written as text.
#pragma once

#include "engine/extractor.hpp"
#include "grammars/common/written_type.hpp"

namespace pmm {

class Gradual : public Extractor {
 public:
  using Extractor::Extractor;

 protected:
  /// A condition such as `isinstance(x, T)`. Without a type, the condition is something else.
  struct TypeTest {
    std::string_view variable;
    ExprId value{};
    ExprId type{};
  };
  virtual TypeTest type_test(Node condition) = 0;
  /// Gives variables, in the current block, the types that they have if the condition is `outcome`.
  void assume_outcome(Node condition, bool outcome) { assume_outcome(condition, outcome, 0); }
  /// Visits code that runs only if the condition is `outcome`.
  ExprId visit_branch(Node condition, bool outcome, Node branch, ExprId wanted = {});
  /// Call it after an `if`: what follows a branch that never ends runs only if the condition was false.
  void leave_if(Node condition, Node branch);
  /// Whether it is `and`, `or` or `??`, in any spelling.
  static bool is_logical(Node operation);
  ExprId visit_logical(Node operation);

  /// What one name and its type arguments stand for. The path is empty where there is no name.
  virtual ExprId written_type(std::span<const std::string_view> path, const Exprs& arguments) = 0;
  virtual ExprId array_of(ExprId element) = 0;
  ExprId written(std::string_view text) { return written(parse_written_type(text)); }

 private:
  void assume_outcome(Node condition, bool outcome, int depth);
  ExprId written(const WrittenChoices& choices);
};

}  // namespace pmm
