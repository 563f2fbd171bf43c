#include <random>

#include "memory/checked.hpp"

namespace pmm::test {
namespace {

TEST_CASE("anchors are tied to files, folders and symbols", "[memory][check]") {
  const Repo repo(kShop);
  repo.write(
      "CLAUDE.md",
      "`Cart.total_price()`, `cart.clear()`, `RETRY_LIMIT`, `pay.py`, `shop/`, shop/cart.py, `pay.py#charge_card`.\n"
      "Not `text/csv`, `/v2/orders`, `requests.get()`, `never_defined` or Chart.js.\n");
  repo.commit();
  CHECK(anchors_of(repo) == Words{"Cart.total_price(): ok shop/cart.py#Cart.total_price",
                                  "cart.clear(): ok shop/cart.py#Cart.clear", "RETRY_LIMIT: ok shop/pay.py#RETRY_LIMIT",
                                  "pay.py: ok shop/pay.py", "shop/: ok shop", "shop/cart.py: ok shop/cart.py",
                                  "pay.py#charge_card: ok shop/pay.py#charge_card"});
  CHECK(repo.pmm({"check"}).status == 0);
  CHECK(repo.git({"status", "--porcelain"}).empty());
}

TEST_CASE("history says what happened, committed or not", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "- `shop/pay.py`\n- `Cart.total_price`\n- `Cart.clear`\n- `shop/pay.py#charge_card`\n");
  repo.commit();
  fs::create_directory(repo.root() / "billing");
  fs::rename(repo.root() / "shop/pay.py", repo.root() / "billing/pay.py");
  replace_in(repo, "shop/cart.py", "total_price", "gross");
  replace_in(repo, "shop/cart.py", "    def clear(self):\n        self.items = []\n", "    # clear is gone\n");
  const Words expected{"shop/pay.py: moved billing/pay.py", "Cart.total_price: renamed shop/cart.py#Cart.gross",
                       "Cart.clear: missing", "shop/pay.py#charge_card: moved billing/pay.py#charge_card"};
  CHECK(anchors_of(repo) == expected);
  const std::string commit = repo.commit();
  CHECK(anchors_of(repo) == expected);
  const Finished checked = repo.pmm({"check"});
  CHECK(checked.status == 1);
  CHECK(checked.out.contains("CLAUDE.md:3: error: `Cart.clear` is missing: removed from shop/cart.py in " +
                             commit.substr(0, 7)));
}

TEST_CASE("successors are followed through several commits", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("AGENTS.md", "- `charge_card()`\n- `shop/cart.py`\n- `pay.py`\n");
  repo.commit();
  replace_in(repo, "shop/pay.py", "charge_card", "charge_once");
  repo.write("shop/basket.py", repo.read("shop/cart.py"));
  repo.commit();
  replace_in(repo, "shop/pay.py", "charge_once", "settle");
  repo.remove("shop/cart.py");
  repo.commit();
  repo.write("shop/pay/__init__.py", repo.read("shop/pay.py"));
  repo.remove("shop/pay.py");
  repo.commit();
  CHECK(anchors_of(repo) == Words{"charge_card(): renamed shop/pay/__init__.py#settle",
                                  "shop/cart.py: renamed shop/basket.py", "pay.py: renamed shop/pay/__init__.py"});
}

TEST_CASE("what was never a reference raises no alarm", "[memory][check]") {
  const Repo repo(R"(
--- CLAUDE.md
- `dist/app.js` is built, and `max_tokens` is the API's.
- `parse_date()` takes ISO dates, and the tool `sync_now` syncs.
- ~~`old_helper()`~~
- `old_helper()` is kept here. <!-- pmm:ignore -->
--- dist/app.js
--- app.py
def parse_date(text): pass
def old_helper(): pass
def sync_now(): pass
call(max_tokens=3)
)");
  repo.commit();
  repo.write(".gitignore", "dist/\n");
  repo.remove("dist");
  repo.write("app.py", "from dates import parse_date\nparse_date('x')\nregister('sync_now')\n");
  repo.write("CLAUDE.md", repo.read("CLAUDE.md") + "- We no longer need the old wrapper around `old_helper()`.\n");
  repo.commit();
  CHECK(findings_of(repo).empty());
}

TEST_CASE("code that went into a submodule, and another party's fields, raise no alarm", "[memory][check]") {
  const Repo repo(R"(
--- CLAUDE.md
`kit/engine.py` has `start_engine()`. The API takes `top_k`, and our queue `max_jobs`.
--- kit/engine.py
def start_engine(): pass
--- api.py
class ChatRequest:
    top_k: int = 1
class Options:
    top_k: int = 1
    max_jobs: int = 2
)");
  repo.commit();
  repo.write("api.py", "");
  repo.remove("kit");
  const std::string head = repo.commit();
  repo.git({"update-index", "--add", "--cacheinfo", "160000," + head + ",libs/kit"});
  repo.git({"commit", "-qm", "Use the submodule"});
  CHECK(anchors_of(repo) == Words{"max_jobs: missing"});
}

TEST_CASE("a name that survives in a comment, a message or a forgotten caller is stale", "[memory][check]") {
  const Repo repo(kShop);
  repo.write_all("--- CLAUDE.md\n`charge_card()` retries.\n--- old.py\ncharge_card(1, 2)\n");
  repo.commit();
  repo.write("shop/pay.py", "# charge_card went\nlog('charge_card failed')\n");
  CHECK(anchors_of(repo) == Words{"charge_card(): missing"});
}

TEST_CASE("a name in any script can go stale", "[memory][check]") {
  const Repo repo(
      "--- CLAUDE.md\n`计算总价()` and `größe_prüfen`\n--- a.py\ndef 计算总价(): pass\ndef größe_prüfen(): pass\n");
  repo.commit();
  repo.write("a.py", "");
  CHECK(anchors_of(repo) == Words{"计算总价(): missing", "größe_prüfen: missing"});
}

TEST_CASE("the sample of a change shows no line of a key", "[memory][check]") {
  const auto signer = [](std::string_view line) {
    return formatted("def sign_order():\n    return \"\"\"-----BEGIN PRIVATE KEY-----\n{}\n\"\"\"\n",
                     repeated(line, 4));
  };
  const Repo repo("--- CLAUDE.md\n`sign_order` is slow.\n");
  repo.write("a.py", signer("Zq8Lw2Xv9TkP4mRb"));
  repo.commit();
  repo.write("a.py", signer("Zq8Lw2YhC3nJd6Gs"));
  CHECK(findings_of(repo) == Words{"warning changed CLAUDE.md:1"});
  CHECK_FALSE(repo.pmm({"check"}).out.contains("Zq8Lw2"));
}

TEST_CASE("a tree's entries are judged by their place", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "```\nproject/\n└── shop/\n    ├── cart.py\n    ├── pay.py\n    └── planned.py\n```\n");
  repo.commit();
  repo.git({"mv", "shop/pay.py", "pay.py"});
  CHECK(anchors_of(repo) == Words{"shop/: ok shop", "cart.py: ok shop/cart.py", "pay.py: moved pay.py"});
}

