// Classes of ASCII bytes. Unlike <cctype>, they take any `char` and ignore the locale.
#pragma once

#include <string_view>

namespace pmm {

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_letter(char byte) { return is_upper(byte) || is_lower(byte); }
/// A letter, digit or underscore.
constexpr bool is_name_byte(char byte) { return is_letter(byte) || is_digit(byte) || byte == '_'; }
/// Whether the byte is in a UTF-8 character, and not its first.
constexpr bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }
constexpr bool is_any_of(char byte, std::string_view set) { return set.contains(byte); }

}  // namespace pmm
