#include "grammars/languages.hpp"

namespace pmm {

void add_rust(Languages& /*languages*/) {}

}  // namespace pmm
