#include "support/embedded.hpp"

#include "support/error.hpp"

namespace pmm {

std::string_view embedded(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files())
    if (file.path == path) return file.content;
  fail("this build has no {}", path);
}

}  // namespace pmm
