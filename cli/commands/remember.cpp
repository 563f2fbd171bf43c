// cold-test, remember and recall.

#include <cmath>

#include "cli/command.hpp"
#include "cli/page.hpp"
#include "memory/cold_test/cold_test.hpp"
#include "memory/notes/state_file.hpp"
#include "memory/search/recall.hpp"
#include "memory/upkeep/remember.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Form = Parameter::Form;

constexpr std::size_t kNoteBytes = 700;

std::string text_argument(const Arguments& arguments) {
  const std::string text = arguments.text("text");
  return text == "-" ? standard_input("the text", kMaxCandidateBytes) : text;
}

Json reasons_json(const std::vector<Reason>& reasons) {
  Json list = Json::array();
  for (const Reason& reason : reasons) {
    Json& item = list.emplace_back(Json{{"rule", to_string(reason.ground)},
                                        {"file", reason.file.empty() ? Json() : Json(reason.file)},
                                        {"line", reason.file.empty() ? Json() : Json(reason.line)},
                                        {"quote", reason.quote}});
    if (!reason.commit.empty()) item["commit"] = reason.commit;
    if (!reason.message.empty()) item["message"] = reason.message;
  }
  return list;
}

Json home_json(const Home& home) {
  switch (home.place) {
    case Home::Place::comment:
      return {{"place", "comment"}, {"file", home.file}, {"line", home.line}, {"symbol", home.symbol}};
    case Home::Place::state: return {{"place", "state"}, {"section", home.section}};
    default: return {{"place", "memory"}};
  }
}

Json test_json(const ColdTest& test) {
  Json existing;
  if (const std::optional<ExistingNote>& note = test.existing)
    existing = {{"name", note->name}, {"doc", note->doc}, {"line", note->line}, {"text", note->text}};
  return {{"verdict", to_string(test.verdict)},
          {"reasons", reasons_json(test.reasons)},
          {"existing", existing},
          {"nearest", reasons_json(test.nearest)},
          {"home", test.home ? home_json(*test.home) : Json()}};
}

std::vector<std::string> reason_lines(const std::vector<Reason>& reasons) {
  std::vector<std::string> lines;
  for (const Reason& reason : reasons) {
    const std::string place = !reason.file.empty()     ? formatted("{}:{} ", reason.file, reason.line)
                              : !reason.commit.empty() ? formatted("commit {:.10} ", reason.commit)
                                                       : "";
    std::string& line =
        lines.emplace_back(trim(formatted("{}[{}] {}", place, to_string(reason.ground), reason.message)));
    if (!reason.quote.empty()) line += "\n  > " + reason.quote;
  }
  return lines;
}

std::string home_line(const Home& home) {
  switch (home.place) {
    case Home::Place::comment:
      return formatted("Best home: a comment at {}:{}, on `{}`.", home.file, home.line, home.symbol);
    case Home::Place::state:
      return formatted("Best home: current-state.md, with `pmm remember --state {}`.", home.section);
    default: return "Best home: memory.";
  }
}

std::string verdict_line(const ColdTest& test) {
  if (test.verdict == Verdict::pass) return "pass: no evidence against it";
  if (!test.existing) return "reject:";
  if (test.existing->name.empty())
    return formatted("update: edit the note at {}:{}", test.existing->doc, test.existing->line);
  return formatted("update: replace the note with `pmm remember --update {} TEXT`", shell_quote(test.existing->name));
}

Page test_page(const Arguments& arguments, const ColdTest& test) {
  Page page(arguments);
  if (test.reasons.empty()) page.line(verdict_line(test));
  page.list(verdict_line(test) + (test.verdict == Verdict::pass ? " as a whole, but the code contradicts a part" : ""),
            reason_lines(test.reasons));
  if (test.home) page.line(home_line(*test.home));
  page.list("Nearest passages:", reason_lines(test.nearest));
  return page;
}

Reply run_cold_test(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const Scrutiny scrutiny = arguments.has("requested") ? Scrutiny::requested : Scrutiny::full;
  const ColdTest test = cold_test(invocation.project(), text_argument(arguments), scrutiny);
  return {[&arguments, test] { return test_page(arguments, test).text(); }, [test] { return test_json(test); },
          test.verdict == Verdict::reject ? 1 : 0};
}

std::string remembered_text(const Arguments& arguments, const Remembered& result) {
  if (!result.written) {
    Page page = test_page(arguments, result.test);
    page.line("Nothing was written.");
    return page.text();
  }
  Page page(arguments);
  page.line(formatted("{} {}", result.backup ? "Replaced" : "Wrote",
                      result.name.starts_with(*result.written) ? result.name : *result.written));
  if (result.backup) page.line("The old text is in " + *result.backup);
  page.list(result.test.verdict == Verdict::pass ? "The code contradicts a part of it:" : "Forced, in spite of:",
            reason_lines(result.test.reasons));
  if (const std::optional<Home>& home = result.test.home; home && home->place == Home::Place::comment)
    page.line(home_line(*home));
  for (const std::string& warning : result.warnings) page.line("Note: " + warning);
  return page.text();
}

