#include "workflow/gate/test_output.hpp"

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// A summary is this near the end. Further up, tests may print anything.
constexpr std::size_t kSummaryLines = 12;

bool ends_in_failure(std::string_view output) {
  static const Pattern failure(
      R"(^(=+ |\s*Tests:? +)?\s*[1-9]\d* (tests? )?(failed|failing)\b|^FAILED \((failures|errors)=|^FAIL\s*$)"
      R"(|^\S+ fail [1-9]\d*\s*$|^test result: FAILED)",
      Pattern::bytes);
  const std::vector<std::string_view> lines = lines_of(output);
  return std::any_of(lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), kSummaryLines)), lines.end(),
                     [](std::string_view line) { return failure.occurs_in(line); });
}

/// unittest and Maven count a skipped test as run.
bool all_were_skipped(std::string_view output) {
  static const Pattern unittest(R"(Ran (\d+) tests? in \S+\s+OK \(skipped=(\d+)\)\s*$)", Pattern::bytes);
  static const Pattern maven(R"((?s).*Tests run: (\d+), Failures: 0, Errors: 0, Skipped: (\d+))", Pattern::bytes);
  auto counts = unittest.find(output);
  if (!counts && output.contains("Tests run: ")) counts = maven.find(output);
  return counts && counts->at(1) == counts->at(2);
}

/// This outweighs a word that none ran, which may be of one package among several.
bool counts_passes(std::string_view output) {
  static const Pattern count(
      R"((?m)\b[1-9]\d* ((tests? )?pass(ed|es|ing)?|examples?|runs|specs?)\b|\b(Ran|Executed) [1-9])"
      R"(|(Tests run|Passed|succeeded): +[1-9]|^\S+ pass [1-9]|^ok\s+\S+\s+(\(cached\)|[\d.]+s)\s*(coverage.*)?$)"
      R"(|\bOK \([1-9]|failed out of [1-9]|\b[1-9]\d* tests?, 0 failures|\bTest run with [1-9]|\bDONE [1-9]\d* tests?)",
      Pattern::bytes);
  return count.occurs_in(output);
}

bool says_none_ran(std::string_view output) {
  static const Pattern none(
      R"((?im)\bno tests? (ran|to run|found|were found|executed|files)|\b(Ran|running|Executed) 0 tests|Tests run: 0\b)"
      R"(|^\S+ (tests|pass) 0\s*$|\b0 (tests )?(passed|passing|examples|runs)\b|^(=+ |Tests: +)?\d+ (skipped|deselected)\b)",
      Pattern::bytes);
  return none.occurs_in(output);
}

/// Runners that give no count: TAP, Gradle, `pytest -qq`, `go test -json`, and those that only say so.
bool shows_a_pass(std::string_view output) {
  static const Pattern pass(
      R"((?m)^\s*ok [1-9][^#\n]*$|^> Task \S*:\w*[tT]est( UP-TO-DATE| FROM-CACHE)?\s*$|\.[sxX]* +\[ *\d+%\]\s*$)"
      R"(|"Action":"pass".*"Test":|\bAll tests (passed|successful)|\bPASS(ED)?\b[ :\]]+[1-9]|^Ok: +[1-9]|^Tests: [1-9])",
      Pattern::bytes);
  return pass.occurs_in(output);
}

}  // namespace

TestOutcome outcome_in(std::string_view output) {
  if (ends_in_failure(output)) return TestOutcome::failed;
  if (all_were_skipped(output)) return TestOutcome::none_ran;
  if (counts_passes(output)) return TestOutcome::passed;
  if (says_none_ran(output)) return TestOutcome::none_ran;
  return shows_a_pass(output) ? TestOutcome::passed : TestOutcome::untold;
}

}  // namespace pmm
