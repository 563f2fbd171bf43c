#include "grammars/languages.hpp"

namespace pmm {

void add_kotlin(Languages& /*languages*/) {}

}  // namespace pmm
