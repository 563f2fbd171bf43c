#include "grammars/languages.hpp"

namespace pmm {

void add_typescript(Languages& /*languages*/) {}

}  // namespace pmm
