#include "claude/session.hpp"

#include <fstream>
#include <random>
#include <set>

#include "support/backwards.hpp"

namespace pmm::test {
namespace {

std::string user_row(std::string_view text) {
  return dump({{"type", "user"}, {"message", {{"role", "user"}, {"content", text}}}}) + "\n";
}

std::string reply_row(int tokens, const Json& block = {{"type", "text"}, {"text", "Done."}}) {
  const Json usage{{"input_tokens", 10}, {"cache_read_input_tokens", tokens - 10}};
  return dump({{"type", "assistant"}, {"message", {{"usage", usage}, {"content", Json::array({block})}}}}) + "\n";
}

fs::path logs(const Session& session) { return session.root() / ".git/pmm-state/sessions"; }

}  // namespace

TEST_CASE("the working state survives a compaction", "[claude][session]") {
  Session session;
  session.initialised().start();
  const std::string request = "Make refunds partial.\n  Keep  the \"old\" API — 不要改";
  session.prompt(request);
  session.prompt("No, round half to even.");
  session.edit("shop/plain.py", "1", "2");
  const Json edit{
      {"type", "tool_use"}, {"name", "Write"}, {"input", {{"file_path", session.root() / "shop/early.py"}}}};
  session.write(session.transcript(), read_file(fs::path(source_folder()) / "tests/claude/transcript.jsonl").value() +
                                          user_row(request) + reply_row(50, edit) +
                                          user_row("<task-notification>done") + "{\"type\":\"user\",\"mess");

  for (int round = 0; round < 2; ++round) CHECK(session.send("PreCompact", {{"trigger", "auto"}}).nothing());
  const std::string restored = session.start("compact").context();
  CHECK_THAT(restored, has(request) && has("[correction] No, round half to even.") && has("shop/plain.py") &&
                           has("shop/early.py") && has("retries once"));
  CHECK(session.pmm({"context"}).out == restored + "\n");

  std::multiset<std::string> requests;
  const Json state = session.json({"context"});
  for (const Json& each : state["requests"]) requests.insert(text_at(each, "text"));
  CHECK(requests ==
        std::multiset<std::string>{"Check the file, then review the memory", request, "No, round half to even."});
}

TEST_CASE("of many requests, the first, the last and the corrections are restored", "[claude][session]") {
  Session session;
  std::string transcript;
  for (int at = 0; at < 200; ++at)
    transcript += user_row(at == 20 ? "That's wrong: cents, not euros"
                                    : formatted("Step {} of the long job, with some more words.", at));
  session.initialised().write(session.transcript(), transcript);
  session.send("PreCompact");
  CHECK_THAT(session.start("compact").context(),
             has("Step 0 ") && has("Step 199 ") && has("cents") && !has("Step 50 ") && has("--budget 0"));
  CHECK_THAT(session.pmm({"context", "--budget", "0"}).out, has("Step 50 "));
}

TEST_CASE("a transcript of 100 MB gives its first and last requests", "[claude][session][slow]") {
  Session session;
  std::ofstream file(session.initialised().transcript());
  file << user_row("The first request");
  const std::string result =
      dump({{"type", "user"},
            {"message", {{"content", {{{"tool_use_id", "t"}, {"content", std::string(50'000, 'x')}}}}}}}) +
      "\n";
  for (int row = 0; row < 1600; ++row) file << result << reply_row(1000);
  file << user_row(std::string(20 << 20, 'y')) << user_row("The last request") << std::flush;
  session.send("PreCompact");
  CHECK_THAT(session.start("compact").context(), has("The first request") && has("The last request") && !has("yyy"));
}

TEST_CASE("lines are read backwards whatever their lengths", "[claude][session]") {
  const Repo repo("", Repo::Git::no);
  std::mt19937 random(1);
  for (int round = 0; round < 12; ++round) {
    std::vector<std::string> lines;
    std::string text;
    for (int count = round * 3; count > 0; --count) {
      const std::size_t size =
          round == 5 && count % 7 == 1 ? kMaxLineBytes + 9 : random() % (random() % 4 == 0 ? 200'000 : 3);
      const std::string line(size, static_cast<char>('a' + count % 26));
      if (size > 0 && size <= kMaxLineBytes) lines.insert(lines.begin(), line);
      text += line + (count > 1 || round % 2 == 0 ? "\n" : "");
    }
    repo.write("lines", text);
    std::vector<std::string> read;
    read_backwards(repo.root() / "lines", [&](std::string_view line) { return !read.emplace_back(line).empty(); });
    CHECK((read == lines));
  }
}

TEST_CASE("a handoff reaches the next session, and says what it lacks", "[claude][session]") {
  Session session;
  session.initialised().start();
  session.prompt("We decided to drop coupons.");
  session.edit("shop/plain.py", "1", "2");
  CHECK_THAT(session.pmm({"session", "end", "--summary", "Dropped coupons"}).out,
             has("--handoff") && has("/pmm log") && has("current-state.md") && !has("--summary"));
  CHECK_THAT(session.pmm({"session", "end", "--handoff", "Tell billing"}).out, !has("--handoff") && !has("--summary"));
  CHECK(session.pmm({"session", "end", "--summary", std::string(20'000, 'x')}).status == 2);

  session.id = "second";
  CHECK_THAT(session.start().context(), has("Dropped coupons") && has("Tell billing"));
  CHECK_THAT(session.pmm({"session", "list"}).out, has("first") && has("Dropped coupons"));
  CHECK(session.pmm({"session", "show", "nothing"}).status == 1);
}

TEST_CASE("an API failure saves the state for the next session", "[claude][session]") {
  Session session;
  session.initialised().start();
  session.write(session.transcript(), user_row("Port the invoices"));
  session.send("StopFailure", {{"error", "rate_limit"}});
  session.id = "second";
  CHECK_THAT(session.start().context(), has("`pmm context --session first`"));
  CHECK_THAT(session.pmm({"context", "--session", "fir"}).out, has("Port the invoices"));
}

TEST_CASE("logs are readable, private, free of secrets, out of git, and expire", "[claude][session]") {
  Session session;
  session.initialised().commit();
  session.prompt("Deploy with " + fake_token());
  const Json call{
      {"type", "tool_use"}, {"name", "Bash"}, {"input", {{"command", std::string(280, 'x') + " " + fake_token()}}}};
  session.write("../agent.jsonl", user_row("Find the bug") + reply_row(50, call));
  session.send("SubagentStop", {{"agent_id", "a1"},
                                {"agent_type", "Explore"},
                                {"last_assistant_message", "It is in pay."},
                                {"agent_transcript_path", session.scratch() / "agent.jsonl"}});
  session.write(logs(session) / "first/log.jsonl", session.read(logs(session) / "first/log.jsonl") + "{\"v\":1,\"ty");
  session.prompt("After a torn line");

  CHECK_THAT(session.pmm({"session", "show", "first"}).out, has("Deploy with [secret]") && has("After a torn line") &&
                                                                has("Prompt: Find the bug") && has("Bash: xxx") &&
                                                                has("Agent: It is in pay."));
  for (const auto& [path, content] : snapshot(logs(session))) {
    CHECK_THAT(content, !has(fake_token().substr(0, 10)));
    CHECK((fs::status(logs(session) / path).permissions() & (fs::perms::group_all | fs::perms::others_all)) ==
          fs::perms::none);
  }
  CHECK(session.git({"status", "--porcelain", "--ignored"}).empty());

  for (const char* path : {"first/log.jsonl", "first"})
    fs::last_write_time(logs(session) / path, fs::file_time_type::clock::now() - std::chrono::hours(24 * 31));
  session.id = "second";
  session.write(".pmm.toml", "sessions.keep_days = 40");
  session.start();
  CHECK(fs::exists(logs(session) / "first"));
  session.remove(".pmm.toml");
  session.start();
  CHECK(!fs::exists(logs(session) / "first"));
}

TEST_CASE("a full context gets one notice, and nothing is blocked", "[claude][session]") {
  Session session;
  session.initialised().write("CLAUDE.md", "See `.mental-model/`. `shop/cart.py#gone` is cached.\n");
  const auto status = [&](int percent) {
    const Json input{
        {"session_id", session.id}, {"cwd", session.root()}, {"context_window", {{"used_percentage", percent}}}};
    return session.run_with({"pmm", "statusline"}, dump(input)).out;
  };
  SECTION("by the status line") {
    CHECK(status(31) == "context 31% · 1 stale note\n");
    CHECK(session.prompt("Go on").nothing());
    session.write(".pmm.toml", "context.handoff_percent = 30");
    CHECK_THAT(status(31), has("handoff"));
  }
  SECTION("by the transcript") {
    session.send("Stop", {{"context_window", {{"context_window_size", 1'000'000}}}});
    session.write(session.transcript(), reply_row(200'000));
    CHECK(session.prompt("Go on").nothing());
    session.write(session.transcript(), reply_row(200'000) + reply_row(320'000));
  }
  const Said notice = session.prompt("Go on");
  CHECK_THAT(notice.message(), has("handoff"));
  CHECK(!notice.json.contains("decision"));
  CHECK(session.prompt("Go on").nothing());
  CHECK(session.run_with({"pmm", "statusline"}, "not json").ok());
}

}  // namespace pmm::test
