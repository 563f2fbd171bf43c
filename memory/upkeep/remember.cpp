#include "memory/upkeep/remember.hpp"

#include <algorithm>

#include "memory/cold_test/candidate.hpp"
#include "memory/cold_test/judge.hpp"
#include "memory/notes/catalogue.hpp"
#include "memory/notes/lookup.hpp"
#include "memory/notes/memory_index.hpp"
#include "memory/notes/places.hpp"
#include "memory/notes/skeletons.hpp"
#include "memory/notes/state_file.hpp"
#include "memory/upkeep/confirm.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using search::NoteIndex;

constexpr std::size_t kNameBytes = 40;
constexpr std::size_t kDescriptionBytes = 150;

std::string body_of(const RememberRequest& request) {
  std::string body(trim(without_bom(request.text)));
  const std::pair<std::string_view, std::string_view> parts[] = {
      {"Why", request.reason},  {"Trade-off", request.trade_off},   {"Symptom", request.symptom},
      {"Cause", request.cause}, {"Prevention", request.prevention},
  };
  for (const auto& [label, text] : parts)
    if (!trim(text).empty()) body += formatted("\n\n**{}:** {}", label, trim(text));
  std::erase(body, '\r');
  return body;
}

/// What the cold test judges: the body without the labels, which would make any two mistakes look alike.
std::string statement_of(const RememberRequest& request) {
  std::string statement(trim(without_bom(request.text)));
  for (const std::string* part :
       {&request.reason, &request.trade_off, &request.symptom, &request.cause, &request.prevention})
    if (!trim(*part).empty()) statement += "\n\n" + *part;
  return statement;
}

/// The first words, joined with hyphens.
std::string slug_of(std::string_view text) {
  std::string slug;
  while (const std::optional<Word> word = take_word(text)) {
    if (is_one_of(lower(word->text), {"a", "an", "the"})) continue;
    if (!slug.empty() && slug.size() + word->text.size() >= kNameBytes) break;
    if (!slug.empty()) slug += '-';
    for (const std::string_view character : characters_of(word->text))
      if (slug.size() < kNameBytes && !is_one_of(character, {"'", "’", ","}))
        slug += character == "." ? "-" : lower(character);
  }
  // Where letter case does not count, these would be files that mean something else.
  return is_one_of(slug, {"", "memory", "claude", "agents", "index", "decisions", "current-state"}) ? slug + "note"
                                                                                                    : slug;
}

/// The type under which Claude Code files such a memory.
std::string_view client_type(std::string_view kind) {
  return kind == "preference" ? "user" : is_one_of(kind, {"rule", "mistake", "improvement"}) ? "feedback" : "project";
}

/// Keeps the keys that pmm does not set, and without a `kind` the note's own.
Json renewed_fields(const FrontMatter& old, std::string_view name, std::string_view description,
                    const std::string& kind) {
  const std::string own_kind = kind.empty() ? old.text("kind") : kind;
  const std::string own_type = kind.empty() ? old.text("type") : "";
  Json fields = old.fields;
  for (const char* moved : {"type", "kind"}) fields.erase(moved);
  fields["name"] = name;
  fields["description"] = description;
  if (!fields["metadata"].is_object()) fields["metadata"] = Json::object();
  fields["metadata"]["type"] = own_type.empty() ? client_type(own_kind) : own_type;
  fields["metadata"]["kind"] = own_kind.empty() ? "invariant" : own_kind;
  return fields;
}

/// A path in the repository may be a link that someone else chose.
fs::path vetted(const Project& project, const fs::path& path) {
  fs::path full = project.root() / path;
  if (!is_within(full.native(), project.root().native()) && !real_path_inside(project.root(), full.parent_path()))
    return full;
  const std::optional<fs::path> real = real_path_inside(project.root(), full);
  if (!real || ("/" + lower(real->lexically_relative(project.root()).native())).contains("/.git/"))
    fail("{} leads out of the project's files, so nothing was written", path.native());
  return *real;
}

/// The note that `--update` names.
struct Replaced {
  const DocumentFile* document = nullptr;
  ExistingNote note;
  const DocumentFile* index = nullptr;  ///< The `MEMORY.md` of its folder, or of one above.
};

