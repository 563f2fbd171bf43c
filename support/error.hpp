#pragma once

#include <cerrno>
#include <stdexcept>
#include <string_view>
#include <system_error>

#include "support/format.hpp"

namespace pmm {

/// A failure or wrong usage. Its message is for the user: it names what failed and the next step.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A cache holds something that pmm did not write. The command drops the caches and starts again.
struct Damaged : Error {
  using Error::Error;
};

/// The caller set a deadline, and the work would pass it.
struct OutOfTime : Error {
  OutOfTime() : Error("out of time") {}
};

template <class... Args>
[[noreturn]] void fail(std::format_string<Args...> format, Args&&... args) {
  throw Error(formatted(format, std::forward<Args>(args)...));
}

/// Fails with "cannot ACTION SUBJECT" and the reason in `errno`.
[[noreturn]] inline void fail_system(std::string_view action, std::string_view subject) {
  fail("cannot {} {}: {}", action, subject, std::generic_category().message(errno));
}

}  // namespace pmm
