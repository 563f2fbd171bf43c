#include "memory/anchors/repository.hpp"

#include <charconv>
#include <cstring>

#include "support/comparison.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::size_t kBatchBytes = 16 << 20;

/// Splits off the text before the next separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// The size in cat-file's `ID blob SIZE`; nothing if the object is missing or no blob.
std::optional<std::size_t> blob_size(std::string_view header) {
  take_until(header, ' ');
  std::size_t size = 0;
  if (take_until(header, ' ') != "blob" || header.ends_with("missing")) return std::nullopt;
  std::from_chars(header.data(), header.data() + header.size(), size);
  return size;
}

}  // namespace

ObjectId ObjectId::parse(std::string_view hex) {
  ObjectId id;
  for (std::size_t at = 0; at < id.bytes.size() && 2 * at + 2 <= hex.size(); ++at)
    std::from_chars(hex.data() + 2 * at, hex.data() + 2 * at + 2, id.bytes[at], 16);
  return id;
}

std::string ObjectId::hex() const {
  std::string digits;
  for (const std::uint8_t byte : bytes) digits += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return digits;
}

Hash ObjectId::brief() const {
  Hash hash = 0;
  std::memcpy(&hash, bytes.data(), sizeof hash);
  return hash;
}

void read_differences(std::string_view output, const std::function<void(const Difference&)>& entry,
                      const std::function<void(std::string_view)>& header) {
  while (!output.empty()) {
    std::string_view field = trim(take_until(output, '\0'));
    if (!field.starts_with(':')) {
      if (header && !field.empty()) header(field);
      continue;
    }
    const std::string_view old_mode = take_until(field, ' ');
    const std::string_view new_mode = take_until(field, ' ');
    const ObjectId before = ObjectId::parse(take_until(field, ' '));
    entry({take_until(output, '\0'), before, field.empty() ? 'M' : field.back(),
           old_mode == ":160000" || new_mode == "160000"});
  }
}

Repository::Repository(const Project& project, std::string_view folder)
    : folder_(folder.empty() ? project.root() : project.root() / folder),
      prefix_(folder.empty() ? "" : std::string(folder) + "/"),
      deadline_(project.options().deadline) {}

Repository Repository::being_committed(Project& project) {
  const std::string here = fs::current_path().lexically_relative(project.root());
  const bool within = !here.starts_with("..");
  const std::optional<std::string_view> folder = project.tree().repository_of(within ? here + "/" : "");
  if (!folder) fail("--staged needs a git repository, and {} is not the top of one", project.root().native());
  Repository repository(project, *folder);
  // `git commit -a` and `git commit FILE` stage into an index of their own.
  if (const auto index = environment("GIT_INDEX_FILE"); index && within)
    repository.index_file_ = repository.folder_ / *index;
  return repository;
}

Finished Repository::try_run(std::vector<std::string> arguments, std::string input) const {
  const bool reads_files = is_one_of(arguments.at(0), {"diff-index", "diff-files"}) && arguments.at(1) != "--cached";
  // A partial clone would otherwise fetch each object that it lacks.
  arguments.insert(arguments.begin(), {"-c", "protocol.allow=never"});
  Launch launch =
      reads_files ? Comparison(folder_, deadline_).launch(arguments) : git_launch(folder_, std::move(arguments));
  launch.environment["GIT_NO_LAZY_FETCH"] = "1";
  launch.environment["GIT_INDEX_FILE"] = index_file_;
  launch.input = std::move(input);
  launch.deadline = deadline_;
  return pmm::run(launch);
}

std::string Repository::run(std::vector<std::string> arguments, std::string input) const {
  const std::string command = arguments.at(0);
  Finished finished = try_run(std::move(arguments), std::move(input));
  if (!finished.ok()) fail("git {} failed in {}: {}", command, folder_.native(), trim(finished.err));
  return std::move(finished.out);
}

void Repository::read_each(std::span<const std::string> names,
                           const std::function<void(std::size_t, std::string_view)>& use) const {
  if (names.empty()) return;
  std::string requests;
  for (const std::string& name : names) requests.append(contains(name, "\n") ? "" : name) += '\n';
  const std::string headers = try_run({"cat-file", "--batch-check", "--buffer"}, std::move(requests)).out;

  struct Batch {
    std::vector<std::size_t> indexes;
    std::string ids;
    std::size_t bytes = 0;
  };
  std::vector<Batch> batches;
  std::string_view rest = headers;
  for (std::size_t index = 0; index < names.size() && !rest.empty(); ++index) {
    std::string_view header = take_until(rest, '\n');
    const std::optional<std::size_t> size = blob_size(header);
    if (!size || *size > kMaxObjectBytes) continue;
    if (batches.empty() || batches.back().bytes > kBatchBytes) batches.emplace_back();
    batches.back().indexes.push_back(index);
    batches.back().ids.append(take_until(header, ' ')) += '\n';
    batches.back().bytes += *size;
  }
  for (Batch& batch : batches) {
    const std::string output = run({"cat-file", "--batch", "--buffer"}, std::move(batch.ids));
    std::vector<std::string_view> blobs;
    for (std::string_view left = output; !left.empty();) {
      const std::size_t size = blob_size(take_until(left, '\n')).value_or(0);
      blobs.push_back(left.substr(0, size));
      left.remove_prefix(std::min(blobs.back().size() + 1, left.size()));
    }
    parallel_for(
        std::min(blobs.size(), batch.indexes.size()),
        [&](std::size_t item, std::size_t /*worker*/) { use(batch.indexes[item], blobs[item]); }, 4);
  }
}

std::optional<std::string> Repository::read(const std::string& name) const {
  std::optional<std::string> content;
  read_each({&name, 1}, [&](std::size_t /*index*/, std::string_view bytes) { content = bytes; });
  return content;
}

}  // namespace pmm::anchors
