#include "workflow/shell/effects.hpp"

#include <map>
#include <ranges>

#include "index/workspace.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Action = FileEffect::Action;
using Words = std::vector<std::string>;

/// Beyond these, a variable or a folder counts as unknown: each can grow with every command of a line.
constexpr std::size_t kMaxValueBytes = 4096;

/// What a subshell inherits, and takes with it when it ends.
struct ShellState {
  std::size_t subshell = 0;
  std::optional<fs::path> folder;
  std::optional<fs::path> previous_folder;
  std::map<std::string, std::string> variables;  ///< Only those set in this subshell.
};

class Walk {
 public:
  explicit Walk(const fs::path& folder) : states_{{.folder = folder}} {}

  CommandEffects step(const ShellCommand& command) {
    enter(command.subshells);
    CommandEffects effects{.command = &command, .folder = states_.back().folder};
    for (const ShellWord& word : command.words) effects.words.push_back(expand(word));
    for (const Redirection& to : command.redirections)
      effects.files.push_back(effect_on(to.mode == Redirection::Mode::read ? Action::read : Action::write,
                                        expand(to.file), effects.folder));
    if (command.words.empty())
      for (const ShellWord& assignment : command.assignments) assign(expand(assignment));
    if (is_one_of(command.program(), {"cd", "pushd", "popd"})) change_folder(effects);
    return effects;
  }

 private:
  void enter(const std::vector<std::size_t>& subshells) {
    std::size_t kept = 0;
    while (kept < subshells.size() && kept + 1 < states_.size() && states_[kept + 1].subshell == subshells[kept])
      ++kept;
    states_.resize(kept + 1);
    for (; kept < subshells.size(); ++kept) states_.push_back({subshells[kept], states_.back().folder});
  }

  std::optional<std::string> value_of(std::string_view expansion, const std::string& name) const {
    const std::optional<fs::path>& folder = states_.back().folder;
    if (name == "PWD" || is_one_of(expansion, {"$(pwd)", "`pwd`"})) return folder;
    if (expansion.starts_with("$(mktemp")) return std::string(kMadeByMktemp);
    if (expansion == "$(git rev-parse --show-toplevel)" && folder)
      if (const std::optional<Checkout> checkout = Checkout::around(*folder)) return checkout->folder;
    for (auto& state : states_ | std::views::reverse)
      if (const auto found = state.variables.find(name); found != state.variables.end()) return found->second;
    return name == "HOME" || name == "TMPDIR" ? environment(name.c_str()) : std::nullopt;
  }

  std::string expand(const ShellWord& word) const {
    if (!word.expands || word.text.size() > kMaxValueBytes) return word.text;
    static const Pattern expansion(R"((?s)(.*?)(\$(\w+)|\$\{(\w+)(?::?\?[^}]*)?\}|\$\([^()]*\)|`pwd`))",
                                   Pattern::bytes);
    std::string_view rest = word.text;
    std::string text;
    while (const auto match = expansion.take(rest)) {
      const std::string whole(match->at(2));
      text.append(match->at(1)) += value_of(whole, std::string(match->at(3)).append(match->at(4))).value_or(whole);
    }
    text += rest;
    return text.size() > kMaxValueBytes ? word.text : text;
  }

  void assign(std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    states_.back().variables[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
  }

  void change_folder(const CommandEffects& effects) {
    ShellState& state = states_.back();
    const Words operands = Options(effects.arguments()).operands;
    const std::string target = effects.program() == "popd" ? "-" : operands.empty() ? "~" : operands[0];
    std::optional<fs::path> next =
        target == "-" ? state.previous_folder : effect_on(Action::read, target, state.folder).path;
    if (next && next->native().size() > kMaxValueBytes) next.reset();
    state.previous_folder = std::exchange(state.folder, std::move(next));
  }

  std::vector<ShellState> states_;
};

/// Adds the effects of a command's arguments.
class ArgumentReader {
 public:
  explicit ArgumentReader(CommandEffects& effects)
      : effects_(effects), program_(effects.program()), arguments_(effects.arguments()), folder_(effects.folder) {}

