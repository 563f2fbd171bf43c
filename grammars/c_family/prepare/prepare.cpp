// One walk over the tokens, statement by statement.
#include "grammars/c_family/prepare/prepare.hpp"

#include "engine/syntax.hpp"
#include "grammars/c_family/prepare/declaration.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

/// Each method that takes an index returns where the walk goes on.
class Tidier {
 public:
  Tidier(std::string& text, bool is_cpp) : code_(preprocess(text)), head_(code_), is_cpp_(is_cpp) {}

  void run() {
    levels_.push_back({Context::declarations, code_.tokens.size()});
    for (Index at = 0; !code_.is_end(at);) at = std::max(at + 1, step(at));
    code_.tokens.back().opens_statement = true;
    for (const auto& [directive, before] : code_.directives)
      if (!code_[before].opens_statement) code_.blank(directive);
  }

 private:
  enum class Context { declarations, members, statements, list };
  /// What is between a pair of braces.
  struct Level {
    Context context;
    Index close;
    std::optional<std::string_view> type_name = {};
  };

  char sort(Index at) { return code_.sort(at); }
  std::string_view text(Index at) { return code_.text(at); }
  Index after(Index at) { return code_.after(at); }
  Context context() const { return levels_.back().context; }
  std::string_view type_name() const { return levels_.back().type_name.value_or(""); }

  Index open(Index brace, Context inner, std::optional<std::string_view> name = {}) {
    levels_.push_back({inner, code_[brace].partner, name});
    return brace + 1;
  }

  Index drop(Index first, Index end) {
    code_.erase(first, end);
    return end;
  }

  Index step(Index at) {
    const bool follows_statement = at == 0 || code_.is_any(at - 1, ";{}:") || code_[at - 1].is_blanked;
    if (context() != Context::list && follows_statement && !code_.is_any(at, "),") && text(at) != "else")
      code_[at].opens_statement = true;
    if (sort(at) == '}') {
      bool was_type = false;
      for (; levels_.back().close <= at; levels_.pop_back()) was_type = levels_.back().type_name.has_value();
      return was_type ? declaration(at + 1, true) : at + 1;
    }
    if (sort(at) == ';') return at + 1;
    if (context() == Context::list) return list_item(at);
    if (context() == Context::statements) return statement(at);
    if (sort(at) == '@') return objc_keyword(at);
    if (code_.is_any(at, "-+")) return objc_method(at);
    const Index next = is_cpp_ ? declaring_macro(at) : at;
    return next != at ? next : declaration(at);
  }

  // Code.

  Index list_item(Index at) {
    if (sort(at) != Token::word) return expression(at);
    const Index next = sort(at + 1) == '(' ? after(at + 1) : at + 1;
    if (levels_.back().type_name && sort(next) == Token::word && !code_[next].opens_line) {
      code_.erase(next, sort(next + 1) == '(' ? after(next + 1) : next + 1);
    } else if (levels_.back().type_name && next != at + 1) {
      return drop(at, sort(next) == ',' ? next + 1 : next);
    } else if (code_.is_any(next, "w{") && code_[next].opens_line && looks_like_macro(text(at))) {
      code_.insert_before(next, ',');
      return next;
    }
    return expression(at);
  }

  Index statement(Index at) {
    if (sort(at) == '{') return open(at, Context::statements);
    // A macro in the guise of a keyword: `@weakify(self)`.
    if (sort(at) == '@' && sort(at + 2) == '(' && code_.is_any(after(at + 2), ";w[")) return drop(at, after(at + 2));
    if (sort(at) != Token::word) return expression(at);
    switch (syntax_id(text(at))) {
      case "if"_id:
      case "while"_id:
      case "for"_id:
      case "switch"_id:
      case "catch"_id: {
        const Index condition = sort(at + 1) == '(' ? at + 1 : at + 2;
        return sort(condition) == '(' ? tidy_tokens(condition + 1, after(condition)) : at + 1;
      }
      case "else"_id:
      case "do"_id:
      case "try"_id: return at + 1;
      case "case"_id: {
        const Index range = code_.find(at, ".:;{}");
        const Index colon = drop(range, code_.find(range, ":;{}"));
        return sort(colon) == ':' ? colon + 1 : colon;
      }
      case "emit"_id:
      case "Q_EMIT"_id: return is_cpp_ && sort(at + 1) == Token::word ? drop(at, at + 1) : expression(at);
      case "return"_id:
      case "goto"_id:
      case "throw"_id:
      case "delete"_id:
      case "new"_id:
      case "asm"_id:
      case "__asm__"_id:
      case "__asm"_id:
      case "co_return"_id:
      case "co_await"_id:
      case "co_yield"_id: return expression(at);
      default: return named_statement(at);
    }
  }

