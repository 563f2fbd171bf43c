// `pmm runbook` and `pmm audit`.

#include "cli/delegation/answers.hpp"
#include "cli/page.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workflow/audit.hpp"
#include "workflow/runbook.hpp"
#include "workflow/task/task.hpp"

namespace pmm {
namespace {

constexpr std::size_t kAuditDays = 14;

Json entry_json(const RunbookEntry& entry) {
  return {{"kind", entry.kind}, {"name", entry.name}, {"value", entry.value}, {"note", entry.note}};
}

std::string entry_line(const RunbookEntry& entry) {
  return formatted("{} {}: {}{}", entry.kind, entry.name, entry.value, entry.note.empty() ? "" : "\n  " + entry.note);
}

Json score_json(const std::optional<std::size_t>& score) { return score ? Json(*score) : Json(); }

std::string audit_text(const Audit& audit, const Arguments& arguments) {
  Page page(arguments);
  const std::optional<std::size_t> total = audit.score();
  page.line(total ? formatted("Score: {} of 100", *total) : "No score: the logs show no work in this time.");
  for (const AuditPart& part : audit.parts) {
    const std::optional<std::size_t> score = part.score();
    page.line(score ? formatted("{}: {} ({} of {} {})", part.name, *score, part.occasions - part.lapses.size(),
                                part.occasions, part.question)
                    : part.name + ": nothing to judge");
    page.list("", part.lapses.size(), [&part](std::size_t index) { return "  " + part.lapses[index]; });
  }
  if (!audit.sprint) return page.text();
  const SprintReview& sprint = *audit.sprint;
  const auto ids = [](const std::vector<std::string>& tasks) {
    return tasks.empty() ? "0" : formatted("{} ({})", tasks.size(), some_of(tasks, 10));
  };
  page.line(formatted("Sprint {}: planned {}, done {}, cancelled {}, reworked {}, {}", sprint.label,
                      ids(sprint.planned), ids(sprint.done), ids(sprint.cancelled), ids(sprint.reworked),
                      counted(sprint.scope_changes.size(), "scope change")));
  page.list("Scope changes:", sprint.scope_changes);
  return page.text();
}

Json audit_json(const Audit& audit) {
  Json object{{"score", score_json(audit.score())}, {"parts", Json::array()}};
  for (const AuditPart& part : audit.parts)
    object["parts"].push_back({{"name", part.name},
                               {"score", score_json(part.score())},
                               {"measures", part.question},
                               {"occasions", part.occasions},
                               {"lapses", part.lapses}});
  if (const auto& sprint = audit.sprint)
    object["sprint"] = {{"label", sprint->label},       {"planned", sprint->planned},
                        {"done", sprint->done},         {"cancelled", sprint->cancelled},
                        {"reworked", sprint->reworked}, {"scope_changes", sprint->scope_changes}};
  return object;
}

}  // namespace

Reply answer_runbook_add(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const RunbookEntry entry{arguments.text("kind"), arguments.text("entry"), arguments.text("value"),
                           arguments.text("note")};
  const std::optional<std::string> former = add_to_runbook(invocation.project().workspace(), entry);
  Json object = entry_json(entry);
  object["replaced"] = former ? Json(*former) : Json();
  return {.text = [=] { return formatted("{}\n{}", entry_line(entry), former ? "It was: " + *former + "\n" : ""); },
          .json = [object] { return object; }};
}

Reply answer_runbook_search(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const std::vector<RunbookEntry> entries = search_runbook(invocation.project().workspace(), arguments.all("words"));
  Reply reply{.status = entries.empty() && arguments.has("words") ? 1 : 0};
  reply.text = [entries, &arguments] {
    Page page(arguments);
    if (entries.empty()) page.line("No entries. `pmm runbook add KIND NAME VALUE` adds one.");
    page.list("", entries.size(), [&](std::size_t index) { return entry_line(entries[index]); });
    return page.text();
  };
  reply.json = [entries, &arguments] { return Json{{"entries", json_list(arguments, entries, entry_json)}}; };
  return reply;
}

Reply answer_audit(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const Audit result =
      audit(invocation.project().workspace(), arguments.number("days").value_or(kAuditDays), arguments.find("sprint"));
  return {.text = [result, &arguments] { return audit_text(result, arguments); },
          .json = [result] { return audit_json(result); },
          .diagnostic = joined(result.problems, "\n")};
}

}  // namespace pmm
