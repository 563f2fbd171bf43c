#include "index/settings.hpp"

#include "support/error.hpp"
#include "support/json_input.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"
#include "support/toml.hpp"

namespace pmm {
namespace {

// clang-format off
constexpr std::string_view kKeys[] = {
    "exclude",
    "architecture.cycles", "architecture.forbid.from", "architecture.forbid.reason", "architecture.forbid.to",
    "architecture.layers", "architecture.max_file_lines",
    "capture.enabled", "capture.repeats",
    "check.max_lines",
    "context.handoff_percent",
    "guard.credentials", "guard.enabled", "guard.production", "guard.protected_branches", "guard.readable",
    "sessions.keep_days",
    "task.allow", "task.build", "task.functional", "task.lint", "task.models.heavy", "task.models.lite",
    "task.models.medium", "task.post_merge", "task.setup", "task.silent_tests", "task.stall_seconds", "task.test",
    "task.test_all", "task.timeout_seconds", "task.visual", "task.worker"};
// clang-format on
constexpr std::string_view kListOfTables = "architecture.forbid";

void require(bool satisfied, std::string_view key, std::string_view expected) {
  if (!satisfied) fail("{}: `{}` must be {}", kSettingsFile, key, expected);
}

bool is_table(std::string_view key) {
  return std::ranges::any_of(kKeys,
                             [prefix = std::string(key) + '.'](auto known) { return known.starts_with(prefix); });
}

/// A key that is near, or else one that has the same last part: it may stand under the wrong heading.
std::string suggestion_for(std::string_view key) {
  const std::string near = did_you_mean(key, kKeys);
  return near.empty() ? did_you_mean(key.substr(key.rfind('.') + 1), kKeys) : near;
}

/// A table with its keys in their proper spelling. A misspelt key would otherwise turn a check or the guard off
/// without a word.
Json with_known_keys(const Json& table, const std::string& name) {
  require(table.is_object(), name, "a table");
  Json known = Json::object();
  for (const auto& [written, value] : table.items()) {
    std::string key = lower(written);
    std::ranges::replace(key, '-', '_');
    const std::string dotted = name.empty() ? key : name + '.' + key;
    if (key.contains(".")) fail("{}: write `{}` without the quotes around it", kSettingsFile, one_line(dotted, 80));
    if (!std::ranges::contains(kKeys, dotted) && !is_table(dotted)) {
      const bool opens_table = value.is_object() && !value.empty();
      const std::string meant = opens_table ? dotted + '.' + value.begin().key() : dotted;
      fail("{}: there is no setting `{}`{}", kSettingsFile, one_line(meant, 80), suggestion_for(meant));
    }
    if (known.contains(key)) fail("{}: `{}` is set twice, in different spellings", kSettingsFile, dotted);
    if (dotted == kListOfTables) {
      for (const Json& item : value.is_array() ? value : Json::array({value}))
        known[key].push_back(with_known_keys(item, dotted));
    } else {
      known[key] = is_table(dotted) ? with_known_keys(value, dotted) : value;
    }
  }
  return known;
}

}  // namespace

Settings::Settings(std::string_view toml) {
  if (!toml.empty()) values_ = with_known_keys(parse_toml(toml, kSettingsFile), "");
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
