// Telling from `stat` alone that a file has not changed.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <ctime>

#include "support/hash.hpp"

namespace pmm {

#ifdef __APPLE__
inline const timespec& modified_at(const struct stat& status) { return status.st_mtimespec; }
inline const timespec& changed_at(const struct stat& status) { return status.st_ctimespec; }
#else
inline const timespec& modified_at(const struct stat& status) { return status.st_mtim; }
inline const timespec& changed_at(const struct stat& status) { return status.st_ctim; }
#endif

constexpr std::uint64_t kSecond = 1'000'000'000;

inline std::uint64_t nanoseconds(const timespec& time) {
  return static_cast<std::uint64_t>(time.tv_sec) * kSecond + static_cast<std::uint64_t>(time.tv_nsec);
}

/// Never 0. The change time and the inode catch tools that put the modification time back.
inline Hash stamp_of(const struct stat& status) {
  const Hash times = combine(nanoseconds(modified_at(status)), nanoseconds(changed_at(status)));
  return combine(combine(times, status.st_ino), status.st_size) | 1U;
}

/// The start of a scan, by the clock that stamps files.
class ScanTime {
 public:
  ScanTime() {
    timespec now{};
#ifdef CLOCK_REALTIME_COARSE
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
    earliest_ = nanoseconds(now);
#else
    ::clock_gettime(CLOCK_REALTIME, &now);
    earliest_ = nanoseconds(now) - kTick;
#endif
  }

  /// Whether the file changed so lately that a further change could leave its times as they are.
  bool is_racy(const struct stat& status) const {
    const std::uint64_t changed = nanoseconds(changed_at(status));
    // A round time betrays a file system that keeps only whole ticks or seconds.
    const std::uint64_t resolution = changed % kSecond == 0 ? 2 * kSecond : changed % kTick == 0 ? kTick : 0;
    // A time far ahead was left by another clock, and the next change will differ from it.
    return changed + resolution >= earliest_ && changed < earliest_ + 3600 * kSecond;
  }

 private:
  static constexpr std::uint64_t kTick = kSecond / 100;

  std::uint64_t earliest_ = 0;  ///< No later change can be stamped with a time before this.
};

}  // namespace pmm