  void read(const CommandEffects* before) {
    if (is_listed(program_, "rm unlink shred rimraf")) return remove(before);
    if (is_listed(program_, "cp mv install ln rsync scp")) return copy();
    if (is_listed(program_, "tee touch truncate"))
      return add_all(Action::write, Options(arguments_, "-s -d -r -t").operands);
    if (is_listed(program_, "grep egrep fgrep rg ag sed awk gawk jq perl")) return filter();
    if (program_ == "patch") return add(Action::write, "*");
    if (program_ == "find") return find();
    if (program_ == "git") return git();
    if (program_ == "chmod") return chmod();
    // These take text, or look at a file without opening it.
    if (is_listed(program_,
                  "echo printf ls test [ stat cd pushd mkdir rmdir chown which basename dirname realpath "
                  "readlink du wc file sha256sum virtualenv true false : pmm gh"))
      return;
    if (program_.starts_with("python") && std::ranges::contains(arguments_, "venv")) return;
    for (const std::string& word : arguments_) {
      if (program_ == "dd" && word.starts_with("of=")) {
        add(Action::write, word.substr(3));
      } else if (!word.contains("://")) {  // The file may come as `--key=FILE` or `@FILE`.
        add(Action::read, word.substr(word.find_last_of("=@") + 1));
      }
    }
  }

 private:
  enum class Depth { itself, recursive };

  void add(Action action, std::string written, Depth depth = Depth::itself) {
    if (written.empty()) return;
    effects_.files.push_back(effect_on(action, std::move(written), folder_));
    effects_.files.back().recursive = depth == Depth::recursive;
  }
  void add_all(Action action, std::span<const std::string> paths, Depth depth = Depth::itself) {
    for (const std::string& path : paths) add(action, path, depth);
  }

  /// What a `find` selects lies below the folders it starts from.
  static Words found_by(std::span<const std::string> arguments) {
    Words below;
    for (const std::string& word : arguments) {
      if (is_listed(word, "-H -L -P")) continue;
      if (word.starts_with('-') || word == "(" || word == "!") break;
      below.push_back(word + "/*");
    }
    return below.empty() ? Words{"*"} : below;
  }

  void remove(const CommandEffects* before) {
    const Options options(arguments_);
    const bool recursive = program_ == "rimraf" || options.has({"-r", "-R", "--recursive"});
    add_all(Action::remove, options.operands, recursive ? Depth::recursive : Depth::itself);
    if (!effects_.command->fed) return;
    if (before != nullptr && effects_.command->piped && before->program() == "find")
      return add_all(Action::remove, found_by(before->arguments()), Depth::recursive);
    effects_.files.push_back({.action = Action::remove, .written = "the input of xargs", .recursive = recursive});
  }

  void copy() {
    const Options options(arguments_, program_ == "rsync" ? "-e --exclude --include" : "-t -m -o");
    Words sources = options.operands;
    Words targets = options.values_of("-t");
    if (targets.empty() && !sources.empty()) {
      targets.push_back(sources.back());
      sources.pop_back();
    }
    if (targets.empty()) return;
    add_all(Action::read, sources);
    if (program_ == "mv") add_all(Action::remove, sources);
    if (options.has({"--delete", "--delete-after", "--delete-before", "--delete-during"}))
      add(Action::remove, targets[0] + "/*", Depth::recursive);
    const std::optional<fs::path> target = effect_on(Action::write, targets[0], folder_).path;
    std::error_code absent;
    if (!targets[0].ends_with('/') && !(target && fs::is_directory(*target, absent)))
      return add(Action::write, targets[0]);
    for (const std::string& source : sources) add(Action::write, targets[0] + "/" + std::string(name_of(source)));
  }

  /// The first operand is a pattern or a script, unless an option gave one.
  void filter() {
    const bool edits = program_ == "sed" || program_ == "perl";
    const Options options(arguments_, edits || program_ == "jq"
                                          ? "-e -f"
                                          : "-e -f -g --glob --exclude --include --exclude-dir -A -B -C -m --type");
    const bool has_script =
        options.has({"-f"}) || (program_ != "jq" && options.has({"-e", "--regexp", "--expression"}));
    Words files = program_ == "jq" ? Options(arguments_).operands : options.operands;
    if (!has_script && !files.empty()) files.erase(files.begin());
    add_all(Action::read, files);
    if (edits && options.has({"-i", "--in-place"})) add_all(Action::write, files);
  }

  void find() {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const bool runs_rm = arguments_[index].starts_with("-exec") && index + 1 < arguments_.size() &&
                           name_of(arguments_[index + 1]) == "rm";
      if (runs_rm || arguments_[index] == "-delete")
        return add_all(Action::remove, found_by(arguments_), Depth::recursive);
    }
  }

