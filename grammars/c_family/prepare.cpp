// Macros that stand where the grammars allow no name. They are told by their place, and where that leaves a choice,
// by their spelling: their definitions are in other files.
#include "grammars/c_family/prepare.hpp"

#include <algorithm>
#include <span>

#include "engine/syntax.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

using Index = std::size_t;

/// A piece of a declaration: a keyword, a star, or a qualified name, with the parentheses after it.
struct Part {
  enum class Role { name, macro, basic_type, tag, specifier, star, opener };

  Role role = Role::name;
  Index first = 0;
  Index word = 0;         ///< The last word of a qualified name.
  Index parentheses = 0;  ///< 0 if it has none.
  Index end = 0;

  bool is_name() const { return role == Role::name || role == Role::macro; }
  bool is_type() const { return role == Role::basic_type || role == Role::tag; }
};
using Role = Part::Role;
using Parts = std::span<const Part>;

Role role_of(std::string_view word) {
  switch (syntax_id(word)) {
    case "void"_id:
    case "char"_id:
    case "short"_id:
    case "int"_id:
    case "long"_id:
    case "float"_id:
    case "double"_id:
    case "signed"_id:
    case "unsigned"_id:
    case "bool"_id:
    case "auto"_id:
    case "decltype"_id: return Role::basic_type;
    case "struct"_id:
    case "union"_id:
    case "enum"_id:
    case "class"_id: return Role::tag;
    case "static"_id:
    case "extern"_id:
    case "inline"_id:
    case "const"_id:
    case "volatile"_id:
    case "register"_id:
    case "constexpr"_id:
    case "consteval"_id:
    case "constinit"_id:
    case "virtual"_id:
    case "explicit"_id:
    case "friend"_id:
    case "mutable"_id:
    case "typedef"_id:
    case "typename"_id:
    case "thread_local"_id:
    case "restrict"_id:
    case "noexcept"_id:
    case "throw"_id:
    case "override"_id:
    case "final"_id:
    case "alignas"_id: return Role::specifier;
    case "template"_id:
    case "namespace"_id:
    case "using"_id:
    case "public"_id:
    case "protected"_id:
    case "private"_id:
    case "static_assert"_id:
    case "requires"_id:
    case "try"_id:
    case "concept"_id: return Role::opener;
    default: return looks_like_macro(word) ? Role::macro : Role::name;
  }
}

class Tidier {
 public:
  explicit Tidier(std::string& text) : text_(text), code_(preprocess(text)), tokens_(code_.tokens) {}

  void run() {
    levels_.push_back({Context::declarations, tokens_.size()});
    for (Index at = 0; at + 1 < tokens_.size();) at = std::max(at + 1, step(at));
    token(tokens_.size()).opens_statement = true;
    for (const auto& [directive, before] : code_.directives)
      if (!tokens_[before].opens_statement) blank(text_, directive);
  }

 private:
  enum class Context { declarations, members, statements, list };
  /// What is between a pair of braces.
  struct Level {
    Context context;
    Index close;
    std::string_view type_name = {};
    bool is_type = false;
  };

  Token& token(Index at) { return tokens_[std::min(at, tokens_.size() - 1)]; }
  char sort(Index at) { return token(at).sort; }
  std::string_view text(Index at) { return Span{token(at).start, token(at).stop}.in(text_); }
  /// The index after a token, or after the brackets that it opens.
  Index after(Index at) { return token(at).partner + 1; }
  Context context() const { return levels_.back().context; }

  void erase(Index first, Index end) {
    for (Index at = first; at < std::min(end, tokens_.size() - 1); ++at) {
      blank(text_, token(at));
      token(at).is_blanked = true;
      if (token(at).opens_statement) token(at + 1).opens_statement = true;
    }
  }
  void erase(const Part& part) { erase(part.first, part.end); }

  /// Writes a mark into the blank before a token, if there is one.
  void insert_before(Index at, char mark) {
    for (const std::size_t place : {token(at - 1).stop, token(at).start - 1})
      if (text_[place] == ' ' || text_[place] == '\t' || text_[place] == '\r') {
        text_[place] = mark;
        return;
      }
  }

