// What new documents start as.
#pragma once

#include <string>
#include <string_view>

#include "memory/notes/places.hpp"

namespace pmm {

/// The file of this name in `templates/notes/`, filled in.
std::string skeleton(const Project& project, const Model& model, std::string_view name);
/// The line of a constitution that leads a new session to the model.
std::string pointer_to(const Model& model);

}  // namespace pmm