Reply run_remember(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const Remembered result = remember(invocation.project(), {.text = text_argument(arguments),
                                                            .kind = arguments.text("kind"),
                                                            .title = arguments.text("title"),
                                                            .reason = arguments.text("reason"),
                                                            .trade_off = arguments.text("trade-off"),
                                                            .symptom = arguments.text("symptom"),
                                                            .cause = arguments.text("cause"),
                                                            .prevention = arguments.text("prevention"),
                                                            .state = arguments.text("state"),
                                                            .update = arguments.text("update"),
                                                            .shared = arguments.has("shared"),
                                                            .requested = arguments.has("requested"),
                                                            .force = arguments.has("force")});
  const auto json = [result] {
    Json answer = test_json(result.test);
    answer["written"] = result.written ? Json(*result.written) : Json();
    if (result.written) answer["name"] = result.name;
    if (result.backup) answer["backup"] = *result.backup;
    answer["warnings"] = result.warnings;
    return answer;
  };
  return {[&arguments, result] { return remembered_text(arguments, result); }, json, result.written ? 0 : 1};
}

std::string recalled_text(const RecalledNote& note) {
  std::vector<std::string_view> labels;
  if (note.status != "ok")
    labels.push_back(note.status == "changed" ? std::string_view("code changed since") : note.status);
  if (!note.kind.empty()) labels.push_back(note.kind);
  if (!note.why.empty()) labels.push_back(note.why);
  return formatted("{}:{}{}\n  {}", note.doc, note.line, labels.empty() ? "" : formatted(" [{}]", joined(labels, "; ")),
                   one_line(note.text, kNoteBytes));
}

Json recalled_json(const RecalledNote& note) {
  return {{"doc", note.doc},   {"line", note.line}, {"text", note.text}, {"status", note.status},
          {"name", note.name}, {"kind", note.kind}, {"why", note.why},   {"score", std::round(note.score * 100) / 100}};
}

Reply run_recall(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const auto notes = std::make_shared<std::vector<RecalledNote>>(
      recall(invocation.project(), {arguments.all("words"), arguments.all("kind")}));
  const auto text = [&arguments, notes] {
    Page page(arguments);
    if (notes->empty()) page.line("No note matches.");
    page.list("", notes->size(), [&](std::size_t index) { return recalled_text((*notes)[index]); });
    return page.text();
  };
  const auto json = [&arguments, notes] {
    return Json{{"total", notes->size()}, {"notes", json_list(arguments, *notes, recalled_json)}};
  };
  return {text, json, notes->empty() ? 1 : 0};
}

}  // namespace

Commands remember_commands() {
  const Parameter text{"text", Form::positional, "The fact, or - to read it from standard input", "TEXT", true};
  const Parameter requested{"requested", Form::flag, "The user asked for it: check only for secrets and duplicates"};
  return {
      {"cold-test",
       Group::notes,
       "Judge whether a fact is worth a note, with evidence",
       {text, requested},
       {"pmm cold-test 'The gateway drops idle connections after 90 seconds'"},
       run_cold_test},
      {"remember",
       Group::notes,
       "Write a note if it passes the cold test",
       {text,
        {"kind", Form::option, "What sort of note it is", "KIND", false, note_kinds()},
        {"title", Form::option, "Its title, which gives it its name", "TITLE"},
        {"reason", Form::option, "Why a decision was taken", "TEXT"},
        {"trade-off", Form::option, "What a decision gave up", "TEXT"},
        {"symptom", Form::option, "How a mistake showed", "TEXT"},
        {"cause", Form::option, "What caused a mistake", "TEXT"},
        {"prevention", Form::option, "How to avoid a mistake", "TEXT"},
        {"state", Form::option, "Add it to this section of current-state.md", "SECTION", false, state_sections()},
        {"shared", Form::flag, "Write to the team's tracked folder"},
        {"update", Form::option, "Replace this note, and keep its old text aside", "NAME"},
        requested,
        {"force", Form::flag, "Write it whatever the verdict, unless it holds a secret"}},
       {"pmm remember --kind rule 'Never run migrations on Fridays: nobody is on call'",
        "pmm remember --state workarounds '`Cart.retry` stays until the gateway is upgraded'"},
       run_remember},
      {"recall",
       Group::notes,
       "Find the notes on some words, files or symbols",
       {{"words", Form::positionals, "Words, files and symbols; with none, every note", "WORDS|FILE|SYMBOL"},
        {"kind", Form::options, "Only notes of this kind", "KIND", false, note_kinds()}},
       {"pmm recall Cart.total", "pmm recall gateway timeout", "pmm recall --kind rule"},
       run_recall},
  };
}

}  // namespace pmm
