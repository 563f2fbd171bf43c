#include <unistd.h>

#include <csignal>
#include <random>

#include <sys/wait.h>

#include "memory/checked.hpp"

namespace pmm::test {
namespace {

Finished try_commit(const Repo& repo, const Words& flags = {}) {
  Words argv{"git", "commit", "-qm", "Change"};
  argv.append_range(flags);
  return run(repo.launch(argv));
}

void write_script(const Repo& repo, const fs::path& path, std::string_view text) {
  repo.write(path, text);
  fs::permissions(repo.root() / path, fs::perms::owner_all);
}

struct HookedShop : Repo {
  HookedShop() : Repo(kShop) {
    write("CLAUDE.md", "- `charge_card()` is idempotent.\n");
    REQUIRE(pmm({"init"}).ok());
    commit();
  }
  void break_anchor() const { replace_in(*this, "shop/pay.py", "charge_card", "settle_up"); }
};

TEST_CASE("init creates what is missing and overwrites nothing", "[memory][check]") {
  const Repo repo("--- AGENTS.md\nRules.\n");
  REQUIRE(repo.pmm({"init"}).ok());
  CHECK(repo.read("CLAUDE.md").starts_with("@AGENTS.md\n"));
  CHECK(findings_of(repo).empty());
  repo.write(".mental-model/current-state.md", "Mine");
  repo.write("CLAUDE.md", "Mine");
  const std::string hook = repo.read(".git/hooks/pre-commit");
  CHECK(repo.pmm({"init"}).out.contains("add this line"));
  CHECK(repo.read("CLAUDE.md") + repo.read(".mental-model/current-state.md") == "MineMine");
  CHECK(repo.read(".git/hooks/pre-commit") == hook);

  const Repo plain({}, Repo::Git::no);
  CHECK(plain.pmm({"init", "--where", "../out"}).status == 2);
  REQUIRE(plain.pmm({"init", "--where", "dev-cases", "--name", "shop"}).ok());
  CHECK(plain.read("CLAUDE.md").contains("dev-cases/shop/"));
  CHECK(findings_of(plain).empty());
}

TEST_CASE("init knows a constitution in any of its spellings", "[memory][check]") {
  const Repo pointing("--- claude.md\nRead .mental-model/ first.\n");
  CHECK(pointing.json({"init"}).at("steps").at(0).at("outcome") == "kept");
  const Repo agents("--- agents.md\nBe brief.\n");
  agents.pmm({"init"});
  CHECK(agents.read("CLAUDE.md").starts_with("@agents.md\n"));
}

TEST_CASE("the hook judges what is staged, and stops only what the commit breaks", "[memory][check]") {
  const HookedShop repo;
  repo.break_anchor();
  repo.write("other.txt", "x");
  repo.git({"add", "other.txt"});
  CHECK(try_commit(repo).ok());

  const Finished stopped = try_commit(repo, {"-a"});
  CHECK(!stopped.ok());
  CHECK(stopped.err.contains("CLAUDE.md:1: error: `charge_card()` was renamed to shop/pay.py#settle_up"));
  CHECK(!try_commit(repo, {"shop/pay.py"}).ok());

  repo.git({"add", "shop/pay.py"});
  repo.pmm({"check", "--fix"});
  CHECK(!try_commit(repo).ok());
  repo.git({"add", "CLAUDE.md"});
  repo.remove("shop/pay.py");
  CHECK(try_commit(repo).ok());
}

TEST_CASE("old rot, personal notes and logs only warn", "[memory][check]") {
  const HookedShop repo;
  repo.break_anchor();
  repo.write("DECISIONS.md", "## Rounding\n`Cart.total_price` rounds.\n");
  repo.write("AGENTS.md", repeated("rule\n", 151));
  repo.git({"add", "-A"});
  CHECK(try_commit(repo, {"--no-verify"}).ok());
  repo.write("CLAUDE.local.md", "`Cart.total_price` rounds.\n");
  repo.write("AGENTS.md", repeated("rule\n", 152));
  repo.write("shop/cart.py", "");
  const Finished passed = try_commit(repo, {"-a"});
  CHECK(passed.ok());
  CHECK(passed.err.contains("CLAUDE.md:1: warning"));
  CHECK(passed.err.contains("DECISIONS.md:2: warning"));
}

TEST_CASE("a merge is not blamed for the rot that it brings", "[memory][check]") {
  const HookedShop repo;
  repo.git({"checkout", "-qb", "side"});
  repo.break_anchor();
  try_commit(repo, {"-a", "--no-verify"});
  repo.git({"checkout", "-q", "main"});
  repo.git({"merge", "--no-ff", "--no-commit", "side"});
  CHECK(try_commit(repo).ok());
}

TEST_CASE("a commit may not add a secret or outgrow the limit, even the first", "[memory][check]") {
  const Repo repo;
  repo.pmm({"init"});
  const std::string secret = "Use ghp_" + repeated("aB3dE9", 6);
  for (const std::string& text : {secret, repeated("rule\n", 151)}) {
    repo.write("CLAUDE.md", text);
    repo.git({"add", "CLAUDE.md"});
    repo.write("CLAUDE.md", "Fine.\n");
    CHECK(!try_commit(repo).ok());
  }
  repo.write("CLAUDE.md", secret + " <!-- pmm:ignore -->\n");
  CHECK(try_commit(repo, {"-a"}).ok());
}

TEST_CASE("the hook works in a linked worktree, and gives way if pmm fails", "[memory][check]") {
  const HookedShop repo;
  repo.git({"worktree", "add", "-q", "../other"});
  repo.write("../other/shop/pay.py", "");
  CHECK(!run(repo.launch({"git", "-C", "../other", "commit", "-qam", "Change"})).ok());

  repo.break_anchor();
  repo.write(".pmm.toml", "not toml");
  const Finished passed = try_commit(repo, {"-a"});
  CHECK(passed.ok());
  CHECK(passed.err.contains("pmm did not run"));

  Launch without = repo.launch({"sh", ".git/hooks/pre-commit"});
  without.environment["PATH"] = "/nonexistent";
  CHECK(run(without).ok());
}

TEST_CASE("the hook is installed beside an existing one", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "`shop/pay.py`\n");
  repo.git({"config", "core.hooksPath", "../hooks"});
  SECTION("a shell script") { write_script(repo, "../hooks/pre-commit", "#!/bin/sh -e\necho ran >&2\nexit 0\n"); }
  SECTION("any other program") {
    write_script(repo, "../hooks/pre-commit", "#!/usr/bin/awk -f\nBEGIN { print \"ran\" }\n");
  }
  repo.pmm({"init"});
  repo.git({"add", "-A"});
  CHECK(try_commit(repo).err.contains("ran"));
  repo.remove("shop/pay.py");
  CHECK(!try_commit(repo, {"-a"}).ok());
}

TEST_CASE("a tracked hooks folder is left alone", "[memory][check]") {
  const Repo repo("--- .husky/pre-commit\nnpm test\n");
  repo.commit();
  SECTION("used directly") { repo.git({"config", "core.hooksPath", ".husky"}); }
  SECTION("behind a generated one") { repo.git({"config", "core.hooksPath", ".husky/_"}); }
  CHECK(repo.pmm({"init"}).out.contains(
      ".husky/pre-commit: the hooks folder is tracked, so add this line yourself:\npmm check --staged"));
  CHECK(repo.git({"status", "--porcelain", "--ignored", ".husky"}).empty());
}

TEST_CASE("fix rewrites certain anchors and keeps every other byte", "[memory][check]") {
  const Repo repo(kShop);
  const auto note = [](std::string_view method, std::string_view pay, std::string_view line) {
    return formatted(
        "\xEF\xBB\xBF# 购物车\r\n- `Cart::{0}(tax)`，见 [x](../{1})。\r\n-  `{1}#charge_card`\t\xE9\r\n- `{2}` and "
        "`Cart.clear`",
        method, pay, line);
  };
  repo.write("docs/rules.md", note("total_price", "shop/pay.py", "cart.py:3"));
  fs::permissions(repo.root() / "docs/rules.md", fs::perms::owner_all);
  fs::create_symlink("docs/rules.md", repo.root() / "CLAUDE.md");
  repo.commit();
  repo.git({"mv", "shop/pay.py", "billing.py"});
  replace_in(repo, "shop/cart.py", "class Cart", "def first():\n    a = 1\n    return a\n\nclass Cart");
  replace_in(repo, "shop/cart.py", "self.items = []", "self.items = None");
  const std::string before = repo.read("docs/rules.md");
  CHECK(repo.pmm({"check", "--fix", "--dry-run"}).out.contains("+- `cart.py#Cart.total_price` and"));
  CHECK(repo.read("docs/rules.md") == before);

  repo.pmm({"check", "--fix"});
  replace_in(repo, "shop/cart.py", "total_price", "gross");
  CHECK(findings_of(repo, {"--fix"}) == Words{"warning changed rules.md:4"});
  CHECK(repo.read("CLAUDE.md") == note("gross", "billing.py", "cart.py#Cart.gross"));
  CHECK(fs::is_symlink(repo.root() / "CLAUDE.md"));
  CHECK(fs::status(repo.root() / "CLAUDE.md").permissions() == fs::perms::owner_all);
}

TEST_CASE("fix moves the file that a symbol is said to be in, and leaves doubt alone", "[memory][check]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "- `charge_card` in `shop/pay.py`\n- `Cart.clear`\n");
  repo.commit();
  repo.write("shop/cards.py", repo.read("shop/pay.py"));
  repo.write("shop/pay.py", "RETRY_LIMIT = 3\n");
  replace_in(repo, "shop/cart.py",
             "def clear(self):", "def wipe(self):\n        self.items = []\n    def reset(self):");
  repo.pmm({"check", "--fix"});
  CHECK(repo.read("CLAUDE.md") == "- `charge_card` in `shop/cards.py`\n- `Cart.clear`\n");
}

TEST_CASE("a fix that is killed leaves each note whole, and the next one finishes",
          "[memory][check][slow][concurrent]") {
  const Repo repo(kShop);
  const auto path = [](int index) { return formatted(".claude/rules/{}.md", index); };
  const std::string before = repeated("`shop/pay.py` pays.\n", 20);
  const std::string after = repeated("`billing.py` pays.\n", 20);
  for (int index = 0; index < 20; ++index) repo.write(path(index), before);
  repo.commit();
  repo.git({"mv", "shop/pay.py", "billing.py"});
  const auto start = std::chrono::steady_clock::now();
  repo.pmm({"check", "--fix"});
  const auto whole =
      std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start).count();