TEST_CASE("a tree whose top was renamed or moved is stale as a whole", "[memory][check]") {
  for (const std::string home : {"store", "apps/web/shop"}) {
    const Repo repo(kShop);
    repo.write("CLAUDE.md", "```\nshop/\n├── cart.py\n└── pay.py\n```\n");
    repo.commit();
    fs::create_directories((repo.root() / home).parent_path());
    repo.git({"mv", "shop", home});
    repo.commit();
    CHECK(anchors_of(repo) == Words{formatted("shop/: {} {}", home == "store" ? "renamed" : "moved", home),
                                    "cart.py: moved " + home + "/cart.py", "pay.py: moved " + home + "/pay.py"});
  }
}

TEST_CASE("a folder's successor is its namesake, even if its files went one level deeper", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "`./shop/`\n");
  repo.commit();
  fs::create_directories(repo.root() / "apps/shop");
  repo.git({"mv", "shop", "apps/shop/core"});
  CHECK(anchors_of(repo) == Words{"./shop/: moved apps/shop"});
}

TEST_CASE("a module goes by the name of its file", "[memory][check]") {
  const Repo repo(
      "--- CLAUDE.md\n`UserCard` and `cost_tracker`\n--- ui/UserCard.vue\n<p/>\n--- cost_tracker.py\nx = 1\n");
  repo.commit();
  CHECK(anchors_of(repo) == Words{"UserCard: ok ui/UserCard.vue", "cost_tracker: ok cost_tracker.py"});
  repo.remove("ui");
  repo.git({"mv", "cost_tracker.py", "ledger.py"});
  CHECK(anchors_of(repo) == Words{"UserCard: missing", "cost_tracker: renamed ledger.py"});
  CHECK(repo.json({"check", "--fix"}).at("fixes").empty());
}

