// Runs the command that the command line asks for, and prints its reply.
#include <unistd.h>

#include <csignal>

#include "cli/command.hpp"
#include "cli/shell/completion.hpp"
#include "cli/shell/help.hpp"
#include "cli/shell/parser.hpp"
#include "cli/shell/terminal.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

int run_command(const Command& command, const Arguments& arguments, Terminal& terminal) {
  ProjectOptions options;
  if (arguments.has("verbose")) {
    options.explain = [&](std::string_view message) { terminal.report(message); };
  } else if (Terminal::shows_progress()) {
    options.progress = std::bind_front(&Terminal::progress, &terminal);
  }
  int status = 0;
  execute(command, arguments, options, [&](const Reply& reply) {
    if (arguments.has("json") && reply.json) {
      write_all(STDOUT_FILENO, "the output", dump(reply.json()) + "\n");
    } else if (reply.text) {
      terminal.print(reply.text());
    }
    if (!reply.diagnostic.empty()) terminal.report(reply.diagnostic);
    status = reply.status;
  });
  return status;
}

/// Whether there is more here than some folder in which a person typed `pmm` to see what it is.
bool is_in_project(const Arguments& arguments) {
  if (arguments.has("root") || arguments.has("json")) return true;
  const Workspace workspace = Workspace::around(fs::current_path());
  return workspace.checkout || fs::exists(workspace.cache_folder);
}

int run(WordSpan words, Terminal& terminal) {
  // The completion scripts call this with a line that is not valid yet.
  if (!words.empty() && words[0] == "__complete") {
    terminal.print(complete(words.subspan(1)));
    return 0;
  }
  ParsedLine request = parse_request(words);
  if (request.wish == ParsedLine::Wish::run && request.command == nullptr && is_in_project(request.arguments))
    request.command = CommandLine(std::vector<std::string>{"status"}).command;
  if (request.wish == ParsedLine::Wish::run && request.command != nullptr) {
    if (request.command->run == nullptr) fail("name one of its commands\n\n{}", trim(help_text(request.command)));
    return run_command(*request.command, request.arguments, terminal);
  }
  terminal.print(request.wish == ParsedLine::Wish::version ? formatted("pmm {}\n", std::string_view(pmm_version))
                                                           : help_text(request.command));
  return 0;
}

}  // namespace
}  // namespace pmm

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "hook" && !pmm::is_one_of(words.back(), {"--help", "-h"})) return pmm::run_hook();

  std::signal(SIGPIPE, SIG_DFL);  // A closed pipe ends us quietly, even if our parent ignores the signal.
  pmm::Terminal terminal;
  try {
    return pmm::run(words, terminal);
  } catch (const std::exception& failure) {
    terminal.report(failure.what());
    return 2;
  }
}
