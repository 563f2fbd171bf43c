#include "support/parallel.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace pmm {
namespace {

// As large as a main thread's usual stack, which not every platform gives other threads.
constexpr std::size_t kStackBytes = 8 << 20;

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
  auto helper = [&] { serve(next_worker++); };
  const auto enter = [](void* function) -> void* {
    (*static_cast<decltype(helper)*>(function))();
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  std::vector<pthread_t> threads;
  for (std::size_t worker = 1; worker < count / grain && worker < core_count(); ++worker)
    if (pthread_t thread{}; pthread_create(&thread, &attributes, enter, &helper) == 0) threads.push_back(thread);
  pthread_attr_destroy(&attributes);

  serve(0);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pmm
