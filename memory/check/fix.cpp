#include "memory/check/fix.hpp"

#include <map>

#include "engine/prose/lines.hpp"
#include "engine/prose/secrets.hpp"
#include "engine/prose/spelling.hpp"
#include "memory/anchors/baselines.hpp"
#include "memory/anchors/history/parsed_source.hpp"
#include "memory/check/rules.hpp"
#include "memory/notes/catalogue.hpp"
#include "memory/notes/memory_index.hpp"
#include "memory/notes/places.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using anchors::Verdict;
using Setting = Mention::Setting;

/// The successor in the manner in which the old path was written; nothing if it cannot be written there.
std::optional<std::string> respell_path(anchors::Snapshot& snapshot, const Verdict& verdict,
                                        const std::string& successor) {
  const Mention& mention = *verdict.mention;
  const std::string& former = verdict.link.file;
  if (successor.find_first_of(mention.setting == Setting::code ? "`\n#" : "`\n# ()") != std::string::npos)
    return std::nullopt;
  if (mention.setting == Setting::tree) {
    const bool stays = folder_of(successor) == folder_of(former) && mention.text.starts_with(name_of(former));
    return stays ? std::optional<std::string>(name_of(successor)) : std::nullopt;
  }
  if (mention.path.starts_with('/')) {
    const bool whole = mention.path.ends_with("/" + former);
    return mention.path.substr(0, whole ? mention.path.size() - former.size() : 1) + successor;
  }
  const std::string_view own_folder = folder_of(verdict.document->doc);
  const bool must_be_relative = mention.setting == Setting::link || mention.setting == Setting::import ||
                                mention.path.starts_with("../") || mention.path.starts_with("./");

  const std::string dot = mention.path.starts_with("./") ? "./" : "";
  if (must_be_relative && join_path(own_folder, mention.path) == former) {
    const std::string relative = fs::path("/" + successor).lexically_relative("/" + std::string(own_folder));
    return relative.starts_with("../") ? relative : dot + relative;
  }
  const std::string_view written = std::string_view(mention.path).substr(dot.size());
  const std::string base = former.ends_with(written) ? former.substr(0, former.size() - written.size()) : "";
  const bool stays_short =
      successor.starts_with(base) && snapshot.places().ending_in(successor.substr(base.size())).size() == 1;
  if (!stays_short && mention.text.starts_with("@/")) return std::nullopt;  // The alias does not reach there.
  return dot + (stays_short ? successor.substr(base.size()) : successor);
}

/// Replaces the parts of a written name, from its last, with those of the successor that differ.
bool respell_symbol(std::string& text, std::size_t from, std::string_view written, std::string_view former,
                    std::string_view successor) {
  std::size_t end = std::min(text.find_first_of("(=<", from), text.size());
  for (; !written.empty() && last_part(written) == last_part(former); written = qualifier_of(written)) {
    const std::size_t at = std::string_view(text).substr(0, end).rfind(last_part(written));
    if (successor.empty() || at == std::string::npos || at < from) return false;
    text.replace(at, last_part(written).size(), last_part(successor));
    end = at;
    former = qualifier_of(former);
    successor = qualifier_of(successor);
  }
  return true;
}

std::optional<std::string> respell_stale(anchors::Snapshot& snapshot, const Verdict& verdict,
                                         const anchors::Fate& fate) {
  const Mention& mention = *verdict.mention;
  std::string text = mention.text;
  std::size_t symbol_start = 0;
  if (fate.symbol.empty() || mention.is(Mention::attached)) {
    const std::string_view old = mention.setting == Setting::tree ? name_of(mention.path) : mention.path;
    const std::size_t at = text.find(old);
    const std::optional<std::string> path =
        fate.file == verdict.link.file ? std::string(old) : respell_path(snapshot, verdict, fate.file);
    if (at == std::string::npos || !path || text.contains("{")) return std::nullopt;
    text.replace(at, old.size(), *path);
    symbol_start = at + path->size();
  }
  if (fate.symbol.empty()) return text;
  if (!verdict.link.symbol ||
      !respell_symbol(text, symbol_start, mention.symbol, verdict.link.symbol->qualified, fate.symbol))
    return std::nullopt;
  // A module's name in front of the symbol may no longer fit.
  const std::vector<Mention> respelled = read_token(text, Setting::code);
  const bool fits = respelled.size() == 1 && anchors::answers_to(respelled[0].symbol, {fate.file, fate.symbol});
  return fits ? std::optional(text) : std::nullopt;
}

/// `file#Symbol` for the symbol that was on that line when the note was written, if the file still has it.
std::optional<std::string> respell_line_number(anchors::History& history, const Verdict& verdict) {
  const Mention& mention = *verdict.mention;
  if (verdict.link.ambiguous || mention.setting == Setting::link || mention.setting == Setting::command)
    return std::nullopt;
  const bool dated = !verdict.authorship->saved;
  const std::string then =
      history.read(history.as_of(verdict.link.file, dated ? verdict.written() : history.now())).value_or("");
  const anchors::ParsedSource source(verdict.link.file, then);
  if (source.outline().symbols.empty()) return std::nullopt;
  const Symbol* symbol = &source.outline().symbol_at(mention.target_line);
  while (symbol->is(Symbol::local)) symbol = &source.outline().symbols[symbol->parent];
  if (symbol->kind == Kind::file || symbol->kind == Kind::module) return std::nullopt;

  const std::string text = mention.path + "#" + source.outline().qualified(*symbol);
  const std::vector<Mention> respelled = read_token(text, Setting::code);
  const bool holds = respelled.size() == 1 && verdict.linker->link(respelled[0]).is_watched();
  return holds ? std::optional(text) : std::nullopt;
}

/// Replacements by where they start.
using Edits = std::map<std::uint32_t, std::pair<Span, std::string>>;

