// Kotlin's description. Its grammar loses whole classes to a few common forms, which are rewritten before parsing.
#include <utility>

#include "grammars/kotlin/adapter.hpp"
#include "grammars/languages.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_kotlin();

namespace pmm::kotlin {
namespace {

constexpr std::size_t kNowhere = std::string::npos;
// How far one repair looks ahead, which keeps the pass linear.
constexpr std::size_t kMaxReach = 400;

bool is_word_letter(char letter) { return is_name_byte(letter) || !is_ascii(letter); }

class Repairs {
 public:
  explicit Repairs(std::string& text) : text_(text) {}

  void run() {
    while (at_ < text_.size()) {
      const char inside = open_.back().bracket;
      inside == kString || inside == kRawString ? step_in_string(inside) : step_in_code();
    }
  }

 private:
  static constexpr char kString = '"';
  static constexpr char kRawString = 'r';
  static constexpr char kTemplate = '$';
  struct Open {
    char bracket = 0;
    bool in_type_header = false;
  };

  std::string_view ahead(std::size_t from) const {
    return std::string_view(text_).substr(std::min(from, text_.size()), kMaxReach);
  }
  bool take(std::string_view expected) {
    const bool is_next = ahead(at_).starts_with(expected);
    if (is_next) at_ += expected.size();
    return is_next;
  }
  void skip_past(char end) { at_ = std::min(text_.find(end, at_), text_.size() - 1) + 1; }
  void close() {
    if (open_.size() > 1) open_.pop_back();
  }
  void blank(std::size_t from, std::size_t count) {
    for (std::size_t at = from; at < from + count; ++at)
      if (text_[at] != '\n') text_[at] = ' ';
  }