  Index open(Index brace, Context inner, std::string_view type_name = {}, bool is_type = false) {
    levels_.push_back({inner, token(brace).partner, type_name, is_type});
    return brace + 1;
  }

  Index step(Index at) {
    const bool follows_statement = at == 0 || token(at - 1).is_any(";{}:") || token(at - 1).is_blanked;
    if (context() != Context::list && follows_statement && !token(at).is_any("),") && text(at) != "else")
      token(at).opens_statement = true;
    if (sort(at) == '}') {
      bool was_type = false;
      for (; levels_.back().close <= at; levels_.pop_back()) was_type = levels_.back().is_type;
      if (!was_type) return at + 1;
      parts_.assign(1, {.role = Role::basic_type});
      return declaration(at + 1);
    }
    if (sort(at) == ';') return at + 1;
    parts_.clear();
    if (context() == Context::list) return list_item(at);
    return context() == Context::statements ? statement(at) : declaration(at);
  }

  // Code.

  Index list_item(Index at) {
    if (sort(at) != Token::word) return expression(at);
    const Index next = sort(at + 1) == '(' ? after(at + 1) : at + 1;
    if (levels_.back().is_type && sort(next) == Token::word && !token(next).opens_line) {
      erase(next, sort(next + 1) == '(' ? after(next + 1) : next + 1);
    } else if (token(next).is_any("w{") && token(next).opens_line && looks_like_macro(text(at))) {
      insert_before(next, ',');
      return next;
    }
    return expression(at);
  }

  Index statement(Index at) {
    if (sort(at) == '{') return open(at, Context::statements);
    if (sort(at) == '@' && sort(at + 2) == '(' && token(after(at + 2)).is_any(";w[")) {
      // A macro in the guise of a keyword: `@weakify(self)`.
      erase(at, after(at + 2));
      return after(at + 2);
    }
    if (sort(at) != Token::word) return expression(at);
    switch (syntax_id(text(at))) {
      case "if"_id:
      case "while"_id:
      case "for"_id:
      case "switch"_id:
      case "catch"_id: {
        const Index condition = sort(at + 1) == '(' ? at + 1 : at + 2;
        if (sort(condition) != '(') return at + 1;
        for (Index inner = condition + 1; inner < after(condition);
             inner = sort(inner) == '{' ? after(inner) : inner + 1)
          tidy_argument(inner);
        return after(condition);
      }
      case "else"_id:
      case "do"_id:
      case "try"_id: return at + 1;
      case "case"_id:
        while (!token(at).is_any(":;{}") && sort(at) != Token::end) ++at;
        return sort(at) == ':' ? at + 1 : at;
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
      case "co_yield"_id: return expression(at + 1);
      default: break;
    }
    if (sort(at + 1) == ':') return at + 2;
    if (sort(at + 1) == '(') {
      // A macro that heads a loop, or that brings its own semicolon.
      const Index next = after(at + 1);
      const bool is_unended = token(next).is_any("{}") || (sort(next) == Token::word && token(next).opens_line);
      if (!is_unended) return expression(at);
      for (Index inner = at + 2; inner < next; inner = sort(inner) == '{' ? after(inner) : inner + 1)
        tidy_argument(inner);
      insert_before(next, ';');
      return next;
    }
    const bool stands_alone = token(at + 1).is_any("{}") || (sort(at + 1) == Token::word && token(at + 1).opens_line);
    if (stands_alone && looks_like_macro(text(at))) {
      erase(at, at + 1);
      return at + 1;
    }
    return token(at + 1).is_any("w*") ? declaration(at) : expression(at);
  }

  /// Goes to the end of a statement or a list's item, or into the next braces.
  Index expression(Index at) {
    for (; !token(at).is_any(";}") && sort(at) != Token::end; ++at) {
      if (sort(at) == ',' && context() == Context::list && token(at + 1).opens_line) return at + 1;
      if (sort(at) != '{') {
        tidy_argument(at);
        continue;
      }
      const bool is_code =
          at > 0 && (token(at - 1).is_any(")](}^") || (at > 1 && sort(at - 2) == '@') ||
                     is_one_of(text(at - 1), {"mutable", "const"}) || (at > 1 && sort(at - 2) == Token::arrow));
      return open(at, is_code ? Context::statements : Context::list);
    }
    return at;
  }

