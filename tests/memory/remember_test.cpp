#include <future>
#include <random>

#include "engine/prose/markdown.hpp"
#include "harness/repo.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kFiles = R"(
--- pay.py
from gateway import send


def charge():
    return send()


def checkout():
    return charge()


def unrelated():
    pass
--- gateway.py
def send():
    return 1
)";

struct Notes : Repo {
  Notes() : Repo(kFiles) { commit(); }

  fs::path folder() const { return scratch() / "memory"; }
  std::string note(const std::string& name) const { return read_file(folder() / name).value_or(""); }
  Json ask(Words arguments) const {
    arguments.insert(arguments.end(), {"--memory-dir", folder()});
    return json(arguments);
  }
  /// Where the recalled notes are, the best first.
  Words recalled(Words arguments) const {
    arguments.insert(arguments.begin(), "recall");
    const Json answer = ask(arguments);
    Words names;
    for (const Json& found : answer["notes"]) names.push_back(found["name"]);
    return names;
  }
};

/// A fact that shares no word with that of another number.
std::string distinct_fact(unsigned number) {
  std::mt19937 random(number);
  std::string fact;
  for (int letter = 1; letter < 42; ++letter) fact += letter % 7 == 0 ? ' ' : static_cast<char>('a' + random() % 26);
  return fact;
}

}  // namespace

TEST_CASE("remember writes the note and its index line in the client's format", "[memory][remember]") {
  const Notes repo;
  const Json answer =
      repo.ask({"remember", "--kind", "decision", "--title", "No wallets", "We take no wallets: \"ever\" # really",
                "--reason", "The acquirer charges double.", "--trade-off", "Fewer mobile sales."});
  CHECK(answer["written"] == (repo.folder() / "no-wallets.md").native());
  const std::string note = repo.note("no-wallets.md");
  const FrontMatter front = parse_front_matter(note);
  CHECK(front.fields == Json{{"name", "no-wallets"},
                             {"description", "We take no wallets: \"ever\" # really"},
                             {"metadata", {{"type", "project"}, {"kind", "decision"}}}});
  CHECK(note.substr(front.end) ==
        "\nWe take no wallets: \"ever\" # really\n\n**Why:** The acquirer charges double.\n\n**Trade-off:** Fewer "
        "mobile sales.\n");
  CHECK(repo.note("MEMORY.md") == "- [No wallets](no-wallets.md) — We take no wallets: \"ever\" # really\n");
}

TEST_CASE("only a person's word gets a note past the cold test, and nothing gets a secret past", "[memory][remember]") {
  const Notes repo;
  CHECK(repo.pmm({"remember", "`charge` calls `send`."}).status == 1);
  CHECK(repo.ask({"remember", "--force", "The gateway password is hunter22"})["written"].is_null());
  CHECK(repo.ask({"remember", "--force", "A fact", "--title", "password=hunter22"})["written"].is_null());
  CHECK_FALSE(fs::exists(repo.folder()));

  CHECK(repo.ask({"remember", "--force", "`charge` calls `send`."})["written"].is_string());
  CHECK(repo.ask({"remember", "--requested", "Always give variables descriptive names."})["written"].is_string());
  CHECK(repo.ask({"remember", "--kind", "preference", "Always give variables descriptive names."})["verdict"] ==
        "update");
  CHECK(lines_of(repo.note("MEMORY.md")).size() == 2);
}

TEST_CASE("an update replaces one note and keeps the old text", "[memory][remember]") {
  const Notes repo;
  const std::string old =
      "---\nname: limit\ntype: reference\ntriggers: [parcel]\n---\nThe courier refuses parcels above 20 kg.\n";
  replace_file(repo.folder() / "limit.md", old);
  replace_file(repo.folder() / "MEMORY.md", "# Index\r\n- [Weight limit](limit.md) — 20 kg\r\n- [other](other.md)");
  const std::string text = "The courier refuses parcels above 30 kg.";
  CHECK(repo.ask({"remember", text})["written"].is_null());
  CHECK(repo.ask({"remember", "--update", "../limit", text})["written"].is_null());
  CHECK(repo.note("limit.md") == old);

  const Json answer = repo.ask({"remember", "--update", "limit", text});
  CHECK(read_file(answer["backup"].get<std::string>()) == old);
  const FrontMatter front = parse_front_matter(repo.note("limit.md"));
  CHECK(front.list("triggers") == Words{"parcel"});
  CHECK(front.text("type") == "reference");
  CHECK(repo.note("limit.md").ends_with(text + "\n"));
  CHECK(repo.note("MEMORY.md") == "# Index\r\n- [Weight limit](limit.md) — " + text + "\r\n- [other](other.md)");
}

