#pragma once

#include <array>
#include <chrono>
#include <ctime>
#include <string>

#include <fmt/format.h>

namespace pmm {

/// Such as `2026-05-30T14:37:27.537Z`. These sort as text.
inline std::string utc_timestamp(std::chrono::system_clock::time_point time = std::chrono::system_clock::now()) {
  const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
  const std::time_t seconds = milliseconds / 1000;
  std::tm parts{};
  ::gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", &parts);
  return fmt::format("{}.{:03}Z", text.data(), milliseconds % 1000);
}

}  // namespace pmm