  /// Makes a type that is given to a macro look like a value: `container_of(p, struct item, link)`.
  void tidy_argument(Index at) {
    if (sort(at) != '(' || at == 0 || sort(at - 1) != Token::word) return;
    const Index close = token(at).partner;
    for (Index first = at + 1, end = first; first < close; first = end + 1) {
      for (end = first; end < close && sort(end) != ',';) end = after(end);
      Index last = end - 1;
      while (last > first && sort(last) == '*') --last;
      const bool is_type = last + 1 < end || (last > first && sort(last - 1) == Token::word);
      const bool is_plain =
          std::all_of(&token(first), &token(last + 1), [](const Token& one) { return one.sort == 'w'; });
      if (!is_type || !is_plain || is_one_of(text(first), {"new", "sizeof", "not"}) ||
          is_one_of(text(at - 1), {"sizeof", "return", "alignof", "_Alignof", "__alignof__", "offsetof", "else"}) ||
          (last > first && !is_one_of(text(first), {"struct", "union", "enum", "unsigned", "const"})) ||
          (last > first + 1 && last + 1 == end))
        continue;
      erase(first, last);
      erase(last + 1, end);
    }
  }

  // Declarations.

  /// The index after template arguments, or `at` if none start there.
  Index after_angles(Index at) {
    constexpr Index kMaxTokens = 400;
    if (sort(at) != '<') return at;
    int depth = 0;
    for (Index next = at; next < at + kMaxTokens && !token(next).is_any(";})") && sort(next) != Token::end;
         next = after(next)) {
      depth += sort(next) == '<' ? 1 : sort(next) == '>' ? -1 : 0;
      if (depth == 0) return next + 1;
    }
    return at;
  }

  Part read_name(Index at) {
    Part part{.first = at};
    for (bool goes_on = true; goes_on;) {
      while (token(at).is_any("s~")) ++at;
      part.word = at;
      if (text(at) == "operator") {
        for (at += sort(at + 1) == '(' && sort(at + 3) == '(' ? 3 : 1;
             !token(at).is_any("(;{}") && sort(at) != Token::end;)
          ++at;
        break;
      }
      if (sort(at) != Token::word) break;
      if (at == part.first) part.role = role_of(text(at));
      at = part.is_name() ? after_angles(at + 1) : at + 1;
      goes_on = part.is_name() && sort(at) == Token::scope &&
                (part.role == Role::name || token(at).start == token(at - 1).stop);
    }
    if (at > part.first + 1) part.role = Role::name;
    // In `Result (*callback)(int)` the parentheses are not the name's.
    const bool is_pointer = token(at + 1).is_any("*^&") && token(after(at)).is_any("([");
    if (sort(at) == '(' && !is_pointer && (part.role != Role::basic_type || text(part.first) == "decltype")) {
      part.parentheses = at;
      at = after(at);
    }
    part.end = at;
    return part;
  }

  /// Appends to `parts_`, and returns where they end.
  Index read_parts(Index at) {
    for (;;) {
      while (token(at).is_blanked) ++at;
      if (token(at).is_any("ws~")) {
        const Part part = read_name(at);
        if (part.role == Role::opener) return at;
        parts_.push_back(part);
      } else if (token(at).is_any("*&")) {
        parts_.push_back({Role::star, at, at, 0, at + 1});
      } else if (sort(at) == '(') {
        const Index next = after(at);
        parts_.push_back({Role::name, at, at, sort(next) == '(' ? next : at, sort(next) == '(' ? after(next) : next});
      } else if ((sort(at) == '[' && sort(at + 1) == '[') || (sort(at) == Token::literal && sort(at + 1) == 'w')) {
        parts_.push_back({Role::specifier, at, at, 0, after(at)});
      } else {
        return at;
      }
      at = parts_.back().end;
    }
  }

