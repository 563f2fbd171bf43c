#include "grammars/languages.hpp"

namespace pmm {

void add_php(Languages& /*languages*/) {}

}  // namespace pmm
