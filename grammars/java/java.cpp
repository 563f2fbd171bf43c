#include "grammars/languages.hpp"

namespace pmm {

void add_java(Languages& /*languages*/) {}

}  // namespace pmm