  Index declaration(Index first) {
    if (sort(first) == '@' || (token(first).is_any("-+") && context() == Context::declarations)) return objc(first);
    const Index end = read_parts(first);
    const bool starts_anew = token(end).is_any("w@") || (token(end).is_any("-+") && token(end).opens_line);
    if (sort(end) == '}' || sort(end) == Token::end || (starts_anew && !has_function())) {
      for (const Part& part : parts_)
        if (part.role == Role::macro) erase(part);
      return sort(end) == Token::word ? keyword(end) : end;
    }
    if (unwrap_declaration()) return restart(first);
    if (sort(end) == Token::literal && sort(end + 1) == '{' && end > 0 && text(end - 1) == "extern") {
      erase(first, end + 2);
      blank(text_, token(token(end + 1).partner));
      return end + 2;
    }
    if (parts_.empty()) return sort(end) == '{' ? open(end, Context::statements) : expression(end);
    if (token(end).is_any("{:"))
      if (const Index inside = type_definition(end)) return inside;
    if (sort(end) == ':' && context() == Context::members && is_one_of(text(end - 1), {"signals", "Q_SIGNALS"})) {
      erase(first, end + 1);
      return end + 1;
    }
    if (is_bare_macro()) return bare_macro(first, end);

    const bool is_function = has_function();
    if (const Index parameters = tidy_declaration(); parameters != 0 && context() != Context::statements)
      tidy_parameters(parameters);
    Index rest = end;
    while (sort(rest) == '[') rest = after(rest);
    if (rest != end && sort(rest) == Token::word) erase(read_name(rest));
    return is_function && context() != Context::statements ? function_rest(end) : expression(rest);
  }

  /// Reads a declaration again, without the tokens that are gone.
  Index restart(Index first) {
    parts_.clear();
    return declaration(first);
  }

  /// `EXPORT(int name(void));`, `int EXPORT(name)(void);`, `int name PROTO((void));` and `typedef NS_ENUM(int, Name)
  /// {`.
  bool unwrap_declaration() {
    for (const Part& part : parts_) {
      const Index open = part.parentheses;
      const Index close = part.end - 1;
      if (part.role != Role::macro || open == 0 || close <= open + 1 || token(part.first).is_blanked ||
          text(part.first).starts_with("__attr"))
        continue;
      if (text(parts_[0].first) == "typedef" && sort(part.end) == '{' && text(part.first).size() > 4) {
        erase(parts_[0].first, close - 1);
        erase(close, part.end);
        text_.replace(token(part.first).start, 4, "enum");
        token(part.first).stop = token(part.first).start + 4;
        token(part.first).is_blanked = false;
        return true;
      }
      Index last = open + 1;
      while (after(last) < close && sort(last) != ',') last = after(last);
      const bool holds_function = &part == &parts_.back() && sort(last) == '(' && after(last) == close &&
                                  last > open + 2 && token(last - 2).is_any("w*") && sort(last - 1) == Token::word;
      const bool holds_parameters = last == open + 1 && sort(last) == '(' && &part != parts_.data() &&
                                    &part == &parts_.back() && (&part - 1)->is_name() &&
                                    (&part - 1)->parentheses == 0 && &part - parts_.data() > 1;
      const bool holds_name = close == open + 2 && sort(part.end) == '(' && &part != parts_.data();
      if (context() != Context::declarations || !(holds_function || holds_parameters || holds_name)) continue;
      erase(part.first, open + 1);
      erase(close, part.end);
      return true;
    }
    return false;
  }

  // Objective-C.

  Index objc(Index at) {
    if (sort(at) != '@') return method(at);
    const std::string_view word = text(at + 1);
    Index next = at + 2;
    if (word == "property") return restart(sort(next) == '(' ? after(next) : next);
    if (is_one_of(word, {"interface", "implementation", "protocol"})) {
      while ((!token(next).opens_line || token(next).is_any("<:") || token(next - 1).is_any(",<:")) &&
             !token(next).is_any("{;") && sort(next) != Token::end)
        ++next;
      if (sort(next) == '{') return open(next, Context::members);
    } else if (!is_one_of(word, {"end", "optional", "required", "public", "protected", "private", "package"})) {
      return expression(next);
    }
    token(next).opens_statement = true;
    return next;
  }

