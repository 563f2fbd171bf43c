#include "workflow/task/task.hpp"

#include "delegation/shop.hpp"

namespace pmm::test {

TEST_CASE("a task goes from the backlog to the main branch", "[delegation][task]") {
  const Shop shop("setup = 'mkdir deps && touch deps/lib'", "--- .gitignore\ndeps/\n");
  CHECK(shop.ok({"task", "add", "Round totals", "--target", "Cart.total"}).at("state") == "backlog");
  CHECK_HAS(shop.refused({"task", "start", "T1"}), "Legal steps: plan, cancel");

  const Json plan = shop.ok({"task", "plan", "T1", "Round once"});
  CHECK(plan.at("targets") == Json::array({"shop/cart.py#Cart.total"}));
  CHECK(plan.at("scope") == Json::array({"shop/cart.py"}));
  CHECK(plan.at("users_outside_scope") == Json::array({"shop/pay.py"}));
  CHECK_HAS(shop.refused({"task", "start", "T1"}), "Legal steps: plan, approve, cancel");

  shop.ok({"task", "approve", "t1"});
  CHECK(shop.ok({"task", "start", "1"}).at("branch") == "pmm/T1-round-totals");
  CHECK(fs::exists(shop.worktree("T1") / "deps/lib"));
  CHECK(shop.git({"status", "--porcelain"}).empty());
  CHECK(shop.ok({"--root", shop.worktree("T1"), "index"}).at("parsed") == 0);
  CHECK(shop.ok({"--root", shop.worktree("T1"), "task", "status"}).at("id") == "T1");
  CHECK_HAS(shop.refused({"task", "verify", "T1"}), "changes nothing");

  shop.work("T1", "shop/cart.py", "ROUNDING = 2\n");
  CHECK_HAS(shop.refused({"task", "merge", "T1"}), "it is running");
  CHECK(shop.verify("T1").empty());
  shop.work("T1", "shop/cart.py", "LATE = 1\n");
  CHECK_HAS(shop.refused({"task", "merge", "T1"}), "is now at");
  CHECK(shop.verify("T1").empty());

  CHECK(shop.ok({"task", "merge", "T1"}).at("remarks").empty());
  CHECK_HAS(shop.read("shop/cart.py"), "LATE");
  CHECK_FALSE(fs::exists(shop.worktree("T1")));
  CHECK(shop.git({"branch", "--list", "pmm/*"}).empty());
  CHECK(shop.ok({"task", "list"}).at("tasks").empty());
  CHECK_HAS(shop.refused({"task", "cancel", "T1"}), "it is merged");
}

TEST_CASE("a plan names things that are in the project", "[delegation][task]") {
  const Shop shop("", "--- shop/other.py\ndef greet():\n    pass\n");
  shop.ok({"task", "add", "Vague"});
  CHECK_HAS(shop.refused({"task", "plan", "T1", "x"}), "--target or --scope");
  CHECK_HAS(shop.refused({"task", "plan", "T1", "--target", "chrage"}), "charge");
  CHECK_HAS(shop.refused({"task", "plan", "T1", "--target", "greet"}), "shop/other.py#greet");
  CHECK_HAS(shop.refused({"task", "plan", "T1", "--target", "../outside.py"}), "outside the project");
  CHECK_HAS(shop.refused({"task", "plan", "T1", "--scope", "/etc"}), "outside the project");
  CHECK(shop.ok({"task", "plan", "T1", "--target", "shop/new.py", "--scope", "./docs/"}).at("scope") ==
        Json::array({"docs", "shop/new.py"}));
  CHECK_HAS(shop.refused({"task", "status", "../T1"}), "no task");
  CHECK_HAS(shop.refused({"task", "add", "Use ghp_" + std::string("a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8")}), "secret");
  CHECK(shop.pmm({"task", "add", " "}).status == 2);
}

TEST_CASE("a scope is paths, folders and globs", "[delegation][task]") {
  CHECK(covers({"src"}, "src/a/b.py"));
  CHECK_FALSE(covers({"src"}, "src2/a.py"));
  CHECK(covers({"src/*.py"}, "src/a.py"));
  CHECK_FALSE(covers({"src/*.py"}, "src/a/b.py"));
  CHECK(covers({"src/**/*.py"}, "src/a.py"));
  CHECK(covers({"src/**/*.py"}, "src/a/b/c.py"));
  CHECK(covers({"**/fixtures"}, "a/fixtures/b.json"));
  CHECK_FALSE(covers({"**/a.py"}, "data.py"));
  CHECK_FALSE(covers({"src/**/a.py"}, "src/data.py"));
  CHECK(covers({"app/[id].tsx"}, "app/[id].tsx"));
  CHECK_FALSE(covers({"app/[id].tsx"}, "app/i.tsx"));
}

TEST_CASE("a task waits for those it comes after", "[delegation][task]") {
  const Shop shop;
  const std::string first = shop.approved("greet");
  const std::string second = shop.approved("charge");
  shop.ok({"task", "edit", second, "--after", first});
  CHECK_HAS(shop.refused({"task", "edit", first, "--after", second}), "wait for itself");
  CHECK_HAS(shop.refused({"task", "start", second}), "waits for T1");
  shop.ok({"task", "edit", second, "--after", ""});
  shop.ok({"task", "start", second});
}

TEST_CASE("tasks whose blast radii meet are named, and the others may run side by side", "[delegation][task]") {
  const Shop shop;
  shop.started("Cart.total");
  shop.approved("greet");
  const Json started = shop.ok({"task", "start", shop.approved("charge")});
  REQUIRE(started.at("overlaps").size() == 1);
  CHECK(started.at("overlaps")[0].at("symbols") == Json::array({"shop/pay.py#charge"}));
  const std::string list = shop.pmm({"task", "list"}).out;
  CHECK_HAS(list, "T1 and T3 meet at shop/pay.py#charge");
  CHECK_HAS(list, "Safe side by side: T1, T2\n");
}

TEST_CASE("titles and names stay text", "[delegation][task]") {
  const std::string file = "tests/test_$(touch pwned) 'x'.py";
  const Shop shop("", "--- " + file + "\nfrom shop.mail import greet\ndef test_x():\n    greet('x')\n");
  for (const std::string title : {"--force $(touch pwned) `touch pwned` \"'; ../../x", "购物车", "a..b.lock @{"}) {
    const std::string id =
        shop.ok({"task", "add", "--target", "greet", "--sprint=-$(touch pwned)", "--", title}).at("id");
    shop.ok({"task", "plan", id, "$(touch pwned)"});
    shop.ok({"task", "approve", id});
    CHECK(shop.ok({"task", "start", id}).at("title") == title);
    shop.work(id, "shop/mail.py", formatted("\n\ndef {}():\n    greet('')\n", id));
    shop.commit("Meanwhile");
    CHECK(shop.verify(id).empty());
    CHECK_HAS(shop.check(id, "tests"), file);
    shop.ok({"task", "merge", id});
    CHECK(shop.git({"log", "-1", "--format=%s"}) == formatted("Merge {}: {}\n", id, title));
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(shop.scratch()))
    CHECK(entry.path().filename() != "pwned");
}

TEST_CASE("only start, verify and merge run the project's commands", "[delegation][task]") {
  std::string settings = "silent_tests = true\n";
  for (const char* key : {"setup", "test", "build", "lint", "functional", "visual", "post_merge"})
    settings += formatted("{0} = 'echo {0} >> \"$PMM_ORIGIN/../ran\"'\n", key);
  const Shop shop(settings);
  const auto ran = [&] { return one_line(read_file(shop.scratch() / "ran").value_or("")); };
  const std::string id = shop.started("greet");
  fs::remove_all(shop.worktree(id));
  for (const Words& arguments : std::vector<Words>{{"brief", "--task", id},
                                                   {"task", "list"},
                                                   {"task", "status", id},
                                                   {"task", "progress", id},
                                                   {"task", "plan", id},
                                                   {"task", "pause", id},
                                                   {"task", "resume", id},
                                                   {"audit"},
                                                   {"check"}})
    shop.ok(arguments);
  CHECK(ran() == "setup");
  shop.work(id, "shop/mail.py", "X = 1\n");
  shop.verify(id);
  shop.ok({"task", "merge", id});
  CHECK(ran() == "setup setup test build lint functional visual post_merge");
}

TEST_CASE("a failed setup is reported and tried again", "[delegation][task]") {
  const Shop shop("setup = 'cat \"$PMM_ORIGIN/../ready\"'");
  const std::string id = shop.approved("greet");
  CHECK_HAS(shop.refused({"task", "start", id}), "No such file");
  shop.write(shop.scratch() / "ready", "");
  CHECK(shop.ok({"task", "start", id}).at("attempt") == 1);
}

TEST_CASE("a link cannot lead worktrees out of the project", "[delegation][task]") {
  const Shop shop;
  fs::create_directory_symlink(shop.home(), shop.root() / ".pmm-worktrees");
  CHECK_HAS(shop.refused({"task", "start", shop.approved("greet")}), "link");
  CHECK_FALSE(fs::exists(shop.home() / ".gitignore"));
}

TEST_CASE("cancelling keeps whatever is not merged", "[delegation][task]") {
  const Shop shop("", "--- .gitignore\n*.local\n");
  for (const char* file : {"shop/mail.py", "draft.txt", "notes.local"}) {
    const std::string id = shop.started("greet");
    shop.write(shop.worktree(id) / file, "unsaved");
    CHECK_HAS(shop.ok({"task", "cancel", id}).at("remarks").dump(), file);
    CHECK(shop.read(shop.worktree(id) / file) == "unsaved");
  }
  const std::string committed = shop.started("greet");
  shop.work(committed, "shop/mail.py", "KEPT = 1\n");
  const Json cancelled = shop.ok({"task", "cancel", committed});
  CHECK_FALSE(fs::exists(shop.worktree(committed)));
  CHECK_HAS(shop.git({"show", cancelled.at("branch").get<std::string>() + ":shop/mail.py"}), "KEPT");

  const std::string detached = shop.started("greet");
  shop.git({"-C", shop.worktree(detached), "switch", "-q", "--detach"});
  shop.work(detached, "shop/mail.py", "ADRIFT = 1\n");
  shop.ok({"task", "cancel", detached});
  CHECK(fs::exists(shop.worktree(detached)));
}

TEST_CASE("a worktree deleted by hand blocks nothing", "[delegation][task]") {
  const Shop shop;
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "X = 1\n");
  fs::remove_all(shop.worktree(id).parent_path());
  CHECK_HAS(shop.pmm({"task", "status", id}).out, "worktree has gone");
  CHECK(shop.verify(id).empty());
  fs::remove_all(shop.worktree(id));
  CHECK(shop.ok({"task", "merge", id}).at("remarks").empty());

