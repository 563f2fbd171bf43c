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

/// Whether test runners take a file of this name for a test.
bool is_named_as_test(std::string_view path);
/// Prose and pictures that no program reads.
bool is_documentation(std::string_view path);
/// Source code that a build tool or a test loads by its path, so that no edge leads to it.
bool is_loaded_by_path(std::string_view path);

}  // namespace pmm
