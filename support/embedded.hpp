// What the build puts into the binary: templates, preludes and its own identity.
#pragma once

#include <span>
#include <string_view>

extern const char pmm_version[];
/// Differs between any two builds that could fill a cache differently.
extern const char pmm_build_id[];

namespace pmm {

struct EmbeddedFile {
  std::string_view path;  ///< As in the source tree, such as `templates/notes/CLAUDE.md`.
  std::string_view content;
};

std::span<const EmbeddedFile> embedded_files();

/// Throws if the build holds no such file.
std::string_view embedded(std::string_view path);

}  // namespace pmm
