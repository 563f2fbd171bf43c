#include "grammars/shell.hpp"

#include <array>
#include <utility>

#include "engine/syntax.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_bash();

namespace pmm {
namespace {

constexpr std::size_t kMaxDepth = 200;
constexpr std::size_t kMaxCommands = 10'000;
/// Of all the words and redirections made. A substitution's text is repeated in each word around it.
constexpr std::size_t kMaxOutputBytes = 8 * kMaxShellBytes;

struct Wrapper {
  std::string_view program;
  std::string_view valued;  ///< The letters of the options that take a value.
  std::size_t operands = 0;
};

constexpr std::array<Wrapper, 16> kWrappers{{{"sudo", "ughpCDRTU"},
                                             {"doas", "uC"},
                                             {"env", "uC"},
                                             {"nohup", ""},
                                             {"nice", "n"},
                                             {"ionice", "cn"},
                                             {"time", "fo"},
                                             {"timeout", "sk", 1},
                                             {"xargs", "IEadnLPs"},
                                             {"command", ""},
                                             {"builtin", ""},
                                             {"exec", "a"},
                                             {"stdbuf", "ioe"},
                                             {"setsid", ""},
                                             {"busybox", ""},
                                             {"npx", "p"}}};

bool is_expansion(Node node) {
  return node.is("simple_expansion"_id, "expansion"_id, "command_substitution"_id, "process_substitution"_id,
                 "arithmetic_expansion"_id);
}

/// A backslash goes before the characters in `escapable`, or before any if that is empty.
std::string unescaped(std::string_view text, std::string_view escapable = {}) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escapes =
        text[at] == '\\' && at + 1 < text.size() && (escapable.empty() || escapable.contains(text.substr(at + 1, 1)));
    if (escapes) ++at;
    if (!escapes || text[at] != '\n') plain += text[at];
  }
  return plain;
}

std::string_view between_quotes(std::string_view text, std::size_t opening = 1) {
  return text.size() > opening ? text.substr(opening, text.size() - opening - 1) : std::string_view();
}

void append_text(Node node, ShellWord& word) {
  switch (node.type()) {
    case "raw_string"_id: word.text += between_quotes(node.text()); return;
    case "ansi_c_string"_id: word.text += unescaped(between_quotes(node.text(), 2), "\\'\""); return;
    case "string"_id:
      word.text += unescaped(between_quotes(trim(node.text())), "$`\"\\\n");
      for (const Node part : node) word.expands = word.expands || is_expansion(part);
      return;
    case "concatenation"_id:
    case "command_name"_id:
    case "translated_string"_id:
    case "variable_assignment"_id:
      for (const Node part : node.all())
        if (!node.is("translated_string"_id) || !part.is_token()) append_text(part, word);
      return;
    default:
      word.expands = word.expands || is_expansion(node);
      word.text += is_expansion(node) ? std::string(node.text()) : unescaped(node.text());
  }
}

bool is_assignment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() < word.size() && !name.empty() && std::ranges::all_of(name, is_name_byte);
}

void unwrap(ShellCommand& command) {
  std::vector<ShellWord>& words = command.words;
  std::size_t first = 0;
  while (first < words.size()) {
    const std::string_view program = name_of(words[first].text);
    const auto* wrapper = std::find_if(kWrappers.begin(), kWrappers.end(),
                                       [&](const Wrapper& known) { return known.program == program; });
    if (wrapper == kWrappers.end()) break;
    std::size_t next = first + 1;
    if (program == "command" && next < words.size() && lower(words[next].text) == "-v") break;
    for (; next < words.size(); ++next) {
      const std::string& word = words[next].text;
      if (is_assignment(word)) {
        command.assignments.push_back(words[next]);
      } else if (!word.starts_with('-')) {
        break;
      } else if (word.size() == 2 && wrapper->valued.contains(word.substr(1))) {
        ++next;
      }
    }
    next += wrapper->operands;
    if (next >= words.size()) break;
    command.fed = command.fed || program == "xargs";
    first = next;
  }
  words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(first));
}