  Index named_statement(Index at) {
    if (sort(at + 1) == ':') return at + 2;
    const Index next = sort(at + 1) == '(' ? after(at + 1) : at + 1;
    if (next > at + 2 &&
        (code_.find(at + 2, ";)") + 1 < next || is_one_of(text(at + 2), {"for", "while", "if", "switch"})))
      return free_statements(at + 1);
    const bool is_unended = code_.is_any(next, "{}") || (sort(next) == Token::word && code_[next].opens_line);
    if (next == at + 1) {
      if (is_unended && looks_like_macro(text(at))) return drop(at, next);
      return code_.is_any(next, "w*") ? declaration(at) : expression(at);
    }
    if (!is_unended) return expression(at);
    // A macro that heads a loop, or that brings its own semicolon.
    code_.insert_before(next, ';');
    return tidy_tokens(at, next);
  }

  /// Makes statements of a macro's arguments, as in `EXPECT_FAILURE(for (…) step(), "text")`.
  Index free_statements(Index open) {
    const Index close = code_[open].partner;
    for (Index at = open + 1; at < close; at = after(at))
      if (sort(at) == ',') code_.replace(at, ';');
    code_.replace(open, ';');
    code_.replace(close, ';');
    return open + 1;
  }

  /// Goes to the end of a statement or a list's item, or into the next braces.
  Index expression(Index at) {
    for (; !code_.is_any(at, ";{}") && !code_.is_end(at); ++at) {
      if (sort(at) == ',' && context() == Context::list && code_[at + 1].opens_line) return at + 1;
      tidy_token(at);
    }
    if (sort(at) != '{') return at;
    const bool is_code =
        code_.is_any(at - 1, ")](}^") || code_.is_any(at - 2, "@a") || is_one_of(text(at - 1), {"mutable", "const"});
    return open(at, is_code ? Context::statements : Context::list);
  }

  Index tidy_tokens(Index at, Index end) {
    for (; at < end; at = sort(at) == '{' ? after(at) : at + 1) tidy_token(at);
    return end;
  }

  void tidy_token(Index at) {
    if (sort(at) == '(') {
      // A cast: `(char __user *)`.
      if (sort(after(at) - 2) == '*' && head_.read(at + 1) + 1 == after(at)) head_.tidy_type_name();
      if (sort(at - 1) != Token::word) return;
      tidy_arguments(at);
      // The grammar lacks `unsigned(x)`, `->*` and `new Item*[count]`.
      if (is_cpp_ && text(at - 1) == "unsigned" && !code_.is_any(at + 1, "*&"))
        code_.source.replace(code_[at - 1].start, 8, "uint32_t");
    } else if (sort(at) == '*' && sort(at - 1) == Token::arrow) {
      code_.erase(at - 1, at);
    } else if (sort(at) == '*' && is_cpp_ && sort(at + 1) == '[') {
      code_.erase(at, at + 1);
    }
  }