  /// Taking the right to run away is as good as a rewrite, for a hook.
  void chmod() {
    if (!arguments_.empty() && arguments_[0].ends_with("-x")) add_all(Action::write, arguments_.subspan(1));
  }

  /// Whether it throws uncommitted work away, all over its folder.
  static bool discards_work(const GitCommand& git, const Options& options) {
    const bool names_all = std::ranges::contains(options.operands, ".");
    if (git.name == "clean") return !options.has({"-n", "--dry-run"});
    if (git.name == "reset") return options.has({"--hard"});
    if (git.name == "restore") return names_all && !options.has({"--staged"});
    return is_listed(git.name, "checkout switch") && (names_all || options.has({"-f", "--force", "--discard-changes"}));
  }

  void git() {
    const std::optional<GitCommand> git = git_command(effects_);
    if (!git) return;
    folder_ = git->folder;
    const Options options(git->arguments, "-m -e -S -G");
    if (discards_work(*git, options)) add(Action::remove, "*", Depth::recursive);
    if (git->name == "worktree" && options.operands.size() == 2 && options.operands[0] == "remove")
      add(Action::remove, options.operands[1], options.has({"-f", "--force"}) ? Depth::recursive : Depth::itself);
    if (is_listed(git->name, "apply am") && !options.has({"--check", "--stat"})) add(Action::write, "*");
    const bool shows =
        is_listed(git->name, "show cat-file diff blame add") || (git->name == "log" && options.has({"-p"}));
    for (const std::string& operand : options.operands) {
      if (shows) add(Action::read, operand.substr(operand.find(':') + 1));
      if (is_listed(git->name, "rm mv restore")) add(Action::write, operand);
    }
  }

  CommandEffects& effects_;
  std::string_view program_;
  std::span<const std::string> arguments_;
  std::optional<fs::path> folder_;  ///< What the paths among them start from.
};

}  // namespace

FileEffect effect_on(Action action, std::string written, const std::optional<fs::path>& folder) {
  FileEffect effect{.action = action, .written = std::move(written)};
  std::string path = effect.written;
  if (path.size() > kMaxValueBytes || path.starts_with('$') || path.starts_with('`')) return effect;
  if (path.starts_with('~')) {
    const std::optional<std::string> home = environment("HOME");
    if (!home || (path != "~" && !path.starts_with("~/"))) return effect;
    path.replace(0, 1, *home);
  }
  if (!path.starts_with('/') && !folder) return effect;

  const fs::path whole = folder.value_or("/") / path;
  // Removing a link leaves what it points to.
  const bool spares_link = action == Action::remove && !is_one_of(whole.filename().native(), {"", ".", ".."});
  std::error_code failed;
  fs::path real = fs::weakly_canonical(spares_link ? whole.parent_path() : whole, failed);
  if (spares_link) real /= whole.filename();
  if (failed) real = whole.lexically_normal();
  effect.path = real.has_filename() ? real : real.parent_path();
  return effect;
}

std::vector<CommandEffects> effects_of(const ShellLine& line, const fs::path& folder) {
  Walk walk(folder);
  std::vector<CommandEffects> all;
  for (const ShellCommand& command : line.commands) {
    CommandEffects effects = walk.step(command);
    if (!effects.words.empty()) ArgumentReader(effects).read(all.empty() ? nullptr : &all.back());
    all.push_back(std::move(effects));
  }
  return all;
}

std::optional<Options> pmm_options(const CommandEffects& effects) {
  if (effects.program() != "pmm") return std::nullopt;
  return Options(effects.arguments(),
                 "--root --budget --limit --exclude --memory-dir --where --name "
                 "--title --reason --trade-off --symptom --cause --prevention --update");
}

std::optional<GitCommand> git_command(const CommandEffects& effects) {
  if (effects.program() != "git") return std::nullopt;
  const Options options(effects.arguments(), "-C -c --git-dir --work-tree --namespace", Options::Until::first_operand);
  if (options.operands.empty()) return std::nullopt;
  GitCommand git{options.operands[0], Words(options.operands.begin() + 1, options.operands.end()),
                 options.values_of("-c"), effects.folder};
  for (const std::string& folder : options.values_of("-C"))
    git.folder = effect_on(Action::read, folder, git.folder).path;
  return git;
}

}  // namespace pmm
