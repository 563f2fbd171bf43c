// What the constitution, the memory and the state file must each be like.
#include <map>
#include <set>

#include "engine/prose/secrets.hpp"
#include "memory/cached.hpp"
#include "memory/check/rules.hpp"
#include "memory/cold_test/cold_test.hpp"
#include "memory/notes/catalogue.hpp"
#include "memory/notes/memory_index.hpp"
#include "memory/notes/places.hpp"
#include "memory/notes/state_file.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm::rules {
namespace {

using Form = Block::Form;

constexpr long kMaxResidentLines = 150;
bool never(const Changeset& /*changes*/) { return false; }

struct Residence {
  std::size_t lines = 0;
  std::set<std::string> files;
};

/// A constitution file with all that it imports, breadth first as the hops count.
Residence residence_of(const Document& entry, const Reader& read) {
  Residence residence{.files = {entry.doc}};
  std::vector<Document> hop{entry};
  for (int depth = 0; !hop.empty(); ++depth) {
    std::vector<Document> next;
    for (const Document& document : hop) {
      residence.lines += document.loaded_lines().size();
      if (depth == kImportHops || !document.source.contains("@")) continue;
      for (const Mention& mention : find_mentions(document.source, document.blocks))
        if (const auto path = imported_path(document.doc, mention); path && !residence.files.contains(*path))
          if (std::optional<std::string> text = read(*path))
            next.emplace_back(DocumentFile{.doc = *residence.files.insert(*path).first}, std::move(*text));
    }
    hop = std::move(next);
  }
  return residence;
}

bool starts_constitution(Project& project, const Document& document) {
  if (document.role != DocumentRole::constitution) return false;
  const std::string name = lower(name_of(document.doc));
  if (is_one_of(name, {"claude.md", "claude.local.md", "agents.md"})) return true;
  return document.resident && real_path_inside(project.root(), "CLAUDE.md") == document.file;
}

void check_size(Context& context) {
  const auto limit =
      static_cast<std::size_t>(context.project().settings().number("check.max_lines", kMaxResidentLines));
  const Reader read = [&](std::string_view path) { return context.snapshot.read(path); };
  std::vector<std::pair<const Document*, Residence>> long_ones;
  const std::span<const Document> documents = context.notes.documents();
  for (std::size_t at = 0; at < documents.size() && limit > 0; ++at) {
    const auto is_import = [](const Mention& mention) { return mention.setting == Mention::Setting::import; };
    if (!starts_constitution(context.project(), documents[at])) continue;
    Residence residence = std::ranges::any_of(context.notes.reading(at).mentions, is_import)
                              ? residence_of(documents[at], read)
                              : Residence{documents[at].loaded_lines().size()};
    if (residence.lines > limit) long_ones.emplace_back(&documents[at], std::move(residence));
  }
  for (const auto& entry : long_ones) {
    const Document& document = *entry.first;
    const auto includes_it = [&](const auto& other) {
      return other.second.files.contains(document.doc) && other.second.lines > entry.second.lines;
    };
    if (std::ranges::any_of(long_ones, includes_it)) continue;
    const std::vector<std::uint32_t> own = document.loaded_lines();
    const std::size_t imported = entry.second.lines - own.size();
    context.fault("size", document.doc, own.size() > limit ? own[limit] : 1,
                  formatted("{} resident lines{}, over the limit of {}", entry.second.lines,
                            imported > 0 ? formatted(" ({} of them imported)", imported) : "", limit),
                  [&](const Changeset& changes) {
                    const Document earlier(document, changes.read_earlier(document.doc).value_or(""));
                    return changes.is_tracked(document) && residence_of(earlier, changes.read_earlier).lines <= limit;
                  });
  }
}

void check_secrets(Context& context, const Document& document) {
  // Most notes have none, and compiling the patterns takes a good part of a check.
  const auto count = [&] { return std::uint64_t{find_secrets(document.source).size()}; };
  if (cached(context.project().store(kNotesStore), "secrets" + pack(hash_of(document.doc)), hash_of(document.source),
             count) == 0)
    return;
  for (const Secret& secret : find_secrets(document.source)) {
    const std::string_view value = std::string_view(document.source).substr(secret.start, secret.end - secret.start);
    context.fault("secret", document.doc, secret.line,
                  formatted("this looks like a secret ({}): say where it is kept instead, and rotate it", secret.kind),
                  [&](const Changeset& changes) {
                    return changes.is_tracked(document) &&
                           !changes.read_earlier(document.doc).value_or("").contains(value);
                  });
  }
}

void check_trees(Context& context, const Document& document, const Reading& reading) {
  constexpr std::size_t kEntriesOfAMap = 3;
  std::map<std::uint32_t, std::size_t> entries;
  for (const Mention& mention : reading.mentions)
    if (mention.setting == Mention::Setting::tree && ++entries[mention.block] == kEntriesOfAMap)
      context.warn("file-tree", document.doc, document.blocks[mention.block].line,
                   "a file tree goes stale, and `pmm map` derives it: keep only what the code cannot show");
}

void check_memory_index(Context& context, const Document& index, const Reading& reading) {
  for (const Mention& mention : reading.mentions) {
    const fs::path target = fs::path(index.file).parent_path() / mention.path;
    if (std::error_code ignored; is_between_notes(index, mention) && !fs::exists(target, ignored))
      context.fault("dangling", index.doc, mention.line,
                    formatted("this line is dangling: there is no {}", mention.path), never);
  }
  if (const std::uint32_t line = index.resident ? first_unloaded_line(index) : 0; line != 0)
    context.fault("size", index.doc, line, formatted("{}, and stops before this line", kIndexLimit), never);
}

void check_state(Context& context, const Document& state) {
  const auto warn = [&](std::uint32_t line, std::string message) {
    context.warn("state", state.doc, line, std::move(message));
  };
  const std::vector<Verification> verifications = find_verifications(state);
  if (verifications.empty()) warn(1, "there is no `Last verified: YYYY-MM-DD` line");
  for (const Verification& verification : verifications) {
    if (verification.date.empty()) warn(verification.line, "`Last verified` needs a date, as YYYY-MM-DD");
    if (&verification != verifications.data())
      warn(verification.line, "a second `Last verified` date: keep only the latest");
  }

  static const Pattern hash(
      R"((?:^|[\s(`@\[]|[^\x00-\x7F])([0-9a-f]{7,12}|[0-9a-f]{40})(?:$|[\s)`\],.;:]|[^\x00-\x7F]))", Pattern::bytes);
  static const Pattern dated(R"(^\W*20\d\d[-/.]\d\d?[-/.]\d\d?)", Pattern::bytes);
  constexpr int kEntriesOfALog = 3;
  int dated_entries = 0;
  for (const Block& block : state.blocks) {
    if (block.form == Form::comment || block.form == Form::code || block.form == Form::front_matter) continue;
    const std::string text = block.text(state.source);
    if (text.find("~~") != text.rfind("~~")) warn(block.line, "a struck-out entry: delete what no longer holds");
    if (const auto match = hash.find(text);
        match && std::ranges::any_of(match->at(1), is_letter) && std::ranges::any_of(match->at(1), is_digit))
      warn(block.line, "a commit hash: state the fact, since git keeps the history");
    if (dated.occurs_in(text) && ++dated_entries == kEntriesOfALog)
      warn(block.line, "a running log: keep what holds now, since git keeps the history");
  }
}

void check_model(Context& context) {
  const Model model = find_model(context.project());
  if (!model.exists) return;
  if (!context.snapshot.read(model.state_file()) && is_initialised(context.project().workspace()))
    context.warn("state", model.state_file(), 1, "this file is missing: `pmm init` creates it");
  const std::span<const Document> documents = context.notes.documents();
  const auto points = [&](const Document& document) {
    return document.resident && (document.source.contains(model.folder) || is_within(document.doc, model.folder));
  };
  const auto is_state = [](const Document& document) { return document.role == DocumentRole::state; };
  if (std::ranges::any_of(documents, points) || std::ranges::none_of(documents, is_state)) return;
  const auto entry = std::ranges::find_if(documents, [&](const Document& document) {
    return document.resident && starts_constitution(context.project(), document);
  });
  context.warn(
      "pointer", entry == documents.end() ? "CLAUDE.md" : entry->doc, 1,
      formatted("nothing points a new session to the model folder: add a line that names `{}/`", model.project_folder));
}

}  // namespace