  const std::string other = shop.started("greet");
  fs::remove_all(shop.worktree(other));
  CHECK(shop.ok({"task", "cancel", other}).at("remarks").empty());
  CHECK(lines_of(trim(shop.git({"worktree", "list"}))).size() == 1);
}

TEST_CASE("a task moves with its repository", "[delegation][task]") {
  const Shop shop;
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "X = 1\n");
  const fs::path moved = shop.scratch() / "moved";
  fs::rename(shop.root(), moved);
  fs::create_directory(shop.root());
  shop.ok({"--root", moved, "task", "verify", id});
  CHECK(shop.ok({"--root", moved, "task", "merge", id}).at("remarks").empty());
  CHECK_HAS(shop.read(moved / "shop/mail.py"), "X = 1");
  CHECK(fs::is_empty(shop.root()));
}

TEST_CASE("a merge that cannot be made changes nothing", "[delegation][merge]") {
  const Shop shop;
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "THEIRS = 1\n");
  shop.verify(id);
  shop.append("shop/mail.py", "OURS = 1\n");
  CHECK_HAS(shop.refused({"task", "merge", id}), "shop/mail.py");
  CHECK_HAS(shop.read("shop/mail.py"), "OURS");

  const std::string head = shop.commit();
  CHECK_HAS(shop.refused({"task", "merge", id}), "conflicts in shop/mail.py");
  CHECK(trim(shop.git({"rev-parse", "HEAD"})) == head);
  CHECK(shop.git({"status", "--porcelain"}).empty());

  // What the task takes in from the main branch is not its own change.
  shop.append("shop/pay.py", "ELSEWHERE = 1\n");
  shop.commit();
  shop.git({"-C", shop.worktree(id), "merge", "-q", "-X", "ours", "main"});
  CHECK(shop.verify(id).empty());
  shop.write(shop.worktree(id) / "draft.txt", "unsaved");
  shop.write("scratch.txt", "mine");
  CHECK_HAS(shop.ok({"task", "merge", id}).at("remarks").dump(), "draft.txt");
  CHECK(shop.read("scratch.txt") == "mine");
  CHECK(shop.read(shop.worktree(id) / "draft.txt") == "unsaved");
}

