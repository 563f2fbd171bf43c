// The languages that pmm reads, and how a file comes to be read as one of them.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/language.hpp"
#include "grammars/source.hpp"

namespace pmm {

using Languages = std::vector<Language>;

// One per adapter. Each adds its languages and their manifests.
void add_python(Languages& languages);
void add_typescript(Languages& languages);
void add_go(Languages& languages);
void add_java(Languages& languages);
void add_kotlin(Languages& languages);
void add_csharp(Languages& languages);
void add_c_family(Languages& languages);
void add_swift(Languages& languages);
void add_rust(Languages& languages);
void add_ruby(Languages& languages);
void add_php(Languages& languages);
void add_bash(Languages& languages);

/// `Facts::language` is a place in this list.
const Languages& all_languages();
/// Null if the graph does not depend on such a file.
const Language* language_for(std::string_view path);

/// The largest generated sources that we know of have 24 MB.
constexpr std::size_t kMaxSourceBytes = 32 << 20;

struct Extracted {
  Extraction extraction;  ///< With no definitions, if the file was skipped.
  Skip skipped = Skip::none;
};

/// The path must be one that `is_indexed`.
Extracted read_source(Source source);
Extracted skip_source(std::string_view path, Skip reason);

/// The descriptions of a family's standard library, from `grammars/preludes/FAMILY/`.
/// Their paths start with a `/`, as no project's do.
std::vector<Source> preludes_of(std::string_view family);
inline bool is_prelude(std::string_view path) { return path.starts_with('/'); }

}  // namespace pmm
