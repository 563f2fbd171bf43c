// How one token of a note reads as a path or a symbol.
#pragma once

#include <string_view>
#include <vector>

#include "engine/prose/mentions.hpp"
#include "support/ascii.hpp"

namespace pmm {

/// Anything longer is no mention.
constexpr std::size_t kLongestToken = 400;

constexpr bool starts_capital(std::string_view name) { return !name.empty() && is_upper(name[0]); }
/// Whether a name is made of several words, as in `retry_limit` and `OrderQueue`, so that it is not plain English.
bool is_compound(std::string_view name);
/// Whether a path ends like `.py`, and not like `v1.2`.
bool has_file_extension(std::string_view path);
/// The `total` of `Cart.total`, and its `Cart`.
std::string_view last_part(std::string_view symbol);
std::string_view qualifier_of(std::string_view symbol);

/// The token as mentions with their text, readings and spelling flags; none if it cannot be code, several if a brace
/// list. Outside a code span, only what is unlike any word counts.
std::vector<Mention> read_token(std::string_view token, Mention::Setting setting);

}  // namespace pmm
