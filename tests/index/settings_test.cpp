// `.pmm.toml` as people write it.
#include "harness/repo.hpp"

namespace pmm::test {

TEST_CASE("Settings are read in any letter case, and as any editor saves them", "[settings]") {
  const Repo repo("--- a.py\nimport b\n--- b.py\nB = 1\n--- old/c.py\nC = 1\n--- CLAUDE.md\nOne.\nTwo.\nThree.\n");
  repo.write(".pmm.toml", GENERATE("exclude = ['old']\n[check]\nmax_lines = 2\n"
                                   "[[architecture.forbid]]\nfrom = 'a.py'\nto = 'b.py'\n",
                                   "\xEF\xBB\xBF"
                                   "Exclude = 'old' # 旧\r\n[CHECK]\r\nMax-Lines = 2\r\n"
                                   "[[Architecture.Forbid]]\r\nFrom = 'a.py'\r\nTO = 'b.py'"));
  CHECK(repo.json({"index"})["files"] == 2);
  CHECK(repo.json({"check"})["findings"].size() == 2);
}

TEST_CASE("A setting that would have no effect is refused, with what may have been meant", "[settings]") {
  const auto [toml, message] = GENERATE(table<std::string, std::string>({
      {"[guard]\nenable = true", "no setting `guard.enable`; did you mean 'guard.enabled'?"},
      {"[gaurd]\nenabled = true", "no setting `gaurd.enabled`; did you mean 'guard.enabled'?"},
      {"[task]\nlint = 'make lint'\nexclude = 'old'", "no setting `task.exclude`; did you mean 'exclude'?"},
      {"max_lines = 9", "no setting `max_lines`; did you mean 'check.max_lines'?"},
      {"colour = true", "no setting `colour`\n"},
      {"exclude = 'a'\nEXCLUDE = 'b'", "`exclude` is set twice"},
      {"'task.test' = 'make'", "write `task.test` without the quotes"},
      {"task = 'make'", "`task` must be a table"},
      {"[[guard]]\nenabled = true", "`guard` must be a table"},
      {"exclude = [", ".pmm.toml:1: "},
      {"[;", ".pmm.toml:1: "},
  }));
  const Repo repo("--- a.py\nA = 1\n");
  repo.write(".pmm.toml", toml);
  const Finished finished = repo.pmm({"index"});
  INFO(finished.err);
  CHECK(finished.status == 2);
  CHECK(finished.err.contains(message));
}

}  // namespace pmm::test
