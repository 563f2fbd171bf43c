#include "support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <random>
#include <thread>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

[[noreturn]] void fail_too_large(std::string_view what, std::size_t limit) {
  fail("{} is larger than the limit of {} kB", what, limit >> 10);
}

std::string read_sized(int descriptor, std::string_view what, std::size_t limit, std::size_t expected) {
  std::string bytes(expected + 1, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(size * 2);
    const ssize_t count = ::read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_system("read", what);
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    if ((size += count) > limit) fail_too_large(what, limit);
  }
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::string read_all(int descriptor, std::string_view what, std::size_t limit) {
  return read_sized(descriptor, what, limit, 4095);
}

void write_all(int descriptor, std::string_view what, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_system("write", what);
    if (count > 0) bytes.remove_prefix(count);
  }
}

std::optional<std::string> read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const int refusal = errno;
  if (!file && (refusal == ENOENT || refusal == ENOTDIR || refusal == ELOOP || refusal == ENAMETOOLONG))
    return std::nullopt;
  // A device or a socket may refuse to open, as the ones that a sandbox lays over protected paths do.
  struct stat status{};
  if ((file ? ::fstat(file.get(), &status) : ::stat(path.c_str(), &status)) != 0) fail_system("read", path.native());
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  errno = refusal;
  if (!file) fail_system("read", path.native());
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > limit) fail_too_large(path.native(), limit);
  return read_sized(file.get(), path.native(), limit, size);
}

std::optional<fs::path> real_path_inside(const fs::path& root, const fs::path& path) {
  std::error_code failed;
  fs::path real = fs::weakly_canonical(root / path, failed);
  if (failed || !(root == "/" || is_within(real.native(), root.native()))) return std::nullopt;
  // A link whose target is missing is left in place above, and writing through it could land anywhere.
  for (fs::path part = real; part != root && !fs::exists(part, failed); part = part.parent_path())
    if (fs::is_symlink(part, failed)) return std::nullopt;
  return real;
}

void replace_file(const fs::path& path, std::string_view content, mode_t new_mode) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  fs::create_directories(target.parent_path());
  const fs::path draft = target.parent_path() / formatted(".pmm-{:08x}.tmp", std::random_device()());
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_mode));
  if (!file) fail_system("write", path.native());
  try {
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode & 07777);
    write_all(file.get(), path.native(), content);
    if (::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) fail_system("write", path.native());
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

FileLock::FileLock(const fs::path& path, const Deadline& deadline)
    : file_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)) {
  if (!file_) fail_system("lock", path.native());
  while (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) fail_system("lock", path.native());
    deadline.enforce();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace pmm