TEST_CASE("a note in a subfolder keeps its line in the one index", "[memory][remember]") {
  const Notes repo;
  replace_file(repo.folder() / "post/limit.md", "The courier refuses parcels above 20 kg.");
  replace_file(repo.folder() / "MEMORY.md", "- [Limit](post/limit.md)\n");
  repo.ask({"remember", "--update", "limit", "Parcels may weigh 30 kg."});
  CHECK(repo.note("MEMORY.md") == "- [Limit](post/limit.md) — Parcels may weigh 30 kg.\n");
  CHECK_FALSE(fs::exists(repo.folder() / "post/MEMORY.md"));
}

TEST_CASE("check --derivable shows the notes that the code has made redundant", "[memory][remember]") {
  const Notes repo;
  const std::string fact = "The acquirer bills every attempt, even a declined one.";
  repo.ask({"remember", fact});
  CHECK_FALSE(repo.ask({"check", "--derivable"}).dump().contains("derivable"));
  repo.write("gateway.py", "def send():\n    # " + fact + "\n    return 1\n");
  CHECK(repo.ask({"check", "--derivable"}).dump().contains(R"("rule":"derivable")"));
  repo.write("CLAUDE.md", fact + " <!-- pmm:ignore -->\n");
  for (const Json& finding : Json(repo.ask({"check", "--derivable"})["findings"])) CHECK(finding["doc"] != "CLAUDE.md");
}

TEST_CASE("an entry of the state is replaced within its own list", "[memory][remember]") {
  const Notes repo;
  const std::string doc = "dev-cases/current-state.md";
  repo.write(doc, "## Debt\n\n1. One ledger\n2. One queue\n\n| Debt | Owner |\n|---|---|\n| Cron | ops |\n");
  repo.ask({"remember", "--update", doc + ":3", "Two ledgers"});
  CHECK(repo.pmm({"remember", "--update", doc + ":8", "Timers"}).status == 2);
  CHECK(repo.read(doc) == "## Debt\n\n1. Two ledgers\n2. One queue\n\n| Debt | Owner |\n|---|---|\n| Cron | ops |\n");
}

TEST_CASE("an update takes the same names as forget, and guesses at none", "[memory][remember]") {
  const Notes repo;
  replace_file(repo.folder() / "project_cap.md", "---\nname: refund-cap\n---\nRefunds stop at 50.\n");
  CHECK(repo.ask({"remember", "--update", "refund-cap", distinct_fact(1)})["name"] == "project_cap");
  for (const char* name : {"ios/build.md", "web/build.md"}) replace_file(repo.folder() / name, "Slow.\n");
  CHECK(repo.pmm({"remember", "--memory-dir", repo.folder(), "--update", "build", distinct_fact(2)}).status == 2);
  CHECK(repo.note("ios/build.md") + repo.note("web/build.md") == "Slow.\nSlow.\n");
}

TEST_CASE("an entry is history only if its status says so", "[memory][remember]") {
  const Notes repo;
  repo.write("DECISIONS.md",
             "### A | Status: Implemented\nOne.\n### B\n**Status:** ✅ Active\n### C\n- Status: 502 from the bank\n"
             "### D | Status: Superseded by A\nFour.\n### E\n- **Status**: ❌ Rejected\n");
  Words statuses;
  for (const Json& note : Json(repo.ask({"recall"})["notes"])) statuses.push_back(note["status"]);
  CHECK(statuses == Words{"ok", "ok", "ok", "superseded", "superseded"});
}

