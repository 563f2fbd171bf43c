#include <sys/stat.h>

#include <random>

#include "claude/session.hpp"
#include "index/store.hpp"

namespace pmm::test {
namespace {

/// The events that the real client sent, moved to the session's project.
std::vector<Json> real_events(const Session& session) {
  std::string text = read_file(fs::path(source_folder()) / "tests/claude/events.jsonl").value();
  const std::pair<std::string, std::string> moves[] = {{"/home/user/project", session.root()},
                                                       {"/home/user", session.home()}};
  for (const auto& [from, to] : moves)
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  std::vector<Json> events;
  for (const std::string_view line : lines_of(text)) events.push_back(Json::parse(line));
  return events;
}

/// Returns once no refresh that a hook started is running.
void await_background(const Session& session) { const FileLock lock(session.root() / ".git/pmm/background.lock"); }

}  // namespace

TEST_CASE("hooks do nothing before init, or when disabled", "[claude][hook]") {
  Session session;
  SECTION("before init") {}
  SECTION("disabled") { session.initialised().variables["PMM_DISABLE"] = "1"; }
  const auto before = snapshot(session.scratch());
  for (const Json& event : real_events(session)) CHECK(session.send("", event).nothing());
  CHECK(session.prompt("We decided that `apply_coupon` goes.").nothing());
  CHECK(session
            .run_with({"pmm", "statusline"},
                      dump({{"cwd", session.root()}, {"context_window", {{"used_percentage", 5}}}}))
            .out == "context 5%\n");
  CHECK(snapshot(session.scratch()) == before);
}

TEST_CASE("a session starts with the state, and commands that run as printed", "[claude][hook]") {
  Session session(kShop, GENERATE(Repo::Git::yes, Repo::Git::no));
  session.write(".mental-model/memory/bank.md",
                "---\nname: bank\ndescription: The bank closes at five\n---\nAt five.\n");
  session.write("CLAUDE.md", session.read("CLAUDE.md") + "- `shop/cart.py#Cart.gone` is cached.\n");
  session.initialised();
  const std::string context = session.start().context();
  CHECK_THAT(context, has("retries once") && has("closes at five") && has("Cart.gone") && !has("after tax"));

  const std::vector<std::string_view> parts = split(context, '`');
  CHECK_THAT(context, has("`pmm callers 'shop/"));
  for (const std::string_view part : parts)
    if (part.starts_with("pmm ")) CHECK(session.run_with({"sh", "-c", std::string(part)}, "").status < 2);

  CHECK(session.start("resume").nothing());
  session.write("CLAUDE.md", "@.mental-model/current-state.md\n");
  CHECK_THAT(session.start().context(), !has("retries once"));
}

TEST_CASE("start-up context stays small however much there is to say", "[claude][hook]") {
  Session session;
  std::string state = "## Debt\n";
  for (int at = 0; at < 150; ++at) {
    state += formatted("- 第{}项：{} `shop/cart.py#gone_{}`\n", at, std::string(at % 2 == 0 ? 600 : 20, 'x'), at);
    session.write(formatted(".mental-model/memory/n{}.md", at), "团队的笔记，写得很长很长。\n");
  }
  session.write(".mental-model/current-state.md", state);
  session.initialised();
  for (int at = 0; at < 12; ++at) session.prompt(formatted("request {} {}", at, std::string(3000, 'y')));
  session.pmm({"session", "end", "--summary", std::string(7000, 's'), "--handoff", std::string(7000, 'h')});
  for (const char* source : {"startup", "compact"}) {
    const std::string context = session.start(source).context();
    CHECK(estimate_tokens(context) < 1800);
    CHECK_THAT(context, has("pmm map") && has("Last handoff"));
  }
}

TEST_CASE("a file brings its notes once to each agent, and again after a compaction", "[claude][hook]") {
  Session session;
  session.initialised();
  CHECK(session.after_reading("shop/plain.py").nothing());
  CHECK_THAT(session.after_reading("shop/cart.py").context(),
             has("CLAUDE.md:4") && has("after tax") && !has("retries"));
  CHECK(session.after_reading("shop/cart.py").nothing());
  CHECK_THAT(session.after("Bash", {{"command", "cd shop && cat pay.py"}}).context(), has("retries once"));

  session.agent = {{"agent_id", "a1"}, {"agent_type", "Explore"}};
  CHECK_THAT(session.after_reading("shop/cart.py").context(), has("after tax"));
  session.agent = Json::object();
  session.start("compact");
  CHECK_THAT(session.after_reading("shop/cart.py").context(), has("after tax"));
}

TEST_CASE("an edit that breaks an anchor says so at once", "[claude][hook]") {
  Session session;
  session.initialised().after_reading("shop/cart.py");
  CHECK(session.edit("shop/cart.py", "class Cart:", "class Cart:  # Of one user.").nothing());
  CHECK_THAT(session.edit("shop/cart.py", "apply_coupon", "discount").context(),
             has("broke") && has("CLAUDE.md:4: `apply_coupon`"));
  session.remove("shop/pay.py");
  CHECK_THAT(session.after("Bash", {{"command", "rm shop/pay.py"}}).context(),
             has("broke") && has("current-state.md:3"));
}

TEST_CASE("an edit is judged by the text before it, so git is not needed", "[claude][hook]") {
  Session session(kShop, Repo::Git::no);
  CHECK_THAT(session.initialised().edit("shop/cart.py", "apply_coupon", "discount").context(), has("broke"));
}

TEST_CASE("a prompt brings the notes that it names or triggers", "[claude][hook]") {
  Session session(std::string(kShop) + R"(
--- .mental-model/memory/checkout.md
---
triggers:
  - Checkout
  - 购物车
---
Guests skip the address step.
--- .mental-model/INDEX.md
- [列表闪烁](ui/flicker.md)
  触发: "列表闪烁/刷新闪一下"、「滚动跳动」
- [Outside](../../secret.md)
  触发: "outside"
--- .mental-model/ui/flicker.md
Rows need stable keys.
)");
  session.write("../secret.md", "private");
  session.initialised();
  const auto [prompt, note] = GENERATE(table<std::string, std::string>({{"why is apply_coupon slow?", "after tax"},
                                                                        {"看看apply_coupon的逻辑", "after tax"},
                                                                        {"Tidy up pay.py.", "retries once"},
                                                                        {"the CHECKOUT page hangs", "Guests skip"},
                                                                        {"购物车打不开", "Guests skip"},
                                                                        {"首页刷新闪一下", "stable keys"}}));
  CHECK(session.prompt("run the precheckout script outside the cart").nothing());
  CHECK_THAT(session.prompt(prompt).context(), has(note));
  CHECK(session.prompt(prompt).nothing());
}

TEST_CASE("without a usable index, a hook gives the notes by path and has the index rebuilt", "[claude][hook]") {
  Session session;
  session.initialised();
  const fs::path graph = session.root() / ".git/pmm/graph.mdb";
  std::optional<Store> holder;
  SECTION("none") { session.remove(".git/pmm"); }
  SECTION("overwritten") { session.write(graph, std::string(fs::file_size(graph), 'x')); }
  SECTION("truncated") { fs::resize_file(graph, 9000); }
  SECTION("locked") {
    session.write("shop/new.py", "def new(): pass\n");
    REQUIRE(holder.emplace(graph).lock({}));
    session.variables["PMM_HOOK_DEADLINE_MS"] = "1500";
  }
  CHECK_THAT(session.after_reading("shop/pay.py").context(), has("retries once"));
  if (holder) holder->commit();
  await_background(session);
  CHECK(session.json({"index"})["parsed"] == 0);
  CHECK_THAT(session.after_reading("shop/cart.py").context(), has("after tax"));
}

TEST_CASE("a start without an index gives the state, and says what it could not check", "[claude][hook]") {
  Session session;
  session.initialised().remove(".git/pmm");
  CHECK_THAT(session.start().context(), has("retries once") && has("no time"));
  await_background(session);
  CHECK_THAT(session.start().context(), !has("no time"));
}

TEST_CASE("bad input never fails a hook", "[claude][hook]") {
  Session session;
  session.initialised();
  std::string wide = "{";
  for (int key = 0; key < 100'000; ++key) wide += formatted("\"{}\":0,", key);
  for (const std::string& input : {std::string(), std::string("{"), std::string("[]"), std::string("\xFF\0", 2),
                                   std::string(1 << 20, '['), wide + "\"\":0}", std::string(17 << 20, ' ')}) {
    const Finished finished = session.run_with({"pmm", "hook", "--no-such-flag"}, input);
    CHECK((finished.status == 0 && finished.out.empty()));
  }

  const fs::path pipe = session.scratch() / "pipe";
  ::mkfifo(pipe.c_str(), 0600);
  const Json oddities{
      nullptr, -1, 1e300, "", "../../x", pipe, Json::array({1}), Json::object(), std::string("a\0b", 3)};
  std::mt19937 random(6);
  for (const Json& event : real_events(session)) {
    session.send("", event);
    Json flat = event.flatten();
    Json mutated = event;
    for (const auto& leaf : flat.items())
      if (leaf.key() != "/hook_event_name" && leaf.key() != "/cwd" && random() % 2 == 0)
        mutated[Json::json_pointer(leaf.key())] = oddities[random() % oddities.size()];
    INFO(dump(mutated));
    session.send("", mutated);
  }
  CHECK(!fs::exists(session.root() / ".git/x"));
}

TEST_CASE("a hook gives up on input that never ends", "[claude][hook]") {
  const Session session("");
  ::mkfifo((session.root() / "pipe").c_str(), 0600);
  CHECK(run(session.launch({"sh", "-c", "exec pmm hook <> pipe"})).ok());
}

TEST_CASE("malformed settings are reported once, and the gate stays shut", "[claude][hook]") {
  Session session;
  session.initialised().write(".pmm.toml", "capture = [");
  CHECK_THAT(session.start().message(), has(".pmm.toml"));
  CHECK(session.prompt("Add a test").nothing());
  CHECK(session.before("Write", {{"file_path", session.memory() / "a.md"}, {"content", "A fact."}}).decision() ==
        "deny");
}

}  // namespace pmm::test
