#include "support/self.hpp"

#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "support/text.hpp"

namespace pmm {

fs::path own_executable() {
#ifdef __APPLE__
  std::uint32_t size = 4096;
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.c_str());
#else
  return fs::read_symlink("/proc/self/exe");
#endif
}

std::optional<fs::path> find_on_path(std::string_view program) {
  const std::string folders = environment("PATH").value_or("");
  for (const std::string_view folder : split(folders, ':')) {
    fs::path path = fs::path(folder) / program;
    if (path.is_absolute() && ::access(path.c_str(), X_OK) == 0 && !fs::is_directory(path)) return path;
  }
  return std::nullopt;
}

}  // namespace pmm
