#pragma once

#include <memory>

#include "index/project.hpp"

namespace pmm {

/// Brings the stored graph up to date with the tree, parsing only the files that changed and resolving only
/// those that the change can affect. The result equals a graph built from nothing.
std::unique_ptr<Graph> refresh(const fs::path& root, const Tree& tree, Store& store, const ProjectOptions& options);

}  // namespace pmm
