#include "cli/claude/context_view.hpp"

#include <numeric>

#include "cli/notes_view.hpp"
#include "cli/page.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// The start of the text, as it is written, within about so many tokens.
std::string cut_to(std::string_view text, std::size_t tokens) {
  if (estimate_tokens(text) <= tokens) return std::string(text);
  std::size_t size = std::min(text.size(), 4 * tokens);
  // No byte is more than a token, so taking off the excess never takes off too much.
  for (std::size_t now = 0; (now = estimate_tokens(text.substr(0, size))) > tokens;) size -= now - tokens;
  while (size > 0 && size < text.size() && is_continuation(text[size])) --size;
  return std::string(text.substr(0, size)) + "… [cut]";
}

/// If not all fit: the latest, the first, those with a correction or the like, and then the others, later ones first.
std::string requests_text(const std::vector<UserRequest>& requests, std::size_t budget) {
  if (requests.empty()) return "";
  std::vector<std::size_t> order(requests.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::stable_partition(order.begin() + 1, order.end(), [&](std::size_t at) { return !requests[at].signal.empty(); });
  std::stable_partition(order.begin() + 1, order.end(), [](std::size_t at) { return at == 0; });

  std::map<std::size_t, std::string> entries;
  std::size_t left = budget;
  for (const std::size_t at : order) {
    const UserRequest& request = requests[at];
    const std::string text =
        budget == 0 ? request.text : cut_to(request.text, budget / std::min<std::size_t>(requests.size() + 1, 4));
    std::string entry =
        formatted("  {}. {}{}\n", at + 1, request.signal.empty() ? "" : "[" + request.signal + "] ", text);
    if (budget != 0 && estimate_tokens(entry) > left) continue;
    left -= estimate_tokens(entry);
    entries[at] = std::move(entry);
  }
  std::string text = "The user's requests in this session, word for word:\n";
  for (const auto& [at, entry] : entries) text += entry;
  if (entries.size() < requests.size() || text.contains("… [cut]"))
    text += "  … all of them in full: `pmm context --budget 0`\n";
  return text;
}

std::string anchor_line(const Anchor& anchor) {
  const std::string_view fate = anchor.status == Status::changed ? "changed since the note" : to_string(anchor.status);
  return formatted("{}:{}: `{}` {}{}", anchor.doc, anchor.line, one_line(anchor.text, 120), fate,
                   anchor.now.empty() ? "" : ", now " + anchor.now);
}

template <class Item, class Render>
void add_list(Page& page, std::string heading, const std::vector<Item>& items, Render render, std::size_t weight = 1) {
  page.list(std::move(heading), items.size(), [&items, render](std::size_t at) { return render(items[at]); }, weight);
}

void add_handoff(Page& page, const Orientation& orientation, std::size_t budget) {
  if (orientation.interrupted)
    page.line(formatted("The last session stopped on an API failure. Its state: `pmm context --session {}`",
                        *orientation.interrupted));
  if (!orientation.handoff) return;
  const Handoff& handoff = *orientation.handoff;
  const auto within = [&](const std::string& text, std::size_t share) {
    return budget == 0 ? text : cut_to(text, budget / share);
  };
  page.line(formatted("Last handoff ({:.10}; `pmm session show {}`):", handoff.time, handoff.session));
  if (!handoff.summary.empty()) page.line("  Done: " + within(handoff.summary, 10));
  if (!handoff.next.empty()) page.line("  Next: " + within(handoff.next, 5));
}

void add_state(Page& page, const Orientation& orientation) {
  const std::vector<Note>& state = orientation.state;
  const std::string& verified = orientation.since.verified;
  const auto entry = [&state](std::size_t at) {
    const bool opens = !state[at].heading.empty() && (at == 0 || state[at].heading != state[at - 1].heading);
    return (opens ? state[at].heading + "\n" : "") + state[at].text;
  };
  page.list(
      formatted("Current state ({}{}):", orientation.state_file, verified.empty() ? "" : ", last verified " + verified),
      state.size(), entry, 5);
}

std::string commands_line(const Orientation& orientation) {
  if (orientation.example.empty()) return "Before you grep, try `pmm map`. The notes: `pmm recall`, `pmm check`.";
  return formatted(
      "Before you grep, try `pmm map`, or with any symbol `pmm callers {0}`. What a change affects, with its notes "
      "and the tests to run: `pmm impact {0}`. All notes: `pmm recall`.",
      shell_quote(orientation.example));
}

std::string cues_text(const Cues& cues) {
  std::string text;
  if (!cues.broken.empty())
    text += "pmm: this edit broke notes. Mend them now; `pmm check --fix` follows moves and renames.\n";
  for (const Anchor& anchor : cues.broken) text += formatted("  {}\n", anchor_line(anchor));
  if (!cues.notes.empty()) text += "pmm: the project's notes on this code:\n";
  for (const AnchoredNote& note : cues.notes) text += formatted("  {}\n", note_line(note));
  for (const Triggered& note : cues.triggered)
    text += formatted("pmm: \"{}\" calls for the note {}:\n{}\n", note.phrase, note.doc, note.text);
  if (cues.held_back > 0 && !text.empty())
    text += formatted("  … up to {} more: `pmm recall FILE|SYMBOL`\n", cues.held_back);
  return text;
}

std::string directive_for(Signal signal) {
  if (is_users_wish(signal))
    return formatted(
        "pmm: the user {}. Call pmm's `remember` tool with it, in their own words{}. It faces only the secret and "
        "duplicate checks.",
        signal == Signal::request ? "asks you to remember something" : "may have stated a lasting preference",
        signal == Signal::request ? "" : ", as kind `preference`, unless it is for this task only");
  return formatted(
      "pmm: this prompt may hold a {}. If it outlasts this task and the code cannot tell it, send it with its reason "
      "to the `{}` agent, and carry on. Do not write memory yourself.",
      to_string(signal), kGatekeeper);
}

std::string directive_for(const Workaround& workaround) {
  return formatted(
      "pmm: a failed command was followed by a working one in this way {} times.\n  failed: {}\n  worked: {}\n"
      "If the cause will last, send it to the `{}` agent, and carry on.",
      workaround.times, workaround.failed, workaround.worked, kGatekeeper);
}

}  // namespace

