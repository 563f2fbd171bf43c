// A command is declared once. The argument parser, help, completions, the man page and MCP all derive from it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "support/json.hpp"

namespace pmm {

struct Parameter {
  enum class Form {
    positional,
    positionals,  ///< Any number of words.
    flag,
    option,
    options,          ///< Repeatable.
    optional_option,  ///< Its value may be left out, and is then empty.
    number,           ///< An option whose value is a whole number.
  };

  std::string_view name;  ///< Without dashes.
  Form form = Form::flag;
  std::string_view help;
  std::string_view value_name;  ///< Such as `DIR`.
  bool required = false;
  std::vector<std::string> choices;
  char letter = 0;  ///< The short form.

  bool is_positional() const { return form == Form::positional || form == Form::positionals; }
  /// Whether the word after its name is always its value.
  bool needs_value() const { return form == Form::option || form == Form::options || form == Form::number; }
};

/// The values given for a command's own parameters and for the global ones.
class Arguments {
 public:
  void set(std::string_view name, std::vector<std::string> values) { values_[std::string(name)] = std::move(values); }

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::string> find(std::string_view name) const;
  std::string text(std::string_view name) const { return find(name).value_or(""); }
  std::optional<std::size_t> number(std::string_view name) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

/// One run of a command.
class Invocation {
 public:
  /// `options` supplies what no flag does, such as a deadline.
  explicit Invocation(Arguments arguments, ProjectOptions options = {});

  const Arguments& arguments() const { return arguments_; }
  /// The project at `--root`, or else around the current folder. Opened on first use.
  Project& project();

 private:
  Arguments arguments_;
  ProjectOptions options_;
  std::optional<Project> project_;
};

/// A result, rendered only in the form that was asked for, while the invocation is still alive.
struct Reply {
  std::function<std::string()> text;  ///< Unset if the command wrote its own output.
  std::function<Json()> json;
  int status = 0;          ///< 0, or 1 for not found, errors found and refusals. A failure throws Error instead.
  std::string diagnostic;  ///< For standard error.
};

enum class Group { graph, notes, claude, delegation, setup };

struct Command {
  std::string_view name;  ///< `map`, or `task add`.
  Group group = Group::graph;
  std::string_view summary;
  std::vector<Parameter> parameters;
  std::vector<std::string_view> examples;  ///< Whole command lines.
  /// Unset for a name that only gathers subcommands, such as `task`.
  Reply (*run)(Invocation&) = nullptr;
};

using Commands = std::vector<Command>;

const Commands& all_commands();
const std::vector<Parameter>& global_parameters();

/// Runs the command and passes its reply to `deliver`. If a cache proves damaged, drops the caches and starts over.
void execute(const Command& command, const Arguments& arguments, const ProjectOptions& options,
             const std::function<void(const Reply&)>& deliver);

/// All of standard input, read once and kept, since `execute` may run a command twice. Fails, naming `what`, past
/// `limit`.
const std::string& standard_input(std::string_view what, std::size_t limit);

// One function per file in `cli/commands/`.
Commands graph_commands();
Commands check_commands();
Commands remember_commands();
Commands claude_commands();
Commands task_commands();
Commands setup_commands();

/// `pmm hook`, which bypasses the argument parser so that nothing can make it exit 2.
int run_hook();

}  // namespace pmm
