#include "workflow/session/transcript.hpp"

#include <cstring>
#include <ranges>
#include <set>

#include "engine/prose/secrets.hpp"
#include "support/backwards.hpp"
#include "support/format.hpp"
#include "support/json_input.hpp"
#include "support/text.hpp"
#include "workflow/session/log.hpp"
#include "workflow/tool_call.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxReadableBytes = 1 << 20;
constexpr std::size_t kToolLineBytes = 300;
/// The last reply is near the end, so a hook looks no further than this for it.
constexpr std::size_t kTailBytes = 2 << 20;

/// Whether the row may have this key or value. Inside a string the quotes would be escaped.
bool has_string(std::string_view line, std::string_view quoted) {
  return ::memmem(line.data(), line.size(), quoted.data(), quoted.size()) != nullptr;
}

std::string_view between(std::string_view text, std::string_view opening, std::string_view closing) {
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

/// A content is a string, or a list of blocks.
std::string text_of(const Json& content) {
  if (content.is_string()) return content.get<std::string>();
  std::string text;
  for (const Json& block : content)
    if (text_at(block, "type") == "text") text += (text.empty() ? "" : "\n") + text_at(block, "text");
  return text;
}

/// Empty for the `user` rows that the client adds itself.
std::string typed_words(const Json& row) {
  const bool queued = text_at(row, "attachment.type") == "queued_command";  // Typed while the agent was working.
  if (!queued && text_at(row, "type") != "user") return "";
  for (const std::string_view flag : {"isMeta", "isCompactSummary", "repeatsCompactSummary", "isSidechain"})
    if (flag_at(row, flag)) return "";
  if (!is_one_of(text_at(row, queued ? "attachment.origin.kind" : "origin.kind"), {"", "human"})) return "";

  std::string text = text_of(value_at(row, queued ? "attachment.prompt" : "message.content"));
  if (text.starts_with("<command-")) {
    const std::string_view arguments = between(text, "<command-args>", "</command-args>");
    if (arguments.empty()) return "";
    return formatted("{} {}", between(text, "<command-name>", "</command-name>"), arguments);
  }
  const bool is_the_clients =
      starts_with_any(text, {"<local-command-", "<bash-", "[Request interrupted"}) || is_notification(text);
  return is_the_clients ? "" : text;
}

/// Masked before it is cut, since half a secret is no longer recognised.
std::string tool_line(std::string_view text) { return masked_line(text.substr(0, 16 << 10), kToolLineBytes); }

std::string describe_row(const Json& row) {
  const std::string& speaker = text_at(row, "type");
  if (!is_one_of(speaker, {"user", "assistant"}) || flag_at(row, "isMeta")) return "";
  const Json& content = value_at(row, "message.content");
  std::string text = mask_secrets(trim(text_of(content)));
  if (!text.empty()) text = formatted("{}: {}\n", speaker == "user" ? "Prompt" : "Agent", text);
  for (const Json& block : content) {
    if (text_at(block, "type") == "tool_use")
      text += formatted("  {}: {}\n", text_at(block, "name"), tool_line(ToolCall::in_block(block).subject()));
    if (text_at(block, "type") == "tool_result")
      text += formatted("    {} {}\n", flag_at(block, "is_error") ? "failed:" : "→",
                        tool_line(text_of(value_at(block, "content"))));
  }
  return text;
}

}  // namespace

bool is_notification(std::string_view prompt) {
  return starts_with_any(trim(prompt), {"<task-notification>", "<teammate-message"});
}

std::vector<Activity> recent_activity(const fs::path& transcript, std::size_t limit, const Deadline& deadline) {
  std::vector<Activity> found;
  std::size_t requests = 0;
  std::set<std::pair<std::string_view, std::string>> files;
  read_backwards(transcript, [&](std::string_view line) {
    if (has_string(line, "\"tool_use_id\"")) return !deadline.passed();
    const bool touches =
        files.size() < limit && (has_string(line, "\"file_path\"") || has_string(line, "\"notebook_path\""));
    if (!touches && !has_string(line, "\"user\"") && !has_string(line, "\"queued_command\"")) return !deadline.passed();

    const Json row = parse_json(line);
    if (std::string words = typed_words(row); !words.empty()) {
      found.push_back({event::request, text_at(row, "timestamp"), std::move(words)});
      ++requests;
    }
    for (const Json& block : value_at(row, "message.content")) {
      const ToolCall call = ToolCall::in_block(block);
      if (call.tool != "Read" && !call.edits_file()) continue;
      const std::string_view type = call.edits_file() ? event::edit : event::read;
      if (files.emplace(type, call.file()).second) found.push_back({type, text_at(row, "timestamp"), call.file()});
    }
    return requests < limit && !deadline.passed();
  });
  std::reverse(found.begin(), found.end());
  return found;
}

std::size_t context_tokens(const fs::path& transcript) {
  double tokens = 0;
  std::size_t bytes = 0;
  read_backwards(transcript, [&](std::string_view line) {
    if (has_string(line, "\"compact_boundary\"")) return false;
    if (has_string(line, "\"assistant\"") && has_string(line, "\"usage\"")) {
      const Json row = parse_json(line);
      if (text_at(row, "type") == "assistant")
        for (const std::string_view part : {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"})
          tokens += number_at(value_at(row, "message.usage"), part);
    }
    return tokens == 0 && (bytes += line.size()) < kTailBytes;
  });
  return static_cast<std::size_t>(std::clamp(tokens, 0.0, 1e12));
}

std::string readable(const fs::path& transcript, const Deadline& deadline) {
  std::vector<std::string> rows;
  std::size_t bytes = 0;
  read_backwards(transcript, [&](std::string_view line) {
    if (bytes > kMaxReadableBytes || deadline.passed()) {
      rows.push_back(formatted("… the earlier part is only in {}\n", transcript.native()));
      return false;
    }
    if (has_string(line, "\"message\"")) bytes += rows.emplace_back(describe_row(parse_json(line))).size();
    return true;
  });
  return joined(rows | std::views::reverse, "");
}

}  // namespace pmm
