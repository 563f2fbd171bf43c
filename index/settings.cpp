#include "index/settings.hpp"

#include "support/error.hpp"
#include "support/json_input.hpp"
#include "support/toml.hpp"

namespace pmm {
namespace {

void require(bool satisfied, std::string_view key, std::string_view expected) {
  if (!satisfied) fail("{}: `{}` must be {}", kSettingsFile, key, expected);
}

}  // namespace

Settings::Settings(std::string_view toml) {
  if (!toml.empty()) values_ = parse_toml(toml, kSettingsFile);
}

const Json& Settings::at(std::string_view key) const { return value_at(values_, key); }

bool Settings::flag(std::string_view key, bool fallback) const {
  const Json& value = at(key);
  require(value.is_null() || value.is_boolean(), key, "true or false");
  return value.is_null() ? fallback : value.get<bool>();
}

long Settings::number(std::string_view key, long fallback) const {
  const Json& value = at(key);
  require(value.is_null() || value.is_number_unsigned(), key, "a whole number, 0 or more");
  return value.is_null() ? fallback : value.get<long>();
}

std::string Settings::text(std::string_view key, std::string_view fallback) const {
  const Json& value = at(key);
  require(value.is_null() || value.is_string(), key, "a string");
  return value.is_null() ? std::string(fallback) : value.get<std::string>();
}

std::vector<std::string> Settings::list(std::string_view key) const {
  std::vector<std::string> items;
  for (const Json& item : at(key)) {  // A single value iterates as itself, and null as nothing.
    require(item.is_string() && !at(key).is_object(), key, "a list of strings");
    items.push_back(item.get<std::string>());
  }
  return items;
}

}  // namespace pmm
