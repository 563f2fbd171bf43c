#include "index/scan/witnesses.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "index/ignore.hpp"
#include "index/scan/folder.hpp"
#include "support/parallel.hpp"

namespace pmm {
namespace {

using Kind = Witnesses::Kind;

constexpr Hash kAbsent = 2;  // Even, unlike the stamp of any file.

Hash digest_now(int root, const char* path, Kind kind, const Deadline& deadline) {
  if (kind == Kind::folder) return read_folder(root, path, [](std::string_view, EntryType) {});
  if (kind == Kind::rules) return Witnesses::digest_of_rules(path);
  return Witnesses::digest_of_index(tracked_paths(path + std::strlen(path) + 1, deadline));
}

}  // namespace

/// Git reads these files a moment after we do, so even a change that was undone since must count: hence the stamp.
Hash Witnesses::digest_of_rules(const char* path) {
  struct stat status{};
  if (::stat(path, &status) != 0 || !S_ISREG(status.st_mode) || ::access(path, R_OK) != 0) return kAbsent;
  const bool readable = static_cast<std::size_t>(status.st_size) <= kMaxFileBytes;
  return combine(stamp_of(status), readable ? hash_of(read_file(path).value_or("")) : 0);
}

Hash Witnesses::digest_of_index(const std::optional<std::string>& tracked) {
  return tracked ? hash_of(*tracked) : kAbsent;
}

Hash Witnesses::stamp(int root, const char* path, Kind kind, const ScanTime& time) {
  struct stat status{};
  if (::fstatat(root, or_here(path), &status, kind == Kind::folder ? AT_SYMLINK_NOFOLLOW : 0) != 0) return kAbsent;
  if (kind != Kind::folder && !S_ISREG(status.st_mode)) return kAbsent;
  return time.is_racy(status) ? 0 : stamp_of(status);
}

void Witnesses::add(Kind kind, std::string_view path, Hash stamp, Hash digest) {
  records_.push_back({stamp, digest, static_cast<std::uint32_t>(paths_.size()), kind});
  paths_.append(path).push_back('\0');
}

Witnesses::Verdict Witnesses::verify(int root, const ScanTime& time, const Deadline& deadline) {
  std::atomic<bool> changed = false;
  std::atomic<bool> restamped = false;
  const auto check = [&](std::size_t item) {
    if (changed) return;
    Record& record = records_[item];
    const char* path = &paths_.at(record.path);
    const Hash now = stamp(root, path, record.kind, time);
    if (now == record.stamp && now != 0) return;
    deadline.enforce();
    if (digest_now(root, path, record.kind, deadline) != record.digest) changed = true;
    if (std::exchange(record.stamp, now) != now) restamped = true;
  };
  parallel_for(records_.size(), 256, check);
  return changed ? Verdict::changed : restamped ? Verdict::restamped : Verdict::same;
}

}  // namespace pmm
