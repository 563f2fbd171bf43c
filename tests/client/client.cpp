#include <ranges>

#include "client/client.hpp"

#include <unistd.h>

namespace pmm::test {
namespace {

fs::path script(std::string_view name) { return fs::path(source_folder()) / "tests/client" / name; }

Json to_json(const Turn& turn) {
  Json json{{"text", turn.text}, {"when", turn.when}, {"tokens", turn.tokens}, {"status", turn.status}};
  if (turn.subagent) json["agent"] = "sub";
  if (!turn.tool.empty()) json["tools"].push_back({{"name", turn.tool}, {"input", turn.input}});
  return json;
}

}  // namespace

std::string Conversation::heard(std::string_view agent) const {
  for (auto& request : requests | std::views::reverse) {
    const Json& body = request.at("body");
    if (request.at("agent").get<std::string>() != agent || body.value("tools", Json()).empty()) continue;
    std::string text;
    for (const Json& leaf : body.at("messages").flatten())
      if (leaf.is_string()) text += leaf.get<std::string>() + "\n";
    return text;
  }
  return {};
}

const fs::path& client_packages() {
  static const fs::path folder = [] {
    const Finished installed = run({.argv = {script("install")}});
    if (!installed.ok()) FAIL("cannot install the client: " << installed.err);
    return fs::path(trim(installed.out));
  }();
  return folder;
}

Conversation converse(const Repo& repo, const std::vector<Turn>& turns, const Words& argv) {
  const fs::path log = repo.scratch() / "requests.jsonl";
  const fs::path temporary = repo.scratch() / "tmp";
  repo.write(log, "");
  fs::create_directories(temporary);
  Json scripted = Json::array();
  for (const Turn& turn : turns) scripted.push_back(to_json(turn));

  Words words{"unshare", ::getuid() == 0 ? "-n" : "-rn", "node", script("model.mjs"), log};
  words.append_range(argv);
  Launch launch = repo.launch(words, dump(scripted));
  auto& variables = launch.environment;
  variables["PATH"] = formatted("{}/bin:{}:/usr/sbin", client_packages().native(), variables["PATH"].value_or(""));
  for (const char* name : {"TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"}) variables[name] = temporary;
  variables["SHELL"] = "/bin/bash";
  variables["LANG"] = "C.UTF-8";
  variables["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1";
  variables["CLAUDE_CODE_MAX_RETRIES"] = "0";

  Conversation conversation{.finished = run(launch)};
  const std::string requests = repo.read(log);
  for (const std::string_view line : lines_of(requests)) conversation.requests.push_back(Json::parse(line));
  return conversation;
}

}  // namespace pmm::test
