#include "support/git.hpp"

#include <charconv>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kBatchBytes = 16 << 20;

/// The size in cat-file's `ID blob SIZE`; nothing if the object is missing or no blob.
std::optional<std::size_t> blob_size(std::string_view header) {
  take_until(header, ' ');
  if (take_until(header, ' ') != "blob" || header.ends_with("missing")) return std::nullopt;
  std::size_t size = 0;
  std::from_chars(header.data(), header.data() + header.size(), size);
  return size;
}

/// Whether the file has the time and size that `ls-files --debug` gives for it.
bool is_as_recorded(const fs::path& file, std::string_view record) {
  std::error_code absent;
  const auto time = std::chrono::file_clock::to_sys(fs::last_write_time(file, absent)).time_since_epoch();
  if (absent) return false;
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const auto nanoseconds = std::chrono::duration_cast<std::chrono::nanoseconds>(time - seconds);
  return record.contains(formatted("mtime: {}:{}\n", seconds.count(), nanoseconds.count())) &&
         record.contains(formatted("size: {}\t", fs::file_size(file, absent)));
}

}  // namespace

Launch launch_in(fs::path folder, std::vector<std::string> argv) {
  Launch launch{.argv = std::move(argv), .folder = std::move(folder)};
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"})
    launch.environment[name] = std::nullopt;
  return launch;
}

// A file system monitor is a command that the repository's configuration supplies, and so is a remote's transport.
Git::Git(fs::path folder, const Deadline& deadline)
    : launch_(launch_in(std::move(folder), {"git", "--no-optional-locks", "-c", "core.fsmonitor=false"})) {
  launch_.environment.insert({{"GIT_NO_LAZY_FETCH", "1"}, {"GIT_ALLOW_PROTOCOL", "none"}});
  launch_.deadline = deadline;
}

Git Git::online(fs::path folder) {
  Git git(std::move(folder));
  std::erase_if(git.launch_.environment, [](const auto& variable) { return variable.second.has_value(); });
  return git;
}

Git Git::with_options(const Words& options) const {
  Git git = *this;
  git.launch_.argv.append_range(options);
  return git;
}

Git Git::with_variable(const std::string& name, std::optional<std::string> value) const {
  Git git = *this;
  git.launch_.environment[name] = std::move(value);
  return git;
}

Git Git::without_filters() const {
  if (filters_ != Filters::active) return *this;
  Git git = with_options({"-c", "core.hooksPath=/dev/null"}).with_variable("PMM_EMPTY", "");
  const std::string keys = attempt({"config", "-z", "--name-only", "--get-regexp", R"(^filter\.)"}).out;
  // Empty means no command, and not `required`. Unlike `-c`, this option takes a key with `=` in it.
  for (const std::string_view key : split(keys, '\0'))
    git.launch_.argv.push_back(formatted("--config-env={}=PMM_EMPTY", key));
  git.filters_ = keys.empty() ? Filters::none_configured : Filters::disabled;
  return git;
}

Launch Git::launch(const Words& arguments) const {
  Launch launch = launch_;
  launch.argv.append_range(arguments);
  return launch;
}

Finished Git::attempt(const Words& arguments, std::string input) const {
  Launch command = launch(arguments);
  command.input = std::move(input);
  return pmm::run(command);
}

std::string Git::run(const Words& arguments, std::string input) const {
  Finished finished = attempt(arguments, std::move(input));
  if (!finished.ok()) fail("git {} failed in {}: {}", arguments.at(0), folder().native(), trim(finished.err));
  return std::move(finished.out);
}

std::string Git::line(const Words& arguments) const {
  const Finished finished = attempt(arguments);
  return std::string(finished.ok() ? trim(finished.out) : "");
}

std::string Git::commit_of(std::string_view revision) const {
  return line({"rev-parse", "--verify", "-q", "--end-of-options", formatted("{}^{{commit}}", revision)});
}

std::set<std::string> Git::modified_files() const {
  const Git git = without_filters();
  const std::string listing = git.run({"ls-files", "-z", "--modified"});
  std::set<std::string> paths;
  for (const std::string_view path : split(listing, '\0')) paths.emplace(path);
  if (paths.empty() || git.filters_ == Filters::none_configured) return paths;

  // Git reads each file that is as new as the index. Unfiltered, all the LFS files of a fresh checkout would differ.
  const std::string filtered = git.run({"ls-files", "-z", "--debug", "--", ".", ":(exclude,attr:!filter)"});
  // Each path is followed by a zero byte and by lines, the last of which holds the flags.
  for (std::string_view rest = filtered; rest.contains("flags: ");) {
    const std::string path(take_until(rest, '\0'));
    const std::string_view record = rest.substr(0, rest.find("flags: "));
    if (paths.contains(path) && is_as_recorded(folder() / path, record)) paths.erase(path);
    rest.remove_prefix(record.size());
    take_until(rest, '\n');
  }
  return paths;
}

void Git::read_blobs(std::span<const std::string> names, std::size_t limit,
                     const std::function<void(std::size_t, std::string_view)>& use) const {
  if (names.empty()) return;
  std::string requests;
  for (const std::string& name : names) requests.append(name.contains("\n") ? "" : name) += '\n';
  const std::string headers = attempt({"cat-file", "--batch-check", "--buffer"}, std::move(requests)).out;

  struct Batch {
    std::vector<std::size_t> places;
    std::string ids;
    std::size_t bytes = 0;
  };
  std::vector<Batch> batches;
  std::string_view rest = headers;
  for (std::size_t place = 0; place < names.size() && !rest.empty(); ++place) {
    std::string_view header = take_until(rest, '\n');
    const std::optional<std::size_t> size = blob_size(header);
    if (!size || *size > limit) continue;
    if (batches.empty() || batches.back().bytes > kBatchBytes) batches.emplace_back();
    batches.back().places.push_back(place);
    batches.back().ids.append(take_until(header, ' ')) += '\n';
    batches.back().bytes += *size;
  }

  for (Batch& batch : batches) {
    const std::string output = run({"cat-file", "--batch", "--buffer"}, std::move(batch.ids));
    std::vector<std::string_view> blobs;
    for (rest = output; !rest.empty(); take_until(rest, '\n')) {
      const std::size_t size = blob_size(take_until(rest, '\n')).value_or(0);
      rest.remove_prefix(blobs.emplace_back(rest.substr(0, size)).size());
    }
    parallel_for(blobs.size(), 4, [&](std::size_t item) { use(batch.places.at(item), blobs[item]); });
  }
}

void read_raw_differences(std::string_view output, const std::function<void(const RawDifference&)>& entry,
                          const std::function<void(std::string_view)>& header) {
  while (!output.empty()) {
    std::string_view field = trim(take_until(output, '\0'));
    if (!field.starts_with(':')) {
      if (header && !field.empty()) header(field);
      continue;
    }
    field.remove_prefix(1);
    RawDifference difference;
    for (std::string_view* part :
         {&difference.old_mode, &difference.new_mode, &difference.old_blob, &difference.new_blob})
      *part = take_until(field, ' ');
    if (!field.empty()) difference.status = field.front();
    difference.old_path = difference.path = take_until(output, '\0');
    if (difference.status == 'R' || difference.status == 'C') difference.path = take_until(output, '\0');
    entry(difference);
  }
}

}  // namespace pmm
