#include "support/backwards.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>
#include <vector>

namespace pmm {

void read_backwards(const fs::path& path, const std::function<bool(std::string_view line)>& visit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return;

  std::string buffer;
  std::size_t window = 64 << 10;
  bool overlong = false;  // Whether the bytes before `end` belong to a line that is being passed over.
  for (auto end = static_cast<std::size_t>(status.st_size); end > 0;) {
    const std::size_t start = end - std::min(end, window);
    buffer.resize(end - start);
    const ssize_t count = ::pread(file.get(), buffer.data(), buffer.size(), static_cast<off_t>(start));
    if (count != static_cast<ssize_t>(buffer.size())) return;

    // What precedes the first line end may continue in the bytes before, and is left for the next round.
    const std::size_t partial = start == 0 ? 0 : buffer.find('\n');
    if (partial == std::string::npos) {
      if (window > kMaxLineBytes) {
        overlong = true;
        end = start;
      } else {
        window = std::min(window * 2, kMaxLineBytes + 1);
      }
      continue;
    }
    std::vector<std::string_view> lines;
    for (std::size_t first = partial, last = 0; first <= buffer.size(); first = last + 1) {
      last = std::min(buffer.find('\n', first), buffer.size());
      lines.push_back(std::string_view(buffer).substr(first, last - first));
    }
    if (std::exchange(overlong, false)) lines.pop_back();
    for (auto& line : lines | std::views::reverse)
      if (!line.empty() && !visit(line)) return;
    end = start + partial;
  }
}

}  // namespace pmm
