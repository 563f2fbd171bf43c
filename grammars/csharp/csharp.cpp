#include "grammars/languages.hpp"

namespace pmm {

void add_csharp(Languages& /*languages*/) {}

}  // namespace pmm