  void step_in_string(char kind) {
    if (take(kind == kString ? R"(")" : R"(""")") || (kind == kString && take("\n"))) {
      while (kind == kRawString && take("\"")) {
      }
      close();
    } else if (take("${")) {
      open_.push_back({kTemplate});
    } else {
      at_ += kind == kString && text_[at_] == '\\' ? 2 : 1;
    }
  }

  void skip_block_comment() {
    for (int depth = 1; depth > 0 && at_ < text_.size();) {
      const int change = take("/*") ? 1 : take("*/") ? -1 : 0;
      depth += change;
      if (change == 0) ++at_;
    }
  }

  void step_in_code() {
    const std::size_t start = at_;
    const char letter = text_[at_++];
    switch (letter) {
      case '\n': previous_line_ = std::exchange(line_, at_); return;
      case ' ':
      case '\t':
      case '\r': return;
      case '/':
        if (take("*")) return skip_block_comment();
        if (!take("/")) break;
        at_ = std::min(text_.find('\n', at_), text_.size());
        return;
      case '"': open_.push_back({take(R"("")") ? kRawString : kString}); break;
      case '\'': at_ += text_[at_] == '\\' ? 2 : 1; [[fallthrough]];
      case '`': skip_past(letter); break;
      case '{': open_.back().in_type_header = false; [[fallthrough]];
      case '(':
      case '[': open_.push_back({letter}); break;
      case '}': end_last_member(start); [[fallthrough]];
      case ')':
      case ']':
        close();
        if (letter == ')' && open_.size() == 1 && annotation_ != kNowhere) end_annotation();
        break;
      case '@': begin_annotation(start); break;
      case '$':
        if (take("$") && ahead(at_).starts_with('"')) blank(start, 2);  // A prefix of templates.
        break;
      default:
        if (!is_word_letter(letter)) break;
        while (is_word_letter(text_[at_])) ++at_;
        on_word(start);
    }
    last_ = std::min(at_, text_.size()) - 1;
  }

  /// `class A { val x = 1 }` needs a semicolon.
  void end_last_member(std::size_t brace) {
    if (open_.back().bracket != '{' || last_ < line_ || last_ + 1 == brace || text_[brace - 1] != ' ') return;
    const std::string_view before = std::string_view(text_).substr(0, last_ + 1);
    if (!before.ends_with('{') && !before.ends_with(';') && !before.ends_with("->")) text_[brace - 1] = ';';
  }

  /// At the top level, annotations can make a declaration parse as an expression. As `!Name(…)` they stand apart.
  void begin_annotation(std::size_t start) {
    const bool continues_run = !run_.empty() && last_ + 1 == run_.back().end;
    if (start > 0 && is_word_letter(text_[start - 1])) return;  // A label.
    while (is_word_letter(text_[at_]) || text_[at_] == '.') ++at_;
    // It would take a type in parentheses for its arguments, and these names for modifiers.
    const std::string_view rest = ahead(at_);
    if (rest.starts_with(" ((") || rest.starts_with(" value:") || rest.starts_with(" data:") ||
        (rest.starts_with(" (") && rest.substr(0, rest.find(')')).contains(".(")))
      return blank(start, at_ - start);
    if (open_.size() > 1 || (start != line_ && !continues_run)) return;
    if (!continues_run) run_.clear();
    annotation_ = start;
    if (text_[at_] != '(') end_annotation();
  }

  void end_annotation() {
    const std::size_t start = std::exchange(annotation_, kNowhere);
    if (!is_any_of(text_[at_], " \r\n")) return;
    run_.push_back({static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(at_)});
  }

  void detach_annotations(std::size_t next_word) {
    const std::string_view next = ahead(next_word);
    const std::string_view line = next.substr(0, next.find_first_of("(\n"));
    if (last_ + 1 == run_.back().end && !trim(line).ends_with("constructor") && !is_one_of(line, {"get", "set"}))
      for (const Span annotation : run_) {
        text_[annotation.start] = kDetachedAnnotation;
        if (text_[annotation.end] == ' ') text_[annotation.end] = ';';
      }
    run_.clear();
  }

  void on_word(std::size_t start) {
    if (!run_.empty() && open_.size() == 1) detach_annotations(start);
    const std::string_view word = std::string_view(text_).substr(start, at_ - start);
    bool& in_type_header = open_.back().in_type_header;
    if (is_one_of(word, {"class", "object"}) && text_[last_] != ':') in_type_header = true;
    if (is_one_of(word, {"val", "var", "fun"})) in_type_header = false;
    const bool starts_line = last_ < line_;
    if (word == "if" && !trim(ahead(at_)).starts_with('(')) text_.replace(start, 2, ", ");  // A guard in `when`.
    if (open_.back().bracket == '{' && (starts_line || text_[last_] == '{') && only_looks_like_keyword(word))
      text_[start] = '_';
    if (word == "by" && in_type_header) hide_delegate(start);
    if (word == "field" && starts_line) hide_backing_field(start);
    if (word == "context" && starts_line && text_[at_] == '(') hide_context(start);
  }

  /// Whether the word that starts a statement is a name, as in `private = true` or `set(0, x)`.
  bool only_looks_like_keyword(std::string_view word) const {
    const std::string_view rest = ahead(at_);
    if (word == "set") return rest.starts_with('(') && rest.substr(0, rest.find_first_of(")\n")).contains(", ");
    return is_one_of(word, {"private", "public", "internal", "protected", "final", "open", "override", "external",
                            "suspend", "inline"}) &&
           trim(rest).find_first_of("=:.}") == 0;
  }

  /// In `class A : B by b { … }`, the body would be an argument of `b`.
  void hide_delegate(std::size_t start) {
    const std::string_view rest = ahead(start);
    const std::size_t end = rest.find_first_of("{\n,\"");
    if (end == kNowhere || rest[end] != '{') return;
    const auto count = [&](char bracket) { return std::count(rest.begin(), rest.begin() + end, bracket); };
    if (count('(') == count(')')) blank(start, end);
  }

  /// `val a: List<T>` with `field = …` on its next line.
  void hide_backing_field(std::size_t start) {
    const std::string_view above = std::string_view(text_).substr(previous_line_, line_ - previous_line_);
    const std::string_view rest = ahead(start);
    const std::size_t end = rest.find_first_of("=\n.(");
    if (above.contains("val ") && above.find_first_of("={,(") == kNowhere && end != kNowhere && rest[end] == '=')
      blank(start, end);
  }

  /// `context(a: A)` before a declaration.
  void hide_context(std::size_t start) {
    const std::string_view rest = ahead(start);
    const std::size_t end = rest.find_first_of(")\"=\n");
    if (end == kNowhere || rest[end] != ')') return;
    const std::string_view parameters = rest.substr(0, end);
    if (parameters.contains(": ") && std::count(parameters.begin(), parameters.end(), '(') == 1) blank(start, end + 1);
  }

  std::string& text_;
  std::size_t at_ = 0;
  std::size_t last_ = 0;  ///< The last byte of code so far.
  std::size_t line_ = 0;  ///< Where the line starts.
  std::size_t previous_line_ = 0;
  std::vector<Open> open_{1};
  std::size_t annotation_ = kNowhere;  ///< Where the top-level annotation being read starts.
  std::vector<Span> run_;              ///< The annotations just before.
};

void prepare(std::string& text) {
  // The grammar's scanner never returns from an annotation that runs to the very end.
  if (!text.ends_with('\n')) text.push_back('\n');
  Repairs(text).run();
}

}  // namespace
}  // namespace pmm::kotlin

void pmm::add_kotlin(Languages& languages) {
  languages.push_back(jvm_language({.name = "kotlin",
                                    .files = {".kt", ".kts"},
                                    .grammar = tree_sitter_kotlin,
                                    .extract = Extractor::run<kotlin::Adapter>,
                                    .prepare = kotlin::prepare,
                                    .names = {.implicit_packages = {"kotlin"}, .implicit_receivers = true},
                                    .calls = {.call_method = "invoke", .trailing_lambdas = true}}));
}
