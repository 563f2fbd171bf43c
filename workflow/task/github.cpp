#include "workflow/task/github.hpp"

#include "support/format.hpp"
#include "support/git.hpp"
#include "support/hash.hpp"
#include "support/json_input.hpp"
#include "support/self.hpp"
#include "support/text.hpp"
#include "workflow/task/planning.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

void require_gh() {
  if (!find_on_path("gh")) refuse("`gh` is not on the PATH: install the GitHub CLI and log in");
}

std::string gh(const fs::path& folder, std::vector<std::string> arguments, std::string input = {}) {
  arguments.insert(arguments.begin(), "gh");
  Launch launch = launch_in(folder, std::move(arguments));
  launch.input = std::move(input);
  const Finished finished = run(launch);
  if (!finished.ok()) fail("gh {} {} failed: {}", launch.argv[1], launch.argv[2], one_line(finished.err, 600));
  return finished.out;
}

std::string address_in(std::string_view output) {
  for (const std::string_view line : lines_of(output))
    if (line.starts_with("http")) return std::string(trim(line));
  fail("gh gave no address, but '{}'", one_line(output, 200));
}

std::string description_of(const Task& task) {
  std::string body;
  if (!task.goal.empty()) body += task.goal + "\n\n";
  if (!task.plan.text.empty()) body += "## Plan\n\n" + task.plan.text + "\n\n";
  if (!task.plan.criteria.empty())
    body += formatted("## Acceptance criteria\n\n- {}\n\n", joined(task.plan.criteria, "\n- "));
  if (!task.plan.targets.empty()) body += formatted("Targets: `{}`\n\n", joined(task.plan.targets, "`, `"));
  return body;
}

std::optional<SyncChange> mirror(const fs::path& folder, const TaskBook& book, const Task& task) {
  const std::string body = formatted("{}pmm task {}: {}{}\n", description_of(task), task.id, to_string(task.state),
                                     task.sprint.empty() ? "" : ", sprint " + task.sprint);
  const std::string digest = task.is_open() ? formatted("{:016x}", hash_of(task.title + "\n" + body)) : "closed";
  if (digest == task.issue_digest || (task.issue.empty() && !task.is_open())) return std::nullopt;
  SyncChange change{.task = task.id, .action = "updated", .url = task.issue};
  if (task.issue.empty()) {
    change.action = "created";
    change.url = address_in(gh(folder, {"issue", "create", "--title=" + task.title, "--body-file=-"}, body));
  } else {
    gh(folder, {"issue", "edit", task.issue, "--title=" + task.title, "--body-file=-"}, body);
  }
  if (!task.is_open()) {
    change.action = "closed";
    gh(folder,
       {"issue", "close", task.issue, task.state == TaskState::merged ? "--reason=completed" : "--reason=not planned"});
  }
  book.append(task.id, {{"event", "mirrored"}, {"issue", change.url}, {"digest", digest}});
  return change;
}

}  // namespace

std::string open_pull_request(const fs::path& folder, const Task& task) {
  require_gh();
  const TaskPlace& place = task.place.value();
  const GateReport& report = task.report.value();
  const Git git = Git::online(folder);
  std::string remote = git.line({"config", "branch." + place.into + ".remote"});
  if (remote.empty() || remote == ".") remote = "origin";
  git.run({"push", "-q", "--", remote, report.commit + ":refs/heads/" + place.branch});

  const Json open = parse_json(gh(folder, {"pr", "list", "--head=" + place.branch, "--state=open", "--json=url"}));
  if (open.is_array() && !open.empty()) return address_in(text_at(open[0], "url"));
  std::string body = description_of(task) + formatted("The gate passed at {}:\n\n", report.commit);
  for (const GateCheck& check : report.checks) body += formatted("- {}: {}\n", check.name, to_string(check.outcome));
  if (!task.issue.empty()) body += "\nCloses " + task.issue + "\n";
  std::vector<std::string> command{"pr", "create", "--head=" + place.branch, "--title=" + task.title, "--body-file=-"};
  if (!place.into.empty()) command.push_back("--base=" + place.into);
  return address_in(gh(folder, std::move(command), body));
}

std::vector<SyncChange> sync_tasks(const Workspace& workspace) {
  require_outside_worker("sync");
  require_gh();
  const TaskBook book(workspace);
  fs::create_directories(workspace.state_folder);
  const FileLock one_at_a_time(workspace.state_folder / "sync.lock", Deadline(std::chrono::hours(1)));
  std::vector<SyncChange> changes;
  for (Task& task : book.all().tasks) {
    if (task.state == TaskState::proposed &&
        text_at(parse_json(gh(workspace.root, {"pr", "view", task.pull_request, "--json=state"})), "state") ==
            "MERGED") {
      const FileLock step = book.lock_step(task);
      task = book.append(task.id, {{"event", "merged"}, {"url", task.pull_request}});
      changes.push_back({task.id, "merged", task.pull_request});
      if (task.place && task.place->worktree != workspace.root) clean_up(book, workspace, task);
    }
    if (std::optional<SyncChange> change = mirror(workspace.root, book, task)) changes.push_back(std::move(*change));
  }
  return changes;
}

}  // namespace pmm
