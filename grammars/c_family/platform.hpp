// No build is run, so nothing says which of several variants of a function is compiled. All are indexed, and calls
// lead to the one that a plain build on 64-bit Linux would have.
#pragma once

#include <climits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grammars/c_family/lexer.hpp"
#include "support/flat_map.hpp"

namespace pmm::c_family {

// What a condition that fails adds to the doubt of the code under it.
constexpr unsigned kUnproven = 1;  ///< It rests on a macro that another file or the build may define.
constexpr unsigned kExcluded = 2;  ///< It names another system, or an earlier branch holds.

/// From here on, the code has this doubt.
struct DoubtMark {
  std::uint32_t offset = 0;
  unsigned doubt = 0;
};
/// Marks are written in white space, over the blanked directives of a prepared text.
void write_doubt_mark(std::span<char> blanks, unsigned doubt);
void erase_doubt_marks(std::string& text);
std::vector<DoubtMark> read_doubt_marks(std::string_view text);

/// The macros that a file has defined so far, on top of those of the platform.
class Conditions {
 public:
  /// Of the code being read. What code of more doubt defined does not count here.
  unsigned doubt = 0;

  void define(std::string_view name, std::string_view value);
  bool is_defined(std::string_view name) const { return find(name).has_value(); }
  /// Whether the expression of an `#if` holds.
  bool hold(Lexer expression) const;
  long value_of(std::string_view name) const { return find(name).value_or(0); }

 private:
  struct Macro {
    long value = 0;
    unsigned doubt = UINT_MAX;
  };

  std::optional<long> find(std::string_view name) const;

  FlatMap<Macro> macros_;
};

/// Whether a path or a macro is named for another system, as `src/win/poll.c` and `__APPLE__` are.
bool is_for_other_system(std::string_view text);
/// Whether C or POSIX has such a function, which a project defines only for systems that lack it.
bool is_library_function(std::string_view name);

}  // namespace pmm::c_family