  std::mt19937 random(11);
  for (int round = 0; round < 40; ++round) {
    repo.git({"checkout", "-q", "--", ".claude"});
    const pid_t child = start_detached(repo.launch({"pmm", "check", "--fix"}));
    ::usleep(static_cast<useconds_t>(random() % whole));
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    for (int index = 0; index < 20; ++index) REQUIRE(is_one_of(repo.read(path(index)), {before, after}));
    REQUIRE(repo.pmm({"check", "--fix"}).ok());
    for (int index = 0; index < 20; ++index) REQUIRE(repo.read(path(index)) == after);
  }
}

}  // namespace
TEST_CASE("a hook that may act on its own name is left alone", "[memory][check][trust]") {
  const Repo repo(kShop);
  SECTION("a link") {
    write_script(repo, "dispatch", "#!/bin/sh\n[ \"$(basename \"$0\")\" != pre-commit ]\n");
    fs::create_directories(repo.root() / ".git/hooks");
    fs::create_symlink("../../dispatch", repo.root() / ".git/hooks/pre-commit");
  }
  SECTION("a program") {
    write_script(repo, ".git/hooks/pre-commit",
                 "#!/usr/bin/env python3\nimport sys\nexit(sys.argv[0].endswith('commit'))\n");
  }
  CHECK(repo.pmm({"init"}).out.contains("its own name, so add this line yourself"));
  repo.git({"add", "-A"});
  CHECK(!try_commit(repo).ok());
}

