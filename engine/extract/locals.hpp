// The local variables that are in scope at one point of a walk, each with the expression that it holds.
#pragma once

#include <optional>
#include <vector>

#include "engine/facts.hpp"

namespace pmm::inline engine {

class Locals {
 public:
  enum class Sort : std::uint8_t {
    in_block,
    in_function,  ///< It outlives its block.
    assumed,      ///< It says what the local behind it is known to hold, in this block.
  };
  /// How many were declared before some point.
  using Mark = std::size_t;

  Mark mark() const { return bindings_.size(); }

  void declare(NameId name, ExprId value, Sort sort) {
    if (at(name) >= innermost_.size()) innermost_.resize(2 * at(name) + 1);
    bindings_.push_back({name, value, innermost_[at(name)], sort});
    innermost_[at(name)] = bindings_.size();
  }

  std::optional<ExprId> find(NameId name, Mark since = 0) const {
    const std::uint32_t place = place_of(name);
    return place > since ? std::optional(bindings_[place - 1].value) : std::nullopt;
  }

  /// Behind an assumption, the old value may remain. `merge` makes one value of the two.
  template <class Merge>
  void assign(NameId name, ExprId value, const Merge& merge) {
    constexpr int kMaxAssumptions = 6;
    if (place_of(name) == 0) return;
    Binding* own = &bindings_[place_of(name) - 1];
    own->value = value;
    for (int steps = 0; own->sort == Sort::assumed && own->hidden != 0 && steps < kMaxAssumptions; ++steps) {
      own = &bindings_[own->hidden - 1];
      own->value = merge(value, own->value);
    }
  }

  void leave_function(Mark start) {
    for (; bindings_.size() > start; bindings_.pop_back())
      innermost_[at(bindings_.back().name)] = bindings_.back().hidden;
  }

  void leave_block(Mark start) {
    std::vector<Binding> lasting;
    for (const Binding& binding : std::span(bindings_).subspan(start))
      if (binding.sort == Sort::in_function) lasting.push_back(binding);
    leave_function(start);
    for (const Binding& binding : lasting) declare(binding.name, binding.value, binding.sort);
  }

 private:
  struct Binding {
    NameId name;
    ExprId value;
    std::uint32_t hidden;  ///< The place of the binding that this one hides.
    Sort sort;
  };

  static std::size_t at(NameId name) { return static_cast<std::size_t>(name); }
  /// In `bindings_`, counted from 1.
  std::uint32_t place_of(NameId name) const { return at(name) < innermost_.size() ? innermost_[at(name)] : 0; }

  std::vector<Binding> bindings_;
  std::vector<std::uint32_t> innermost_;  ///< Places, by name.
};

}  // namespace pmm::inline engine
