// Hook input. The first two bytes choose an event and a tool. The rest is the prompt, the command, the note and the
// transcript; if it is a JSON object, its members also replace the event's.
#include "cli/claude/hook.hpp"

#include <array>
#include <cstdint>
#include <fstream>

#include "fuzz/scratch.hpp"
#include "support/json_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using pmm::Json;
  constexpr std::array kEvents{"SessionStart",       "UserPromptSubmit", "PreToolUse", "PostToolUse",
                               "PostToolUseFailure", "SubagentStop",     "PreCompact"};
  constexpr std::array kTools{"Bash", "Write", "Edit", "Agent", "mcp__plugin_pmm_pmm__remember"};
  static const pmm::fuzz::Scratch scratch;
  static std::size_t runs = 0;
  if (size < 2) return 0;
  if (++runs % 50 == 0) pmm::fs::remove_all(pmm::Workspace::at(scratch.root).state_folder / "sessions");

  const std::string text(reinterpret_cast<const char*>(data) + 2, size - 2);
  const pmm::fs::path transcript = scratch.folder / "transcript.jsonl";
  std::ofstream(transcript) << text;
  Json event{{"hook_event_name", kEvents[data[0] % kEvents.size()]},
             {"tool_name", kTools[data[1] % kTools.size()]},
             {"source", "compact"},
             {"prompt", text},
             {"last_assistant_message", text},
             {"agent_type", data[0] < 128 ? "" : "pmm:memory-gatekeeper"}};
  for (const char* key : {"command", "content", "new_string", "prompt", "text"}) event["tool_input"][key] = text;
  event["tool_input"]["file_path"] = data[1] < 128 ? "cart.py" : ".mental-model/memory/tax.md";
  event["tool_response"]["originalFile"] = text;
  if (const Json given = pmm::parse_json(text); given.is_object()) event.update(given);
  event.update({{"cwd", scratch.root}, {"transcript_path", transcript}, {"agent_transcript_path", transcript}});

  // Without a deadline, nothing is left to a background process.
  pmm::answer_hook(event, {}, [](const Json& output) { pmm::dump(output); });
  return 0;
}
