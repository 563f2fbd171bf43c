// `.pmm.toml`. Its keys are listed in settings.cpp, and each layer reads its own where it uses them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/json.hpp"

namespace pmm {

constexpr std::string_view kSettingsFile = ".pmm.toml";

/// Keys are dotted, as in `check.max_lines`. A value of the wrong type fails with a message that names the key.
class Settings {
 public:
  /// Fails with the cause if `toml` is malformed or has an unknown key. The case of keys does not matter.
  explicit Settings(std::string_view toml = {});

  bool flag(std::string_view key, bool fallback) const;
  long number(std::string_view key, long fallback) const;
  std::string text(std::string_view key, std::string_view fallback = {}) const;
  /// One string counts as a list of one.
  std::vector<std::string> list(std::string_view key) const;
  /// For tables; null if absent.
  const Json& at(std::string_view key) const;

 private:
  Json values_;
};

}  // namespace pmm
