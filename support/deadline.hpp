#pragma once

#include <chrono>
#include <optional>

#include "support/error.hpp"

namespace pmm {

/// A time after which work is no longer wanted. The default one never comes.
class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  Deadline() = default;
  explicit Deadline(Clock::duration from_now) : end_(Clock::now() + from_now) {}

  bool is_set() const { return end_.has_value(); }
  bool passed() const { return end_ && Clock::now() >= *end_; }
  void enforce() const {
    if (passed()) throw OutOfTime();
  }

 private:
  std::optional<Clock::time_point> end_;
};

}  // namespace pmm
