#include "support/fault.hpp"

#include <array>
#include <csetjmp>
#include <csignal>
#include <mutex>

namespace pmm {
namespace {

constexpr std::array kFaults{SIGBUS, SIGSEGV, SIGFPE, SIGABRT};

constinit std::array<struct sigaction, kFaults.size()> earlier_actions{};
constinit thread_local sigjmp_buf* landing = nullptr;

void on_fault(int number) {
  if (landing != nullptr) siglongjmp(*landing, 1);
  for (std::size_t fault = 0; fault < kFaults.size(); ++fault)
    ::sigaction(kFaults[fault], &earlier_actions[fault], nullptr);
  ::raise(number);
}

void catch_faults() {
  struct sigaction action{};
  action.sa_handler = on_fault;
  action.sa_flags = SA_NODEFER;  // So the jump has no signal mask to restore, and setting it up makes no system call.
  for (std::size_t fault = 0; fault < kFaults.size(); ++fault)
    ::sigaction(kFaults[fault], &action, &earlier_actions[fault]);
}

}  // namespace

bool survives(const std::function<void()>& work) {
  static std::once_flag once;
  std::call_once(once, catch_faults);

  struct Restore {
    sigjmp_buf* outer = landing;
    ~Restore() { landing = outer; }
  } const restore;
  sigjmp_buf here;
  if (sigsetjmp(here, 0) != 0) return false;
  landing = &here;
  work();
  return true;
}

}  // namespace pmm
