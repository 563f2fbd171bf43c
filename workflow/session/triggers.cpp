#include "workflow/session/triggers.hpp"

#include "engine/prose/secrets.hpp"
#include "memory/notes/memory_index.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxTriggeredBytes = 2500;

/// Both are in lower case. `cart` is not in `cartoon`, but is in `carts`.
bool holds_phrase(std::string_view prompt, std::string_view phrase) {
  for (std::size_t at = 0; !phrase.empty() && (at = prompt.find(phrase, at)) != std::string_view::npos; ++at) {
    std::string_view rest = prompt.substr(at + phrase.size());
    if (rest.starts_with('s')) rest.remove_prefix(1);
    const bool starts = at == 0 || !is_name_byte(prompt[at - 1]) || !is_name_byte(phrase.front());
    if (starts && (rest.empty() || !is_name_byte(rest.front()) || !is_name_byte(phrase.back()))) return true;
  }
  return false;
}

/// In `INDEX.md`, the quoted phrases after `触发:` belong to the last link before them.
void add_case_triggers(const DocumentFile& index, std::vector<DocumentSummary>& documents) {
  static const Pattern label("(?:触发词?|(?i:triggers?))\\**\\s*[:：](.*)");
  static const Pattern quoted("[\"“「『]([^\"”」』]+)[\"”」』]");
  static const Pattern phrase("([^/,，、／]+)");
  const std::string source = read_document(index).source;
  std::string_view target;
  for (const std::string_view line : lines_of(source)) {
    if (const std::string_view linked = link_target(line); !linked.empty()) target = linked;
    const auto listed = label.find(line);
    if (!listed) continue;
    const std::optional<std::string> doc = join_path(folder_of(index.doc), target);
    const auto linked = std::ranges::find_if(documents, [&](const DocumentFile& found) { return found.doc == doc; });
    if (linked == documents.end()) continue;
    for (const Pattern::Match& quote : quoted.find_all(listed->at(1)))
      for (const Pattern::Match& text : phrase.find_all(quote[1])) linked->triggers.emplace_back(text[1]);
  }
}

Triggered triggered(const DocumentFile& found, std::string_view phrase) {
  const Document document = read_document(found);
  std::string text = mask_secrets(trim(without_bom(std::string_view(document.source).substr(document.front.end))));
  std::erase(text, '\r');
  if (text.size() > kMaxTriggeredBytes) {
    const std::size_t line_end = text.rfind('\n', kMaxTriggeredBytes);
    text = (line_end == std::string::npos ? one_line(text, kMaxTriggeredBytes) : text.substr(0, line_end)) +
           "\n… read the file for the rest";
  }
  return {found.doc, std::string(phrase), text};
}

}  // namespace

std::vector<Triggered> triggered_by(std::string_view prompt, std::vector<DocumentSummary>& documents) {
  for (const DocumentSummary& document : documents)
    if (document.role == DocumentRole::case_index) add_case_triggers(document, documents);
  const std::string lowered = lower(prompt);
  std::vector<Triggered> found;
  for (const DocumentSummary& document : documents) {
    const auto phrase = std::find_if(document.triggers.begin(), document.triggers.end(),
                                     [&](const std::string& text) { return holds_phrase(lowered, lower(trim(text))); });
    if (!document.resident && phrase != document.triggers.end()) found.push_back(triggered(document, trim(*phrase)));
  }
  return found;
}

}  // namespace pmm