std::optional<Replaced> find_replaced(const NoteIndex& notes, std::span<const DocumentFile> documents,
                                      const RememberRequest& request) {
  const auto passages_of = [&](const DocumentFile& document) {
    return notes.index().passages_of(static_cast<std::size_t>(&document - documents.data()));
  };
  for (const DocumentFile& document : documents) {
    if (document.role != DocumentRole::state) continue;
    for (auto [passage, end] = passages_of(document); passage < end; ++passage)
      if (ExistingNote entry = cold::existing_note(notes, passage); entry.name == request.update)
        return Replaced{&document, std::move(entry)};
  }
  // A name in both folders means the personal note, unless `--shared` is given.
  std::vector<const DocumentFile*> named = memories_named(documents, request.update);
  const auto is_elsewhere = [&](const DocumentFile* memory) { return memory->personal == request.shared; };
  if (!std::ranges::all_of(named, is_elsewhere)) std::erase_if(named, is_elsewhere);
  if (named.empty()) return std::nullopt;
  if (named.size() > 1) fail("'{}' could be {} or {}: give its path", request.update, named[0]->doc, named[1]->doc);
  const DocumentFile& memory = *named[0];
  const auto [first, end] = passages_of(memory);
  return Replaced{&memory,
                  first < end ? cold::existing_note(notes, first) : ExistingNote{memory_name(memory), memory.doc},
                  index_of(memory, documents)};
}

/// The text of a file that is about to be edited, or nothing yet.
std::string editable_text(const fs::path& file) {
  const Document document({}, read_file(file).value_or(""));
  if (!document.problem.empty()) fail("cannot add to {}: {}", file.native(), document.problem);
  return document.source;
}

/// Writes one note. The caller holds the lock.
class Writer {
 public:
  Writer(Project& project, const RememberRequest& request, Remembered& result)
      : project_(project), request_(request), result_(result), body_(body_of(request)) {}

  /// Returns the line of an entry, or 0 for a file of its own.
  std::uint32_t write(const std::optional<Replaced>& replaced) {
    if (replaced ? replaced->document->role == DocumentRole::state : !request_.state.empty())
      return write_entry(replaced);
    const fs::path doc = replaced ? fs::path(replaced->document->doc) : new_path();
    write_memory(doc, replaced && replaced->index != nullptr ? fs::path(replaced->index->doc)
                                                             : doc.parent_path() / kMemoryIndex);
    return 0;
  }

 private:
  std::uint32_t write_entry(const std::optional<Replaced>& replaced) {
    const std::string doc = replaced ? replaced->document->doc : find_model(project_).state_file();
    const fs::path file = vetted(project_, doc);
    std::string source = editable_text(file);
    if (source.empty()) source = skeleton(project_, find_model(project_), "state.md");
    const StateEdit edit =
        replaced ? with_entry_replaced(source, replaced->note.line, body_) : with_entry(source, request_.state, body_);
    if (replaced) result_.backup = keep_copy(project_, doc, source).native();
    replace_file(file, edit.text);
    result_.written = doc;
    result_.name = formatted("{}:{}", doc, edit.line);
    return edit.line;
  }

  fs::path new_path() {
    fs::path folder = find_model(project_).team_memory();
    if (!request_.shared) {
      const AutoMemory memory = auto_memory(project_);
      if (!memory.enabled)
        result_.warnings.emplace_back("auto-memory is switched off, so Claude Code will not load this note");
      folder = memory.folder;
    }
    const std::string slug = slug_of(request_.title.empty() ? request_.text : request_.title);
    for (int number = 1;; ++number) {
      fs::path path = folder / (number == 1 ? slug + ".md" : formatted("{}-{}.md", slug, number));
      if (!is_taken(project_.root() / path)) return path;
    }
  }

