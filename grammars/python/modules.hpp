// Python's module rules.
#pragma once

#include "engine/language.hpp"

namespace pmm::python {

/// Each `__init__.py`, and each module directly in a `src` or `lib` folder, publishes itself under its name.
inline Key importable_key(std::string_view name) { return combine(hash_of("python module"), hash_of(name)); }

/// `specifier` is dotted, with leading dots if it is relative.
Location locate(Surroundings& project, std::string_view importer, std::string_view specifier);

}  // namespace pmm::python
