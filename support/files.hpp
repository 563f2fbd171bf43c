// Reading, replacing and locking files.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "support/deadline.hpp"

namespace pmm {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

constexpr std::size_t kMaxFileBytes = 64 << 20;

/// Everything up to the end of input. Fails, naming `what`, once there is more than `limit`.
std::string read_all(int descriptor, std::string_view what, std::size_t limit = kMaxFileBytes);
void write_all(int descriptor, std::string_view what, std::string_view bytes);

/// Nothing if the path is not a regular file, so a named pipe never blocks. Fails if it is unreadable or over `limit`.
std::optional<std::string> read_file(const fs::path& path, std::size_t limit = kMaxFileBytes);

/// Where `path` really is once links are followed; nothing if that is outside `root`, itself a real path.
/// The file need not exist yet.
std::optional<fs::path> real_path_inside(const fs::path& root, const fs::path& path);

/// Writes atomically and durably, making folders as needed. An existing file keeps its mode and a link its target,
/// so vet a repository's path with `real_path_inside` first.
void replace_file(const fs::path& path, std::string_view content, mode_t new_mode = 0666);

/// An exclusive lock on a file, held until destruction or the death of the process.
class FileLock {
 public:
  /// Throws OutOfTime if another process holds it past the deadline, and Error if the file cannot be made.
  explicit FileLock(const fs::path& path, const Deadline& deadline = Deadline(std::chrono::seconds(60)));

 private:
  Descriptor file_;
};

/// The variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

}  // namespace pmm
