#include "delegation/shop.hpp"
#include "support/json_input.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kNotes = R"(
--- CLAUDE.md
- `Cart.total` is in cents, because the gateway rejects decimals.
- `greet` is read aloud by the phone system.
--- .pm/MISTAKES.md
## Discount taken twice
`Cart.total` already takes the discount off.

## Wrong locale
The newsletter went out in the wrong language.
--- .pm/SUBAGENT-RULES.md
## Dependencies
Add no dependency without asking.
)";

}  // namespace

TEST_CASE("a brief tells what a change can break and what is known of it", "[delegation][brief]") {
  const Shop shop("", kNotes);
  const std::string text = shop.pmm({"brief", "Cart.total"}).out;
  for (const char* part :
       {"shop/cart.py:5 def total(self, discount: int = 0) -> int", "shop/pay.py:5 charge uses Cart.total",
        "sh run-tests.sh tests/test_pay.py", "in cents", "already takes the discount off", "Add no dependency"})
    CHECK_HAS(text, part);
  for (const char* part : {"test_mail", "phone system", "newsletter"}) CHECK_LACKS(text, part);
  CHECK(text.find("discount off") == text.rfind("discount off"));

  const Json brief = shop.ok({"brief", "shop/cart.py"});
  CHECK(brief.at("tests") == Json::array({"tests/test_pay.py"}));
  CHECK(brief.at("targets").size() == 4);
  CHECK(shop.ok({"brief", "shop/cart.py", "Cart.total", "total"}).at("targets").size() == 4);
  CHECK_HAS(shop.refused({"brief", "Cart.totl"}), "total?");
  CHECK(shop.pmm({"brief"}).status == 2);
}

TEST_CASE("a brief keeps to its budget, and keeps the goal", "[delegation][brief]") {
  std::string callers;
  for (int n = 0; n < 150; ++n)
    callers += formatted("--- shop/user{0}.py\nfrom shop.mail import greet\ndef use{0}():\n    greet('x')\n", n);
  const Shop shop("", callers + std::string(kNotes));
  shop.ok({"task", "add", "Greet", "--goal", "Greet in French", "--target", "greet", "--criterion", "Says Bonjour"});
  const std::string text = shop.pmm({"brief", "--task", "T1", "--budget", "400"}).out;
  CHECK(estimate_tokens(text) <= 400);
  for (const char* part : {"Greet in French", "Says Bonjour", "more of 150", "phone system", "Add no dependency"})
    CHECK_HAS(text, part);
}

TEST_CASE("with many tests, a brief gives the command for the nearest", "[delegation][brief]") {
  std::string tests;
  for (int n = 0; n < 30; ++n)
    tests +=
        formatted("--- tests/test_greeting_{}.py\nfrom shop.mail import greet\ndef test_it():\n    greet('x')\n", n);
  const Shop shop(GENERATE("test = []", "test = 'python3 -m pytest \"{tests}\"'"), tests);
  CHECK_HAS(shop.pmm({"brief", "greet"}).out, "Run the nearest with:\n  python3 -m pytest tests/test_");
}

TEST_CASE("the hook appends a brief to a prompt that names code", "[delegation][brief]") {
  const Shop shop("", kNotes);
  shop.pmm({"init"});
  shop.ok({"index"});
  const auto amended = [&](const std::string& prompt) {
    const Json input{{"hook_event_name", "PreToolUse"},
                     {"session_id", "s"},
                     {"cwd", shop.root()},
                     {"tool_name", "Agent"},
                     {"tool_input", {{"description", "d"}, {"prompt", prompt}, {"subagent_type", "pmm:worker"}}}};
    return text_at(parse_json(shop.pmm({"hook"}, input.dump()).out), "hookSpecificOutput.updatedInput.prompt");
  };
  const std::string briefed = amended("Make Cart.total round.");
  CHECK(briefed.starts_with("Make Cart.total round.\n\n# Brief for shop/cart.py#Cart.total"));
  CHECK(amended(briefed).empty());
  for (const char* prompt : {"Speed up the greet function", "Fix greet().", "See shop/mail.py:2", "请修改`greet`的文案",
                             "修改shop/mail.py里的问候"})
    CHECK_HAS(amended(prompt), "def greet(name)");
  CHECK(amended("Find the total cost of a charge to the cart.").empty());
  CHECK_HAS(amended("Look at " + (shop.root() / "shop/mail.py").native()), "phone system");

  const std::string id = shop.started("greet");
  const std::string for_task = amended("Do task " + id + ".");
  CHECK_HAS(for_task, shop.worktree(id).native());
  shop.write(shop.scratch() / "agent.jsonl", Json{{"message", {{"content", for_task}}}}.dump());
  const Json stop{{"hook_event_name", "SubagentStop"},
                  {"session_id", "s"},
                  {"cwd", shop.root()},
                  {"agent_id", "a"},
                  {"agent_type", "pmm:worker"},
                  {"agent_transcript_path", shop.scratch() / "agent.jsonl"}};
  CHECK_HAS(shop.pmm({"hook"}, stop.dump()).out, "not verified");
  CHECK_LACKS(shop.pmm({"hook"}, stop.dump()).out, "not verified");
}

}  // namespace pmm::test
