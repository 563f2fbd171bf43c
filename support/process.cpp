#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "support/child.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): POSIX leaves declaring it to the program.

namespace pmm {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns -1 and sets `errno` if the program cannot start.
pid_t spawn(const Launch& launch, const std::array<int, 3>& streams, short flags) {
  std::vector<std::string> argv = launch.argv;
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!launch.environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) variables.emplace_back(*entry);
  for (const auto& [name, value] : launch.environment)
    if (value) variables.push_back(name + "=" + *value);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, flags);

  pid_t child = -1;
  const int failure = posix_spawnp(&child, argv.at(0).c_str(), &actions, &attributes, pointers_to(argv).data(),
                                   pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  return failure == 0 ? child : -1;
}

void drain(Descriptor& source, std::string& into) {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = ::read(source.get(), buffer.data(), buffer.size());
  if (count > 0) {
    into.append(buffer.data(), count);
  } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
    source = Descriptor();
  }
}

}  // namespace

Finished run(const Launch& launch) {
  Channel in(Channel::socket);
  Channel out;
  Channel err;
  for (const Descriptor* ours : {&in.writing, &out.reading, &err.reading}) ::fcntl(ours->get(), F_SETFL, O_NONBLOCK);
  const pid_t child = spawn(launch, {in.reading.get(), out.writing.get(), err.writing.get()}, 0);
  if (child < 0)
    return {127, "", formatted("cannot run {}: {}", launch.argv[0], std::generic_category().message(errno))};
  for (Descriptor* theirs : {&in.reading, &out.writing, &err.writing}) *theirs = Descriptor();

  Finished finished;
  std::string_view input = launch.input;
  while ((out.reading || err.reading) && !launch.deadline.passed()) {
    if (input.empty()) in.writing = Descriptor();
    std::array<pollfd, 3> ready{
        {{in.writing.get(), POLLOUT, 0}, {out.reading.get(), POLLIN, 0}, {err.reading.get(), POLLIN, 0}}};
    ::poll(ready.data(), ready.size(), launch.deadline.is_set() ? 5 : -1);
    if (ready[0].revents != 0) {
      const ssize_t sent = ::send(in.writing.get(), input.data(), input.size(), MSG_NOSIGNAL);
      input.remove_prefix(sent >= 0 ? sent : errno == EAGAIN ? 0 : input.size());
    }
    if (ready[1].revents != 0) drain(out.reading, finished.out);
    if (ready[2].revents != 0) drain(err.reading, finished.err);
  }
  in.writing = Descriptor();

  const bool late = out.reading || err.reading;
  if (late) ::kill(child, SIGKILL);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (late) throw OutOfTime();
  finished.status = exit_code_of(status);
  return finished;
}

pid_t start_detached(const Launch& launch, const fs::path& log) {
  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor output(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!output) fail_system("write", log.native());
  const pid_t child = spawn(launch, {nothing.get(), output.get(), output.get()}, POSIX_SPAWN_SETSID);
  if (child < 0) fail_system("run", launch.argv[0]);
  return child;
}

}  // namespace pmm