TEST_CASE("a bare name is stale since its last namesake went, and a common one only if written before",
          "[memory][check]") {
  const Repo repo("--- logger.ts\nlet first\n--- DESIGN.md\nPlans\n--- web/index.js\nlet page\n");
  repo.commit();
  for (const char* path : {"logger.ts", "DESIGN.md", "web"}) repo.remove(path);
  repo.write("app/logger.ts", "export const log = console.error\n");
  repo.commit();
  repo.write("CLAUDE.md", "Log through `logger.ts`. Give each plugin an `index.js`. Keep plans in a DESIGN.md.\n");
  repo.commit();
  repo.remove("app");
  const std::string commit = repo.commit();
  CHECK(anchors_of(repo) == Words{"logger.ts: missing"});
  CHECK(repo.pmm({"check"}).out.contains(commit.substr(0, 7)));
}

TEST_CASE("a test in a command, a generic type and a package are tied, and a slash command is not", "[memory][check]") {
  const Repo repo(R"(
--- CLAUDE.md
`pytest tests/api/test_a.py::test_total` `PageOf[T]` `/api` `/deploy`
--- tests/api/test_a.py
def test_total(): pass
--- shop/api/page.py
class PageOf: pass
--- .claude/skills/deploy/SKILL.md
)",
                  Repo::Git::no);
  CHECK(anchors_of(repo) == Words{"tests/api/test_a.py::test_total: ok tests/api/test_a.py#test_total",
                                  "PageOf[T]: ok shop/api/page.py#PageOf", "/api: ok shop/api"});
}

TEST_CASE("without history, explicit anchors are checked and the limit is stated", "[memory][check]") {
  const Repo origin(kShop);
  origin.write("CLAUDE.md", "- `shop/pay.py#charge_card`\n- `charge_card()`\n- `gone/x.py#Thing`\n");
  origin.commit();
  origin.write("shop/pay.py", "");
  origin.commit();
  const Repo shallow({}, Repo::Git::no);
  shallow.git({"clone", "-q", "--depth=1", "file://" + origin.root().native(), "."});
  CHECK(anchors_of(shallow) == Words{"shop/pay.py#charge_card: missing", "gone/x.py#Thing: missing"});
  CHECK(shallow.pmm({"check"}).out.contains("shallow clone"));
  shallow.git({"fetch", "-q", "--unshallow"});
  CHECK(anchors_of(shallow) == Words{"shop/pay.py#charge_card: missing", "charge_card(): missing"});
  shallow.remove(".git");
  CHECK(anchors_of(shallow).size() == 2);
  CHECK(shallow.pmm({"check"}).out.contains("no git history"));
}

TEST_CASE("a partial clone is checked as far as it goes, and nothing is fetched", "[memory][check]") {
  const Repo origin(kShop);
  origin.write("CLAUDE.md", "- `shop/pay.py#charge_card`\n- `Cart.clear`\n");
  origin.commit();
  origin.write("shop/pay.py", "");
  origin.commit();
  origin.git({"config", "uploadpack.allowFilter", "true"});
  for (const char* filter : {"--filter=blob:none", "--filter=tree:0"}) {
    const Repo partial({}, Repo::Git::no);
    partial.git({"clone", "-q", filter, "file://" + origin.root().native(), "."});
    const std::string objects = partial.git({"count-objects", "-v"});
    CHECK(anchors_of(partial) == Words{"shop/pay.py#charge_card: missing", "Cart.clear: ok shop/cart.py#Cart.clear"});
    CHECK(partial.pmm({"check"}).out.contains("partial clone"));
    CHECK(partial.git({"count-objects", "-v"}) == objects);
  }
}

TEST_CASE("a name that was never committed is missed once it has a baseline", "[memory][check]") {
  const Repo repo(kShop, Repo::Git::no);
  repo.write("CLAUDE.md", "`charge_card()` retries.\n");
  CHECK(findings_of(repo).empty());
  repo.write("shop/pay.py", "");
  CHECK(findings_of(repo) == Words{"error anchor CLAUDE.md:1"});
}

