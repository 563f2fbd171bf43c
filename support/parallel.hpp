#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>
#include <vector>

namespace pmm {

std::size_t core_count();

/// Calls `work(item, worker)` for each item below `count`, in ascending order of start, and rethrows the first
/// exception. `worker` is below `core_count()`, and no two calls that run at once share it.
/// A thread starts only if it would get `grain` items; the calling thread is worker 0.
void parallel_for(std::size_t count, const std::function<void(std::size_t item, std::size_t worker)>& work,
                  std::size_t grain = 1);

/// The same for work that needs no state of its own on each thread.
inline void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t item)>& work) {
  parallel_for(count, [&](std::size_t item, std::size_t /*worker*/) { work(item); }, grain);
}

/// What `make` gives for each of the items, in their order.
template <class Items, class Make>
auto parallel_map(const Items& items, std::size_t grain, const Make& make) {
  std::vector<decltype(make(items[0]))> results(items.size());
  static_assert(!std::is_same_v<decltype(results), std::vector<bool>>, "threads cannot write neighbouring bits");
  parallel_for(items.size(), grain, [&](std::size_t item) { results[item] = make(items[item]); });
  return results;
}

/// Calls `work` where it has this much stack, and waits for it.
void run_with_stack(std::size_t bytes, const std::function<void()>& work);

}  // namespace pmm