TEST_CASE("two tasks that pass alone and break each other do not both merge", "[delegation][merge]") {
  const Shop shop;
  const std::string remover = shop.started("legacy_total");
  const std::string user = shop.started("greet");
  const std::string cart = shop.read("shop/cart.py");
  shop.write(shop.worktree(remover) / "shop/cart.py", cart.substr(0, cart.find("\n\ndef legacy_total")));
  shop.commit_in(remover);
  shop.work(user, "shop/mail.py",
            "\nfrom shop.cart import legacy_total\n\ndef sum_up(cart):\n    return legacy_total(cart)\n");
  CHECK(shop.verify(remover).empty());
  CHECK(shop.verify(user).empty());
  const bool remover_first = GENERATE(true, false);
  shop.ok({"task", "merge", remover_first ? remover : user});
  CHECK_HAS(shop.refused({"task", "merge", remover_first ? user : remover}), "still uses shop/cart.py#legacy_total");
  CHECK_LACKS(shop.git({"worktree", "list"}), "trial");
}

TEST_CASE("a failed check after the merge opens a rework task", "[delegation][merge]") {
  const Shop shop("post_merge = 'echo smoke test down; false'");
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "X = 1\n");
  shop.verify(id);
  CHECK(shop.pmm({"task", "merge", id}).status == 1);
  CHECK(shop.state(id) == "merged");
  const Json rework = shop.status("T2");
  CHECK(rework.at("rework_of") == id);
  CHECK_HAS(rework.at("goal"), "smoke test down");
}

