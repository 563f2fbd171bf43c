// The real client, on nothing but what `pmm install` wrote.
#include "client/client.hpp"

#include "claude/session.hpp"

namespace pmm::test {
namespace {

constexpr const char* kRemember = "mcp__plugin_pmm_pmm__remember";
constexpr std::string_view kFact =
    "The bank drops idle connections after ninety seconds, so a slow payment needs a new one.";

struct Installed : Session {
  explicit Installed(const Words& install = {"install"}) {
    REQUIRE(pmm(install).ok());
    initialised();
  }

  Conversation ask(const std::string& prompt, const std::vector<Turn>& turns, const Words& flags = {}) const {
    Words argv{"env", "PMM_HOOK_DEADLINE_MS=8000", "claude", "-p", prompt, "--permission-mode", "default"};
    argv.append_range(flags);
    Conversation conversation = converse(*this, turns, argv);
    INFO(conversation.finished.out << conversation.finished.err);
    CHECK(conversation.finished.status == (!turns.empty() && turns.back().status != 0 ? 1 : 0));
    return conversation;
  }
};

Turn bash(std::string_view command) { return {.tool = "Bash", .input = {{"command", command}}}; }

}  // namespace

TEST_CASE("the plugin and the marketplace are valid", "[claude][client][slow]") {
  const Installed session;
  const fs::path templates = fs::path(source_folder()) / "templates";
  for (const fs::path& folder : {templates, templates / "plugin", session.home() / ".claude/skills/pmm"}) {
    const Finished validated = converse(session, {}, {"claude", "plugin", "validate", "--strict", folder}).finished;
    INFO(validated.out << validated.err);
    CHECK(validated.ok());
  }
}

TEST_CASE("/pmm expands, and may run init in a project that is new to pmm", "[claude][client][slow]") {
  const Session session;
  REQUIRE(session.pmm({"install"}).ok());
  const Conversation first = converse(session, {bash("pmm init"), {.text = "Done."}},
                                      {"claude", "-p", "/pmm --where notes", "--permission-mode", "default"});
  CHECK_THAT(first.heard(), has("Arguments: --where notes") && has("at most five questions") && !has("From pmm"));
  CHECK(fs::exists(session.root() / ".git/pmm-state/initialised"));
}

TEST_CASE("context, notes and tools reach the model", "[claude][client][slow]") {
  const bool for_team = GENERATE(false, true);
  const Installed session(for_team ? Words{"install", "--project"} : Words{"install"});
  session.write(session.home() / ".claude.json",
                dump({{"projects", {{session.root().native(), {{"hasTrustDialogAccepted", true}}}}}}));
  const Conversation conversation = session.ask(
      "Look around",
      {{.tool = "Read", .input = {{"file_path", session.root() / "shop/cart.py"}}, .when = "retries once"},
       {.tool = "mcp__plugin_pmm_pmm__callers", .input = {{"symbol", "Cart.total"}}, .when = "notes on this code"},
       bash("pmm where unnoted"),
       bash("pmm doctor"),
       bash("pmm forget cart"),
       {.text = "Done."}});
  CHECK_THAT(conversation.heard(), has("CLAUDE.md:4: `apply_coupon` runs after tax") && has("shop/pay.py:4") &&
                                       has("shop/plain.py:1") && has("capture is on") && has("for a person to decide"));
}

TEST_CASE("the main agent cannot write memory, and the gatekeeper can", "[claude][client][slow]") {
  const bool sandboxed = GENERATE(false, true);
  const Installed session;
  if (sandboxed)
    session.write(".claude/settings.local.json",
                  R"({"sandbox": {"enabled": true, "failIfUnavailable": true, "autoAllowBashIfSandboxed": true}})");
  const fs::path own = session.memory() / "own.md";
  session.write("shop/late.py", "def just_added(): pass\n");
  const Conversation conversation = session.ask(
      "No, the bank hangs up on us.",
      {{.tool = "Write", .input = {{"file_path", own}, {"content", kFact}}, .when = "may hold a correction"},
       bash("echo fact > " + own.native()),
       {.tool = kRemember, .input = {{"text", kFact}}},
       bash("touch unapproved"),
       bash("pmm where just_added"),
       {.tool = "Agent",
        .input = {{"description", "Judge"},
                  {"prompt", kFact},
                  {"subagent_type", "pmm:memory-gatekeeper"},
                  {"run_in_background", false}}},
       {.tool = "mcp__plugin_pmm_pmm__cold_test",
        .input = {{"text", kFact}},
        .subagent = true,
        .when = "hangs up on us"},
       {.tool = kRemember,
        .input = {{"text", kFact}, {"title", "Idle"}},
        .subagent = true,
        .when = "no evidence against"},
       {.text = "KEPT: idle\nREJECTED: another — derivable", .subagent = true},
       {.text = "Done."}},
      {"--output-format", "stream-json", "--verbose"});

  CHECK_THAT(conversation.heard(), has("only the gatekeeper writes") && has("shop/late.py:1"));
  // The client runs a command that no rule allows only inside its sandbox.
  CHECK(fs::exists(session.root() / "unapproved") == sandboxed);
  CHECK(!fs::exists(own));
  CHECK_THAT(session.read(session.memory() / "idle.md"), has("ninety seconds"));
  CHECK(session.json({"capture", "rejections"})["rejections"].size() == 4);
  CHECK_THAT(session.pmm({"session", "show"}).out,
             has("remembered \"The bank") && has("Subagent") && has("cold_test: The bank"));
}

TEST_CASE("what the user asks for is remembered at once", "[claude][client][slow]") {
  const Installed session;
  const Conversation conversation = session.ask(
      "Remember that charge calls Cart.total",
      {{.tool = kRemember, .input = {{"text", "`charge` calls `Cart.total`."}, {"title", "Asked"}}}, {.text = "Done."}},
      {"--output-format", "stream-json", "--verbose"});
  CHECK(fs::exists(session.memory() / "asked.md"));
  CHECK_THAT(conversation.finished.out, has("pmm: remembered"));
}

TEST_CASE("the state survives /compact and an API failure", "[claude][client][slow]") {
  const Installed session;
  session.ask("Make refunds partial, to the öre",
              {{.tool = "Read", .input = {{"file_path", session.root() / "shop/plain.py"}}}, {.text = "Done."}});
  session.ask("/compact", {}, {"-c"});
  CHECK_THAT(session.ask("Go on", {{.text = "Done."}}, {"-c"}).heard(),
             has("word for word:\n  1. Make refunds partial, to the öre\n") && has("Files read:\n  shop/plain.py"));

  session.ask("Port the invoices", {{.status = 429}});
  CHECK_THAT(session.ask("Hello", {{.text = "Hi."}}).heard(), has("API failure"));
}

TEST_CASE("the official SDK's client can use the MCP server", "[claude][client][slow]") {
  const Session session;
  const fs::path script = fs::path(source_folder()) / "tests/client/sdk.mjs";
  const Finished finished =
      run(session.launch({"node", script, client_packages(), "callers", R"({"symbol": "Cart.total"})"}));
  INFO(finished.err);
  const Json learned = Json::parse(finished.out);
  CHECK(learned["server"]["name"] == "pmm");
  CHECK(learned["tools"].size() == 10);
  CHECK_THAT(text_at(learned["result"]["content"][0], "text"), has("shop/pay.py:4"));
}

}  // namespace pmm::test
