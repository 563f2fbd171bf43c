#include "grammars/languages.hpp"

namespace pmm {

void add_ruby(Languages& /*languages*/) {}

}  // namespace pmm
