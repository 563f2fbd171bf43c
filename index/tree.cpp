#include "index/tree.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>

#include "index/scan/listing.hpp"
#include "support/bytes.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

// Two records, so that new stamps on the witnesses do not rewrite every path.
constexpr std::string_view kFilesKey = "files";
constexpr std::string_view kEvidenceKey = "evidence";

constexpr std::size_t kFilesPerTask = 256;
// From this many files in a row, opening their folder costs less than walking each whole path.
constexpr std::size_t kWorthOpening = 4;

enum Role : char { kListed = 'l', kWatched = 'w', kExcluded = 'x' };

struct Files {
  std::uint32_t count = 0;
  std::string_view paths;  ///< Each after its Role, and ended by NUL.
  std::vector<std::string> repositories;

  static void fields(auto& self, auto& io) { io(self.count, self.paths, self.repositories); }
};

struct Evidence {
  Hash context = 0;
  Hash files = 0;  ///< Of the record that it vouches for.
  Witnesses witnesses;

  static void fields(auto& self, auto& io) { io(self.context, self.files, self.witnesses); }
};

/// Everything but the disk that a listing depends on.
Hash context_of(const Workspace& workspace, const ScanOptions& options) {
  Hash context = hash_of(workspace.root.native());
  if (workspace.checkout) context = combine(context, hash_of(workspace.checkout->git_folder.native()));
  for (const char* name : {"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"})
    context = combine(context, hash_of(environment(name).value_or("")));
  for (const std::string& pattern : options.exclude) context = combine(context, hash_of(pattern));
  return context;
}

std::string pack_files(const Listing& listing, const ScanOptions& options) {
  std::string paths;
  for (const ListedFile& file : listing.files) {
    const bool watched = file.regular && options.watched != nullptr && options.watched(file.path);
    paths.push_back(file.excluded ? kExcluded : watched ? kWatched : kListed);
    paths.append(file.path).push_back('\0');
  }
  return pack(Files{static_cast<std::uint32_t>(listing.files.size()), paths, listing.repositories});
}

/// Brings the records in `memory` up to date, and returns the hash of the one with the files.
Hash update_listing(const Workspace& workspace, int root, Store& memory, const ScanOptions& options) {
  const ScanTime time;
  const Hash context = context_of(workspace, options);
  if (const std::optional<std::string_view> record = memory.get(kEvidenceKey)) {
    auto known = unpack<Evidence>(*record);
    using enum Witnesses::Verdict;
    const auto verdict = known.context == context ? known.witnesses.verify(root, time, options.deadline) : changed;
    if (verdict == restamped) memory.put(kEvidenceKey, pack(known));
    if (verdict != changed) return known.files;
  }
  Listing listing = list_files(workspace, root, options, time);
  const std::string files = pack_files(listing, options);
  const Hash hash = hash_of(files);
  memory.put(kFilesKey, pack(hash) + files);
  memory.put(kEvidenceKey, pack(Evidence{context, hash, std::move(listing.witnesses)}));
  return hash;
}

/// The stored files, provided they are the ones with this hash.
std::optional<Files> stored_files(const Store& memory, Hash hash) {
  const std::optional<std::string_view> record = memory.get(kFilesKey);
  if (!record || unpack<Hash>(*record) != hash) return std::nullopt;
  return unpack<Files>(record->substr(sizeof hash));
}

/// The paths of a tree point into its copy of `Files::paths`.
Role role_of(const TreeFile& file) { return static_cast<Role>(*(file.path.data() - 1)); }

/// Stamps the watched files among `files`, and returns a hash of the stamps. `nonce` is new at each scan.
Hash stamp_files(int root, std::span<TreeFile> files, const ScanTime& time, Hash nonce) {
  Hash all = 0;
  std::string open_path;
  Descriptor open_folder;
  for (std::size_t index = 0; index < files.size(); ++index) {
    TreeFile& file = files[index];
    if (role_of(file) != kWatched) continue;
    const std::string_view folder = folder_of(file.path);
    const std::size_t ahead = index + kWorthOpening - 1;
    if (folder != open_path && !folder.empty() && ahead < files.size() && folder_of(files[ahead].path) == folder) {
      open_path = folder;
      open_folder = Descriptor(::openat(root, open_path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    }
    const bool near = open_folder && is_within(folder, open_path);
    const char* path = file.path.data() + (near ? open_path.size() + 1 : 0);
    struct stat status{};
    if (::fstatat(near ? open_folder.get() : root, path, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISREG(status.st_mode)) {
      file.stamp = time.is_racy(status) ? combine(stamp_of(status), nonce) | 1U : stamp_of(status);
      file.size = status.st_size;
    }
    all = combine(all, file.stamp);
  }
  return all;
}

Hash stamp_all(int root, std::span<TreeFile> files, const Deadline& deadline) {
  const ScanTime time;
  const Hash nonce = combine(std::chrono::steady_clock::now().time_since_epoch().count(), ::getpid());
  std::atomic<Hash> sum = 0;
  parallel_for((files.size() + kFilesPerTask - 1) / kFilesPerTask, 1, [&](std::size_t task) {
    deadline.enforce();
    const std::span<TreeFile> rest = files.subspan(task * kFilesPerTask);
    sum += combine(task, stamp_files(root, rest.first(std::min(rest.size(), kFilesPerTask)), time, nonce));
  });
  return sum;
}

const TreeFile* first_from(std::span<const TreeFile> files, std::string_view path) {
  return std::lower_bound(files.data(), files.data() + files.size(), path,
                          [](const TreeFile& file, std::string_view wanted) { return file.path < wanted; });
}

}  // namespace

Tree Tree::scan(const Workspace& workspace, Store& memory, const ScanOptions& options) {
  if (!workspace.checkout && is_shared_folder(workspace.root))
    fail("{} is not a project: go to a project's folder, or name one with --root", workspace.root.native());
  const Descriptor root(::open(workspace.root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!root) fail_system("read", workspace.root.native());

  Tree tree;
  std::optional<Files> files;
  while (!files) {
    tree.listing_stamp_ = update_listing(workspace, root.get(), memory, options);
    files = stored_files(memory, tree.listing_stamp_);
    if (!files) memory.erase(kEvidenceKey);  // Two processes each saved one of the records.
  }
  tree.paths_.assign(files->paths.begin(), files->paths.end());
  tree.repositories_ = std::move(files->repositories);
  tree.files_.reserve(files->count);
  for (const char *next = tree.paths_.data(), *end = next + tree.paths_.size(); next < end;) {
    const std::string_view path = next + 1;
    tree.files_.push_back({.path = path, .excluded = *next == kExcluded});
    next += path.size() + 2;
  }
  memory.commit();
  tree.stamp_ = combine(tree.listing_stamp_, stamp_all(root.get(), tree.files_, options.deadline));
  return tree;
}

const TreeFile* Tree::find(std::string_view path) const {
  const TreeFile* found = first_from(files_, path);
  return found != files_.data() + files_.size() && found->path == path ? found : nullptr;
}

std::span<const TreeFile> Tree::below(std::string_view folder) const {
  if (folder.empty()) return files_;
  // '0' is the character after '/'.
  return {first_from(files_, std::string(folder) + '/'), first_from(files_, std::string(folder) + '0')};
}

std::optional<std::string_view> Tree::repository_of(std::string_view path) const {
  for (std::string_view folder = path;; folder = folder_of(folder)) {
    const auto found = std::lower_bound(repositories_.begin(), repositories_.end(), folder);
    if (found != repositories_.end() && *found == folder) return *found;
    if (folder.empty()) return std::nullopt;
  }
}

}  // namespace pmm
