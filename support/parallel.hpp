#pragma once

#include <cstddef>
#include <functional>

namespace pmm {

std::size_t core_count();

/// Calls `work(item, worker)` for each item below `count`, in ascending order of start, and rethrows the first
/// exception. `worker` is below `core_count()`, and no two calls that run at once share it.
/// A thread starts only if it would get `grain` items; the calling thread is worker 0.
void parallel_for(std::size_t count, const std::function<void(std::size_t item, std::size_t worker)>& work,
                  std::size_t grain = 1);

/// Calls `work` where it has this much stack, and waits for it.
void run_with_stack(std::size_t bytes, const std::function<void()>& work);

}  // namespace pmm