  /// Makes a type that is given to a macro look like a value: `container_of(p, struct item, link)`.
  void tidy_arguments(Index open) {
    const Index close = code_[open].partner;
    for (Index first = open + 1, end = first; first < close; first = end + 1) {
      Index last = first;
      for (end = first; code_.is_any(end, "w*"); ++end)
        if (sort(end) == Token::word) last = end;
      const bool is_plain = sort(first) == Token::word && (end == close || sort(end) == ',');
      for (; end < close && sort(end) != ',';) end = after(end);
      if (!is_plain) continue;
      const Role role = role_of(text(first));
      const bool has_keyword = role == Role::basic_type || role == Role::tag || role == Role::specifier;
      if ((last + 1 == end && !(has_keyword && (is_cpp_ || last > first))) ||
          is_one_of(text(open - 1), {"sizeof", "return", "alignof", "_Alignof", "__alignof__", "offsetof", "else"}))
        continue;
      // Anything else may be the parameter of a prototype.
      if (last + 1 == end && !(role == Role::tag && last == first + 1) && !looks_like_macro(text(open - 1))) continue;
      code_.erase(first, last);
      code_.erase(last + 1, end);
      if (role_of(text(last)) == Role::basic_type) code_.source[code_[last].start] = '_';
    }
  }

  // Declarations.

  /// A macro on lines of its own that stands for members, or for declarations that this file spells out.
  Index declaring_macro(Index at) {
    if (!code_[at].opens_line || text(at) == type_name() || !looks_like_macro(text(at))) return at;
    if (sort(at + 1) != '(')
      return context() == Context::members && code_[at + 1].opens_line && looks_like_macro(text(at + 1))
                 ? drop(at, at + 1)
                 : at;
    const Index close = code_[at + 1].partner;
    const Index next = sort(close + 1) == ';' ? close + 2 : close + 1;
    const bool declares = context() == Context::members ||
                          std::binary_search(code_.declaring_macros.begin(), code_.declaring_macros.end(), text(at));
    if (!declares || !code_[next].opens_line || code_.is_any(next, "{:")) return at;
    code_[next].opens_statement = true;
    const std::string_view whole = Span{code_[at].start, code_[next - 1].stop}.in(code_.source);
    if (whole.contains("\n") || whole.contains("/") || !(is_letter(whole[1]) || is_digit(whole[1])))
      return context() == Context::members ? drop(at, next) : at;
    code_.source[code_[at].start] = '#';
    return next;
  }

  Index declaration(Index first, bool has_type = false) {
    Index end = head_.read(first, type_name(), has_type);
    if (context() == Context::declarations && head_.unwrap()) end = head_.read(first);
    const bool starts_anew = code_.is_any(end, "w@") || (code_.is_any(end, "-+") && code_[end].opens_line);
    if (sort(end) == '}' || code_.is_end(end) || (starts_anew && !head_.is_function())) {
      head_.erase_macros();
      return sort(end) == Token::word ? keyword(end) : end;
    }
    if (sort(end) == Token::literal && sort(end + 1) == '{' && text(end - 1) == "extern") {
      code_.blank(code_[code_[end + 1].partner]);
      return drop(first, end + 2);
    }
    if (head_.parts().empty()) return sort(end) == '{' ? open(end, Context::statements) : expression(end);
    if (sort(end) == ':' && is_one_of(text(end - 1), {"signals", "Q_SIGNALS"})) return drop(first, end + 1);
    if (const Index brace = sort(end) == ':' ? code_.find(end, "{;}") : end; sort(brace) == '{')
      if (const std::optional<std::string_view> name = head_.tidy_type())
        return open(brace, head_.is_enum() ? Context::list : Context::members, name);
    if (context() == Context::statements && head_.parts().size() > 2 && sort(first + 1) == Token::word &&
        !code_.is_any(end, ";,=[{")) {
      // Prose, which a branch may hold in order to fail the build.
      while (!code_[end].opens_line && !code_.is_any(end, ";{}") && !code_.is_end(end)) ++end;
      if (code_[end].opens_line) return drop(first, end);
      return expression(first);
    }
    if (head_.is_bare_macro()) return bare_macro(first, end);

    const bool is_function = head_.is_function() && context() != Context::statements;
    if (const Index parameters = head_.tidy(); parameters != 0)
      context() == Context::statements ? void(tidy_tokens(parameters + 1, after(parameters)))
                                       : tidy_parameters(parameters);
    if (is_function) return function_rest(end);
    Index rest = end;
    while (sort(rest) == '[') rest = after(rest);
    if (rest != end && sort(rest) == Token::word) code_.erase(rest, sort(rest + 1) == '(' ? after(rest + 1) : rest + 1);
    return expression(rest);
  }