  /// A word after the last name, with no colon of its own, is a macro.
  Index method(Index at) {
    Index macros = 0;
    for (++at; !token(at).is_any(";{}@") && sort(at) != Token::end; at = after(at))
      if (macros == 0 && sort(at) == Token::word && token(at - 1).is_any("w.") && sort(at + 1) != ':') macros = at;
    if (macros != 0) erase(macros, at);
    return sort(at) == '{' ? open(at, Context::statements) : at;
  }

  bool has_function() const {
    return std::any_of(parts_.begin(), parts_.end(),
                       [](const Part& part) { return part.role == Role::name && part.parentheses != 0; });
  }

  /// Passes over a trailing result type and the initialisers of members.
  Index function_rest(Index at) {
    const bool initialises = sort(at) == ':';
    for (; !token(at).is_any(";}") && sort(at) != Token::end; at = after(at))
      if (sort(at) == '{' && !(initialises && token(at - 1).is_any("w>"))) return open(at, Context::statements);
    return at;
  }

  Index keyword(Index at) {
    const std::string_view word = text(at);
    if (word == "template") return after_angles(at + 1);
    if (word == "namespace") {
      while (token(at).is_any("ws")) ++at;
      return sort(at) == '{' ? open(at, Context::declarations) : expression(at);
    }
    if (!is_one_of(word, {"public", "protected", "private"})) return expression(at + 1);
    if (sort(at + 1) == Token::word && sort(at + 2) == ':') erase(at + 1, at + 2);
    return at + (sort(at + 1) == ':' ? 2 : sort(at + 2) == ':' ? 3 : 1);
  }

  /// `class EXPORT Name : Base {`. Returns the index inside the braces, or 0 if this is something else.
  Index type_definition(Index end) {
    const auto is_tag = [](const Part& part) { return part.role == Role::tag; };
    const auto tag = std::find_if(parts_.begin(), parts_.end(), is_tag);
    if (tag == parts_.end() || has_function()) return 0;
    const Part* name = nullptr;
    for (const Part& part : Parts(tag, parts_.end())) {
      const bool follows_name = name != nullptr && part.parentheses != 0 && !text(part.first).starts_with("__attr");
      if (part.role == Role::star || follows_name) return 0;
      if (part.is_name() && part.parentheses == 0 && (name == nullptr || name->role == Role::macro)) name = &part;
    }
    while (!token(end).is_any("{;}") && sort(end) != Token::end) end = after(end);
    if (sort(end) != '{') return 0;
    for (const Part& part : parts_)
      if (part.is_name() && &part != name) erase(part);
    return open(end, text(tag->first) == "enum" ? Context::list : Context::members,
                name != nullptr ? text(name->word) : "", true);
  }

  /// Whether the parts are a macro with arguments, and otherwise only macros and specifiers before it.
  bool is_bare_macro() {
    const Part& last = parts_.back();
    return last.parentheses == last.first + 1 && last.is_name() && context() != Context::statements &&
           text(last.word) != levels_.back().type_name && (last.role == Role::macro || context() != Context::members) &&
           std::all_of(parts_.begin(), parts_.end() - 1, [&](const Part& part) {
             const bool is_statement =
                 part.role == Role::macro && last.role == Role::macro && token(part.end).opens_line;
             return part.role == Role::specifier || is_statement;
           });
  }

  /// `REGISTER(name);` and `TEST(Suite, name) {` become calls, which the grammars allow only outside a type.
  Index bare_macro(Index first, Index end) {
    const Part macro = parts_.back();
    if (context() == Context::members) {
      if (sort(end) != ';') return function_rest(end);
      erase(first, end + 1);
      return end + 1;
    }
    if (macro.role != Role::macro && sort(end) != ';') return function_rest(end);
    erase(first, macro.first);
    tidy_argument(macro.parentheses);
    if (sort(end) == '{') insert_before(end, ';');
    return expression(end);
  }

  void tidy_parameters(Index parentheses) {
    const Index close = token(parentheses).partner;
    for (Index at = parentheses + 1; at < close; ++at) {
      parts_.clear();
      at = read_parts(at);
      if (parts_.size() > 2) tidy_declaration();
      while (at < close && sort(at) != ',') at = after(at);
    }
  }

