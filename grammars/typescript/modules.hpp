// The module rules of Node and TypeScript: relative paths, `tsconfig.json`, and the packages of a workspace.
#pragma once

#include "engine/language.hpp"

namespace pmm::typescript {

Location locate(Surroundings& project, std::string_view importer, std::string_view specifier);

/// For `package.json`, `tsconfig*.json` and `jsconfig.json`.
Extraction extract_manifest(const Language& language, Source source, const Syntax* syntax);

}  // namespace pmm::typescript
