#include "index/store.hpp"

#include <fcntl.h>
#include <lmdb.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>

#include "support/embedded.hpp"
#include "support/fault.hpp"
#include "support/hash.hpp"

namespace pmm {
namespace {

// A value on disk is the record, then a checksum of its key and the record.
constexpr std::string_view kBuildKey = "\1build";
// Address space, not memory or disk. A commit that needs more grows it.
constexpr std::size_t kMapBytes = 64 << 20;

MDB_val value_of(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

Hash checksum(std::string_view key, std::string_view record) { return combine(hash_of(key), hash_of(record)); }

fs::path with_suffix(fs::path path, std::string_view suffix) { return path.concat(suffix); }

}  // namespace

struct Store::State {
  std::optional<fs::path> path;
  MDB_env* environment = nullptr;
  MDB_txn* snapshot = nullptr;
  MDB_dbi table = 0;
  bool writable = false;
  std::optional<FileLock> lock;

  std::mutex mutex;
  std::map<std::string, std::optional<std::string>, std::less<>> writes;
  bool cleared = true;  ///< Whether the records on disk are disregarded.

  ~State() { close(); }

  void release() {
    if (snapshot != nullptr) mdb_txn_abort(std::exchange(snapshot, nullptr));
  }

  void close() {
    release();
    if (environment != nullptr) mdb_env_close(std::exchange(environment, nullptr));
  }

  int open_with(unsigned flags) {
    close();
    int code = mdb_env_create(&environment);
    // The checksums catch what a power cut leaves behind, so no write waits for the disk.
    if (code == 0) code = mdb_env_open(environment, path->c_str(), flags | MDB_NOSUBDIR | MDB_NOTLS | MDB_NOSYNC, 0666);
    if (code != 0) close();
    if (int descriptor = -1; code == 0 && mdb_env_get_fd(environment, &descriptor) == 0)
      ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return code;
  }

  /// Opens the file if it is sound. Otherwise the store reads as empty, and the next writer replaces the file.
  void open() {
    writable = open_with(0) == 0;
    // Without the lock file nothing stops a writer from reusing the snapshot's pages, but the checksums would tell.
    if (!writable) open_with(MDB_RDONLY | MDB_NOLOCK);
    if (environment != nullptr && !read_latest()) close();
  }

  std::size_t used_bytes() const {
    MDB_envinfo info{};
    MDB_stat pages{};
    mdb_env_info(environment, &info);
    mdb_env_stat(environment, &pages);
    return (info.me_last_pgno + 1) * pages.ms_psize;
  }

  /// Reading past the end of a truncated file would raise SIGBUS.
  bool is_whole() const {
    const std::size_t used = used_bytes();
    int descriptor = -1;
    struct stat status{};
    return mdb_env_get_fd(environment, &descriptor) == 0 && ::fstat(descriptor, &status) == 0 &&
           static_cast<std::size_t>(status.st_size) >= used;
  }

  int begin(unsigned flags, MDB_txn*& transaction) {
    int code = mdb_txn_begin(environment, nullptr, flags, &transaction);
    // Another process may have grown the map, or died holding a reader's slot.
    if ((code == MDB_MAP_RESIZED && mdb_env_set_mapsize(environment, 0) == 0) ||
        (code == MDB_READERS_FULL && mdb_reader_check(environment, nullptr) == 0))
      code = mdb_txn_begin(environment, nullptr, flags, &transaction);
    return code == 0 ? mdb_dbi_open(transaction, nullptr, 0, &table) : code;
  }

  bool read_latest() {
    release();
    cleared = true;
    if (!is_whole() || begin(MDB_RDONLY, snapshot) != 0) return false;
    cleared = read(kBuildKey) != std::string_view(pmm_build_id);
    return true;
  }

  [[noreturn]] void fail_damaged() const { throw Damaged(formatted("{} is damaged", path->native())); }

  std::optional<std::string_view> read(std::string_view key) const {
    std::optional<std::string_view> record;
    bool is_sound = false;
    const auto fetch = [&] {
      MDB_val name = value_of(key);
      MDB_val value{};
      const int code = mdb_get(snapshot, table, &name, &value);
      is_sound = code == MDB_NOTFOUND;
      if (code != 0 || value.mv_size < sizeof(Hash)) return;
      record.emplace(static_cast<const char*>(value.mv_data), value.mv_size - sizeof(Hash));
      const Hash expected = checksum(key, *record);
      is_sound = std::memcmp(record->data() + record->size(), &expected, sizeof expected) == 0;
    };
    if (!survives(std::ref(fetch)) || !is_sound) fail_damaged();
    return record;
  }

