// What a file is for, judged by its path.
#pragma once

#include <cstdint>
#include <string_view>

namespace pmm {

/// In falling order of interest to a reader of the project.
enum class Purpose : std::uint8_t {
  product,
  auxiliary,  ///< Examples, benchmarks, scripts and documentation.
  test,       ///< Tests, with their helpers and fixtures.
  foreign,    ///< Vendored or generated.
};

Purpose purpose_of(std::string_view path);

}  // namespace pmm
