// What the queries assume of a language where they read source text, beyond what its edges say.
#pragma once

#include <string_view>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {

/// Methods are often looked up by strings.
inline bool is_dynamic(std::string_view language) {
  return is_one_of(language, {"python", "javascript", "typescript", "ruby", "php", "objc"});
}

inline bool is_c_family(std::string_view language) { return is_one_of(language, {"c", "cpp", "objc"}); }

/// Declaring a variable of a type can make an instance.
inline bool has_value_types(std::string_view language) {
  return is_c_family(language) || is_one_of(language, {"go", "rust"});
}

/// A file sees only the names of other files that it imports.
inline bool imports_by_name(std::string_view language) {
  return is_one_of(language, {"python", "javascript", "typescript", "rust"});
}

/// A method reaches the members of its type by their bare names.
inline bool has_implicit_self(std::string_view language) {
  return !imports_by_name(language) && !is_one_of(language, {"go", "php"});
}

/// pytest loads it for all the tests in its folder and below.
inline bool is_conftest(std::string_view path) { return name_of(path) == "conftest.py"; }

/// Whether the file is the module that its folder is named after.
inline bool stands_for_folder(std::string_view path) { return is_one_of(stem_of(path), {"__init__", "index", "mod"}); }

}  // namespace pmm
