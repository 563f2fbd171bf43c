#include "workflow/shell/here_documents.hpp"

#include <deque>
#include <optional>

#include "support/pattern.hpp"
#include "support/text.hpp"
#include "workflow/shell/options.hpp"

namespace pmm {
namespace {

/// Nothing if one has no end, or may hold a substitution.
std::optional<std::string> without_here_documents(std::string_view source) {
  static const Pattern opening(R"((^|[^<])<<-?[ \t]*(['"\\]?)(\w+)['"]?)", Pattern::bytes);
  struct Pending {
    std::string marker;
    bool expands = false;
  };
  std::deque<Pending> pending;
  std::string rest;
  for (const std::string_view line : lines_of(source)) {
    if (!pending.empty()) {
      if (pending.front().expands && contains_any(line, {"$(", "`"})) return std::nullopt;
      if (trim(line) == pending.front().marker) pending.pop_front();
      continue;
    }
    for (const Pattern::Match& match : opening.find_all(line))
      pending.push_back({std::string(match[3]), match[2].empty()});
    rest += opening.replace_all(std::string(line), "\\1") + "\n";
  }
  return pending.empty() ? std::optional(rest) : std::nullopt;
}

}  // namespace

ShellLine parse_around_here_documents(std::string_view line) {
  ShellLine whole = parse_shell(line);
  if (whole.understood || line.size() > kMaxShellBytes || !line.contains("<<")) return whole;
  const std::optional<std::string> rest = without_here_documents(line);
  if (!rest) return whole;
  ShellLine around = parse_shell(*rest);
  const auto is_shell = [](const ShellCommand& command) {
    return is_listed(command.program(), "sh bash zsh dash ksh");
  };
  if (!around.understood || std::ranges::any_of(around.commands, is_shell)) return whole;
  return around;
}

}  // namespace pmm