  int write(MDB_txn* transaction, std::string_view key, const std::optional<std::string>& record) const {
    MDB_val name = value_of(key);
    if (!record) {
      const int code = mdb_del(transaction, table, &name, nullptr);
      return code == MDB_NOTFOUND ? 0 : code;
    }
    MDB_val value{record->size() + sizeof(Hash), nullptr};
    // Into an empty table the records come in order, and appending fills each page.
    const int code = mdb_put(transaction, table, &name, &value, MDB_RESERVE | (cleared ? MDB_APPEND : 0));
    if (code == 0) {
      const Hash sum = checksum(key, *record);
      std::memcpy(value.mv_data, record->data(), record->size());
      std::memcpy(static_cast<char*>(value.mv_data) + record->size(), &sum, sizeof sum);
    }
    return code;
  }

  int write_all() {
    mdb_reader_check(environment, nullptr);  // A dead reader would keep old pages from being reused.
    MDB_txn* transaction = nullptr;
    int code = begin(0, transaction);
    if (code != 0) return code;
    if (cleared) code = mdb_drop(transaction, table, 0);
    if (cleared) writes.insert_or_assign(std::string(kBuildKey), pmm_build_id);
    for (auto next = writes.begin(); code == 0 && next != writes.end(); ++next)
      code = write(transaction, next->first, next->second);
    if (code == 0) return mdb_txn_commit(transaction);
    mdb_txn_abort(transaction);
    return code;
  }
};

Store::Store(std::optional<fs::path> path) : state_(std::make_unique<State>()) {
  state_->path = std::move(path);
  if (state_->path && ::access(state_->path->c_str(), R_OK) == 0) state_->open();
}

Store::~Store() = default;

std::optional<std::string_view> Store::get(std::string_view key) const {
  const std::lock_guard guard(state_->mutex);
  if (const auto written = state_->writes.find(key); written != state_->writes.end()) return written->second;
  return state_->cleared ? std::nullopt : state_->read(key);
}

std::string_view Store::require(std::string_view key) const {
  const std::optional<std::string_view> record = get(key);
  if (!record) throw Damaged("the index has lost a record");
  return *record;
}

void Store::put(std::string_view key, std::string value) {
  const std::lock_guard guard(state_->mutex);
  state_->writes.insert_or_assign(std::string(key), std::move(value));
}

void Store::erase(std::string_view key) {
  const std::lock_guard guard(state_->mutex);
  state_->writes.insert_or_assign(std::string(key), std::nullopt);
}

void Store::clear() {
  state_->writes.clear();
  state_->cleared = true;
}

bool Store::lock(const Deadline& deadline) {
  State& state = *state_;
  if (!state.path) return false;
  if (state.lock) return true;
  std::error_code ignored;
  fs::create_directories(state.path->parent_path(), ignored);
  try {
    state.lock.emplace(with_suffix(*state.path, "-writer"), deadline);
  } catch (const OutOfTime&) {
    throw;
  } catch (const Error&) {
    return false;
  }
  state.open();
  if (state.environment == nullptr) {
    fs::remove(*state.path, ignored);
    fs::remove(with_suffix(*state.path, "-lock"), ignored);
    state.open();
  }
  if (state.environment == nullptr || !state.writable) state.lock.reset();
  return state.lock.has_value();
}

bool Store::commit() {
  State& state = *state_;
  bool saved = state.writes.empty();
  if (!saved) {
    const bool replaces_all = state.cleared && state.snapshot != nullptr;
    try {
      if (!lock(Deadline(std::chrono::seconds(0)))) return false;
    } catch (const OutOfTime&) {
      return false;
    }
    state.cleared = state.cleared || replaces_all;

    // The map can grow only while no transaction is open. The lock keeps the snapshot the same meanwhile.
    std::size_t needed = kMapBytes + state.used_bytes();
    for (const auto& [key, record] : state.writes) needed += 2 * (key.size() + (record ? record->size() : 0) + 64);
    const bool cleared = state.cleared;
    state.release();
    int code = mdb_env_set_mapsize(state.environment, (needed / kMapBytes + 1) * kMapBytes);
    if (code == 0 && !survives([&] { code = state.write_all(); })) {
      // LMDB was left in mid-step, so it cannot be trusted even to close.
      state.environment = nullptr;
      state.fail_damaged();
    }
    if (code == MDB_CORRUPTED || code == MDB_PAGE_NOTFOUND || !state.read_latest()) state.fail_damaged();
    saved = code == 0;
    if (saved) {
      state.writes.clear();
    } else {
      state.cleared = cleared;
    }
  }
  state.lock.reset();
  return saved;
}

void Store::roll_back() {
  state_->writes.clear();
  state_->lock.reset();
}

void Store::seed(const fs::path& path, const fs::path& from) {
  if (::access(path.c_str(), F_OK) == 0 || ::access(from.c_str(), R_OK) != 0) return;
  // The open snapshot keeps writers off the pages that the copy needs.
  const Store source(from);
  if (source.state_->cleared) return;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const fs::path draft = with_suffix(path, formatted("-{}", ::getpid()));
  if (fs::copy_file(from, draft, ignored)) fs::create_hard_link(draft, path, ignored);
  fs::remove(draft, ignored);
}

}  // namespace pmm
