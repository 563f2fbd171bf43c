#include "cli/notes_view.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {

Json notes_json(std::span<const AnchoredNote> notes) {
  Json list = Json::array();
  for (const AnchoredNote& note : notes)
    list.push_back({{"doc", note.doc},
                    {"line", note.line},
                    {"text", note.text},
                    {"status", to_string(note.status)},
                    {"file", note.file},
                    {"symbol", note.symbol}});
  return list;
}

std::string note_line(const AnchoredNote& note) {
  const std::string mark = is_stale(note.status)            ? formatted("[stale: {}] ", to_string(note.status))
                           : note.status == Status::changed ? "[code changed since] "
                                                            : "";
  return formatted("{}:{}: {}{}", note.doc, note.line, mark, note.text);
}

std::string notes_text(std::span<const AnchoredNote> notes, std::size_t budget) {
  if (notes.empty()) return "";
  std::string text = "Notes:\n";
  std::size_t shown = 0;
  for (std::size_t spent = 0; shown < notes.size(); ++shown) {
    const std::string line = formatted("  {}\n", note_line(notes[shown]));
    if ((spent += estimate_tokens(line)) > budget && shown > 0) break;
    text += line;
  }
  if (shown < notes.size()) text += formatted("  … {} more (raise --budget, or use --json)\n", notes.size() - shown);
  return text;
}

}  // namespace pmm
