// Findings about anchors: stale, changed, all gone, or given by line number.
#include <unordered_map>

#include "engine/prose/secrets.hpp"
#include "memory/anchors/baselines.hpp"
#include "memory/anchors/history/parsed_source.hpp"
#include "memory/check/rules.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::rules {
namespace {

using anchors::Verdict;

std::string what_happened(const anchors::History& history, const Verdict& verdict, const Anchor& anchor) {
  const bool explained = verdict.fate && verdict.fate->moment != anchors::kUnknownMoment;
  const std::string when = explained ? " " + history.describe(verdict.fate->moment) : "";
  if (anchor.status != Status::missing)
    return formatted("`{}` {}{} to {}{}", anchor.text, verdict.fate && verdict.fate->certain ? "" : "probably ",
                     anchor.status == Status::moved ? "moved" : "was renamed", anchor.now, when);
  if (!explained && anchor.file.empty()) return formatted("`{}` is missing: nothing defines it any more", anchor.text);
  if (!explained)
    return formatted(
        "`{}` is missing: {}", anchor.text,
        history.snapshot().find(anchor.file) ? anchor.file + " defines no such symbol" : "there is no such file");
  const bool adds_nothing = anchor.text.contains(anchor.file);
  const std::string origin = adds_nothing            ? "removed"
                             : anchor.symbol.empty() ? anchor.file + " was removed"
                                                     : "removed from " + anchor.file;
  return formatted("`{}` is missing: {}{}", anchor.text, origin, when);
}

void report_stale(Context& context, const Verdict& verdict) {
  const Document& document = *verdict.document;
  std::string message = what_happened(context.notes.history(), verdict, verdict.anchor());
  const bool is_log = document.role == DocumentRole::journal;
  if (!verdict.certain || is_log)
    return context.warn("anchor", document.doc, verdict.mention->line, std::move(message));
  context.fault("anchor", document.doc, verdict.mention->line, std::move(message), [&](const Changeset& changes) {
    return verdict.fate && changes.includes(verdict.fate->moment) && changes.is_tracked(document);
  });
}

/// A few of the lines that only one of two texts has, marked with `-` and `+`.
std::string sample_of_changes(std::string_view before, std::string_view after) {
  constexpr std::size_t kLines = 3;
  constexpr std::size_t kLineBytes = 120;
  std::string sample;
  const auto add_own_lines = [&](char mark, std::string_view text, std::string_view other) {
    std::unordered_map<std::string_view, int> shared;
    for (const std::string_view line : lines_of(other)) ++shared[trim(line)];
    std::size_t count = 0;
    for (const std::string_view line : lines_of(text))
      if (--shared[trim(line)] < 0 && !is_one_of(trim(line).substr(0, 2), {"", "//", "# ", "* ", "/*", "*/"}) &&
          ++count <= kLines)
        sample += formatted("{} {}\n", mark, one_line(line, kLineBytes));
    if (count > kLines) sample += formatted("{} … {} more\n", mark, count - kLines);
  };
  add_own_lines('-', before, after);
  add_own_lines('+', after, before);
  return sample;
}

/// The symbol's text at its baseline: from the cache, or else from the latest version that has that fingerprint.
std::optional<std::string> baseline_text(const anchors::History& history, Hash baseline, const Anchor& anchor) {
  constexpr std::size_t kMaxVersions = 10;
  if (auto text = anchors::text_of_fingerprint(history.snapshot().project(), baseline)) return text;
  const std::vector<const anchors::Revision*> revisions = history.revisions_of(anchor.file);
  for (std::size_t back = 1; back <= std::min(revisions.size(), kMaxVersions); ++back) {
    const std::string bytes = history.read(history.before(*revisions[revisions.size() - back])).value_or("");
    const anchors::ParsedSource source(anchor.file, bytes);
    if (source.fingerprint(anchor.symbol) == baseline) return source.text(anchor.symbol);
  }
  return std::nullopt;
}

void report_changed(Context& context, const Verdict& verdict) {
  const anchors::History& history = context.notes.history();
  const Anchor anchor = verdict.anchor();
  const std::vector<const anchors::Revision*> revisions = history.revisions_of(anchor.file);
  if (context.changes && (revisions.empty() || !context.changes->includes(revisions.back()->moment))) return;

  const std::string change = history.remembered(formatted("change {} {}", verdict.baseline, verdict.code), [&] {
    const std::optional<std::string> before = baseline_text(history, verdict.baseline, anchor);
    const std::string bytes = context.snapshot.read(anchor.file).value_or("");
    const std::string after = anchors::ParsedSource(anchor.file, bytes).text(anchor.symbol);
    // Masked whole, since one line of a key, or one cut short, no longer looks like a secret.
    return before ? sample_of_changes(mask_secrets(*before), mask_secrets(after)) : "";
  });
  context.warn("changed", anchor.doc, anchor.line,
               formatted("`{}` ({}:{}) has changed since this note was written or confirmed", anchor.text, anchor.file,
                         verdict.link.symbol ? verdict.link.symbol->line : 1),
               formatted("note: {}\n{}", one_line(verdict.passage->excerpt, 200), change));
}

/// `note` holds the verdicts of one note.
void report_if_orphaned(Context& context, std::span<const Verdict> note) {
  const Document& document = *note[0].document;
  const auto is_missing = [](const Verdict& verdict) { return verdict.anchor().status == Status::missing; };
  if (document.role == DocumentRole::memory_index || !std::ranges::all_of(note, is_missing)) return;
  const bool is_file = document.role == DocumentRole::memory;
  const std::string name =
      is_file ? std::string(name_of(document.doc)) : formatted("{}:{}", document.doc, note[0].passage->line);
  // In a constitution, a line's only anchor has been reported already.
  if (is_file || document.role == DocumentRole::state || note.size() > 1)
    context.warn(
        "orphaned", document.doc, note[0].passage->line,
        formatted(
            "this note is orphaned from the code, since all that it names is gone: rewrite it, or run `pmm forget {}`",
            shell_quote(name)));
}

}  // namespace

void check_anchors(Context& context) {
  const std::span<const Verdict> verdicts = context.notes.verdicts();
  std::size_t note = 0;
  for (std::size_t at = 0; at < verdicts.size(); ++at) {
    const Verdict& verdict = verdicts[at];
    if (!verdict.is_in_note_of(verdicts[note])) note = at;
    if (verdict.passage->history) continue;
    if (verdict.stale) report_stale(context, verdict);
    if (verdict.changed) report_changed(context, verdict);
    if (verdict.mention->target_line != 0 && !verdict.stale && verdict.document->role != DocumentRole::journal)
      context.warn("line-number", verdict.document->doc, verdict.mention->line,
                   formatted("`{}` will drift as the file is edited: name the symbol instead", verdict.mention->text));
    const bool ends_note = at + 1 == verdicts.size() || !verdicts[at + 1].is_in_note_of(verdict);
    if (ends_note && verdict.stale) report_if_orphaned(context, verdicts.subspan(note, at + 1 - note));
  }
}

}  // namespace pmm::rules
