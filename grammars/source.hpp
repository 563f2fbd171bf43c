// Reading source text that need not be in the index: an old version of a file, or a staged one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/outline.hpp"

namespace pmm {

/// The language that the path's extension stands for, such as `python`; empty if pmm parses no such file.
std::string_view language_of(std::string_view path);

/// Whether the graph depends on such a file: source code, or a manifest with module rules.
bool is_indexed(std::string_view path);

/// Why a file is not read.
enum class Skip : std::uint8_t { none, unreadable, binary, oversized, minified, nested, slow };
std::string_view to_string(Skip reason);

struct Inspection {
  Outline outline;
  /// Every token outside comments and docstrings, in order; a string literal is one token.
  std::vector<Span> tokens;
};

/// Nothing if pmm parses no such file, or would skip this one. Safe to call from several threads.
std::optional<Inspection> inspect(std::string_view path, std::string_view source);

}  // namespace pmm
