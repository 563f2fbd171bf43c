// Delegation from end to end, with the real client as the worker and a scripted model.
#include "client/client.hpp"

#include "delegation/shop.hpp"

namespace pmm::test {
namespace {

Turn bash(const std::string& when, const std::string& command) {
  return {.tool = "Bash", .input = {{"command", command}}, .when = when};
}

Turn write(const std::string& when, const fs::path& file, const std::string& content) {
  return {.tool = "Write", .input = {{"file_path", file}, {"content", content}}, .when = when};
}

Turn read(const std::string& when, const fs::path& file) {
  return {.tool = "Read", .input = {{"file_path", file}}, .when = when};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

/// All that was sent to the model by the worker whose requests hold `marker`.
std::string heard_by(const Conversation& conversation, std::string_view marker) {
  std::string heard;
  for (const Json& request : conversation.requests)
    if (const std::string messages = dump(request.at("body").at("messages")); messages.contains(marker))
      heard += messages;
  return heard;
}

constexpr std::string_view kManager = R"(set -e
pmm task add 'Never charge less than nothing' --target Cart.total --criterion 'A large discount gives 0'
pmm task add 'Charge whole cents' --target charge --criterion 'The amount is an int'
pmm task add 'Greet in French' --target greet
for id in T1 T2 T3; do pmm task plan $id 'Keep it small'; pmm task approve $id; done
for id in T1 T2 T3; do pmm task start $id --run; done

for _ in $(seq 600); do pmm task progress T3 | grep -q 'noted: Drafted' && break; sleep 0.2; done
pmm task pause T3 --reason 'Wait for the translator'
pmm task cancel T3

pmm task status T1 --wait
pmm task status T2 --wait
pmm task start T1 --run
pmm task resume T2 --answer 'Leave the mail alone'
pmm task status T1 --wait
pmm task status T2 --wait
pmm task merge T1
pmm task merge T2
)";

}  // namespace

TEST_CASE("real workers take tasks in parallel from add to merge", "[delegation][client][slow]") {
  const Shop shop("worker = ''\ntest = 'python3 -m unittest {tests}'\nallow = ['sleep']");
  const fs::path cart = shop.worktree("T1") / "shop/cart.py";
  const fs::path pay = shop.worktree("T2") / "shop/pay.py";
  const fs::path mail = shop.worktree("T2") / "shop/mail.py";
  const std::string total = "sum(self.prices) - discount";
  const std::string one = "Brief for task T1";
  const std::string two = "Brief for task T2";
  const std::string three = "Brief for task T3";
  const std::string retry = "less than nothing (attempt 2)";
  const std::string answered = "A person answered";
  const std::vector<Turn> turns{
      // It breaks a test, meets the guard, gives up, and is reminded once.
      read(one, cart),
      write(one, cart, replaced(shop.read("shop/cart.py"), total, "min(0, " + total + ")")),
      bash(one, "git commit -qam Clamp --no-verify"),
      bash(one, "git commit -qam Clamp && pmm task verify T1"),
      {.text = "I give up.", .when = one},
      {.text = "I still give up.", .when = "Task T1 is not verified"},
      read(retry, cart),
      write(retry, cart, replaced(shop.read("shop/cart.py"), total, "max(0, " + total + ")")),
      bash(retry, "python3 -m unittest tests/test_pay.py"),
      bash(retry, "git commit -qam 'Clamp at zero' && pmm task verify T1"),
      {.text = "Done.", .when = retry},
      // It strays from its scope, and asks.
      read(two, pay),
      write(two, pay, replaced(shop.read("shop/pay.py"), "cart.total()", "int(cart.total())")),
      read(two, mail),
      write(two, mail, shop.read("shop/mail.py") + "CENTS = 100\n"),
      bash(two, "git commit -qam Cents && pmm task verify T2"),
      bash(two, "pmm task pause T2 --question 'May I change the mail?' && sleep 60"),
      bash(answered, "git restore --source=main shop/mail.py && git commit -qam Undo && pmm task verify T2"),
      {.text = "Done.", .when = answered},
      // It is interrupted with unsaved work.
      write(three, shop.worktree("T3") / "draft.txt", "Bonjour"),
      bash(three, "pmm task progress T3 Drafted && sleep 60")};

  const Conversation conversation = converse(shop, turns, {"sh", "-c", std::string(kManager)});
  const std::string& said = conversation.finished.out;
  INFO(said << conversation.finished.err);
  CHECK(conversation.finished.status == 0);
  CHECK_HAS(said, "T2 and T1 meet at shop/pay.py#charge");
  CHECK_HAS(said, "it holds unsaved work: draft.txt");
  CHECK(shop.read(shop.worktree("T3") / "draft.txt") == "Bonjour");

  const std::string first = heard_by(conversation, one);
  for (const char* part : {"charge uses Cart.total", "skips the repository's git hooks", "tests FAILED"})
    CHECK(first.contains(part));
  CHECK(heard_by(conversation, retry).contains("AssertionError: 0 != 3"));
  CHECK(heard_by(conversation, retry).contains(R"(\n\nOK)"));  // It was allowed to run the configured tests itself.
  CHECK(heard_by(conversation, two).contains("scope FAILED"));

  CHECK(shop.state("T1") == "merged");
  CHECK(shop.state("T2") == "merged");
  CHECK_HAS(shop.read("shop/cart.py"), "max(0, ");
  CHECK_HAS(shop.read("shop/pay.py"), "int(cart.total())");
  CHECK_LACKS(shop.read("shop/mail.py"), "CENTS");
}

TEST_CASE("a real manager cannot edit, and its subagent is briefed and reminded", "[delegation][client][slow]") {
  const Shop shop;
  REQUIRE(shop.pmm({"install"}).ok());
  shop.pmm({"init"});
  const std::string id = shop.approved("greet");
  shop.ok({"task", "start", id});
  const auto by_subagent = [](Turn turn) {
    turn.subagent = true;
    return turn;
  };
  const Json delegation{{"description", "Greet"},
                        {"prompt", "Do task T1."},
                        {"subagent_type", "pmm:worker"},
                        {"run_in_background", false}};
  const std::vector<Turn> turns{write("", shop.root() / "shop/new.py", "X = 1\n"),
                                bash("", "pmm task approve T1"),
                                {.tool = "Agent", .input = delegation},
                                by_subagent(write("", shop.root() / "shop/stray.py", "X = 1\n")),
                                by_subagent(write("", shop.worktree(id) / "tests/test_new.py", "X = 1\n")),
                                by_subagent({.text = "Done."}),
                                by_subagent({.text = "Really done.", .when = "Task T1 is not verified"}),
                                {.text = "Reported."}};
  const Conversation conversation = converse(shop, turns,
                                             {"claude", "-p", "Go", "--agent", "pmm:manager", "--permission-mode",
                                              "acceptEdits", "--allowedTools", "Bash(pmm *)"});
  INFO(conversation.finished.out << conversation.finished.err);
  CHECK(conversation.finished.status == 0);
  for (const char* part : {"The manager edits only Markdown", "a person's decision"})
    CHECK_HAS(conversation.heard(), part);
  for (const char* part : {"# Brief for task T1", "outside your task's worktree"})
    CHECK_HAS(conversation.heard("sub"), part);
  CHECK_FALSE(fs::exists(shop.root() / "shop/new.py"));
  CHECK_FALSE(fs::exists(shop.root() / "shop/stray.py"));
  CHECK(fs::exists(shop.worktree(id) / "tests/test_new.py"));
}

}  // namespace pmm::test
