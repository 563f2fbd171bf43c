// The grammars know no preprocessor, and their recovery from errors is slow and loses code. So before a text is
// parsed, what only a preprocessor could read is blanked out. Every offset and line stays as it was.
#pragma once

#include <string>

namespace pmm::c_family {

void prepare_c(std::string& text);
/// Also turns a macro that stands for declarations into a directive, by writing `#` over its first letter.
void prepare_cpp(std::string& text);

}  // namespace pmm::c_family
