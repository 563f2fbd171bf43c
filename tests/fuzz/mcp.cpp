// MCP input: as a whole message, and as the arguments of the tool that its first byte chooses.
#include "cli/claude/mcp.hpp"

#include <array>
#include <cstdint>

#include "fuzz/scratch.hpp"
#include "support/format.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::array<std::pair<const char*, const char*>, 6> kTools{{{"map", "path"},
                                                                       {"where", "symbol"},
                                                                       {"deps", "file"},
                                                                       {"impact", "targets"},
                                                                       {"recall", "words"},
                                                                       {"cold_test", "text"}}};
  static const pmm::fuzz::Scratch scratch;
  if (size == 0) return 0;
  pmm::Arguments defaults;
  defaults.set("root", {scratch.root});
  const std::string text(reinterpret_cast<const char*>(data) + 1, size - 1);
  const auto& [tool, parameter] = kTools[data[0] % kTools.size()];
  const std::string arguments = data[0] < 128 ? text : pmm::dump({{parameter, text}});
  const std::string call =
      pmm::formatted(R"({{"id":1,"method":"tools/call","params":{{"name":"{}","arguments":{}}}}})", tool, arguments);
  for (const std::string& line : {text, call})
    if (const std::optional<pmm::Json> reply = pmm::answer_mcp(line, defaults)) pmm::dump(*reply);
  return 0;
}
