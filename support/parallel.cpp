#include "support/parallel.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <optional>
#include <thread>
#include <vector>

namespace pmm {
namespace {

// As large as a main thread's usual stack, which not every platform gives other threads.
constexpr std::size_t kStackBytes = 8 << 20;

/// `work` must not throw, and must outlive the thread.
std::optional<pthread_t> start_thread(std::size_t stack_bytes, const std::function<void()>& work) {
  const auto enter = [](void* function) -> void* {
    (*static_cast<const std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const int failure = pthread_create(&thread, &attributes, enter, const_cast<std::function<void()>*>(&work));
  pthread_attr_destroy(&attributes);
  return failure == 0 ? std::optional(thread) : std::nullopt;
}

}  // namespace

std::size_t core_count() {
  static const std::size_t count = std::max(1U, std::thread::hardware_concurrency());
  return count;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work, std::size_t grain) {
  std::atomic<std::size_t> next_item = 0;
  std::atomic<std::size_t> next_worker = 1;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto serve = [&](std::size_t worker) {
    try {
      for (std::size_t first = 0; !failed && (first = next_item.fetch_add(grain)) < count;)
        for (std::size_t item = first; item < std::min(first + grain, count); ++item) work(item, worker);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  const std::function<void()> helper = [&] { serve(next_worker++); };
  std::vector<pthread_t> threads;
  for (std::size_t worker = 1; worker < count / grain && worker < core_count(); ++worker)
    if (const std::optional<pthread_t> thread = start_thread(kStackBytes, helper)) threads.push_back(*thread);

  serve(0);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (failure) std::rethrow_exception(failure);
}

void run_with_stack(std::size_t bytes, const std::function<void()>& work) {
  if (bytes <= kStackBytes / 2) return work();
  std::packaged_task<void()> task(work);
  const std::function<void()> run = std::ref(task);
  const std::optional<pthread_t> thread = start_thread((bytes / kStackBytes + 1) * kStackBytes, run);
  if (!thread) throw std::bad_alloc();
  pthread_join(*thread, nullptr);
  task.get_future().get();
}

}  // namespace pmm