  /// The part that is being declared, or null.
  const Part* find_declarator() {
    const Part* plain = nullptr;
    const Part* macro = nullptr;
    bool has_type = false;
    for (const Part& part : parts_) {
      const bool is_tag_name = &part != parts_.data() && (&part - 1)->role == Role::tag;
      const bool has_parameters = part.parentheses != 0 && !token(part.parentheses + 1).is_any("0\"(");
      if (part.parentheses != 0 && (part.role == Role::name || text(part.word) == levels_.back().type_name))
        return &part;
      if (part.is_name() && has_type && !is_tag_name) {
        const bool follows_macro_alone = &part == &parts_[1] && parts_[0].role == Role::macro;
        if (part.role == Role::name &&
            !(follows_macro_alone && parts_.back().parentheses != 0 && !token(parts_.back().first).opens_line &&
              !text(parts_.back().first).starts_with("__")))
          plain = &part;
        if (part.role == Role::macro && (macro == nullptr || macro->parentheses == 0) &&
            (has_parameters || part.parentheses == 0))
          macro = &part;
      }
      if (part.role == Role::star) plain = macro = nullptr;
      has_type = has_type || part.role != Role::specifier;
    }
    return plain != nullptr ? plain : macro;
  }

  /// Leaves one type and one declarator. Returns the index of its parameters, or 0.
  Index tidy_declaration() {
    const Part* declarator = find_declarator();
    if (declarator == nullptr) return 0;
    const Parts before(parts_.data(), declarator - parts_.data());
    const Parts behind = Parts(parts_).subspan(before.size() + 1);
    // An old-style definition declares its parameters there.
    if (std::all_of(behind.begin(), behind.end(),
                    [](const Part& part) { return part.role != Role::name && !part.is_type(); }))
      for (const Part& part : behind)
        if (part.role == Role::macro && !text(part.first).starts_with("__asm")) erase(part);

    const Part* type = is_typeless(*declarator) ? nullptr : find_type(before);
    for (const Part& part : before)
      if (part.is_name() && &part != type) erase(part);
    if (type != nullptr && type->role == Role::macro && type->parentheses != 0) unwrap_type(*type);
    return declarator->parentheses;
  }

  /// Whether it is a constructor, a destructor or a conversion.
  bool is_typeless(const Part& declarator) {
    const std::string_view name = text(declarator.word);
    if (name == "operator")
      return sort(declarator.word + 1) == Token::word && !is_one_of(text(declarator.word + 1), {"new", "delete"});
    if (declarator.parentheses == 0) return false;
    for (Index at = declarator.first; at < declarator.word; ++at)
      if (sort(at) == '~' || text(at) == name) return true;
    return name == levels_.back().type_name;
  }

  const Part* find_type(Parts parts) {
    const Part* best = nullptr;
    const auto rank = [&](const Part& part) {
      return std::tuple(part.role == Role::name, part.parentheses == 0,
                        part.role == Role::name ? 0 : -std::ssize(text(part.word)));
    };
    for (const Part& part : parts) {
      if (part.role == Role::star) break;
      if (part.role == Role::basic_type) return &part;
      if (part.role == Role::tag && (&part + 1)->role != Role::tag) return &part + 1;
      if (part.is_name() && (best == nullptr || rank(part) >= rank(*best))) best = &part;
    }
    return best;
  }

  /// `EXPORTED(char *) name(void)` holds its type in the parentheses.
  void unwrap_type(const Part& type) {
    const bool holds_type = sort(type.parentheses + 1) == Token::word && !contains(text(type.first), "typeof") &&
                            std::all_of(&token(type.parentheses + 1), &token(type.end - 1),
                                        [](const Token& one) { return one.is_any("ws*&<>"); });
    if (!holds_type) return erase(type.parentheses, type.end);
    erase(type.first, type.parentheses + 1);
    erase(type.end - 1, type.end);
  }

  std::string& text_;
  Preprocessed code_;
  std::vector<Token>& tokens_;
  std::vector<Level> levels_;
  std::vector<Part> parts_;
};

}  // namespace

void prepare(std::string& text) { Tidier(text).run(); }

}  // namespace pmm::c_family
