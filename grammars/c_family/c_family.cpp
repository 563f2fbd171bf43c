#include "grammars/languages.hpp"

namespace pmm {

void add_c_family(Languages& /*languages*/) {}

}  // namespace pmm
