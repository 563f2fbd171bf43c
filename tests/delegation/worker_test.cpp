#include <csignal>

#include "delegation/shop.hpp"

namespace pmm::test {
namespace {

/// Leaves word of its parent and of a child, so that a test can tell whether anything of it is left.
constexpr std::string_view kSleeper =
    "echo $PPID >\"$HOME/supervisor\"; sleep 600 & echo $! >\"$HOME/child\"; echo working; wait";

pid_t pid_in(const Shop& shop, const char* file) {
  eventually([&] { return read_file(shop.home() / file).value_or("").ends_with('\n'); });
  return std::stoi(shop.read(shop.home() / file));
}

bool is_gone(pid_t pid) {
  const std::string state = run({.argv = {"ps", "-o", "stat=", "-p", std::to_string(pid)}}).out;
  return trim(state).empty() || trim(state).starts_with('Z');
}

std::string run_worker(const Shop& shop, std::string_view script) {
  shop.write(shop.scratch() / "worker.sh", script);
  std::string id = shop.approved("greet");
  shop.ok({"task", "start", id, "--run"});
  return id;
}

Json when_idle(const Shop& shop, const std::string& id) { return shop.ok({"task", "status", id, "--wait"}); }

}  // namespace

TEST_CASE("a background worker gets its brief, asks a question and passes the gate", "[delegation][worker]") {
  const Shop shop;
  const std::string id = run_worker(shop, R"(
cat >"$HOME/brief"
grep -q 'answered: In French' "$HOME/brief" || exec pmm task pause --question 'Which language?'
echo 'X = 1' >>shop/mail.py && git commit -qam Translate && pmm task progress Translated && pmm task verify
)");
  CHECK(when_idle(shop, id).at("state") == "parked");
  CHECK_HAS(shop.read(shop.home() / "brief"), "def greet(name)");
  CHECK_HAS(shop.pmm({"task", "list"}).out, "asks: Which language?");
  CHECK_HAS(shop.refused({"task", "resume", id}), "--answer");
  shop.ok({"task", "resume", id, "--answer", "In French"});
  CHECK(when_idle(shop, id).at("state") == "verified");
  const std::string progress = shop.pmm({"task", "progress", id}).out;
  for (const char* part : {"noted: Translated", " Translate\n", "The gate passed", "Next: commit the work"})
    CHECK_HAS(progress, part);
}

TEST_CASE("pausing and cancelling stop the worker and all it started", "[delegation][worker]") {
  const Shop shop;
  const std::string id = run_worker(shop, kSleeper);
  CHECK_HAS(shop.refused({"task", "start", id, "--run"}), "its worker is at it");
  const pid_t first = pid_in(shop, "child");
  CHECK(shop.ok({"task", "pause", id}).at("worker") == "ended");
  CHECK(is_gone(first));

  fs::remove(shop.home() / "child");
  CHECK(shop.ok({"task", "resume", id}).at("worker") == "running");
  const pid_t second = pid_in(shop, "child");
  CHECK(shop.ok({"task", "cancel", id}).at("failures") == 0);
  CHECK(is_gone(second));
}

TEST_CASE("a worker's log holds no secret while it runs", "[delegation][worker][trust]") {
  const Shop shop;
  // A token comes in two pieces, and a key a line at a time.
  const std::string id = run_worker(shop, R"(
printf 'token ghp_a1B2c3D4'; sleep 0.05; echo e5F6g7H8i9J0k1L2m3N4o5P6q7R8
for line in "-----BEGIN PRIVATE"" KEY-----" MIIEvQIBADANBgkqhkiG9w0BAQEFAASC Kq3Zx8Vb2Nm7Lp4Rt6Yw9Cd1Fg5Hj0Sa; do
  echo "$line"; sleep 0.05
done
echo still working; sleep 600)");
  const fs::path log = shop.root() / ".git/pmm-state/tasks" / id / "worker-1.log";
  eventually([&] { return read_file(log).value_or("").contains("still working"); });
  const std::string text = shop.read(log);
  shop.ok({"task", "cancel", id});
  CHECK_HAS(text, "token [secret]\n");
  for (const char* part : {"a1B2c3D4", "e5F6g7H8", "MIIEvQ", "Kq3Zx8"}) CHECK_LACKS(text, part);
}

TEST_CASE("a worker that dies or stalls fails its attempt", "[delegation][worker]") {
  SECTION("by an error") {
    const Shop shop;
    const Json task = when_idle(shop, run_worker(shop, "echo out of credit; exit 3"));
    CHECK(task.at("state") == "failed");
    CHECK(task.at("failure") == "the worker exited 3: out of credit");
  }
  SECTION("by silence") {
    const Shop shop("stall_seconds = 1");
    CHECK_HAS(when_idle(shop, run_worker(shop, kSleeper)).at("failure"), "stalled");
    CHECK(is_gone(pid_in(shop, "child")));
  }
  SECTION("with its supervisor") {
    const Shop shop(R"(worker = 'exec sh "$HOME/../worker.sh"')");
    const std::string id = run_worker(shop, kSleeper);
    const pid_t child = pid_in(shop, "child");
    ::kill(pid_in(shop, "supervisor"), SIGKILL);
    CHECK_HAS(when_idle(shop, id).at("failure"), "died");
    CHECK(is_gone(child));
    shop.write(shop.scratch() / "worker.sh", "true");
    CHECK(shop.ok({"task", "start", id, "--run"}).at("attempt") == 2);
    CHECK(when_idle(shop, id).at("failures") == 1);
  }
}

TEST_CASE("with no test command configured, the default worker may run the project's runner", "[delegation][worker]") {
  const Shop shop(
      "worker = ''\ntest = []",
      "--- go.mod\nmodule shop\n--- a_test.go\npackage shop\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n");
  shop.stand_in("claude", "printf '[%s]' \"$@\" >\"$HOME/arguments\"");
  const std::string id = shop.approved("greet");
  REQUIRE(shop.pmm_with_stand_ins({"task", "start", id, "--run"}).ok());
  when_idle(shop, id);
  CHECK_HAS(shop.read(shop.home() / "arguments"), "[Bash(go test *)]");
}

TEST_CASE("the default worker is Claude Code, with its permissions on", "[delegation][worker]") {
  const Shop shop("worker = ''\nlint = 'cd web && npm run lint'\nallow = ['make']");
  shop.stand_in("claude", "printf '[%s]' \"$@\" >\"$HOME/arguments\"");
  const std::string id = shop.approved("greet");
  shop.ok({"task", "edit", id, "--tier", "lite"});
  REQUIRE(shop.pmm_with_stand_ins({"task", "start", id, "--run"}).ok());
  when_idle(shop, id);
  const std::string arguments = shop.read(shop.home() / "arguments");
  for (const char* part : {"[-p]", "[--permission-mode][acceptEdits]", "[--model=haiku]", "[--plugin-dir]",
                           "[Bash(sh run-tests.sh *)]", "[Bash(npm run lint)]", "[Bash(make *)]"})
    CHECK_HAS(arguments, part);
  for (const char* part : {"skip-permissions", "bypass", "[Bash]", "Bash(pmm *)", "approve", "push"})
    CHECK_LACKS(arguments, part);
}

}  // namespace pmm::test
