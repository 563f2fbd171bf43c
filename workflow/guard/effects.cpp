#include "workflow/guard/effects.hpp"

#include <re2/re2.h>

#include <map>

#include "support/text.hpp"

namespace pmm {
namespace {

using Action = FileEffect::Action;
using Words = std::vector<std::string>;

/// Beyond these, a variable or a folder counts as unknown: each can grow with every command of a line.
constexpr std::size_t kMaxValueBytes = 4096;

bool is_listed(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> entries = split(list, ' ');
  return std::find(entries.begin(), entries.end(), word) != entries.end();
}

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
    if (is_one_of(command.program(), {"cd", "pushd", "popd"})) change_folder(effects.words);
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
    // What the line has just made is its own to remove, like the contents of its folder.
    if (expansion.starts_with("$(mktemp") && folder) return *folder / "temporary";
    for (auto state = states_.rbegin(); state != states_.rend(); ++state)
      if (const auto found = state->variables.find(name); found != state->variables.end()) return found->second;
    return name == "HOME" || name == "TMPDIR" ? environment(name.c_str()) : std::nullopt;
  }

  std::string expand(const ShellWord& word) const {
    if (!word.expands || word.text.size() > kMaxValueBytes) return word.text;
    static const RE2 expansion(R"((?s)(.*?)(\$(\w+)|\$\{(\w+)(?::?\?[^}]*)?\}|\$\([^()]*\)|`pwd`))", RE2::Latin1);
    re2::StringPiece rest(word.text);
    std::string text;
    for (std::string before, whole, bare, braced; RE2::Consume(&rest, expansion, &before, &whole, &bare, &braced);)
      text += before + value_of(whole, bare + braced).value_or(whole);
    text.append(rest.data(), rest.size());
    return text.size() > kMaxValueBytes ? word.text : text;
  }

  void assign(std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    states_.back().variables[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
  }

  void change_folder(const Words& words) {
    ShellState& state = states_.back();
    const Words operands = Options(std::span(words).subspan(1), "").operands;
    const std::string target = words[0] == "popd" ? "-" : operands.empty() ? "~" : operands[0];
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
      : effects_(effects), program_(effects.command->program()), arguments_(std::span(effects.words).subspan(1)) {}

  void read(const CommandEffects* before) {
    if (is_listed(program_, "rm unlink shred rimraf")) return remove(before);
    if (is_listed(program_, "cp mv install ln rsync scp")) return copy();
    if (is_listed(program_, "tee touch truncate"))
      return add_all(Action::write, Options(arguments_, "-s -d -r -t").operands);
    if (is_listed(program_, "grep egrep fgrep rg ag sed awk gawk jq perl")) return filter();
    if (program_ == "patch") return add(Action::write, "*");
    if (program_ == "find") return find();
    if (program_ == "git") return git();
    // These take text, or look at a file without opening it.
    if (is_listed(program_,
                  "echo printf ls test [ stat cd pushd mkdir rmdir chmod chown which basename dirname realpath "
                  "readlink du true false : pmm gh"))
      return;
    for (const std::string& word : arguments_) {
      if (program_ == "dd" && word.starts_with("of=")) {
        add(Action::write, word.substr(3));
      } else {  // The file may come as `--key=FILE` or `@FILE`.
        add(Action::read, word.substr(word.find_last_of("=@") + 1));
      }
    }
  }

 private:
  void add(Action action, std::string written, bool recursive = false) {
    if (written.empty()) return;
    effects_.files.push_back(effect_on(action, std::move(written), effects_.folder));
    effects_.files.back().recursive = recursive;
  }
  void add_all(Action action, std::span<const std::string> paths, bool recursive = false) {
    for (const std::string& path : paths) add(action, path, recursive);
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
    const Options options(arguments_, "");
    const bool recursive = program_ == "rimraf" || options.has({"-r", "-R", "--recursive"});
    add_all(Action::remove, options.operands, recursive);
    if (!effects_.command->fed) return;
    if (before != nullptr && effects_.command->piped && before->command->program() == "find")
      return add_all(Action::remove, found_by(std::span(before->words).subspan(1)), true);
    effects_.files.push_back({.action = Action::remove, .written = "what xargs reads", .recursive = recursive});
  }

  void copy() {
    const Options options(arguments_, "-t --target-directory -e --exclude -m -o");
    Words sources = options.operands;
    Words targets = options.values_of("-t");
    if (targets.empty() && !sources.empty()) {
      targets.push_back(sources.back());
      sources.pop_back();
    }
    if (targets.empty()) return;
    add_all(Action::read, sources);
    if (program_ == "mv") add_all(Action::remove, sources);
    if (options.has({"--delete", "--delete-after", "--delete-before"})) add(Action::remove, targets[0] + "/*", true);
    const std::optional<fs::path> target = effect_on(Action::write, targets[0], effects_.folder).path;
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
                                          : "-e -f -g --glob --exclude --include --exclude-dir -A -B -C -m");
    const bool has_script =
        options.has({"-f"}) || (program_ != "jq" && options.has({"-e", "--regexp", "--expression"}));
    Words files = program_ == "jq" ? Options(arguments_, "").operands : options.operands;
    if (!has_script && !files.empty()) files.erase(files.begin());
    add_all(Action::read, files);
    if (edits && options.has({"-i", "--in-place"})) add_all(Action::write, files);
  }

  void find() {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const bool runs_rm = arguments_[index].starts_with("-exec") && index + 1 < arguments_.size() &&
                           name_of(arguments_[index + 1]) == "rm";
      if (runs_rm || arguments_[index] == "-delete") return add_all(Action::remove, found_by(arguments_), true);
    }
  }

