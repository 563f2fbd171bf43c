// Runs the real Claude Code client against a scripted model, with the scratch project's HOME and no network.
// It needs Linux, Node.js, `unshare` and `ip`; the sandbox also needs `bwrap` and `socat`. Tag such tests `[slow]`.
#pragma once

#include "harness/repo.hpp"

namespace pmm::test {

/// One reply of the model. Each request takes the first unused turn that fits it.
struct Turn {
  std::string text;
  std::string tool;  ///< The tool it calls, if any.
  Json input;
  bool subagent = false;  ///< Whose request it answers.
  std::string when;       ///< Text that must occur in the request's JSON.
  int tokens = 100;       ///< The size of the context, as reported to the client.
  int status = 0;         ///< An HTTP error to answer with instead.
};

struct Conversation {
  Finished finished;           ///< Its status is 125 if a turn went unused.
  std::vector<Json> requests;  ///< `{agent: "main" | "sub", body}`, in order.

  /// Every string in the messages of that agent's last request that offered tools: what had reached it by then.
  std::string heard(std::string_view agent = "main") const;
};

/// Where the pinned npm packages are. The first call installs them if need be.
const fs::path& client_packages();

/// Runs `argv` in the project with `claude` and `pmm` on its PATH. The model lasts as long as that command, so a
/// script that starts clients in the background must wait for them.
Conversation converse(const Repo& repo, const std::vector<Turn>& turns, const Words& argv);

}  // namespace pmm::test