std::string context_text(const WorkingState& state, const Orientation& orientation, std::size_t budget) {
  const std::string requests = requests_text(state.requests, budget * 3 / 5);
  const std::size_t left =
      budget == 0 ? 0 : std::max<std::size_t>(budget - std::min(budget, estimate_tokens(requests)), 1);
  Page page(left);
  page.list("Files edited:", state.edited, 3);
  page.list("Files read:", state.read);
  add_list(
      page, "Open tasks:", orientation.tasks,
      [](const OpenTask& task) {
        return formatted("{} [{}] {}: {}", task.id, task.state, one_line(task.title, 100), one_line(task.next, 160));
      },
      2);
  add_handoff(page, orientation, left);
  add_list(page, "Notes that may no longer hold (`pmm check`):", orientation.stale, anchor_line, 2);
  add_state(page, orientation);
  add_list(
      page, "Team notes:", orientation.team_notes, [](const TeamNote& note) { return note.doc + ": " + note.cue; }, 3);
  add_list(page, "Changed since the state was last verified (`pmm refresh`):", orientation.since.developments,
           [](const Development& change) {
             return formatted("{}: {} {}{}{}", change.file, change.kind, change.change, change.text.empty() ? "" : ": ",
                              change.text);
           });
  if (!orientation.complete) page.line("There was no time to look for all stale notes and changes: `pmm refresh`.");
  page.line(commands_line(orientation));
  return "From pmm, this project's mental model.\n" + requests + page.text();
}

Json context_json(const WorkingState& state, const Orientation& orientation) {
  const auto list = [](const auto& items, const auto& render) { return json_list(Arguments(), items, render); };
  Json handoff;
  if (const std::optional<Handoff>& last = orientation.handoff)
    handoff = {{"session", last->session}, {"time", last->time}, {"summary", last->summary}, {"handoff", last->next}};
  return {{"requests",
           list(state.requests, [](const UserRequest& it) { return Json{{"text", it.text}, {"signal", it.signal}}; })},
          {"edited", state.edited},
          {"read", state.read},
          {"tasks", list(orientation.tasks,
                         [](const OpenTask& it) {
                           return Json{{"id", it.id}, {"title", it.title}, {"state", it.state}, {"next", it.next}};
                         })},
          {"handoff", handoff},
          {"stale", list(orientation.stale,
                         [](const Anchor& it) {
                           return Json{
                               {"doc", it.doc}, {"line", it.line}, {"text", it.text}, {"status", to_string(it.status)}};
                         })},
          {"state",
           list(orientation.state,
                [](const Note& it) { return Json{{"section", it.heading}, {"line", it.line}, {"text", it.text}}; })},
          {"team_notes",
           list(orientation.team_notes, [](const TeamNote& it) { return Json{{"doc", it.doc}, {"cue", it.cue}}; })},
          {"changes", list(orientation.since.developments, [](const Development& it) {
             return Json{{"kind", it.kind}, {"change", it.change}, {"file", it.file}, {"text", it.text}};
           })}};
}

std::string text_for_model(const HookResponse& response) {
  std::string text;
  const auto add = [&](std::string_view part) {
    if (!trim(part).empty()) text.append(text.empty() ? "" : "\n\n").append(trim(part));
  };
  if (response.orientation) add(context_text(response.state, *response.orientation, kContextBudget));
  if (response.signal != Signal::none) add(directive_for(response.signal));
  add(cues_text(response.cues));
  if (response.workaround) add(directive_for(*response.workaround));
  if (response.context_percent)
    add(
        formatted("pmm: the context is {}% full. Finish the current step, then offer the user a handoff: "
                  "`pmm session end --summary TEXT --handoff TEXT`.",
                  *response.context_percent));
  return text;
}

}  // namespace pmm
