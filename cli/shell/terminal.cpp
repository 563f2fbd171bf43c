#include "cli/shell/terminal.hpp"

#include <unistd.h>

#include "support/files.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

bool is_terminal(int stream) { return ::isatty(stream) != 0 && environment("TERM") != "dumb"; }

/// Colours what the eye looks for: places, severities and headings.
std::string coloured(std::string text) {
  static const Pattern place(R"((?m)^( *)([^\s:]+:\d+)\b)");
  static const Pattern heading(R"((?m)^([A-Z][^\n]*:)$)");
  static const Pattern error(R"((?m)(^|: )(error)\b)");
  static const Pattern warning(R"((?m)(^|: )(warning)\b)");
  text = place.replace_all(std::move(text), "\\1\x1b[36m\\2\x1b[0m");
  text = heading.replace_all(std::move(text), "\x1b[1m\\1\x1b[0m");
  text = error.replace_all(std::move(text), "\\1\x1b[1;31m\\2\x1b[0m");
  text = warning.replace_all(std::move(text), "\\1\x1b[1;33m\\2\x1b[0m");
  return text;
}

/// There is nowhere left to report a failure to.
void write_diagnostic(std::string_view text) { std::ignore = ::write(STDERR_FILENO, text.data(), text.size()); }

}  // namespace

void Terminal::print(std::string_view text) {
  clear_progress();
  const bool in_colour = is_terminal(STDOUT_FILENO) && !environment("NO_COLOR");
  write_all(STDOUT_FILENO, "the output", in_colour ? coloured(printable(text)) : printable(text));
}

void Terminal::report(std::string_view message) {
  clear_progress();
  write_diagnostic(formatted("pmm: {}\n", printable(message)));
}

bool Terminal::shows_progress() { return is_terminal(STDERR_FILENO); }

void Terminal::progress(std::string_view stage, std::size_t done, std::size_t total) {
  if (done >= total) return clear_progress();
  if (Clock::now() < next_progress_) return;
  next_progress_ = Clock::now() + std::chrono::milliseconds(80);
  progress_shown_ = true;
  write_diagnostic(formatted("{}pmm: {} {}/{} ({}%)", kClearLine, stage, done, total, done * 100 / total));
}

void Terminal::clear_progress() {
  if (std::exchange(progress_shown_, false)) write_diagnostic(kClearLine);
}

}  // namespace pmm
