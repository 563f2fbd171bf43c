#include "grammars/languages.hpp"

namespace pmm {

void add_swift(Languages& /*languages*/) {}

}  // namespace pmm