std::vector<Orphan> find_orphans(Project& project, const anchors::Reconciliation& notes) {
  std::vector<Orphan> orphans;
  const std::span<const Document> documents = notes.documents();
  if (std::ranges::count(documents, DocumentRole::memory, &Document::role) == 0) return orphans;
  std::set<fs::path> folders;
  for (const fs::path& folder : {auto_memory(project).folder, project.root() / find_model(project).team_memory()})
    if (std::error_code ignored; fs::exists(folder, ignored)) folders.insert(fs::canonical(folder, ignored));

  for (const fs::path& folder : folders) {
    const fs::path index = folder / kMemoryIndex;
    std::set<std::string> listed;
    std::string_view text;
    if (const auto found = std::ranges::find(documents, index.native(), &Document::file); found != documents.end()) {
      if (!found->problem.empty()) continue;
      text = found->source;
      for (const Mention& mention : notes.reading(found - documents.begin()).mentions)
        listed.insert(join_path("", mention.path).value_or(""));
    }
    for (const Document& document : documents) {
      if (document.role != DocumentRole::memory || !is_within(document.file, folder.native())) continue;
      std::string name(relative_to(folder.native(), document.file));
      if (!listed.contains(name) && !text.contains("(" + name + ")") && !text.contains("<" + name + ">"))
        orphans.push_back({&document, index, std::move(name)});
    }
  }
  return orphans;
}

void check_artifacts(Context& context) {
  const std::span<const Document> documents = context.notes.documents();
  for (std::size_t at = 0; at < documents.size(); ++at) {
    const Document& document = documents[at];
    if (!document.problem.empty())
      context.fault("unreadable", document.doc, 1, "not checked: " + document.problem, never);
    if (!document.front.error.empty())
      context.warn("frontmatter", document.doc, 1,
                   formatted("the frontmatter is not valid YAML ({})", document.front.error));
    check_secrets(context, document);
    if (document.role == DocumentRole::constitution) check_trees(context, document, context.notes.reading(at));
    if (document.role == DocumentRole::memory_index) check_memory_index(context, document, context.notes.reading(at));
    if (document.role == DocumentRole::state && document.problem.empty()) check_state(context, document);
  }
  for (const Orphan& orphan : find_orphans(context.project(), context.notes))
    context.fault("orphan", orphan.document->doc, 1,
                  "this memory is an orphan: it has no line in MEMORY.md, so no session will find it", never);
  check_size(context);
  check_model(context);
}

void check_derivable(Context& context) {
  constexpr std::size_t kQuoteBytes = 200;
  for (const DerivableNote& note : derivable_notes(context.project())) {
    const Reason& reason = note.reasons.front();
    const std::string source = reason.file.empty() ? reason.commit : formatted("{}:{}", reason.file, reason.line);
    context.warn("derivable", note.doc, note.line, reason.message,
                 source.empty() ? "" : formatted("{}: {}", source, one_line(reason.quote, kQuoteBytes)));
  }
}

}  // namespace pmm::rules
