#include "memory/notes/documents.hpp"

#include "support/ascii.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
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

/// Reads the `Status: Superseded` of an entry's heading, or of a line below it. A status that says neither way, such
/// as `Fixed` or `502 from the gateway`, leaves the entry in force.
bool is_history(std::string_view entry) {
  constexpr std::string_view kLabel = "status:";
  std::string plain = lower(entry);
  std::erase(plain, '*');
  for (const std::string_view line : lines_of(plain)) {
    const std::size_t label = line.find(kLabel);
    if (label == std::string_view::npos || (!line.starts_with('#') && line.find_first_not_of("- ") < label)) continue;
    std::string_view status = line.substr(label + kLabel.size());
    while (!status.empty() && !is_letter(status[0])) status.remove_prefix(1);
    return starts_with_any(status,
                           {"superseded", "superceded", "replaced", "deprecated", "obsolete",  "outdated",  "retired",
                            "reversed",   "reverted",   "revoked",  "rejected",   "withdrawn", "abandoned", "dropped",
                            "cancel",     "archived",   "expired",  "inactive",   "not ",      "no longer"});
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

bool is_off_limits(std::string_view doc) { return lower(doc).ends_with(".pm/critical.md") || doc.starts_with(".git/"); }

std::string memory_name(const DocumentFile& document) {
  return std::string(document.role == DocumentRole::memory ? stem_of(document.doc) : "");
}

Document::Document(DocumentFile found, std::string text) : DocumentFile(std::move(found)), source(std::move(text)) {
  if (source.size() > kMaxDocumentBytes) problem = "it is larger than the limit of 2 MB";
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF")) problem = "it is UTF-16: save it as UTF-8";
  if (!source.contains("\n") && trim(source).contains("\r"))
    problem = "its lines end in CR alone: save it with LF or CRLF";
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

std::vector<std::uint32_t> Document::loaded_lines() const {
  std::vector<bool> dropped(lines_of(without_bom(source)).size() + 1);
  for (const Block& block : blocks)
    if (block.form == Form::comment || block.form == Form::front_matter)
      std::fill(dropped.begin() + block.line, dropped.begin() + block.end_line + 1, true);
  std::vector<std::uint32_t> lines;
  for (std::uint32_t line = 1; line < dropped.size(); ++line)
    if (!dropped[line]) lines.push_back(line);
  return lines;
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
  parallel_for(files.size(), 8, [&](std::size_t at) { documents[at] = read_document(files[at]); });
  return documents;
}

}  // namespace pmm
