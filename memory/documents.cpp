#include "memory/documents.hpp"

#include <re2/re2.h>

#include "engine/mentions.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Form = Block::Form;

constexpr std::size_t kMaxDocumentBytes = 2 << 20;

Note note_of(const Document& document, const Block& first, const Block& last, std::string heading) {
  std::string text(Span{first.span.start, last.span.end}.in(document.source));
  std::erase(text, '\r');
  return {.line = first.line, .end_line = last.end_line, .heading = std::move(heading), .text = std::move(text)};
}

/// Reads the `Status: Active` of a decision's heading, or of a line below it.
bool is_history(std::string_view entry) {
  std::string plain = lower(entry);
  std::erase(plain, '*');
  for (const std::string_view line : lines_of(plain)) {
    const std::size_t mark = line.find("status:");
    if (mark == std::string_view::npos || line.substr(0, mark).find_first_not_of("- ") < line.find('#')) continue;
    const std::string_view status = trim(line.substr(mark + 7));
    return !status.starts_with("active") && !status.starts_with("accepted") && !status.starts_with("open");
  }
  return false;
}

std::vector<Note> sections_of(const Document& document, std::span<const Block> blocks) {
  std::vector<Note> notes;
  for (auto first = blocks.begin(); first != blocks.end();) {
    const auto end =
        std::find_if(first + 1, blocks.end(), [](const Block& next) { return next.form == Form::heading; });
    const bool headed = first->form == Form::heading;
    if (!headed || end != first + 1) {
      Note& note = notes.emplace_back(note_of(document, *first, end[-1], headed ? first->text(document.source) : ""));
      note.history = is_history(note.text);
    }
    first = end;
  }
  return notes;
}

/// The text with each link's label in place of the link, or only the first's.
std::string unlinked(std::string_view text, bool all) {
  static const RE2 link(R"(\[([^\]]*)\]\((?:<[^>]*>)?[^)]*\))", RE2::Latin1);
  std::string plain(text);
  if (all) RE2::GlobalReplace(&plain, link, R"(\1)");
  if (!all) RE2::Replace(&plain, link, R"(\1)");
  return plain;
}

/// The Markdown files that a line of an index links to. The line is the entry of the first.
std::vector<std::string> linked_notes(std::string_view line) {
  std::vector<std::string> notes;
  for (const Mention& mention : find_mentions(trim(line)))
    if (mention.setting == Mention::Setting::link &&
        is_one_of(lower(extension_of(mention.path)), {".md", ".markdown", ".mdc"}))
      notes.push_back(join_path("", mention.path).value_or(""));
  return notes;
}

}  // namespace

std::string_view to_string(DocumentRole role) {
  constexpr std::string_view kNames[] = {"constitution", "memory", "memory-index", "state",
                                         "case-index",   "case",   "journal",      "delegate-rules"};
  return kNames[static_cast<std::size_t>(role)];
}

bool is_constitution_name(std::string_view name) {
  return is_one_of(name, {"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"});
}

std::string_view home_of(std::string_view doc) {
  if (doc.starts_with('/') || doc.starts_with(".claude/")) return "";
  const std::size_t hidden = doc.find("/.claude/");
  return hidden == std::string_view::npos ? folder_of(doc) : doc.substr(0, hidden);
}

Document::Document(DocumentFile found, std::string text) : DocumentFile(std::move(found)), source(std::move(text)) {
  if (source.size() > kMaxDocumentBytes) problem = "it is larger than the limit of 2 MB";
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF")) problem = "it is UTF-16: save it as UTF-8";
  if (!problem.empty()) source.clear();
  front = parse_front_matter(source);
  blocks = parse_blocks(source);
}

std::vector<Note> Document::notes() const {
  const std::span<const Block> body = std::span(blocks).subspan(front.lines > 0 ? 1 : 0);
  if (body.empty()) return {};
  if (role == DocumentRole::memory) return {note_of(*this, body.front(), body.back(), front.text("name"))};
  if (role == DocumentRole::journal) return sections_of(*this, body);

  std::vector<Note> notes;
  std::string heading;
  for (const Block& block : body) {
    if (block.form == Form::heading) {
      heading = block.text(source);
    } else if (block.form != Form::comment && block.form != Form::code) {
      notes.push_back(note_of(*this, block, block, heading));
    }
  }
  return notes;
}

Document read_document(const DocumentFile& found) {
  try {
    return {found, read_file(found.file, kMaxDocumentBytes).value_or("")};
  } catch (const Error& failure) {
    Document unread(found, "");
    unread.problem = failure.what();
    return unread;
  }
}

std::vector<Document> read_documents(std::span<const DocumentFile> files) {
  std::vector<Document> documents(files.size(), Document({}, ""));
  parallel_for(
      files.size(), [&](std::size_t at, std::size_t /*worker*/) { documents[at] = read_document(files[at]); }, 8);
  return documents;
}

std::string index_line(std::string_view title, std::string_view file_name, std::string_view cue) {
  std::string label = one_line(title, 80);
  std::erase_if(label, [](char byte) { return byte == '[' || byte == ']'; });
  const bool plain = file_name.find_first_of(" ()") == std::string_view::npos;
  return fmt::format("- [{}]({}{}{}){}{}", label, plain ? "" : "<", file_name, plain ? "" : ">",
                     trim(cue).empty() ? "" : " — ", one_line(contains(cue, "](") ? unlinked(cue, true) : cue, 150));
}

std::string with_index_line(std::string_view index, std::string_view file_name, std::string_view line) {
  const std::string ending = contains(index, "\r\n") ? "\r\n" : "\n";
  std::string pending = line.empty() ? "" : std::string(line) + ending;
  std::string_view rest = without_bom(index);
  std::string result(index.substr(0, index.size() - rest.size()));
  while (!rest.empty()) {
    const std::string_view old = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    const bool may_link = contains(old, file_name) || contains(old, "%");
    const std::vector<std::string> notes = may_link ? linked_notes(old) : std::vector<std::string>();
    if (notes.empty() || notes[0] != file_name) {
      result += old;
    } else if (std::ranges::all_of(notes, [&](const std::string& note) { return note == file_name; })) {
      result += std::exchange(pending, "");
    } else {  // The line serves other notes too.
      result += line.empty() ? unlinked(old, false) : old;
    }
    rest.remove_prefix(old.size());
  }
  if (!pending.empty() && !without_bom(result).empty() && !result.ends_with('\n')) result += ending;
  return result + pending;
}

}  // namespace pmm