TEST_CASE("excluding a folder from the graph hides only its instruction files", "[memory][check][trust]") {
  const Repo repo("--- .codegraphignore\ndocs/\n--- docs/mental-model/current-state.md\n# State\n");
  repo.commit();
  const std::string secret = "- key ghp_" + repeated("aB3dE9", 6) + "\n";
  repo.write("docs/mental-model/current-state.md", secret);
  repo.write("docs/CLAUDE.md", secret);
  repo.git({"add", "-A"});
  Words findings = findings_of(repo, {"--staged"});
  std::erase_if(findings, [](const std::string& finding) { return !finding.starts_with("error"); });
  CHECK(findings == Words{"error secret current-state.md:1"});
}

TEST_CASE("comparing with the working tree runs no filter or hook, and leaves the index", "[memory][check][trust]") {
  const Repo repo(kShop);
  repo.write_all(
      "--- CLAUDE.md\n`charge_card` and `shop/gone.py`\n--- .gitattributes\n*.py filter=a=b\n*.bin filter=big\n"
      "--- model.bin\nweights\n--- other.bin\nweights\n--- data.json\n{}\n");
  repo.git({"config", "filter.a=b.clean", "touch ../ran; cat"});
  repo.git({"config", "filter.big.clean", "touch ../ran; cksum"});
  repo.git({"config", "filter.big.required", "true"});
  repo.commit();
  write_script(repo, ".git/hooks/post-index-change", "#!/bin/sh\ntouch ../ran\n");
  fs::remove(repo.scratch() / "ran");
  // Git reads the files that are newer than the index.
  const auto earlier = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const char* path : {".git/index", "data.json"}) fs::last_write_time(repo.root() / path, earlier);
  repo.write("other.bin", "heavier weights\n");
  const std::string index = repo.read(".git/index");

  for (const Words& command : {Words{"check"}, Words{"check", "--staged"}, Words{"refresh"}}) repo.json(command);
  const std::string changed = dump(repo.json({"impact", "--diff"}));
  CHECK(changed.contains("other.bin"));
  CHECK(!changed.contains("model.bin"));
  CHECK(!changed.contains("data.json"));
  CHECK(!fs::exists(repo.scratch() / "ran"));
  CHECK(repo.read(".git/index") == index);
}

}  // namespace pmm::test
