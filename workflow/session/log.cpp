#include "workflow/session/log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/prose/secrets.hpp"
#include "support/ascii.hpp"
#include "support/backwards.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kLog = "log.jsonl";
constexpr std::string_view kClaims = "claims";
constexpr std::string_view kTallies = ".tallies";

fs::path sessions_folder(const Workspace& workspace) { return workspace.state_folder / "sessions"; }

std::string hashed(std::string_view key) { return formatted("{:016x}", hash_of(key)); }

std::string file_name_for(std::string_view id) {
  const auto plain = [](char byte) { return is_name_byte(byte) || byte == '-'; };
  return !id.empty() && id.size() <= 128 && std::all_of(id.begin(), id.end(), plain) ? std::string(id) : hashed(id);
}

void make_private_folder(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  make_private_folder(folder.parent_path());
  if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail_system("make", folder.native());
}

/// Not open if `flags` has O_EXCL and the file exists.
Descriptor create_private(const fs::path& path, int flags) {
  make_private_folder(path.parent_path());
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | flags, 0600));
  if (!file && errno != EEXIST) fail_system("write", path.native());
  return file;
}

void mask_strings(Json& value) {
  if (value.is_string()) value = mask_secrets(value.get_ref<const std::string&>());
  if (value.is_structured())
    for (Json& part : value) mask_strings(part);
}

fs::file_time_type last_active(const fs::path& entry) {
  std::error_code ignored;  // What cannot be read has the earliest time.
  return std::max(fs::last_write_time(entry, ignored), fs::last_write_time(entry / kLog, ignored));
}

}  // namespace

SessionLog::SessionLog(const Workspace& workspace, std::string_view id)
    : id_(file_name_for(id)), folder_(sessions_folder(workspace) / id_) {}

bool SessionLog::exists() const { return fs::exists(folder_ / kLog); }

void SessionLog::record(std::string_view type, const Json& fields) const {
  Json masked = fields;
  mask_strings(masked);
  Json entry{{"v", kFormat}, {"type", type}, {"time", utc_timestamp()}};
  entry.update(masked);

  const Descriptor file = create_private(folder_ / kLog, O_APPEND);
  char last = '\n';  // A writer that was killed, or ran out of disk, may have left half a line.
  const bool torn = ::pread(file.get(), &last, 1, ::lseek(file.get(), 0, SEEK_END) - 1) == 1 && last != '\n';
  write_all(file.get(), "the session log", (torn ? "\n" : "") + dump(entry) + "\n");
}

std::vector<Json> SessionLog::events(std::string_view type, std::size_t limit) const {
  std::vector<Json> found;
  const std::string quoted = formatted("\"{}\"", type);
  read_backwards(folder_ / kLog, [&](std::string_view line) {
    if (!type.empty() && !line.contains(quoted)) return true;
    Json entry = parse_json(line);
    if (entry.is_object() && (type.empty() || text_at(entry, "type") == type)) found.push_back(std::move(entry));
    return found.size() < limit;
  });
  // Events recovered from the transcript are appended late, with the time at which they happened.
  std::reverse(found.begin(), found.end());
  std::stable_sort(found.begin(), found.end(),
                   [](const Json& a, const Json& b) { return text_at(a, "time") < text_at(b, "time"); });
  return found;
}

Json SessionLog::last(std::string_view type) const {
  const std::vector<Json> found = events(type, 1);
  return found.empty() ? Json() : found.front();
}

void SessionLog::put(std::string_view name, std::string_view text) const {
  write_all(create_private(folder_ / file_name_for(name), O_TRUNC).get(), "the session log", mask_secrets(text));
}

std::optional<std::string> SessionLog::get(std::string_view name) const {
  return read_file(folder_ / file_name_for(name));
}

void SessionLog::drop(std::string_view name) const { ::unlink((folder_ / file_name_for(name)).c_str()); }

void SessionLog::enqueue(std::string_view name, std::string_view line) const {
  write_all(create_private(folder_ / file_name_for(name), O_APPEND).get(), "the session log",
            mask_secrets(line) + "\n");
}

std::string SessionLog::take(std::string_view name) const {
  const std::string own = formatted("taken-{}", ::getpid());
  if (::rename((folder_ / file_name_for(name)).c_str(), (folder_ / own).c_str()) != 0) return "";
  std::string lines = get(own).value_or("");
  drop(own);
  return lines;
}

bool SessionLog::claim(std::string_view key) const {
  return static_cast<bool>(create_private(folder_ / kClaims / hashed(key), O_EXCL));
}

void SessionLog::forget_claims() const { fs::remove_all(folder_ / kClaims); }

std::vector<SessionLog> all_sessions(const Workspace& workspace) {
  std::vector<std::pair<fs::file_time_type, std::string>> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(sessions_folder(workspace), ignored))
    if (const auto time = fs::last_write_time(entry.path() / kLog, ignored); !ignored)
      found.emplace_back(time, entry.path().filename());
  std::sort(found.rbegin(), found.rend());

  std::vector<SessionLog> sessions;
  sessions.reserve(found.size());
  for (const auto& [time, id] : found) sessions.emplace_back(workspace, id);
  return sessions;
}

std::optional<SessionLog> find_session(const Workspace& workspace, std::string_view prefix) {
  if (const auto own = environment("CLAUDE_CODE_SESSION_ID"); own && prefix.empty()) return SessionLog(workspace, *own);
  if (SessionLog exact(workspace, prefix); exact.exists()) return exact;
  std::vector<SessionLog> sessions = all_sessions(workspace);
  std::erase_if(sessions, [&](const SessionLog& session) { return !session.id().starts_with(prefix); });
  if (sessions.size() > 1 && !prefix.empty())
    fail("{} sessions start with '{}': give more of the id, from `pmm session list --json`", sessions.size(), prefix);
  return sessions.empty() ? std::nullopt : std::optional(sessions.front());
}

std::size_t tally(const Workspace& workspace, std::string_view key) {
  const Descriptor file = create_private(sessions_folder(workspace) / kTallies / hashed(key), O_APPEND);
  write_all(file.get(), "the session log", ".");
  return ::lseek(file.get(), 0, SEEK_CUR);
}

void expire_sessions(Project& project) {
  const long days = std::min(project.settings().number("sessions.keep_days", 30), 10'000L);
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::hours(24 * days);
  const fs::path sessions = sessions_folder(project.workspace());
  std::error_code ignored;
  for (const fs::path& folder : {sessions / kTallies, sessions})
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
      if (entry.path().filename() != kTallies && last_active(entry) < oldest) fs::remove_all(entry, ignored);
}

}  // namespace pmm
