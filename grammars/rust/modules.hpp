// Rust's module tree, and the crates of a Cargo workspace.
#pragma once

#include "engine/language.hpp"

namespace pmm::rust {

/// `specifier` is `crate`, `super`, `super super`, `mod a/b` for a declared module, `path FILE` for one with a path
/// attribute, or `extern NAME`. Every crate outside the project leads to the prelude.
Location locate(Surroundings& project, std::string_view importer, std::string_view specifier);

/// For `Cargo.toml`.
Extraction extract_manifest(const Language& language, Source source, const Syntax* syntax);

}  // namespace pmm::rust