TEST_CASE("each repository of a workspace has its own history", "[memory][check]") {
  const Repo workspace(
      "--- dev-cases/shop/current-state.md\n# shop ｜ Last verified: 2026-05-30\n- `retry_once` 先重试一次。\n"
      "--- CLAUDE.md\n> 📍 项目心智模型在 dev-cases/shop/\n--- shop-ios/cart.py\ndef retry_once(): pass\n",
      Repo::Git::no);
  for (const Words& step : {Words{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Start"}}) {
    Words arguments{"-C", "shop-ios"};
    arguments.append_range(step);
    workspace.git(arguments);
  }
  workspace.write("shop-ios/cart.py", "");
  CHECK(findings_of(workspace) == Words{"error anchor current-state.md:2", "warning orphaned current-state.md:2"});
}

TEST_CASE("changed code is a warning until the note is confirmed or edited", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "- `Cart.total_price` rounds once.\n- `charge_card()` is idempotent.\n");
  repo.commit();
  replace_in(repo, "shop/cart.py", "round(subtotal, 2)",
             "round(\n            subtotal,  # cents\n            2,\n        )");
  CHECK(findings_of(repo).empty());

  replace_in(repo, "shop/cart.py", "        return round", "            return round");
  replace_in(repo, "shop/pay.py", "return False", "raise Declined()");
  const Words both{"warning changed CLAUDE.md:1", "warning changed CLAUDE.md:2"};
  CHECK(findings_of(repo) == both);
  const Finished checked = repo.pmm({"check"});
  CHECK(checked.status == 0);
  CHECK(checked.out.contains("note: `charge_card()` is idempotent.\n    - return False\n    + raise Declined()"));
  CHECK(repo.json({"where", "charge_card"}).at("notes").at(0).at("status") == "changed");
  repo.commit();
  repo.pmm({"refresh"});
  repo.remove(".git/pmm");
  CHECK(findings_of(repo) == both);

  CHECK(repo.pmm({"confirm", "CLAUDE.md:1"}).ok());
  CHECK(findings_of(repo) == Words{both[1]});
  replace_in(repo, "CLAUDE.md", "is idempotent", "raises");
  CHECK(findings_of(repo).empty());
  replace_in(repo, "shop/pay.py", "Declined", "Refused");
  replace_in(repo, "shop/cart.py", "if tax", "if tax > 0");
  CHECK(findings_of(repo) == both);
}

TEST_CASE("confirmations from two branches merge", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "- `Cart.total_price` rounds once.\n- `charge_card()` is idempotent.\n");
  repo.commit();
  repo.git({"checkout", "-qb", "side"});
  replace_in(repo, "shop/cart.py", "2)", "4)");
  repo.pmm({"confirm", "CLAUDE.md"});
  repo.commit();
  repo.git({"checkout", "-q", "main"});
  replace_in(repo, "shop/pay.py", "False", "None");
  repo.pmm({"confirm", "CLAUDE.md"});
  repo.commit();
  repo.git({"merge", "-q", "side", "-m", "Merge"});
  CHECK(findings_of(repo).empty());
  CHECK(lines_of(repo.read(".pmm/confirmed")).size() == 3);
}

TEST_CASE("queries bring the notes on a symbol, its type and its file", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md",
             "- shop/cart.py is hot.\n- `Cart` is shared.\n- `total_price()` rounds.\n- `Cart.clear` is slow.\n- "
             "`charge_card` is not.\n");
  const Json answer = repo.json({"callers", "Cart.total_price"});
  std::vector<int> lines;
  for (const Json& note : answer.at("notes")) lines.push_back(note.at("line"));
  CHECK(lines == std::vector{3, 2, 1});
}

TEST_CASE("what the caches remember equals what history says afresh", "[memory][check]") {
  const Repo repo;
  std::string notes;
  const auto body = [](unsigned n) {
    return formatted("(a):\n    return [a * {0} + b{0} for b{0} in c{0}(a, 'x{0}')]\n", n);
  };
  for (unsigned n = 0; n < 8; ++n) {
    repo.write(formatted("lib/m{}.py", n), formatted("def job_{}{}", n, body(n)));
    notes += formatted("- `job_{0}()` and `lib/m{0}.py`\n", n);
  }
  repo.write("CLAUDE.md", notes);
  repo.commit();
  repo.git({"branch", "side"});
  std::mt19937 random(7);
  for (unsigned step = 0; step < 10; ++step) {
    const auto n = static_cast<unsigned>(random() % 8);
    const std::string file = formatted("lib/m{}.py", n);
    if (step % 3 == 0) repo.remove(file);
    if (step % 3 == 1) repo.write(file, formatted("def task_{}{}", step, body(n)));
    if (step % 3 == 2) repo.write(file, formatted("def job_{}{}", n, body(step)));
    if (random() % 3 != 0) {
      repo.commit();
      if (random() % 2 == 0) repo.git({"checkout", "-q", random() % 2 == 0 ? "side" : "main"});
    }
    CAPTURE(step);
    const Words cached = anchors_of(repo);
    REQUIRE(cached == anchors_of(repo, {"--no-cache"}));
  }
}

}  // namespace
}  // namespace pmm::test
