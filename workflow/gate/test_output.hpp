// What a test command's output says, since an exit status of 0 does not show that anything was tested.
#pragma once

#include <string_view>

namespace pmm {

enum class TestOutcome {
  passed,    ///< At least one test did.
  failed,    ///< By its last lines, whatever the exit status: a pipe or `|| true` hides that.
  none_ran,  ///< There were none, or all were skipped.
  untold,
};

/// Knows the summaries of the common runners. The output must be without colours.
TestOutcome outcome_in(std::string_view output);

}  // namespace pmm
