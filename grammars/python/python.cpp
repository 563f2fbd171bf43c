#include "grammars/languages.hpp"

namespace pmm {

void add_python(Languages& /*languages*/) {}

}  // namespace pmm
