
#include "claude/session.hpp"
#include "support/format.hpp"
#include "workflow/setup/install.hpp"

namespace pmm::test {
namespace {

std::vector<Json> exchange(const Repo& repo, const Words& lines) {
  const Finished finished = repo.pmm({"mcp"}, joined(lines, "\n"));
  REQUIRE(finished.ok());
  std::vector<Json> replies;
  for (const std::string_view line : lines_of(finished.out)) replies.push_back(Json::parse(line));
  return replies;
}

std::string request(std::string_view method, const Json& parameters = Json::object()) {
  return dump({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", parameters}});
}

struct Answer {
  std::string text;
  bool failed = false;
};

Answer call(const Repo& repo, std::string_view tool, const Json& arguments) {
  const Json result =
      exchange(repo, {request("tools/call", {{"name", tool}, {"arguments", arguments}}), request("ping")})
          .at(0)
          .at("result");
  return {result["content"][0]["text"], result["isError"]};
}

}  // namespace

TEST_CASE("the MCP handshake suits old and new clients", "[claude][mcp]") {
  const Repo repo;
  const std::vector<Json> replies =
      exchange(repo, {request("server/discover"), request("initialize", {{"protocolVersion", "2024-11-05"}}),
                      R"({"jsonrpc":"2.0","method":"notifications/initialized"})",
                      request("initialize", {{"protocolVersion", "2099-01-01"}}), request("tools/list")});
  REQUIRE(replies.size() == 4);
  CHECK(replies[0]["error"]["code"] == -32601);
  CHECK(replies[1]["result"]["protocolVersion"] == "2024-11-05");
  CHECK(replies[2]["result"]["protocolVersion"] == "2025-11-25");

  const Json& tools = replies[3]["result"]["tools"];
  CHECK(dump(tools).size() < 4000);
  CHECK_THAT(dump(tools), !has("\"force\"") && !has("\"fix\""));
  Words names;
  for (const Json& tool : tools) names.push_back("mcp__plugin_pmm_pmm__" + text_at(tool, "name"));
  Words allowed = allowed_tools();
  std::erase_if(allowed, [](const std::string& rule) { return !rule.starts_with("mcp__"); });
  CHECK(names == allowed);
}

TEST_CASE("MCP tools answer as the commands do", "[claude][mcp]") {
  const Session repo;
  const std::string fact = "The bank drops idle connections after ninety seconds, so a slow payment needs a new one.";
  const std::vector<std::tuple<std::string, Json, Words>> cases{
      {"map", Json::object(), {"map"}},
      {"where", {{"symbol", "Cart.total"}}, {"where", "Cart.total"}},
      {"callers", {{"symbol", "total"}, {"budget", 50}}, {"callers", "total", "--budget", "50"}},
      {"callees", {{"symbol", "charge"}}, {"callees", "charge"}},
      {"deps", {{"file", "shop/pay.py"}}, {"deps", "shop/pay.py"}},
      {"impact", {{"targets", {"shop/cart.py"}}}, {"impact", "shop/cart.py"}},
      {"impact", {{"diff", "HEAD"}}, {"impact", "--diff", "HEAD"}},
      {"check", nullptr, {"check"}},
      {"cold_test", {{"text", fact}}, {"cold-test", fact}},
      {"recall", {{"words", "gateway"}}, {"recall", "gateway"}},
  };
  for (const auto& [tool, arguments, words] : cases) {
    const Answer answer = call(repo, tool, arguments);
    CHECK(!answer.failed);
    CHECK(answer.text == repo.pmm(words).out);
  }
  CHECK_THAT(call(repo, "remember", {{"text", fact}, {"title", "Idle"}}).text, has("Wrote"));
  CHECK_THAT(repo.read(repo.memory() / "idle.md"), has("ninety seconds"));
  CHECK_THAT(call(repo, "where", {{"symbol", "chrage"}}).text, has("charge"));
}

TEST_CASE("an MCP call may name another worktree, and no other folder", "[claude][mcp]") {
  const Session repo;
  const fs::path other = repo.scratch() / "other";
  repo.git({"worktree", "add", "-q", other});
  repo.write(other / "shop/new.py", "def only_there(): pass\n");
  CHECK_THAT(call(repo, "where", {{"symbol", "only_there"}, {"root", other}}).text, has("shop/new.py"));

  const Session stranger;
  CHECK(call(repo, "map", {{"root", stranger.root()}}).failed);
  CHECK(!fs::exists(stranger.root() / ".git/pmm"));
}

TEST_CASE("the MCP server outlives bad input", "[claude][mcp]") {
  const Session repo;
  const std::vector<Json> replies =
      exchange(repo, {"{", "7", "", "[]", std::string(100'000, '['), std::string(2 << 20, 'x'),
                      R"({"id":[],"method":"ping"})", request("tools/call", {{"name", "install"}}),
                      request("tools/call", {{"name", "map"}, {"arguments", 1}}), request("ping") + "\r"});
  Json codes;
  for (const Json& reply : replies) codes.push_back(value_at(reply, "error.code"));
  CHECK(codes == Json{-32700, -32600, -32600, -32700, -32600, -32600, -32602, -32602, nullptr});

  CHECK_THAT(call(repo, "where", Json::object()).text, has("`symbol` is required"));
  CHECK_THAT(call(repo, "where", {{"symbol", {{"a", "b"}}}}).text, has("must be of type string"));
  CHECK_THAT(call(repo, "map", {{"budget", -1}}).text, has("integer"));
  CHECK_THAT(call(repo, "remember", {{"text", "x"}, {"force", true}}).text, has("not `force`"));
  CHECK_THAT(call(repo, "remember", {{"text", "x"}, {"kind", "whim"}}).text, has("one of"));
  CHECK(call(repo, "cold_test", {{"text", "-"}}).failed);
}

}  // namespace pmm::test
