#include "index/scan/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <memory>

#include "support/error.hpp"

namespace pmm {
namespace {

EntryType type_of(DIR* folder, const dirent& entry) {
  unsigned type = entry.d_type;
  struct stat status{};
  if (type == DT_UNKNOWN && ::fstatat(::dirfd(folder), entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
    type = IFTODT(status.st_mode);
  switch (type) {
    case DT_DIR: return EntryType::folder;
    case DT_REG: return EntryType::file;
    case DT_LNK: return EntryType::link;
    default: return EntryType::other;
  }
}

}  // namespace

Hash read_folder(int root, const char* path, const std::function<void(std::string_view, EntryType)>& visit) {
  const int descriptor = ::openat(root, or_here(path), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == EIO))
    fail_system("read", path);
  if (descriptor < 0) return 0;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::fdopendir(descriptor), ::closedir);
  if (!folder) fail_system("read", path);
  Hash digest = 0;
  while (const dirent* entry = ::readdir(folder.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    const EntryType type = type_of(folder.get(), *entry);
    digest += combine(hash_of(name), static_cast<Hash>(type));  // A sum, because their order means nothing.
    visit(name, type);
  }
  return digest;
}

}  // namespace pmm