std::string line_of(std::span<const ShellWord> words) {
  std::string text;
  for (const ShellWord& word : words) text += word.text + " ";
  return text;
}

/// The shell code that a command is given to run.
std::string script_of(const ShellCommand& command, const ShellCommand* before) {
  if (command.words.empty()) return {};
  const std::span<const ShellWord> arguments = std::span(command.words).subspan(1);
  if (command.program() == "eval") return line_of(arguments);
  if (!is_one_of(command.program(), {"sh", "bash", "zsh", "dash", "ksh"})) return {};
  for (std::size_t index = 0; index + 1 < arguments.size(); ++index) {
    const std::string& word = arguments[index].text;
    if (word.starts_with('-') && !word.starts_with("--") && word.contains("c")) return arguments[index + 1].text;
  }
  if (!command.piped || before == nullptr) return command.input;
  return is_one_of(before->program(), {"echo", "printf"}) ? line_of(std::span(before->words).subspan(1))
                                                          : before->input;
}

/// What the statements around a command add to it.
struct Enclosure {
  std::vector<Node> redirects;
  std::vector<std::size_t> subshells;
  bool piped = false;
  bool nested = false;
  std::size_t depth = 0;
};

class Reader {
 public:
  void read(std::string_view source, const Enclosure& around) {
    if (source.size() > kMaxShellBytes || !afford(source.size())) {
      line_.understood = false;
      return;
    }
    const Syntax syntax(tree_sitter_bash(), source);
    if (syntax.outcome() != Syntax::Outcome::parsed || syntax.error_line() != 0) line_.understood = false;
    visit(syntax.root(), around);
  }

  ShellLine take() { return std::move(line_); }

 private:
  bool afford(std::size_t bytes) {
    spent_ += bytes + sizeof(ShellWord);
    const bool within = spent_ <= kMaxOutputBytes && line_.commands.size() < kMaxCommands;
    line_.understood = line_.understood && within;
    return within;
  }

  ShellWord word_of(Node node) {
    ShellWord word{.start = node.span().start, .end = node.span().end};
    if (afford(node.text().size())) append_text(node, word);
    return word;
  }

  /// The grammar ends a word at some backslashes, where the shell does not.
  void add_word(ShellCommand& command, Node node) {
    ShellWord word = word_of(node);
    if (command.words.empty() || command.words.back().end != word.start)
      return command.words.push_back(std::move(word));
    command.words.back().text += word.text;
    command.words.back().expands = command.words.back().expands || word.expands;
    command.words.back().end = word.end;
  }

  Enclosure subshell_in(Enclosure around) {
    around.subshells.push_back(++subshells_);
    return around;
  }

  void visit(Node node, Enclosure around) {
    if (++around.depth > kMaxDepth) line_.understood = false;
    if (around.depth > kMaxDepth || !afford(0)) return;
    switch (node.type()) {
      case "command"_id: return command(node, around);
      case "variable_assignment"_id:
        substitutions(node, around);
        return finish({.assignments = {word_of(node)}}, around);
      case "redirected_statement"_id: return redirected(node, around);
      case "list"_id: return list(node, around);
      case "pipeline"_id: return pipeline(node, around);
      case "command_substitution"_id:
      case "process_substitution"_id:
        around.redirects.clear();
        around.piped = false;
        [[fallthrough]];
      case "subshell"_id: around = subshell_in(around); break;
      case "file_redirect"_id:  // As in `$(<file)`.
        around.redirects = {node};
        return finish({}, around);
      default: break;
    }
    for (const Node child : node) visit(child, around);
  }

  void substitutions(Node node, const Enclosure& around) {
    for (const Node child : node)
      if (child.is("variable_assignment"_id, "file_redirect"_id)) {
        substitutions(child, around);
      } else {
        visit(child, around);
      }
  }

  /// The grammar hangs the redirections of `a && b > file` on the whole list, but they are `b`'s.
  void list(Node node, const Enclosure& around) {
    std::vector<Node> later;  // A long list leans left, and is not walked by recursion.
    for (; node.is("list"_id); node = node.first()) later.push_back(node.last());
    Enclosure plain = around;
    plain.redirects.clear();
    visit(node, plain);
    for (; !later.empty(); later.pop_back()) visit(later.back(), later.size() == 1 ? around : plain);
  }

