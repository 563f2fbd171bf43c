// No build is run, so nothing says which of several variants of a function is compiled. All are indexed, and calls
// lead to the one that a plain build on 64-bit Linux would have.
#pragma once

#include <string_view>

#include "grammars/c_family/lexer.hpp"
#include "support/flat_map.hpp"

namespace pmm::c_family {

/// White space to the grammars. In a prepared text, it stands where code turns from likely to unlikely, or back.
constexpr char kLikelihoodMark = '\v';

/// The macros that a file has defined so far, on top of those of the platform.
class Conditions {
 public:
  void define(std::string_view name, std::string_view value);
  bool is_defined(std::string_view name) const;
  /// Whether the expression of an `#if` holds.
  bool hold(Lexer expression) const;
  long value_of(std::string_view name) const;

 private:
  FlatMap<long> values_;
};

/// Whether a folder or the file is named for another system, as in `src/win/poll.c` and `thread_darwin.cc`.
bool is_for_other_system(std::string_view path);
/// Whether C or POSIX has such a function, which a project defines only for systems that lack it.
bool is_library_function(std::string_view name);

}  // namespace pmm::c_family
