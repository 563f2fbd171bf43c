#include "workflow/session/context_use.hpp"

#include "workflow/session/transcript.hpp"

namespace pmm {
namespace {

constexpr std::string_view kUse = "context-percent";
constexpr std::string_view kWindow = "context-window";
constexpr double kUsualWindow = 200'000;
/// The client compacts a larger window as if it had this size, and gives its percentage of that.
constexpr double kCompactionWindow = 400'000;

double number_in(const SessionLog& log, std::string_view name) {
  return number_at(parse_json(log.get(name).value_or("")), "");
}

void put_number(const SessionLog& log, std::string_view name, double value) {
  if (number_in(log, name) != value) log.put(name, dump(value));
}

}  // namespace

void record_context_use(const SessionLog& log, int percent) { put_number(log, kUse, percent); }

void record_context_window(const SessionLog& log, double tokens) { put_number(log, kWindow, tokens); }

bool is_time_for_handoff(Project& project, double percent) {
  const long threshold = project.settings().number("context.handoff_percent", 75);
  return threshold > 0 && percent >= static_cast<double>(threshold);
}

std::optional<int> handoff_due(Project& project, const SessionLog& log, const fs::path& transcript) {
  double percent = number_in(log, kUse);
  if (percent == 0) {
    const double window = number_in(log, kWindow);
    percent = 100.0 * static_cast<double>(context_tokens(transcript)) /
              (window > 0 ? std::min(window, kCompactionWindow) : kUsualWindow);
  }
  if (!is_time_for_handoff(project, percent) || !log.claim("handoff")) return std::nullopt;
  return static_cast<int>(std::min(percent, 100.0));
}

void context_emptied(const SessionLog& log) {
  log.forget_claims();
  log.drop(kUse);
}

}  // namespace pmm