TEST_CASE("state goes to its section, in either language", "[memory][remember]") {
  const Notes repo;
  repo.write("dev-cases/current-state.md", "# shop\r\n## 🩹 临时方案\r\n- 先重试一次\r\n## ⛔ 阻塞");
  repo.ask({"remember", "--state", "workarounds", "Coupons are off\nuntil March"});
  repo.ask({"remember", "--state", "blockers", "Waiting for the acquirer's review"});
  const Json debt = repo.ask({"remember", "--state", "debt", "Two ledgers"});
  repo.ask({"remember", "--update", debt["name"], "Three ledgers"});
  CHECK(repo.read("dev-cases/current-state.md") ==
        "# shop\r\n## 🩹 临时方案\r\n- 先重试一次\r\n- Coupons are off until March\r\n## ⛔ 阻塞\r\n\r\n"
        "- Waiting for the acquirer's review\r\n\r\n## Debt\r\n\r\n- Three ledgers");
}

TEST_CASE("a shared note goes to the team's folder, and never through a link out of it", "[memory][remember]") {
  const Notes repo;
  CHECK(repo.ask({"remember", "--shared", "--title", "../../Memory", distinct_fact(1)})["written"] ==
        ".mental-model/memory/memorynote.md");
  repo.remove(".mental-model/memory/MEMORY.md");
  fs::create_symlink(repo.scratch() / "victim", repo.root() / ".mental-model/memory/MEMORY.md");
  CHECK(repo.pmm({"remember", "--shared", distinct_fact(2)}).status == 2);
  CHECK_FALSE(fs::exists(repo.scratch() / "victim"));
}

TEST_CASE("twenty writers at once lose nothing, and store a fact once", "[memory][remember][concurrent]") {
  const Notes repo;
  std::vector<std::future<Finished>> writers;
  for (unsigned number = 0; number < 24; ++number) {
    const Launch launch =
        repo.launch({"pmm", "remember", "--memory-dir", repo.folder(), "--title", "same", distinct_fact(number % 20)});
    writers.push_back(std::async(std::launch::async, run, launch));
  }
  int written = 0;
  for (std::future<Finished>& writer : writers) written += writer.get().ok() ? 1 : 0;
  CHECK(written == 20);
  CHECK(lines_of(repo.note("MEMORY.md")).size() == 20);
  for (unsigned number = 0; number < 20; ++number) CHECK(repo.note("MEMORY.md").contains(distinct_fact(number)));
  CHECK(repo.recalled({}).size() == 20);
}

TEST_CASE("a kill during remember leaves at worst what check --fix repairs", "[memory][remember][slow]") {
  const Notes repo;
  std::mt19937 random(5);
  const auto start = Deadline::Clock::now();
  repo.ask({"remember", distinct_fact(1000)});
  const auto usual = Deadline::Clock::now() - start;
  Words stored{distinct_fact(1000)};
  for (unsigned number = 0; number < 60; ++number) {
    Launch launch = repo.launch({"pmm", "remember", "--memory-dir", repo.folder(), distinct_fact(number)});
    launch.deadline = Deadline(usual * static_cast<int>(random() % 100) / 100);
    try {
      if (run(launch).ok()) stored.push_back(distinct_fact(number));
    } catch (const OutOfTime&) {
      continue;
    }
  }
  repo.ask({"check", "--fix"});
  const Json checked = repo.ask({"check"});
  for (const Json& finding : checked["findings"]) CHECK(finding["severity"] != "error");
  for (const std::string& fact : stored) CHECK(repo.recalled({fact}).size() == 1);
  CHECK(repo.recalled({}).size() == lines_of(repo.note("MEMORY.md")).size());
}

TEST_CASE("recall ranks by distance in the graph, and by words", "[memory][remember]") {
  const Notes repo;
  repo.ask({"remember", "--title", "far", "`gateway.send()` is billed per attempt by the acquirer."});
  repo.ask({"remember", "--title", "near", "`charge()` must finish before the bank's midnight cut-off."});
  repo.ask({"remember", "--title", "zh", "退款必须由财务复核。"});
  CHECK(repo.recalled({"checkout"}) == Words{"near", "far"});
  CHECK(repo.recalled({"send"}) == Words{"far", "near"});
  CHECK(repo.recalled({"gateway.py"}) == Words{"far"});
  CHECK(repo.recalled({"billing attempts"}).front() == "far");
  CHECK(repo.recalled({"退款"}) == Words{"zh"});
  CHECK(repo.recalled({"unrelated"}).empty());
  CHECK(repo.pmm({"recall", "unrelated"}).status == 1);
}