/// In "`Symbol` in `file`", a symbol that moved takes the file's mention along, unless the note says more of that file.
void move_named_file(anchors::Snapshot& snapshot, std::span<const Verdict> verdicts, std::size_t at,
                     const anchors::Fate& fate, Edits& edits) {
  const Verdict& verdict = verdicts[at];
  if (at + 1 == verdicts.size() || verdicts[at + 1].stale || verdicts[at + 1].mention->path != verdict.mention->path)
    return;
  if (at > 0 && verdicts[at - 1].passage == verdict.passage && verdicts[at - 1].link.file == verdict.link.file) return;
  const Verdict& file = verdicts[at + 1];
  if (auto text = respell_stale(snapshot, file, {.file = fate.file}); text && *text != file.mention->text)
    edits[file.mention->span.start] = {file.mention->span, std::move(*text)};
}

std::map<const Document*, Edits> plan_edits(anchors::Snapshot& snapshot, anchors::Reconciliation& notes) {
  std::map<const Document*, Edits> edits;
  const std::span<const Verdict> verdicts = notes.verdicts();
  for (std::size_t at = 0; at < verdicts.size(); ++at) {
    const Verdict& verdict = verdicts[at];
    const Mention& mention = *verdict.mention;
    if (verdict.document->role == DocumentRole::journal) continue;
    std::optional<std::string> text;
    if (verdict.fate && verdict.is_fixable()) {
      text = respell_stale(snapshot, verdict, *verdict.fate);
      if (mention.is(Mention::joined) && !mention.is(Mention::attached))
        move_named_file(snapshot, verdicts, at, *verdict.fate, edits[verdict.document]);
    } else if (!verdict.stale && mention.target_line != 0) {
      text = respell_line_number(notes.history(), verdict);
    }
    if (text && *text != mention.text) edits[verdict.document][mention.span.start] = {mention.span, std::move(*text)};
  }
  return edits;
}

Repair apply(const Document& document, const Edits& edits) {
  Repair repair{document.doc, document.file, document.source};
  std::uint32_t copied = 0;
  for (const auto& [start, edit] : edits) {
    if (start < copied) continue;
    repair.after.append(Span{copied, start}.in(document.source)).append(edit.second);
    copied = edit.first.end;
    ++repair.changes;
  }
  repair.after.append(document.source, copied);
  return repair;
}

void index_orphans(Project& project, const anchors::Reconciliation& notes, std::vector<Repair>& repairs) {
  for (const rules::Orphan& orphan : rules::find_orphans(project, notes)) {
    auto repair = std::ranges::find(repairs, orphan.index, &Repair::file);
    if (repair == repairs.end()) {
      if (fs::is_symlink(orphan.index)) continue;
      const std::string text = read_file(orphan.index).value_or("");
      const std::string& doc = orphan.document->doc;
      repair = repairs.insert(
          repair, {doc.substr(0, doc.size() - orphan.name.size()).append(kMemoryIndex), orphan.index, text, text});
    }
    const Document& memory = *orphan.document;
    const auto body =
        std::ranges::find_if(memory.blocks, [](const Block& block) { return block.form != Block::Form::front_matter; });
    std::string title = memory.front.text("name");
    std::string cue = memory.front.text("description");
    if (title.empty()) title = stem_of(orphan.name);
    if (cue.empty() && body != memory.blocks.end()) cue = body->text(memory.source);
    append_line(repair->after, index_line(mask_secrets(title), orphan.name, mask_secrets(cue)));
    ++repair->changes;
  }
}

/// A rewritten note would count as freshly written. Nobody has read it against the code, so what had changed stays so.
void keep_changes_open(const anchors::Snapshot& snapshot, const anchors::Reconciliation& notes,
                       std::span<const Repair> repairs) {
  anchors::Baselines baselines = anchors::Baselines::read(snapshot);
  std::map<std::string_view, std::multimap<std::uint32_t, const Verdict*>> changed;
  for (const Verdict& verdict : notes.verdicts())
    if (verdict.changed) changed[verdict.document->doc].emplace(verdict.mention->line, &verdict);
  for (const Repair& repair : repairs) {
    const auto own = changed.find(repair.doc);
    if (own == changed.end()) continue;
    const Reading reading = read_mentions(Document(*own->second.begin()->second->document, repair.after));
    for (std::size_t at = 0; at < reading.mentions.size(); ++at) {
      const Mention& mention = reading.mentions[at];
      for (auto [entry, end] = own->second.equal_range(mention.line); entry != end; ++entry)
        if (const Verdict& old = *entry->second;
            old.mention->symbol == mention.symbol && old.passage->note != reading.passage_of(at).note)
          baselines.own.add({repair.doc, mention.symbol, reading.passage_of(at).note, old.baseline});
    }
  }
  baselines.save(snapshot.project());
}

}  // namespace

std::vector<Repair> fix(Project& project, Writing writing) {
  anchors::Snapshot snapshot(project);
  anchors::Reconciliation notes(snapshot, read_documents(find_documents(project)));
  std::vector<Repair> repairs;
  for (const auto& [document, edits] : plan_edits(snapshot, notes))
    if (!edits.empty()) repairs.push_back(apply(*document, edits));
  index_orphans(project, notes, repairs);
  notes.save();
  if (writing == Writing::dry_run || repairs.empty()) return repairs;

  const FileLock lock = lock_notes(project);
  for (const Repair& repair : repairs)
    if (read_file(repair.file).value_or("") != repair.before)
      fail("{} changed while it was being checked: run this again", repair.doc);
  keep_changes_open(snapshot, notes, repairs);
  for (const Repair& repair : repairs) replace_file(repair.file, repair.after);
  return repairs;
}

}  // namespace pmm