TEST_CASE("pull requests and issues go through gh", "[delegation][merge]") {
  const Shop shop;
  // It accepts only the flags that the help of gh 2.23 lists for each command.
  shop.stand_in("gh", R"sh(
case "$1 $2" in
  "pr list") flags="head state json" answer="[]" ;;
  "pr create") flags="head base title body-file" answer="https://example.invalid/pull/1" ;;
  "pr view") flags="json" answer='{"state":"MERGED"}' ;;
  "issue create" | "issue edit") flags="title body-file" answer="https://example.invalid/issues/2" ;;
  "issue close") flags="reason" ;;
  *) exit 1 ;;
esac
for word; do
  case "$word" in -*) name=${word%%=*}; case " $flags " in *" ${name#--} "*) ;; *) exit 1 ;; esac ;; esac
done
{ printf '[%s]' "$@"; echo; cat; } >>"$HOME/gh.log"
echo "$answer"
)sh");
  shop.git({"init", "-q", "--bare", shop.scratch() / "remote"});
  shop.git({"remote", "add", "origin", shop.scratch() / "remote"});
  const std::string id = shop.started("greet");
  shop.ok({"task", "edit", id, "--title=--web $(x)"});
  CHECK(shop.pmm_with_stand_ins({"task", "sync"}).out == "T1 created https://example.invalid/issues/2\n");
  CHECK(shop.pmm_with_stand_ins({"task", "sync"}).out == "GitHub is up to date.\n");

  shop.work(id, "shop/mail.py", "X = 1\n");
  shop.verify(id);
  CHECK_HAS(shop.pmm_with_stand_ins({"task", "merge", id, "--pr"}).out, "https://example.invalid/pull/1");
  const Json task = shop.status(id);
  CHECK(task.at("state") == "proposed");
  CHECK_HAS(shop.git({"ls-remote", "origin"}), task.at("report").at("commit").get<std::string>());
  CHECK_LACKS(shop.read("shop/mail.py"), "X = 1");

  CHECK_HAS(shop.pmm_with_stand_ins({"task", "sync"}).out, "T1 closed");
  CHECK(shop.state(id) == "merged");
  const std::string log = shop.read(shop.home() / "gh.log");
  for (const char* part : {"[--title=--web $(x)][--body-file=-][--base=main]", "- It still works",
                           "Closes https://example.invalid/issues/2", "[--reason=completed]"})
    CHECK_HAS(log, part);
}

TEST_CASE("what is written into a by-product is work", "[delegation][task][trust]") {
  const Shop shop("setup = 'mkdir tmp && touch tmp/made helper.txt'", "--- .gitignore\ntmp/\n");
  const std::string id = shop.started("greet");
  shop.append(shop.worktree(id) / "shop/mail.py", "X = 1\n");
  shop.git({"-C", shop.worktree(id), "commit", "-qam", "Change"});
  shop.write(shop.worktree(id) / "tmp/notes.txt", "mine");
  shop.write(shop.worktree(id) / "helper.txt", "edited");
  CHECK_HAS(shop.refused({"task", "verify", id}), "uncommitted work: helper.txt");
  fs::remove(shop.worktree(id) / "helper.txt");
  SECTION("at a cancel") { shop.ok({"task", "cancel", id}); }
  SECTION("at a merge, though the gate has run since") {
    CHECK(shop.verify(id).empty());
    shop.ok({"task", "merge", id});
  }
  CHECK(shop.read(shop.worktree(id) / "tmp/notes.txt") == "mine");
}

TEST_CASE("briefs and logs hold no secret", "[delegation][task][trust]") {
  const std::string token = std::string("ghp_") + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
  const Shop shop("setup = 'cat shop/login.py'", "--- shop/login.py\ndef login(key='" + token + "'):\n    pass\n");
  CHECK_HAS(shop.pmm({"brief", "login"}).out, "login(key='[secret]')");
  CHECK_LACKS(shop.ok({"brief", "login"}).dump(), token);
  std::string kept;
  for (const fs::directory_entry& file :
       fs::directory_iterator(shop.root() / ".git/pmm-state/tasks" / shop.started("login")))
    kept += read_file(file).value_or("");
  CHECK_HAS(kept, "login(key='[secret]'):");
  CHECK_LACKS(kept, token);
}

}  // namespace pmm::test
