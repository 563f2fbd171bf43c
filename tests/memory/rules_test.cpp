#include <sys/stat.h>

#include "memory/checked.hpp"
#include "memory/notes/places.hpp"

namespace pmm::test {
namespace {

fs::path memory_of(const Repo& repo) {
  return repo.home() / ".claude/projects" / client_slug(repo.root().native()) / "memory";
}

TEST_CASE("the constitution's limit counts imports but not comments", "[memory][check]") {
  const Repo repo;
  repo.write("CLAUDE.md", "<!--\nnot loaded\n-->\n@docs/a.md\n" + repeated("rule\n", 99));
  repo.write("docs/a.md", "@../CLAUDE.md `@b.md`\n" + repeated("rule\n", 49));
  repo.write("docs/b.md", "rule\n");
  CHECK(findings_of(repo).empty());
  repo.write("docs/a.md", repo.read("docs/a.md") + "one more");
  CHECK(findings_of(repo) == Words{"error size CLAUDE.md:1"});
  repo.write(".pmm.toml", "[check]\nmax_lines = 200\n");
  CHECK(findings_of(repo).empty());
}

TEST_CASE("matters of style are warnings", "[memory][check]") {
  const Repo repo(kShop);
  repo.write_all(R"(
--- CLAUDE.md
See `shop/pay.py:4`.
```
shop/
├── cart.py
└── pay.py
```
--- docs/mental-model/current-state.md
# Shop | Last verified: 2026-05-30
- ~~Old workaround~~
- Fixed in 3fa91bc.
- 2026-05-01 one
- 2026-05-02 two
- 2026-05-03 three
- Last verified: May
)");
  CHECK(findings_of(repo) == Words{"warning line-number CLAUDE.md:1", "warning pointer CLAUDE.md:1",
                                   "warning file-tree CLAUDE.md:2", "warning state current-state.md:2",
                                   "warning state current-state.md:3", "warning state current-state.md:6",
                                   "warning state current-state.md:7", "warning state current-state.md:7"});
  CHECK(repo.pmm({"check"}).ok());
}

TEST_CASE("memory files and their index must match, from any worktree", "[memory][check]") {
  const Repo repo(kShop);
  repo.commit();
  const fs::path memory = memory_of(repo);
  repo.write(memory / "MEMORY.md", "- [Kept](kept.md) — cue\r\n- [Lost](lost.md)");
  repo.write(memory / "kept.md", "---\nname: a: b\n---\nText\n");
  repo.write(memory / "stray.md", "---\nname: Stray\ndescription: Cards expire\n---\nText\n");
  const Words expected{"error dangling MEMORY.md:2", "error orphan stray.md:1", "warning frontmatter kept.md:1"};
  CHECK(findings_of(repo) == expected);
  repo.git({"worktree", "add", "-q", "../other"});
  CHECK(findings_of(repo, {"--root", "../other"}) == expected);

  repo.pmm({"check", "--fix"});
  CHECK(repo.read(memory / "MEMORY.md") ==
        "- [Kept](kept.md) — cue\r\n- [Lost](lost.md)\r\n- [Stray](stray.md) — Cards expire\r\n");
  repo.write(memory / "MEMORY.md", "- [Stray](stray.md)\n" + repeated("- [Kept](kept.md)\n", 200));
  CHECK(findings_of(repo).at(0) == "error size MEMORY.md:201");
}

TEST_CASE("a memory whose code is gone stays until it is forgotten, and leaves a copy", "[memory][check]") {
  const Repo repo(kShop);
  repo.commit();
  const fs::path memory = memory_of(repo);
  repo.write(memory / "MEMORY.md", "# Memory\n- [Cards](cards.md)\n");
  repo.write(memory / "cards.md", "`charge_card()` must never run twice.\n");
  repo.remove("shop/pay.py");
  CHECK(findings_of(repo, {"--fix"}) == Words{"error anchor cards.md:1", "warning orphaned cards.md:1"});
  CHECK(repo.pmm({"forget", "card"}).status == 1);
  CHECK(repo.read(repo.json({"forget", "cards"}).at("copy").get<std::string>()) ==
        "`charge_card()` must never run twice.\n");
  CHECK(repo.read(memory / "MEMORY.md") == "# Memory\n");
  CHECK(findings_of(repo).empty());

  repo.write("CLAUDE.md", "One.\r\n\r\nTwo\r\nlines.\r\n\r\nThree.");
  CHECK(repo.pmm({"forget", "CLAUDE.md"}).status == 2);
  CHECK(repo.pmm({"forget", "CLAUDE.md:4"}).ok());
  CHECK(repo.read("CLAUDE.md") == "One.\r\n\r\nThree.");
  repo.write("CLAUDE.md", "- One\n  - and a half\n- Two\n");
  CHECK(repo.pmm({"forget", "CLAUDE.md:1"}).ok());
  CHECK(repo.read("CLAUDE.md") == "- Two\n");
}

TEST_CASE("a repository cannot make pmm read outside it", "[memory][check]") {
  const Repo repo;
  const std::string secret = "token ghp_" + repeated("aB3dE9", 6) + "\n" + repeated("line\n", 200);
  repo.write("../outside/notes.md", secret);
  repo.write("../outside/current-state.md", secret);
  repo.write(".pm/CRITICAL.md", secret.substr(0, 47));
  repo.write("CLAUDE.md", "@../outside/notes.md @" + (repo.scratch() / "outside/notes.md").native() +
                              " @pipe.md @loop.md @.pm/CRITICAL.md\n");
  const std::string settings = Json{{"autoMemoryDirectory", repo.scratch() / "outside"}}.dump();
  repo.write(".claude/settings.json", settings);
  repo.write(".claude/settings.local.json", settings);
  fs::create_symlink("../outside/notes.md", repo.root() / "AGENTS.md");
  fs::create_symlink("../../outside", repo.root() / ".claude/rules");
  fs::create_symlink("../outside", repo.root() / "dev-cases");
  fs::create_symlink("loop.md", repo.root() / "loop.md");
  repo.commit();
  ::mkfifo((repo.root() / "pipe.md").c_str(), 0600);
  const Finished checked = repo.pmm({"check", "--json"});
  CHECK(checked.ok());
  CHECK(Json::parse(checked.out).at("documents") == 1);

  repo.git({"rm", "-q", "--cached", ".claude/settings.local.json"});
  const Finished trusted = repo.pmm({"check"});
  CHECK(trusted.out.contains("notes.md:1: error: this looks like a secret"));
  CHECK(!trusted.out.contains("aB3dE9"));
}

TEST_CASE("a note that cannot be read says why", "[memory][check]") {
  const Repo repo;
  repo.write("CLAUDE.md", std::string("\xFF\xFE"
                                      "a\0",
                                      4));
  repo.write("AGENTS.md", repeated("0123456789abcde\n", 140'000));
  repo.write("DECISIONS.md", "### One\rFirst.\r### Two\rSecond.\r");
  const std::string out = repo.pmm({"check"}).out;
  CHECK(out.contains("CLAUDE.md:1: error: not checked: it is UTF-16"));
  CHECK(out.contains("larger than the limit"));
  CHECK(out.contains("DECISIONS.md:1: error: not checked: its lines end in CR alone"));
}

TEST_CASE("findings render for GitHub and as SARIF", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("a b,c/CLAUDE.md", "\n`shop/pay.py#refund_all`\n");
  repo.commit();
  CHECK(repo.pmm({"check", "--format", "github"}).out ==
        "::error file=a b%2Cc/CLAUDE.md,line=2,title=pmm anchor::`shop/pay.py#refund_all` is missing: shop/pay.py "
        "defines no such symbol\n");
  const Json result = Json::parse(repo.pmm({"check", "--format", "sarif"}).out).at("runs").at(0).at("results").at(0);
  CHECK(result.at("level") == "error");
  CHECK(result.at("locations").at(0).dump() ==
        R"({"physicalLocation":{"artifactLocation":{"uri":"a%20b%2Cc/CLAUDE.md"},"region":{"startLine":2}}})");
}

TEST_CASE("architecture rules are checked on the graph", "[memory][check]") {
  const Repo repo(R"(
--- .pmm.toml
[architecture]
layers = ["ui", "core", "db"]
cycles = "files"
max_file_lines = 3
[[architecture.forbid]]
from = "ui/**"
to = ["db", "cache"]
--- ui/page.py
from core.order import place
from db.rows import save
def render(): place(); save()
--- core/order.py
from db.rows import save
def place(): save()
--- db/rows.py
# Not a dependency: from ui.page import render
def save():
    from core.order import place
    place()
)");
  CHECK(findings_of(repo) == Words{"error cycle order.py:1", "error layer rows.py:3", "error file-size rows.py:4",
                                   "error layer page.py:2", "warning settings .pmm.toml:1"});
  CHECK(repo.pmm({"check"}).out.contains("core/order.py → db/rows.py → core/order.py"));
  repo.commit();
  CHECK(repo.pmm({"check", "--since", "HEAD"}).ok());
  repo.write("core/order.py", "from ui.page import render\n");
  CHECK(findings_of(repo, {"--since", "HEAD"}).at(0) == "error layer order.py:1");
  repo.write(".pmm.toml", "[architecture]\nlayer = []\n");
  CHECK(repo.pmm({"check"}).err.contains("no setting `architecture.layer`; did you mean 'architecture.layers'?"));
  repo.write(".pmm.toml", "[architecture.forbid]\nfrom = \"core\"\nto = \"ui\"\nreason = \"one rule alone\"\n");
  CHECK(repo.pmm({"check"}).out.contains("one rule alone"));
}

TEST_CASE("refresh lists what happened since the model was verified", "[memory][check]") {
  const Repo repo(kShop);
  repo.write_all(
      "--- package.json\n{\"dependencies\": {\"a\": \"1\", \"b\": \"1\"}}\n--- requirements.txt\nflask==2\n"
      "--- app.py\n# HACK: old\n@app.get('/old')\ndef old(): pass\n");
  repo.pmm({"init"});
  repo.write(".mental-model/current-state.md",
             repo.read(".mental-model/current-state.md") + "\n- `charge_card()` is slow.\n");
  repo.commit();
  CHECK(repo.pmm({"refresh"}).out.contains("Nothing needs a look"));
  repo.write_all(
      "--- package.json\n{\"dependencies\": {\"a\": \"2\", \"c\": \"1\"}}\n--- mail/send.py\n--- mail/queue.py\n");
  repo.remove("shop/pay.py");
  repo.remove(".git/hooks");
  repo.commit();
  repo.write_all(
      "--- requirements.txt\nflask==3\n--- app.py\n\n# HACK: old\n@app.post('/new')\ndef new(): pass  # WORKAROUND for "
      "the proxy\n");

  const Json result = repo.json({"refresh"});
  Words changes;
  for (const Json& change : result.at("changes"))
    changes.push_back(formatted("{} {} {}", change.at("change").get<std::string>(),
                                change.at("file").get<std::string>(), change.at("text").get<std::string>()));
  CHECK(changes == Words{"changed package.json a 1 → 2", "added package.json c 1", "removed package.json b",
                         "changed requirements.txt flask ==2 → ==3", "added mail/ 2 files", "removed shop/pay.py ",
                         "added app.py POST /new", "added app.py # WORKAROUND for the proxy",
                         "removed app.py GET /old"});
  CHECK(result.at("notes").at(0).at("rule") == "anchor");
  CHECK(result.at("commits") == 1);
}

}  // namespace
}  // namespace pmm::test
