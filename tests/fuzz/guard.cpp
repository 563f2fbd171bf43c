// The command guard, on any bytes. It only judges them.
#include <cstdint>

#include "workflow/guard/dangers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const pmm::GuardRules rules(pmm::Settings("guard.production = ['prod*db']"),
                                     {.root = "/no/such/project", .state_folder = "/no/such/project/.git/pmm-state"});
  const std::string_view line(reinterpret_cast<const char*>(data), size);
  const pmm::ShellLine parsed = pmm::parse_shell(line);
  const std::vector<pmm::CommandEffects> commands = pmm::effects_of(parsed, rules.worktree);
  pmm::danger_in(commands, rules);
  for (const pmm::CommandEffects& command : commands)
    for (const pmm::FileEffect& file : command.files) pmm::danger_in(file, rules);
  pmm::danger_in_script(line);
  return 0;
}
