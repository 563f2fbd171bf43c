// What a task's commands and workers print, as it is kept in files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace pmm {

/// Appends to a file by whole lines, without colours and secrets, so that no secret is ever on disk.
class MaskedLog {
 public:
  explicit MaskedLog(fs::path path);

  void add(std::string_view bytes);
  /// Writes the last line, though it has no end.
  void end_line();
  /// Keeps the last `kMaxFileBytes`. Nothing may be added afterwards.
  void cut_to_limit() const;

 private:
  void write(std::string lines);

  fs::path path_;
  Descriptor file_;
  std::string unfinished_;
  std::string key_so_far_;  ///< The lines since the last heading of a private key, which the next may continue.
};

/// The end of a log, as whole lines.
std::string tail_of(const fs::path& log, std::size_t bytes);
/// Its last lines that are not blank, fit to be shown.
std::vector<std::string> last_lines(const fs::path& log, std::size_t count);

}  // namespace pmm
