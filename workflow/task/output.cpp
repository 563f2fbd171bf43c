#include "workflow/task/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "engine/prose/secrets.hpp"
#include "support/backwards.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxKeyBytes = 32 << 10;
constexpr std::size_t kShownLineBytes = 200;

std::string without_colours(std::string text) {
  static const Pattern escape(R"(\x1b\[[0-9;?]*[A-Za-z])", Pattern::bytes);
  return escape.replace_all(std::move(text), "");
}

}  // namespace

MaskedLog::MaskedLog(fs::path path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
  if (!file_) fail_system("write", path_.native());
}

void MaskedLog::add(std::string_view bytes) {
  // A line with no end in sight is cut between words.
  const std::size_t last = bytes.find_last_of(unfinished_.size() > kMaxLineBytes ? "\n\r " : "\n");
  if (last != std::string_view::npos) {
    write(std::exchange(unfinished_, {}).append(bytes.substr(0, last + 1)));
    bytes.remove_prefix(last + 1);
  }
  unfinished_ += bytes;
  if (unfinished_.size() > 2 * kMaxLineBytes) end_line();
}

void MaskedLog::end_line() {
  if (!unfinished_.empty()) write(std::exchange(unfinished_, {}) + "\n");
}

void MaskedLog::write(std::string lines) {
  const std::string text = key_so_far_ + without_colours(std::move(lines));
  write_all(file_.get(), path_.native(), mask_secrets_in(std::string_view(text).substr(key_so_far_.size()), text));
  const std::size_t key = text.rfind("PRIVATE KEY");
  key_so_far_ = key != std::string::npos && text.size() - key < kMaxKeyBytes ? text.substr(key) : "";
}

void MaskedLog::cut_to_limit() const {
  if (fs::file_size(path_) > kMaxFileBytes) replace_file(path_, tail_of(path_, kMaxFileBytes));
}

std::string tail_of(const fs::path& log, std::size_t bytes) {
  const Descriptor file(::open(log.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return {};
  const off_t start = std::max<off_t>(0, ::lseek(file.get(), 0, SEEK_END) - static_cast<off_t>(bytes));
  std::string text(bytes, '\0');
  text.resize(std::max<ssize_t>(0, ::pread(file.get(), text.data(), bytes, start)));
  if (start > 0) text.erase(0, text.find('\n') + 1);
  return text;
}

std::vector<std::string> last_lines(const fs::path& log, std::size_t count) {
  std::vector<std::string> lines;
  read_backwards(log, [&](std::string_view line) {
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    line.remove_prefix(line.rfind('\r') + 1);  // A progress bar's last state.
    if (!line.empty())
      lines.push_back(printable(line.substr(0, kShownLineBytes)) + (line.size() > kShownLineBytes ? "…" : ""));
    return lines.size() < count;
  });
  return {lines.rbegin(), lines.rend()};
}

}  // namespace pmm
