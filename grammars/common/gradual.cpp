#include "grammars/common/gradual.hpp"

namespace pmm {
namespace {

bool is_and(Node operation) { return operation["operator"_id].is("&&"_id, "and"_id); }
bool is_or(Node operation) { return operation["operator"_id].is("||"_id, "or"_id); }

bool ends_flow(Node branch) {
  const Node last = branch.is("block"_id, "statement_block"_id, "compound_statement"_id) ? branch.last() : branch;
  return last.is("return_statement"_id, "raise_statement"_id, "throw_statement"_id, "continue_statement"_id,
                 "break_statement"_id) ||
         last.first().is("throw_expression"_id);
}

}  // namespace

void Gradual::assume_outcome(Node condition, bool outcome, int depth) {
  // Each link of `a && b && c` asks about all before it, so a long chain would take quadratic time.
  constexpr int kMaxDepth = 12;
  if (depth > kMaxDepth) return;
  if (condition.is("parenthesized_expression"_id)) return assume_outcome(condition.first(), outcome, depth + 1);
  if (condition.is("not_operator"_id) || condition["operator"_id].is("!"_id))
    return assume_outcome(condition.first(), !outcome, depth + 1);
  if (outcome ? is_and(condition) : is_or(condition)) {
    assume_outcome(condition["left"_id], outcome, depth + 1);
    assume_outcome(condition["right"_id], outcome, depth + 1);
    return;
  }
  const auto [variable, value, type] = type_test(condition);
  if (type == ExprId::unknown) return;
  if (outcome) {
    assume(variable, fallback(narrow(value, type), value));
  } else if (value != ExprId::unknown) {
    assume(variable, exclude(value, type));
  }
}

ExprId Gradual::visit_branch(Node condition, bool outcome, Node branch, ExprId wanted) {
  if (!branch) return ExprId::unknown;
  const Scope inside = block();
  assume_outcome(condition, outcome);
  return visit_expecting(branch, wanted);
}

void Gradual::leave_if(Node condition, Node branch) {
  if (in_function() && ends_flow(branch)) assume_outcome(condition, false);
}

bool Gradual::is_logical(Node operation) {
  return operation["operator"_id].is("&&"_id, "and"_id, "||"_id, "or"_id, "??"_id);
}

ExprId Gradual::visit_logical(Node operation) {
  const Node left = operation["left"_id];
  const ExprId first = visit(left);
  if (is_and(operation)) return visit_branch(left, true, operation["right"_id]);
  return either({first, visit_branch(is_or(operation) ? left : Node(), false, operation["right"_id])});
}

ExprId Gradual::written(const WrittenChoices& choices) {
  Exprs meant;
  for (const WrittenType& choice : choices) {
    Exprs arguments;
    for (const WrittenChoices& argument : choice.arguments) arguments.push_back(written(argument));
    meant.push_back(written_type(choice.path, arguments));
    for (int level = 0; level < choice.array_levels; ++level) meant.back() = array_of(meant.back());
  }
  return either(meant);
}

}  // namespace pmm