  void pipeline(Node node, const Enclosure& around) {
    bool piped = around.piped;
    for (const Node part : node) {
      // `cd x && a > f | b` comes as a pipeline whose first part is the list, though only `a` is in it.
      const bool holds_list = part.is("redirected_statement"_id) && part["body"_id].is("list"_id);
      Enclosure own = holds_list ? around : subshell_in(around);
      own.piped = std::exchange(piped, true);
      if (part.next()) own.redirects.clear();
      visit(part, own);
    }
  }

  void redirected(Node node, const Enclosure& around) {
    Enclosure inner = around;
    std::vector<Node> rest;  // What follows a here-document's marker on its line is inside its node.
    for (const Node redirect : node) {
      if (redirect.field() == "body"_id) continue;
      inner.redirects.push_back(redirect);
      for (const Node part : redirect) {
        if (part.is("pipeline"_id) || part.field() == "right"_id) {
          rest.push_back(part);
        } else if (part.is("file_redirect"_id)) {
          inner.redirects.push_back(part);
        } else {
          visit(part, around);
        }
      }
    }
    const Node body = node["body"_id];
    body ? visit(body, inner) : finish({}, inner);
    for (const Node part : rest) {
      Enclosure after = around;
      after.piped = part.field() != "right"_id;
      visit(part, after);
    }
  }

  void command(Node node, Enclosure around) {
    substitutions(node, around);
    ShellCommand command;
    for (const Node child : node.all()) {
      if (child.is("variable_assignment"_id)) {
        command.assignments.push_back(word_of(child));
      } else if (child.field() == "redirect"_id) {
        around.redirects.push_back(child);
      } else if (child.field() == "name"_id || child.field() == "argument"_id) {
        add_word(command, child);
      }
    }
    finish(std::move(command), around);
  }

  void redirect(ShellCommand& command, Node node) {
    if (!afford(node.text().size())) return;
    if (node.is("herestring_redirect"_id)) command.input = word_of(node.last()).text;
    if (node.is("heredoc_redirect"_id)) command.input = node.child("heredoc_body"_id).text();
    std::string_view mark;
    bool has_file = false;
    for (const Node part : node.all()) {
      if (part.is_token() && mark.empty()) mark = part.text();
      if (part.field() != "destination"_id && part.field() != "argument"_id) continue;
      // The words after a file, as in `git push >log -f`, are the command's.
      if (std::exchange(has_file, true) || part.field() == "argument"_id) {
        add_word(command, part);
      } else if (!mark.ends_with('&') || !part.is("number"_id)) {
        using enum Redirection::Mode;
        command.redirections.push_back({mark.contains(">>")  ? append
                                        : mark.contains(">") ? write
                                                             : Redirection::Mode::read,
                                        word_of(part)});
      }
    }
  }

  void finish(ShellCommand command, const Enclosure& around) {
    for (const Node node : around.redirects) redirect(command, node);
    command.piped = around.piped;
    command.nested = around.nested;
    command.subshells = around.subshells;
    unwrap(command);
    const std::string script = script_of(command, line_.commands.empty() ? nullptr : &line_.commands.back());
    const bool shares_shell = command.program() == "eval";
    line_.commands.push_back(std::move(command));
    if (script.empty()) return;
    const Enclosure inner{.subshells = around.subshells, .nested = true, .depth = around.depth + 10};
    read(script, shares_shell ? inner : subshell_in(inner));
  }

  ShellLine line_;
  std::size_t subshells_ = 0;
  std::size_t spent_ = 0;
};

}  // namespace

std::string_view ShellCommand::program() const { return words.empty() ? std::string_view() : name_of(words[0].text); }

ShellLine parse_shell(std::string_view line) {
  Reader reader;
  reader.read(line, {});
  return reader.take();
}

}  // namespace pmm