  void write_memory(const fs::path& doc, const fs::path& index_doc) {
    const fs::path file = vetted(project_, doc);
    const fs::path index_file = vetted(project_, index_doc);
    const std::string link = doc.lexically_relative(index_doc.parent_path());
    const std::string index = editable_text(index_file);
    const std::optional<std::string> old = read_file(file);
    const FrontMatter front = parse_front_matter(old.value_or(""));
    result_.name = doc.stem();

    const std::string description = one_line(cold::sentences_of(body_).front(), kDescriptionBytes);
    const Json fields = renewed_fields(front, result_.name, description, request_.kind);

    if (old) result_.backup = keep_copy(project_, doc.native(), *old).native();
    replace_file(file, formatted("{}\n{}\n", format_front_matter(fields), body_));
    const std::string line = index_line(
        request_.title.empty() ? title_in(index, link) : std::string_view(request_.title), link, description);
    const std::string updated = with_index_line(index, link, line);
    if (old && !updated.starts_with(index)) keep_copy(project_, kMemoryIndex, index);
    replace_file(index_file, updated);
    result_.written = doc.native();
    if (first_unloaded_line(Document({}, updated)) != 0)
      result_.warnings.push_back(formatted("{}: see `pmm check --derivable`", kIndexLimit));
  }

  Project& project_;
  const RememberRequest& request_;
  Remembered& result_;
  std::string body_;
};

void validate(const RememberRequest& request) {
  if (!request.kind.empty() && !std::ranges::contains(note_kinds(), request.kind))
    fail("there is no kind of note '{}'", request.kind);
  if (!request.state.empty() && !request.kind.empty())
    fail("an entry of current-state.md has no kind: give --state or --kind");
  if (trim(request.text).empty()) fail("the text is empty: give the fact to remember");
}

std::optional<std::string> missing_parts(const RememberRequest& request) {
  if (cold::sentences_of(request.text).size() > 1) return std::nullopt;
  if (request.kind == "decision" && (request.reason.empty() || request.trade_off.empty()))
    return "a decision serves better with its --reason and --trade-off";
  if (request.kind == "mistake" && (request.cause.empty() || request.prevention.empty()))
    return "a mistake serves better with its --symptom, --cause and --prevention";
  return std::nullopt;
}

/// Judges and writes under one lock, so that two writers cannot both store the same fact.
std::uint32_t judge_and_write(Project& project, const RememberRequest& request, const std::string& statement,
                              Remembered& result) {
  const std::vector<DocumentFile> earlier = find_documents(project);
  const search::Corpus corpus(project, earlier);
  const FileLock lock = lock_notes(project);
  const std::vector<DocumentFile> documents = find_documents(project);
  const NoteIndex notes(project, documents);

  const std::optional<Replaced> replaced =
      request.update.empty() ? std::nullopt : find_replaced(notes, documents, request);
  if (!request.update.empty() && !replaced) {
    result.test = {Verdict::reject,
                   {{.ground = Ground::note,
                     .message = formatted("no note is named '{}'; `pmm recall` gives the names", request.update)}}};
    return 0;
  }
  const bool in_flight = replaced ? replaced->document->role == DocumentRole::state : !request.state.empty();
  if (!request.state.empty() && !in_flight)
    fail("'{}' is no entry of current-state.md: give --update without --state", request.update);
  const Scrutiny scrutiny = request.requested || request.kind == "preference" ? Scrutiny::requested
                            : in_flight                                       ? Scrutiny::in_flight
                                                                              : Scrutiny::full;
  result.test = cold::judge(project, corpus, replaced ? nullptr : &notes, statement, scrutiny);
  if (result.test.verdict != Verdict::pass && !request.force) return 0;
  if (replaced && result.test.verdict == Verdict::pass)
    result.test = {.verdict = Verdict::update, .existing = replaced->note};
  return Writer(project, request, result).write(replaced);
}

}  // namespace

std::vector<std::string> note_kinds() {
  return {"invariant", "decision", "mistake", "rule", "improvement", "preference"};
}

Remembered remember(Project& project, const RememberRequest& request) {
  validate(request);
  const std::string statement = statement_of(request);
  if (std::optional<ColdTest> refused = cold::screen(formatted("{}\n{}\n{}", statement, request.title, request.update)))
    return {std::move(*refused)};

  Remembered result;
  const std::uint32_t line = judge_and_write(project, request, statement, result);
  if (!result.written) return result;
  if (const std::optional<std::string> advice = missing_parts(request)) result.warnings.push_back(*advice);
  try {
    confirm(project, *result.written, line);
  } catch (const Error& failure) {
    // The note is safe, and running the command again would only find it there.
    result.warnings.push_back(formatted("its anchors have no baselines yet ({}): run `pmm confirm`", failure.what()));
  }
  return result;
}

}  // namespace pmm
