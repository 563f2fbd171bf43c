// A program's arguments, split as `getopt` would.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

struct Options {
  std::vector<std::string> flags;  ///< `-r` and `-f` for `-rf`, and `--name` for `--name=value`.
  std::vector<std::pair<std::string, std::string>> values;
  std::vector<std::string> operands;

  /// Where the options end.
  enum class Until { end, first_operand };
  /// `valued` lists the options that take a value, between spaces.
  explicit Options(std::span<const std::string> arguments, std::string_view valued = {}, Until until = Until::end);

  bool has(std::initializer_list<std::string_view> names) const;
  std::vector<std::string> values_of(std::string_view name) const;
};

/// Whether the word is among those of `list`, which has spaces between them.
bool is_listed(std::string_view word, std::string_view list);

}  // namespace pmm
