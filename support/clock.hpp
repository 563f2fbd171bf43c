#pragma once

#include <chrono>
#include <string>

namespace pmm {

/// Such as `2026-05-30T14:37:27.537Z`. These sort as text.
std::string utc_timestamp(std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

}  // namespace pmm
