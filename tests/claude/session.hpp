// A scratch project with notes, and a Claude Code session in it whose events the test sends by hand.
#pragma once

#include "harness/repo.hpp"
#include "memory/notes/places.hpp"
#include "support/json_input.hpp"

namespace pmm::test {

constexpr std::string_view kShop = R"(
--- shop/cart.py
class Cart:
    def total(self):
        return 3

def apply_coupon(cart):
    return cart.total() - 1
--- shop/pay.py
from shop.cart import Cart

def charge(cart: Cart):
    return cart.total()
--- shop/plain.py
def unnoted():
    return 1
--- CLAUDE.md
# Shop
The mental model is in `.mental-model/`.

- `apply_coupon` runs after tax, by law.
--- .mental-model/current-state.md
# Current state | Last verified: 2026-05-30
## Workarounds
- `shop/pay.py` retries once until the gateway is upgraded.
)";

/// What a hook printed.
struct Said {
  Json json;

  const std::string& context() const { return text_at(json, "hookSpecificOutput.additionalContext"); }
  const std::string& decision() const { return text_at(json, "hookSpecificOutput.permissionDecision"); }
  const std::string& reason() const { return text_at(json, "hookSpecificOutput.permissionDecisionReason"); }
  const Json& input() const { return value_at(json, "hookSpecificOutput.updatedInput"); }
  const std::string& message() const { return text_at(json, "systemMessage"); }
  bool nothing() const { return json.is_null(); }
};

struct Session : Repo {
  std::string id = "first";
  Json agent = Json::object();  ///< `agent_id` and `agent_type`, inside a subagent.
  /// Generous, so that a busy machine does not change what a hook says.
  std::map<std::string, std::string> variables{{"PMM_HOOK_DEADLINE_MS", "60000"}};

  explicit Session(std::string_view files = kShop, Git git = Git::yes) : Repo(files, git) {
    if (git == Git::yes) commit();
  }
  Session& initialised() {
    REQUIRE(pmm({"init"}).ok());
    REQUIRE(pmm({"index"}).ok());
    return *this;
  }

  fs::path memory() const { return home() / ".claude/projects" / client_slug(root().native()) / "memory"; }
  fs::path transcript() const { return scratch() / "transcript.jsonl"; }

  Finished run_with(Words argv, std::string input) const {
    Launch launched = launch(std::move(argv), std::move(input));
    for (const auto& [name, value] : variables) launched.environment[name] = value;
    return run(launched);
  }

  Said send(std::string_view name, const Json& fields = Json::object()) const {
    Json event{{"session_id", id}, {"transcript_path", transcript()}, {"cwd", root()}, {"hook_event_name", name}};
    event.update(agent);
    event.update(fields);
    const Finished finished = run_with({"pmm", "hook"}, dump(event));
    REQUIRE(finished.status == 0);
    CHECK(finished.err.empty());
    return {finished.out.empty() ? Json() : Json::parse(finished.out)};
  }
  Said start(std::string_view source = "startup") const { return send("SessionStart", {{"source", source}}); }
  Said prompt(std::string_view text) const { return send("UserPromptSubmit", {{"prompt", text}}); }
  Said before(std::string_view tool, const Json& input) const {
    return send("PreToolUse", {{"tool_name", tool}, {"tool_input", input}});
  }
  Said after(std::string_view tool, const Json& input, const Json& response = {}) const {
    return send("PostToolUse", {{"tool_name", tool}, {"tool_input", input}, {"tool_response", response}});
  }
  Said after_reading(std::string_view path) const { return after("Read", {{"file_path", root() / path}}); }
  Said edit(std::string_view path, const std::string& old, const std::string& replacement) const {
    const std::string former = read(path);
    write(path, std::string(former).replace(former.find(old), old.size(), replacement));
    return after("Edit", {{"file_path", root() / path}, {"old_string", old}, {"new_string", replacement}},
                 {{"originalFile", former}});
  }
};

/// Every file below a folder, with its content.
inline std::map<std::string, std::string> snapshot(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    files[entry.path().lexically_relative(folder)] = entry.is_symlink() ? "link" : read_file(entry).value_or("folder");
  return files;
}

inline auto has(const std::string& part) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

/// Built at run time, so that no scanner takes this file for a leak.
inline std::string fake_token() { return std::string("ghp_") + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"; }

}  // namespace pmm::test