  void tidy_parameters(Index open) {
    const Index close = code_[open].partner;
    for (Index at = open + 1; at < close; ++at) {
      at = head_.read(at);
      const std::span<const Declaration::Part> parts = head_.parts();
      if (parts.size() > 2) parts.back().role == Role::star ? head_.tidy_type_name() : void(head_.tidy());
      while (at < close && sort(at) != ',') at = after(at);
    }
  }

  /// Passes over a trailing result type and the initialisers of members.
  Index function_rest(Index at) {
    const bool initialises = sort(at) == ':';
    at = code_.find(at, ";{}");
    while (initialises && sort(at) == '{' && code_.is_any(at - 1, "w>")) at = code_.find(after(at), ";{}");
    return sort(at) == '{' ? open(at, Context::statements) : at;
  }

  /// A macro among them constrains the template: `template <class T, REQUIRES(…)>`. Its name stays, to say so.
  Index template_parameters(Index open) {
    const Index end = after_angles(code_, open);
    for (Index at = open; at < end; at = after(at))
      if (sort(at) == ',' && sort(at + 2) == '(' && code_.is_any(after(at + 2), ",>") && looks_like_macro(text(at + 1)))
        code_.erase(at + 2, after(at + 2));
    return end;
  }

  Index keyword(Index at) {
    const std::string_view word = text(at);
    if (word == "template") return template_parameters(at + 1);
    if (word == "namespace") {
      while (code_.is_any(at, "ws")) ++at;
      return sort(at) == '{' ? open(at, Context::declarations) : expression(at);
    }
    if (!is_one_of(word, {"public", "protected", "private"})) return expression(at + 1);
    // `public slots:`
    if (sort(at + 1) == Token::word && sort(at + 2) == ':') at = drop(at + 1, at + 2) - 1;
    return at + (sort(at + 1) == ':' ? 2 : 1);
  }

  /// `REGISTER(name);` and `TEST(Suite, name) {` become calls, which the grammars allow only outside a type.
  Index bare_macro(Index first, Index end) {
    const Declaration::Part macro = head_.parts().back();
    if (context() == Context::members) return sort(end) == ';' ? drop(first, end + 1) : function_rest(end);
    if (macro.role != Role::macro && sort(end) != ';') return function_rest(end);
    if (sort(end) == '=' && sort(end - 2) == Token::word) {
      // `DEFINE_TABLE(struct entry, name) = {` defines a variable.
      code_.erase(macro.parentheses, end - 2);
      return expression(drop(end - 1, end));
    }
    code_.erase(first, macro.first);
    if (sort(end) == '{') code_.insert_before(end, ';');
    return expression(macro.first);
  }

  // Objective-C.

  Index objc_keyword(Index at) {
    const std::string_view word = text(at + 1);
    Index next = at + 2;
    if (word == "property") return sort(next) == '(' ? after(next) : next;
    if (is_one_of(word, {"interface", "implementation", "protocol"})) {
      const auto goes_on = [&] {
        return !code_[next].opens_line || code_.is_any(next, "<:") || code_.is_any(next - 1, ",<:");
      };
      while (goes_on() && !code_.is_any(next, "{;") && !code_.is_end(next)) ++next;
      if (sort(next) == '{') return open(next, Context::members);
    } else if (!is_one_of(word, {"end", "optional", "required", "public", "protected", "private", "package"})) {
      return expression(next);
    }
    code_[next].opens_statement = true;
    return next;
  }

  /// A word after the last name, with no colon of its own, is a macro.
  Index objc_method(Index at) {
    const Index end = code_.find(at + 1, ";{}@");
    while (at < end && !(sort(at) == Token::word && code_.is_any(at - 1, "w.") && sort(at + 1) != ':')) at = after(at);
    code_.erase(at, end);
    return sort(end) == '{' ? open(end, Context::statements) : end;
  }

  Code code_;
  Declaration head_;
  bool is_cpp_;
  std::vector<Level> levels_;
};

}  // namespace

void prepare_c(std::string& text) { Tidier(text, false).run(); }
void prepare_cpp(std::string& text) { Tidier(text, true).run(); }

}  // namespace pmm::c_family
