// Parses the command line, runs the command and prints its reply.
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "cli/command.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Bindings = std::vector<std::pair<std::string_view, const CLI::Option*>>;

CLI::Option* declare(CLI::App& app, const Parameter& parameter) {
  using enum Parameter::Form;
  const std::string help(parameter.help);
  std::string name(parameter.name);
  if (parameter.form != positional && parameter.form != positionals)
    name = (parameter.letter != 0 ? fmt::format("-{},--", parameter.letter) : "--") + name;
  if (parameter.form == flag) return app.add_flag(name, help);

  CLI::Option* declared = app.add_option(name, help)->required(parameter.required);
  declared->type_name(std::string(parameter.value_name));
  if (parameter.form == positionals) declared->expected(parameter.required ? 1 : 0, -1)->allow_extra_args();
  if (parameter.form == options) declared->take_all();
  if (parameter.form == optional_option) declared->expected(0, 1);
  if (!parameter.choices.empty()) declared->check(CLI::IsMember(parameter.choices));
  return declared;
}

void say(int stream, std::string_view text) { write_all(stream, "the output", printable(text)); }

int run(int argc, char** argv) {
  CLI::App app("A code graph, and the notes anchored to it.", "pmm");
  app.set_version_flag("--version", fmt::format("pmm {}", pmm_version));
  app.fallthrough()->require_subcommand(0, 1);

  std::map<const CLI::App*, Bindings> bindings;
  std::map<const CLI::App*, const Command*> commands;
  for (const Parameter& parameter : global_parameters())
    bindings[&app].emplace_back(parameter.name, declare(app, parameter));
  for (const Command& command : all_commands()) {
    const std::vector<std::string_view> words = split(command.name, ' ');
    CLI::App* parent = words.size() == 1 ? &app : app.get_subcommand(std::string(words[0]));
    CLI::App* declared = parent->add_subcommand(std::string(words.back()), std::string(command.summary));
    commands[declared] = &command;
    for (const Parameter& parameter : command.parameters)
      bindings[declared].emplace_back(parameter.name, declare(*declared, parameter));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }

  const CLI::App* chosen = &app;
  while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
  const Command* command = commands[chosen];
  if (command == nullptr || command->run == nullptr) {
    say(STDOUT_FILENO, app.help());
    return 2;
  }
  Arguments arguments;
  for (const CLI::App* level : {static_cast<const CLI::App*>(&app), chosen})
    for (const auto& [name, option] : bindings[level])
      if (option->count() > 0) arguments.set(name, option->results());

  ProjectOptions options;
  if (arguments.has("verbose"))
    options.explain = [](std::string_view message) { say(STDERR_FILENO, fmt::format("pmm: {}\n", message)); };
  int status = 0;
  execute(*command, arguments, options, [&](const Reply& reply) {
    if (arguments.has("json") && reply.json) {
      write_all(STDOUT_FILENO, "the output", dump(reply.json()) + "\n");
    } else if (reply.text) {
      say(STDOUT_FILENO, reply.text());
    }
    if (!reply.diagnostic.empty()) say(STDERR_FILENO, fmt::format("pmm: {}\n", reply.diagnostic));
    status = reply.status;
  });
  return status;
}

}  // namespace
}  // namespace pmm

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "hook") return pmm::run_hook();
  try {
    return pmm::run(argc, argv);
  } catch (const std::exception& failure) {
    fmt::print(stderr, "pmm: {}\n", pmm::printable(failure.what()));
    return 2;
  }
}
