// What delegation stores: task logs under kills and crowds, the runbook, and the audit of the logs.
#include <sys/wait.h>

#include <csignal>
#include <random>
#include <set>
#include <thread>

#include "delegation/shop.hpp"

namespace pmm::test {
namespace {

fs::path log_of(const Shop& shop, const std::string& id) {
  return shop.root() / ".git/pmm-state/tasks" / id / "log.jsonl";
}

/// Runs pmm, and kills it alone or with its children after a while.
void interrupt(const Shop& shop, Words arguments, std::chrono::microseconds after, bool with_children) {
  arguments.insert(arguments.begin(), "pmm");
  const pid_t pid = start_detached(shop.launch(std::move(arguments)));
  std::this_thread::sleep_for(after);
  ::kill(with_children ? -pid : pid, SIGKILL);
  ::waitpid(pid, nullptr, 0);
}

}  // namespace

TEST_CASE("concurrent writers lose nothing", "[delegation][records][concurrent]") {
  const Shop shop;
  shop.ok({"task", "add", "Shared"});
  const Finished crowd = run(shop.launch(
      {"sh", "-c", "for n in $(seq 16); do pmm task add \"Task $n\" & pmm task progress T1 \"Note $n\" & done; wait"}));
  CHECK(crowd.err.empty());
  CHECK(shop.status("T1").at("log").size() == 17);
  std::set<std::string> titles;
  const Json list = shop.ok({"task", "list"});
  for (const Json& task : list.at("tasks")) titles.insert(task.at("title").get<std::string>());
  CHECK(titles.size() == 17);
}

TEST_CASE("tasks start and merge at the same time", "[delegation][records][concurrent]") {
  const Shop shop;
  for (int n = 1; n <= 4; ++n) shop.approved(formatted("shop/new{}.py", n));
  const Finished crowd = run(shop.launch({"sh", "-c", R"(for n in 1 2 3 4; do
    (pmm task start T$n && (cd .pmm-worktrees/T$n && echo "X = $n" >shop/new$n.py && git add . && git commit -qm Work) &&
     pmm task verify T$n && pmm task merge T$n) &
  done; wait)"}));
  CHECK(crowd.err.empty());
  for (int n = 1; n <= 4; ++n) CHECK(shop.read(formatted("shop/new{}.py", n)) == formatted("X = {}\n", n));
}

TEST_CASE("a step that is killed can be run again", "[delegation][records][slow]") {
  const Shop shop("setup = 'true'\npost_merge = 'true'");
  std::mt19937 random(11);
  // Learned from the rounds before, so that the kills fall within the steps on any machine.
  std::map<std::string, std::chrono::microseconds> durations;
  for (int round = 0; round < 40; ++round) {
    const std::string id = shop.ok({"task", "add", "Survive", "--target", "greet"}).at("id");
    const auto survive = [&](const Words& arguments, const char* done) {
      INFO(id << " " << arguments[1]);
      std::chrono::microseconds& duration = durations[arguments[1]];
      interrupt(shop, arguments, duration * (random() % 100) / 100, random() % 2 == 0);
      const auto start = std::chrono::steady_clock::now();
      if (shop.state(id) != done || arguments[1] == "start") shop.ok(arguments);
      duration =
          std::max(duration / 2,
                   std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start));
      REQUIRE(shop.state(id) == done);
    };
    survive({"task", "plan", id, "Go"}, "planned");
    survive({"task", "approve", id}, "approved");
    survive({"task", "start", id}, "running");
    shop.work(id, "shop/mail.py", id + " = 1\n");
    if (round % 2 == 0) shop.commit("Meanwhile");
    survive({"task", "verify", id}, "verified");
    survive({"task", "merge", id}, "merged");
    CHECK_HAS(shop.git({"show", "main:shop/mail.py"}), id + " = 1");
    CHECK(shop.git({"status", "--porcelain"}).empty());
  }
}

TEST_CASE("a log opens as people save it, and a damaged one harms no other task", "[delegation][records]") {
  const Shop shop;
  shop.write(log_of(shop, "T1"),
             "\xEF\xBB\xBF{\"event\":\"added\",\"format\":1,\"title\":\"购物车\",\"colour\":\"red\"}\r\n\r\n{\"event\":"
             "\"from-the-future\"}");
  shop.ok({"task", "progress", "T1", "Still here"});
  CHECK(shop.status("T1").at("log").size() == 3);
  CHECK_HAS(shop.read(log_of(shop, "T1")), "\"colour\":\"red\"}\r\n");

  shop.write(log_of(shop, "T2"), "{\"event\":\"added\",\"title\":\"x\"}\n{\"event\":\"pla");
  shop.write(log_of(shop, "T3"), "{\"event\":\"added\",\"format\":2}\n");
  fs::create_directories(log_of(shop, "T4").parent_path());
  const Finished list = shop.pmm({"task", "list"});
  CHECK(list.out == "T1 backlog: 购物车\n");
  CHECK_HAS(list.err, "T2/log.jsonl:2");
  CHECK_HAS(list.err, "later pmm");
  CHECK(shop.pmm({"task", "cancel", "T2"}).status == 2);
  CHECK(shop.ok({"task", "add", "Next"}).at("id") == "T5");
}

TEST_CASE("a thousand tasks that all overlap give an answer of linear size", "[delegation][records]") {
  const Shop shop;
  for (int n = 1; n <= 1000; ++n)
    shop.write(log_of(shop, formatted("T{}", n)), R"({"event":"added","format":1,"title":"x","targets":["greet"]})");
  const Json list = shop.ok({"task", "list"});
  CHECK(list.at("tasks").size() == 1000);
  CHECK(list.at("overlaps").size() <= 8000);
  CHECK(list.at("more_overlaps") == true);
  CHECK(estimate_tokens(shop.pmm({"task", "list"}).out) <= 2000);
}

TEST_CASE("the runbook keeps where a credential is, and never its value", "[delegation][records]") {
  const Shop shop;
  shop.ok({"runbook", "add", "url", "staging", "https://old.example.com"});
  CHECK(shop.ok({"runbook", "add", "url", "staging", "https://staging.example.com"}).at("replaced") ==
        "https://old.example.com");
  shop.ok({"runbook", "add", "credential", "deploy", "env:DEPLOY_TOKEN", "--note", "For Staging"});
  shop.ok({"runbook", "add", "command", "pods", "kubectl get pods --token \"$TOKEN\""});
  for (const Words& entry : std::vector<Words>{{"credential", "db", "hunter2"},
                                               {"credential", "db", "$ecret9"},
                                               {"url", "db", "postgres://app:Zk29vQx81Lm@db/shop"},
                                               {"environment", "DB_PASSWORD", "Zk29vQx81Lm"}})
    CHECK_LACKS(shop.refused({"runbook", "add", entry[0], entry[1], entry[2]}), entry[2]);
  CHECK(shop.ok({"runbook", "list"}).at("entries").size() == 3);
  CHECK(shop.ok({"runbook", "search", "STAGING"}).at("entries").size() == 2);
  CHECK(shop.pmm({"runbook", "search", "staging", "pods"}).status == 1);
}

TEST_CASE("the audit scores what the logs show", "[delegation][records]") {
  const Shop shop;
  CHECK(shop.ok({"audit"}).at("score").is_null());
  const std::string tidy = shop.approved("greet");
  shop.ok({"task", "edit", tidy, "--sprint", "june"});
  shop.ok({"task", "start", tidy});
  shop.work(tidy, "shop/mail.py", "X = 1\n");
  shop.ok({"task", "progress", tidy, "Done"});
  shop.verify(tidy);
  shop.ok({"task", "merge", tidy});
  CHECK(shop.ok({"audit"}).at("score") == 100);

  const std::string messy = shop.started("charge");
  shop.ok({"task", "edit", messy, "--sprint", "june"});
  shop.work(messy, "shop/pay.py", "BROKEN = 1\n");
  shop.verify(messy);
  shop.verify(messy);
  shop.ok({"task", "pause", messy});
  shop.ok({"task", "plan", messy, "--scope", "shop"});
  const Json audit = shop.ok({"audit", "--sprint"});
  std::vector<int> scores;
  for (const Json& part : audit.at("parts")) scores.push_back(part.at("score"));
  CHECK(scores == std::vector{0, 0, 100, 50, 100});
  CHECK(audit.at("score") == 50);
  CHECK(audit.at("sprint") ==
        Json::parse(R"({"label":"june","planned":["T1","T2"],"done":["T1"],"cancelled":[],"reworked":["T2"],
                                             "scope_changes":["T2 joined the sprint","T2 was planned again"]})"));
  CHECK_HAS(shop.pmm({"audit"}).out, "T2 failed on tests twice running");
}

}  // namespace pmm::test
