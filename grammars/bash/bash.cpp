#include "grammars/languages.hpp"

namespace pmm {

void add_bash(Languages& /*languages*/) {}

}  // namespace pmm
