#include <sys/wait.h>

#include <csignal>
#include <random>
#include <thread>

#include "claude/session.hpp"
#include "support/embedded.hpp"
#include "support/hash.hpp"
#include "workflow/setup/json_text.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kOthersSettings = R"json({
	"model": "opus",
	"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify \"d\u00f6ne\""}]}]},
	"permissions": {
		"allow": ["Bash(make *)", "Bash(pmm map *)"],
		"deny": []
	},
	"statusLine": {"type": "command", "command": "my-line"},
	"ratio": 1.50
})json";

struct Home : Session {
  fs::path config = home() / ".claude";
  fs::path plugin = config / "skills/pmm";

  Home() : Session("") {}
  Json settings() const { return Json::parse(read(config / "settings.json")); }
};

Json diagnosis(const Session& session, std::string_view link) {
  const Json report = Json::parse(session.run_with({"pmm", "doctor", "--json"}, "").out);
  for (const Json& check : report["checks"])
    if (text_at(check, "name") == link) return check;
  return {};
}

}  // namespace

TEST_CASE("install is idempotent, and uninstall leaves the home as it was", "[claude][install]") {
  const Home home;
  const auto before = snapshot(home.home());
  CHECK_THAT(home.pmm({"install", "--dry-run"}).out, has("Would") && has("status line"));
  CHECK(snapshot(home.home()) == before);

  REQUIRE(home.pmm({"install"}).ok());
  CHECK(fs::equivalent(home.plugin / "bin/pmm", binary()));
  CHECK(text_at(Json::parse(home.read(home.plugin / ".claude-plugin/plugin.json")), "version") == pmm_version);
  const auto installed = snapshot(home.home());
  CHECK(home.pmm({"install"}).out == "Already installed.\n");
  REQUIRE(home.pmm({"uninstall", "--dry-run"}).ok());
  CHECK(snapshot(home.home()) == installed);

  REQUIRE(home.pmm({"uninstall"}).ok());
  CHECK(snapshot(home.home()) == before);
  CHECK(home.pmm({"uninstall"}).out == "Not installed.\n");
}

TEST_CASE("install keeps others' settings, and uninstall gives back every byte", "[claude][install]") {
  const Home home;
  const std::string original =
      GENERATE(std::string(kOthersSettings), "\xEF\xBB\xBF{\r\n  \"env\": {\"名\": \"值]}\"}\r\n}\r\n",
               R"({"permissions":{"allow":[]}})", "{}");
  home.write(home.config / "settings.json", original);
  home.write(home.memory() / "MEMORY.md", "- a note\n");
  const auto before = snapshot(home.home());

  REQUIRE(home.pmm({"install"}).ok());
  const Json merged = home.settings();
  const Json former = Json::parse(original);
  for (const char* key : {"model", "hooks", "statusLine", "env"})
    if (former.contains(key)) CHECK(merged[key] == former[key]);
  const Json& allow = merged["permissions"]["allow"];
  CHECK(std::count(allow.begin(), allow.end(), "Bash(pmm map *)") == 1);

  REQUIRE(home.pmm({"uninstall"}).ok());
  CHECK(snapshot(home.home()) == before);
}

TEST_CASE("uninstall keeps what the user has added or changed since", "[claude][install]") {
  const Home home;
  REQUIRE(home.pmm({"install"}).ok());
  Json settings = home.settings();
  settings["permissions"]["allow"].push_back("Bash(make *)");
  settings["statusLine"]["command"] = "my-line";
  home.write(home.config / "settings.json", dump(settings));
  home.write(home.plugin / "skills/pmm/SKILL.md", "mine");

  CHECK_THAT(home.pmm({"install"}).out, has("SKILL.md, which was edited"));
  REQUIRE(home.pmm({"uninstall"}).ok());
  CHECK(home.settings()["permissions"]["allow"] == Json{"Bash(make *)"});
  CHECK(home.settings()["statusLine"]["command"] == "my-line");
  CHECK(home.read(home.plugin / "skills/pmm/SKILL.md") == "mine");
  CHECK(!fs::exists(home.plugin / "hooks"));

  REQUIRE(home.pmm({"install"}).ok());
  CHECK(home.read(home.plugin / "skills/pmm/SKILL.md") == "mine");
}

