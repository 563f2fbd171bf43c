// Surviving C code that trusts a damaged memory-mapped file.
#pragma once

#include <functional>

namespace pmm {

/// Calls `work`, and returns false if it raises SIGBUS, SIGSEGV, SIGFPE or SIGABRT on this thread. It is then left
/// by a jump, so it must hold nothing that needs destroying. Such a signal anywhere else takes its usual course.
bool survives(const std::function<void()>& work);

}  // namespace pmm
