// Preprocessor directives. Nothing says which branch of an `#if` is built, so all are kept where they can be.
#include <algorithm>

#include "engine/outline.hpp"
#include "grammars/c_family/platform.hpp"
#include "grammars/c_family/prepare/code.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

// A file with more is a generated table of registers. The Linux kernel's hold millions.
constexpr std::size_t kMaxNumberMacros = 2000;

bool names_other_system(Lexer condition) {
  for (Token token = condition.next(); token.sort != Token::end; token = condition.next())
    if (token.sort == Token::word && is_for_other_system(condition.text(token))) return true;
  return false;
}

class Preprocessor {
 public:
  explicit Preprocessor(std::string& text) : text_(text), lexer_(text), result_{text} {}

  Code run() {
    erase_doubt_marks(text_);
    for (;;) {
      const Token token = lexer_.next();
      if (token.sort == Token::directive) {
        directive(token);
      } else if (token.sort != Token::end && is_skipping()) {
        result_.blank(token);
      } else {
        add(token);
      }
      if (token.sort == Token::end) break;
    }
    std::sort(result_.declaring_macros.begin(), result_.declaring_macros.end());
    return std::move(result_);
  }

 private:
  struct Conditional {
    std::size_t first_token = 0;
    std::size_t open_brackets = 0;
    bool skips_branch = false;
    bool skips_rest = false;
    unsigned outer_doubt = 0;
    bool is_decided = false;  ///< A branch so far holds.
  };

  bool is_skipping() const { return !conditionals_.empty() && conditionals_.back().skips_branch; }

  void add(Token token) {
    std::vector<Token>& tokens = result_.tokens;
    token.partner = tokens.size();
    if (token.sort == '(' || token.sort == '[' || token.sort == '{') {
      open_.push_back(token.partner);
    } else if (token.sort == ')' || token.sort == ']' || token.sort == '}') {
      while (token.sort == '}' && !open_.empty() && tokens[open_.back()].sort != '{') open_.pop_back();
      if (!open_.empty() && (token.sort == '}' || tokens[open_.back()].sort != '{')) {
        tokens[open_.back()].partner = token.partner;
        last_opener_ = open_.back();
        open_.pop_back();
      }
    }
    tokens.push_back(token);
  }

  void directive(const Token& token) {
    Lexer words(std::string_view(text_).substr(0, token.stop), token.start + 1);
    const std::string_view keyword = words.text(words.next());
    if (!is_skipping() &&
        (keyword == "include" || keyword == "import" || (keyword == "define" && tidy_macro(words, token.stop))))
      return result_.directives.push_back({token, result_.tokens.size()});
    const unsigned doubt_before = conditions_.doubt;
    if (keyword.starts_with("if")) {
      conditionals_.push_back({.first_token = result_.tokens.size(),
                               .open_brackets = open_.size(),
                               .skips_rest = is_skipping(),
                               .outer_doubt = doubt_before});
      begin_branch(keyword, words);
    } else if (!conditionals_.empty() && (keyword == "endif" || keyword.starts_with("el"))) {
      conditions_.doubt = conditionals_.back().outer_doubt;
      keyword == "endif" ? conditionals_.pop_back() : begin_branch(keyword, words);
    }
    result_.blank(token);
    if (conditions_.doubt != doubt_before)
      write_doubt_mark(std::span(text_).subspan(token.start, token.stop - token.start), conditions_.doubt);
  }

  void begin_branch(std::string_view keyword, Lexer words) {
    Conditional& current = conditionals_.back();
    const Lexer condition = words;
    const std::string_view subject = words.text(words.next());
    current.skips_rest = current.skips_rest || !is_complete(current);
    current.skips_branch = current.skips_rest || (subject == "0" && words.next().sort == Token::end);
    const bool holds = keyword.ends_with("def") ? conditions_.is_defined(subject) != keyword.ends_with("ndef")
                                                : keyword == "else" || conditions_.hold(condition);
    // A macro that was taken to be on may be off, but this never becomes another system.
    if (!holds && names_other_system(condition)) {
      conditions_.doubt += current.is_decided ? kExcluded + kUnproven : kExcluded;
    } else if (current.is_decided || !holds) {
      conditions_.doubt += current.is_decided ? kExcluded : kUnproven;
    }
    current.is_decided = current.is_decided || holds;
  }

  /// Whether another branch can follow the ones so far, as it can follow whole statements but not half a header.
  bool is_complete(const Conditional& conditional) const {
    const std::vector<Token>& tokens = result_.tokens;
    if (tokens.size() == conditional.first_token) return true;
    if (open_.size() != conditional.open_brackets) return false;
    if (tokens.back().is_any(";},:")) return true;
    const Token& word = tokens.back().sort == ')' && last_opener_ > 0 ? tokens[last_opener_ - 1] : tokens.back();
    const bool is_statement = open_.empty() || tokens[open_.back()].sort == '{';
    return is_statement && word.opens_line && word.sort == Token::word && looks_like_macro(lexer_.text(word));
  }

  /// The grammars stumble over a comment inside a macro, over `rest...`, and over blanks in place of a body.
  /// Returns whether the macro is to be kept.
  bool tidy_macro(Lexer& words, std::size_t stop) {
    const Token name = words.next();
    Token last = name;
    Token token = words.next();
    if (token.sort == Token::number && ++number_macros_ > kMaxNumberMacros) return false;
    conditions_.define(words.text(name), words.text(token));
    bool in_parameters = token.sort == '(' && token.start == name.stop;
    const bool has_parameters = in_parameters;
    bool has_body = false;
    bool declares = false;
    for (; token.sort != Token::end; last = token, token = words.next()) {
      if (Span{last.stop, token.start}.in(text_).contains("/")) join_lines(last.stop, token.start);
      if (in_parameters && token.sort == '.' && last.sort == Token::word) result_.blank(last);
      has_body = has_body || !in_parameters;
      declares = declares || token.is_any(";{") || words.text(token) == "typedef" || words.text(token) == "using";
      in_parameters = in_parameters && token.sort != ')';
    }
    if (has_parameters && declares) result_.declaring_macros.push_back(words.text(name));
    if (text_[stop - 1] == '\r') --stop;
    if (!has_body && stop > last.stop && (text_[stop - 1] == ' ' || text_[stop - 1] == '\t'))
      text_[stop - 1] = stop == last.stop + 1 && text_[stop] == '\n' ? '\r' : '1';
    return name.sort == Token::word;
  }

  void join_lines(std::size_t start, std::size_t stop) {
    for (std::size_t at = start; at < stop; ++at)
      if (text_[at] != '\n') text_[at] = text_[at + 1] == '\n' ? '\\' : ' ';
  }

  std::string& text_;
  Lexer lexer_;
  Code result_;
  std::vector<std::uint32_t> open_;
  std::uint32_t last_opener_ = 0;
  std::vector<Conditional> conditionals_;
  Conditions conditions_;
  std::size_t number_macros_ = 0;
};

}  // namespace

Code preprocess(std::string& text) { return Preprocessor(text).run(); }

}  // namespace pmm::c_family