TEST_CASE("install refuses what it cannot merge with, and touches nothing", "[claude][install]") {
  const Home home;
  const auto [path, content, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"settings.json", "{\"a\": 1,\n}", "line 2"},
      {"settings.json", "// mine\n{}", "not valid JSON"},
      {"settings.json", "[]", "one JSON object"},
      {"settings.json", std::string(100'000, '['), "JSON"},
      {"settings.json", R"({"permissions": {"allow": "all"}})", "`allow` a list"},
      {"skills/pmm/SKILL.md", "someone else's", "not written by pmm"},
  }));
  home.write(home.config / path, content);
  const auto before = snapshot(home.home());
  const Finished refused = home.pmm({"install"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has(cause));
  CHECK(snapshot(home.home()) == before);
}

TEST_CASE("install allows no command that writes", "[claude][install]") {
  const Home home;
  REQUIRE(home.pmm({"install"}).ok());
  const Json settings = home.settings();
  for (const Json& rule : settings["permissions"]["allow"])
    for (const char* forbidden : {"pmm *", "pmm remember", "forget", "check *", "--fix", "init", "confirm", "task *",
                                  "approve", "merge", "install"})
      CHECK_THAT(rule.get<std::string>(), !has(forbidden));
}

TEST_CASE("a project's configuration names no machine, and is harmless without pmm", "[claude][install]") {
  const Home home;
  const auto outside = snapshot(home.home());
  REQUIRE(home.pmm({"install", "--project"}).ok());
  CHECK(snapshot(home.home()) == outside);
  for (const auto& [path, content] : snapshot(home.root() / ".claude"))
    CHECK_THAT(content, !has(home.scratch()) && !has(fs::path(binary()).parent_path()) && !has("statusLine"));

  const Json hooks = Json::parse(home.read(".claude/skills/pmm/hooks/hooks.json"))["hooks"];
  CHECK(!hooks.contains("WorktreeCreate"));
  for (const Json& event : hooks) {
    Launch launch = home.launch({"/bin/sh", "-c", event[0]["hooks"][0]["command"]}, "{}");
    launch.environment["PATH"] = launch.environment["CLAUDE_PLUGIN_ROOT"] = home.scratch();
    const Finished finished = run(launch);
    CHECK((finished.ok() && finished.out.empty()));
  }
  REQUIRE(home.pmm({"uninstall", "--project"}).ok());
  CHECK(!fs::exists(home.root() / ".claude"));
}

TEST_CASE("a repository cannot lead install or uninstall outside it", "[claude][install]") {
  const Home home;
  const fs::path outside = home.scratch() / "outside";
  home.write(outside / "settings.json", "{}");
  const auto before = snapshot(outside);
  SECTION("by a link") {
    fs::create_directory_symlink(outside, home.root() / ".claude");
    CHECK(home.pmm({"install", "--project"}).status == 2);
  }
  SECTION("by its receipt") {
    home.write(".claude/skills/pmm/installed.json",
               dump({{"files", {{"../../../../outside/settings.json", formatted("{:016x}", hash_of("{}"))}}},
                     {"rules", Json::array()},
                     {"created", Json::array()}}));
    CHECK(home.pmm({"uninstall", "--project"}).status == 2);
  }
  CHECK(snapshot(outside) == before);
}

TEST_CASE("a killed install or uninstall is completed by the next", "[claude][install]") {
  const Home home;
  home.write(home.config / "settings.json", kOthersSettings);
  const auto before = snapshot(home.home());
  const auto start = Deadline::Clock::now();
  REQUIRE(home.pmm({"install"}).ok());
  const auto duration = Deadline::Clock::now() - start;
  const Json complete = home.settings();
  REQUIRE(home.pmm({"uninstall"}).ok());

  std::mt19937 random(8);
  for (int round = 0; round < 40; ++round) {
    if (round % 4 == 3) REQUIRE(home.pmm({"install"}).ok());
    const pid_t child = start_detached(home.launch({"pmm", round % 4 == 3 ? "uninstall" : "install"}));
    std::this_thread::sleep_for(duration * (random() % 100) / 100);
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    CHECK(home.settings()["model"] == "opus");

    if (round % 2 == 0) {
      REQUIRE(home.pmm({"install"}).ok());
      CHECK(home.settings() == complete);
    }
    REQUIRE(home.pmm({"uninstall"}).ok());
    CHECK(home.read(home.config / "settings.json") == kOthersSettings);
    CHECK(!fs::exists(home.plugin / "hooks/hooks.json"));
  }
}

TEST_CASE("adding to JSON and erasing again gives back the text", "[claude][install]") {
  std::mt19937 random(3);
  const std::function<Json(int)> value = [&](int depth) -> Json {
    const Json leaves{1.5, nullptr, true, "a\"],}\\", "中", -2};
    if (depth == 0 || random() % 3 == 0) return leaves[random() % leaves.size()];
    Json parent = random() % 2 == 0 ? Json::object() : Json::array();
    for (auto count = random() % 4; count > 0; --count)
      (parent.is_object() ? parent[formatted("k\"{}", count)] : parent[parent.size()]) = value(depth - 1);
    return parent;
  };
  for (int round = 0; round < 200; ++round) {
    Json json{
        {"a", value(3)}, {"b", {{"list", round % 2 == 0 ? Json::array() : Json::array({value(2)})}}}, {"c", value(3)}};
    const std::string original = dump(json, round % 5 - 1);
    JsonText text(original, "test");
    text.append("b.list", "new");
    text.add("b.extra", json["b"]["extra"] = {{"x", value(2)}});
    json["b"]["list"].push_back("new");
    REQUIRE(Json::parse(text.text()) == json);
    text.erase_element("b.list", "new");
    text.erase("b.extra");
    REQUIRE(text.text() == original);
  }
}

TEST_CASE("doctor names each broken link, and its fixes work", "[claude][doctor]") {
  Session session("--- a.py\ndef a(): pass\n");
  CHECK(session.pmm({"doctor"}).status == 1);
  for (const char* link : {"hooks", "pointer", "git hook", "auto-memory"})
    CHECK_THAT(text_at(diagnosis(session, link), "fix"), has("pmm init"));
  CHECK_THAT(text_at(diagnosis(session, "plugin"), "fix"), has("pmm install"));

  REQUIRE(session.initialised().pmm({"install"}).ok());
  const Finished healthy = session.pmm({"doctor"});
  CHECK(healthy.ok());
  CHECK_THAT(healthy.out, !has("fix:"));

  SECTION("a missing file of the plugin") {
    session.remove(session.home() / ".claude/skills/pmm/agents/memory-gatekeeper.md");
    CHECK(diagnosis(session, "plugin")["status"] == "broken");
  }
  SECTION("hooks switched off") {
    session.write(".claude/settings.local.json", R"({"disableAllHooks": true})");
    CHECK_THAT(text_at(diagnosis(session, "hooks"), "detail"), has("settings.local.json"));
  }
  SECTION("a memory folder that the repository chose") {
    session.write(".claude/settings.json", dump({{"autoMemoryDirectory", session.scratch() / "elsewhere"}}));
    CHECK_THAT(text_at(diagnosis(session, "auto-memory"), "fix"), has("--memory-dir"));
  }
  SECTION("malformed settings") {
    session.write(".pmm.toml", "exclude = [");
    CHECK_THAT(text_at(diagnosis(session, "index"), "detail"), has(".pmm.toml"));
    CHECK(diagnosis(session, "pointer")["status"] == "ok");
  }
}

}  // namespace pmm::test