  void git() {
    const std::optional<GitCommand> git = git_command(effects_);
    if (!git) return;
    const auto in_git = [&](Action action, std::string path, bool recursive = false) {
      effects_.files.push_back(effect_on(action, std::move(path), git->folder));
      effects_.files.back().recursive = recursive;
    };
    const Options options(git->arguments, "-m -e -S -G");
    const bool discards = (git->name == "clean" && !options.has({"-n", "--dry-run"})) ||
                          (git->name == "reset" && options.has({"--hard"}));
    if (discards) in_git(Action::remove, "*", true);
    if (git->name == "worktree" && options.operands.size() == 2 && options.operands[0] == "remove")
      in_git(Action::remove, options.operands[1], options.has({"-f", "--force"}));
    if (is_listed(git->name, "apply am") && !options.has({"--check", "--stat"})) in_git(Action::write, "*");
    for (const std::string& operand : options.operands) {
      if (is_listed(git->name, "show cat-file diff blame add"))
        in_git(Action::read, operand.substr(operand.find(':') + 1));
      if (is_listed(git->name, "rm mv restore")) in_git(Action::write, operand);
    }
  }

  CommandEffects& effects_;
  std::string_view program_;
  std::span<const std::string> arguments_;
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

std::vector<FileEffect> file_effects(const ShellLine& line, const fs::path& folder) {
  std::vector<FileEffect> files;
  for (const CommandEffects& effects : effects_of(line, folder))
    files.insert(files.end(), effects.files.begin(), effects.files.end());
  return files;
}

Options::Options(std::span<const std::string> arguments, std::string_view valued, Until until) {
  bool ended = false;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& word = arguments[index];
    const auto next = [&] { return index + 1 < arguments.size() ? arguments[++index] : ""; };
    if (ended || word.size() < 2 || word[0] != '-') {
      operands.push_back(word);
      ended = ended || until == Until::first_operand;
    } else if (word == "--") {
      ended = true;
    } else if (word[1] == '-') {
      const std::size_t equals = word.find('=');
      const std::string& name = flags.emplace_back(word.substr(0, equals));
      if (equals != std::string::npos) values.emplace_back(name, word.substr(equals + 1));
      if (equals == std::string::npos && is_listed(name, valued)) values.emplace_back(name, next());
    } else {
      for (std::size_t letter = 1; letter < word.size(); ++letter) {
        const std::string& name = flags.emplace_back(std::string{'-', word[letter]});
        if (!is_listed(name, valued)) continue;
        values.emplace_back(name, letter + 1 < word.size() ? word.substr(letter + 1) : next());
        break;
      }
    }
  }
}

bool Options::has(std::initializer_list<std::string_view> names) const {
  return std::any_of(flags.begin(), flags.end(), [&](const std::string& flag) { return is_one_of(flag, names); });
}

std::vector<std::string> Options::values_of(std::string_view name) const {
  Words found;
  for (const auto& [flag, value] : values)
    if (flag == name) found.push_back(value);
  return found;
}

std::optional<Options> pmm_options(const ShellCommand& command) {
  if (command.program() != "pmm") return std::nullopt;
  Words arguments;
  for (const ShellWord& word : std::span(command.words).subspan(1)) arguments.push_back(word.text);
  return Options(arguments,
                 "--root --budget --limit --exclude --memory-dir --where --name "
                 "--title --reason --trade-off --symptom --cause --prevention --update");
}

std::optional<GitCommand> git_command(const CommandEffects& effects) {
  if (effects.command->program() != "git") return std::nullopt;
  const Options options(std::span(effects.words).subspan(1), "-C -c --git-dir --work-tree --namespace",
                        Options::Until::first_operand);
  if (options.operands.empty()) return std::nullopt;
  GitCommand git{options.operands[0], Words(options.operands.begin() + 1, options.operands.end()),
                 options.values_of("-c"), effects.folder};
  for (const std::string& folder : options.values_of("-C"))
    git.folder = effect_on(Action::read, folder, git.folder).path;
  return git;
}

}  // namespace pmm