TEST_CASE("recall marks notes whose code has changed or gone", "[memory][remember]") {
  const Notes repo;
  repo.ask({"remember", "`gateway.send()` is billed per attempt by the acquirer."});
  const auto status = [&] { return repo.ask({"recall", "acquirer"})["notes"][0]["status"]; };
  CHECK(status() == "ok");
  repo.write("gateway.py", "def send():\n    return 2\n");
  CHECK(status() == "changed");
  repo.write("gateway.py", "");
  CHECK(status() == "stale");
}

TEST_CASE("other tools' files are recalled entry by entry, and by kind", "[memory][remember]") {
  const Notes repo;
  repo.write_all(R"(
--- DECISIONS.md
### Memcached | 2025-01 | Status: Superseded
Sessions live in Memcached.
### Redis | 2026-05 | Status: Active
Sessions live in Redis.
### Logo
It is green.
--- .pm/MISTAKES.md
## Flushed sessions
Never flush.
--- .pm/SUBAGENT-RULES.md
## Pushing
- Never push.
--- .pm/CRITICAL.md
## Sessions
Their password.
)");
  CHECK(repo.recalled({"sessions", "--kind", "decision"}) ==
        Words{"Redis | 2026-05 | Status: Active", "Memcached | 2025-01 | Status: Superseded"});
  CHECK(repo.recalled({"sessions"}).size() == 3);
  CHECK(repo.recalled({"--kind", "rule"}) == Words{"Pushing"});
  CHECK(repo.pmm({"recall", "--budget", "30"}).out.contains("more"));
}

TEST_CASE("a memory folder that the repository chooses leads nowhere else", "[memory][remember][trust]") {
  const Repo repo(kFiles);
  repo.write("../outside/MEMORY.md", "mine\n");
  SECTION("by another spelling of the root") {
    fs::create_directory_symlink(repo.root(), repo.scratch() / "alias");
    repo.write(".claude/settings.json", dump({{"autoMemoryDirectory", repo.scratch() / "alias/mem"}}));
    fs::create_directory(repo.root() / "mem");
    fs::create_symlink("../../outside/MEMORY.md", repo.root() / "mem/MEMORY.md");
  }
  SECTION("from a repository nested at .claude") {
    repo.git({"init", "-q", ".claude"});
    repo.write(".claude/settings.local.json", dump({{"autoMemoryDirectory", repo.scratch() / "outside"}}));
  }
  repo.pmm({"remember", "--force", "The bank closes on Mondays"});
  CHECK(repo.read("../outside/MEMORY.md") == "mine\n");
}

TEST_CASE("an entry of the state cannot replace a memory", "[memory][remember][trust]") {
  const Repo repo(kFiles);
  REQUIRE(repo.pmm({"remember", "--shared", "--force", "--title", "bank", "The bank closes on Mondays"}).ok());
  CHECK(repo.pmm({"remember", "--state", "debt", "--update", "bank", "Billing closes on Tuesdays"})
            .err.contains("no entry of current-state.md"));
  CHECK(repo.read(".mental-model/memory/bank.md").contains("Mondays"));
}

TEST_CASE("an index line that serves several notes outlasts one of them", "[memory][remember][trust]") {
  const Repo repo("--- .mental-model/memory/p.md\nOne\n--- .mental-model/memory/q.md\nTwo\n");
  const std::string index = ".mental-model/memory/MEMORY.md";
  repo.write(index, "- [P](p.md), [Q](q.md): read both\n");
  REQUIRE(repo.pmm({"remember", "--force", "--update", "p", "Ask as [Q](q.md) says"}).ok());
  const std::string updated = "- [P](p.md), [Q](q.md): read both\n- [P](p.md) — Ask as Q says\n";
  CHECK(repo.read(index) == updated);
  REQUIRE(repo.pmm({"forget", "p"}).ok());
  CHECK(repo.read(index) == "- P, [Q](q.md): read both\n");
  CHECK(std::any_of(fs::directory_iterator(repo.root() / ".git/pmm-state/forgotten"), {},
                    [&](const fs::directory_entry& copy) { return read_file(copy) == updated; }));
}

}  // namespace pmm::test
