#include "grammars/c_family/prepare/declaration.hpp"

#include "engine/syntax.hpp"
#include "support/text.hpp"

namespace pmm::c_family {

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
    case "_Nullable"_id:
    case "_Nonnull"_id:
    case "_Null_unspecified"_id: return Role::macro;
    default: return looks_like_macro(word) ? Role::macro : Role::name;
  }
}

Index after_angles(Code& code, Index at) {
  constexpr Index kMaxTokens = 400;
  if (code.sort(at) != '<') return at;
  int depth = 0;
  for (Index next = at; next < at + kMaxTokens && !code.is_any(next, ";})") && !code.is_end(next);
       next = code.after(next)) {
    depth += code.sort(next) == '<' ? 1 : code.sort(next) == '>' ? -1 : 0;
    if (depth == 0) return next + 1;
  }
  return at;
}

Declaration::Part Declaration::read_name(Index at) {
  Part part{.first = at};
  for (bool goes_on = true; goes_on;) {
    while (code_.is_any(at, "s~")) ++at;
    part.word = at;
    if (code_.text(at) == "operator") {
      at = code_.find(code_.sort(at + 1) == '(' ? at + 3 : at + 1, "(;{}");
      break;
    }
    if (code_.sort(at) != Token::word) break;
    if (at == part.first) part.role = role_of(code_.text(at));
    at = part.is_name() ? after_angles(code_, at + 1) : at + 1;
    goes_on = part.is_name() && code_.sort(at) == Token::scope &&
              (part.role == Role::name || code_[at].start == code_[at - 1].stop);
  }
  if (at > part.first + 1) part.role = Role::name;
  while (code_[at].is_blanked) ++at;
  // In `Result (*callback)(int)` the parentheses are not the name's.
  const bool is_pointer = code_.is_any(at + 1, "*^&") && code_.is_any(code_.after(at), "([");
  if (code_.sort(at) == '(' && !is_pointer && (part.role != Role::basic_type || code_.text(part.first) == "decltype")) {
    part.parentheses = at;
    at = code_.after(at);
  }
  part.end = at;
  return part;
}

Index Declaration::read(Index first, std::string_view type_name, bool has_type) {
  type_name_ = type_name;
  parts_.assign(has_type ? 1 : 0, {.role = Role::basic_type});
  for (Index at = first;; at = parts_.back().end) {
    while (code_[at].is_blanked) ++at;
    const Index next = code_.after(at);
    if (code_.is_any(at, "ws~")) {
      const Part part = read_name(at);
      if (part.role == Role::opener) return at;
      parts_.push_back(part);
    } else if (code_.is_any(at, "*&")) {
      parts_.push_back({Role::star, at, at, 0, next});
    } else if (code_.sort(at) == '(') {
      const bool has_parameters = code_.sort(next) == '(';
      parts_.push_back({Role::name, at, at, has_parameters ? next : at, has_parameters ? code_.after(next) : next});
    } else if ((code_.sort(at) == '[' && code_.sort(at + 1) == '[') ||
               (code_.sort(at) == Token::literal && code_.sort(next) == Token::word)) {
      parts_.push_back({Role::specifier, at, at, 0, next});
    } else {
      return at;
    }
  }
}

bool Declaration::is_function() const {
  return std::any_of(parts_.begin(), parts_.end(),
                     [](const Part& part) { return part.role == Role::name && part.parentheses != 0; });
}

bool Declaration::is_enum() const {
  return std::any_of(parts_.begin(), parts_.end(),
                     [&](const Part& part) { return part.role == Role::tag && code_.text(part.first) == "enum"; });
}

bool Declaration::is_bare_macro() const {
  const Part& last = parts_.back();
  return last.parentheses == last.first + 1 && last.is_name() && code_.text(last.word) != type_name_ &&
         (last.role == Role::macro || type_name_.empty()) &&
         std::all_of(parts_.begin(), parts_.end() - 1, [&](const Part& part) {
           return part.role == Role::specifier ||
                  (part.role == Role::macro && last.role == Role::macro && code_[part.end].opens_line);
         });
}

void Declaration::erase_macros() {
  for (const Part& part : parts_)
    if (part.role == Role::macro) erase(part);
}

/// `EXPORT(int name(void));`, `int EXPORT(name)(void);` or `int name PROTO((void));`.
bool Declaration::wraps_declaration(const Part& macro) {
  const Index open = macro.parentheses;
  const Index close = macro.end - 1;
  const std::size_t position = &macro - parts_.data();
  if (close == open + 2) return position > 0 && code_.sort(macro.end) == '(';
  const Index inner = code_.find(open + 1, "(,)");
  if (position + 1 != parts_.size() || code_.sort(inner) != '(' || code_.after(inner) != close) return false;
  if (inner == open + 1) return position > 1 && parts_[position - 1].is_name() && parts_[position - 1].parentheses == 0;
  return inner > open + 2 && code_.is_any(inner - 2, "w*") && code_.sort(inner - 1) == Token::word;
}

/// `PACKED_STRUCT(4) Name FINAL { int member; };`. Null if no macro stands for the keyword of a type.
const Declaration::Part* Declaration::find_tag_macro() {
  const auto is_macro = [](const Part& part) { return part.role == Role::macro; };
  const auto name = std::ranges::find_if_not(parts_, is_macro);
  if (name == parts_.begin() || name == parts_.end() || name->role != Role::name || name->parentheses != 0 ||
      !std::all_of(name + 1, parts_.end(), is_macro))
    return nullptr;
  const Index end = parts_.back().end;
  const Index brace = code_.sort(end) == ':' ? code_.find(end, "{;}") : end;
  if (code_.sort(brace) != '{' || code_.sort(code_.after(brace)) != ';') return nullptr;
  // Otherwise the braces hold a variable's value.
  const bool has_members =
      role_of(code_.text(brace + 1)) == Role::opener || code_.sort(code_.find(brace + 1, ";}")) == ';';
  return has_members ? &*(name - 1) : nullptr;
}

void Declaration::respell(const Part& macro, std::string_view keyword) {
  Token& token = code_[macro.first];
  code_.source.replace(token.start, keyword.size(), keyword);
  token.stop = token.start + keyword.size();
  token.is_blanked = false;
}

bool Declaration::unwrap() {
  constexpr std::string_view kEnum = "enum";
  constexpr std::string_view kStruct = "struct";
  if (const Part* tag = find_tag_macro(); tag != nullptr && code_.text(tag->first).size() >= kStruct.size()) {
    erase(*tag);
    respell(*tag, kStruct);
    return true;
  }
  for (const Part& part : parts_) {
    if (part.role != Role::macro || part.parentheses == 0 || part.end < part.parentheses + 3 ||
        code_.text(part.first).starts_with("__attr"))
      continue;
    const Index close = part.end - 1;
    if (code_.text(parts_[0].first) == "typedef" && code_.sort(part.end) == '{' &&
        code_.text(part.first).size() > kEnum.size()) {
      // `typedef NS_ENUM(int, Name) {`
      code_.erase(parts_[0].first, close - 1);
      respell(part, kEnum);
    } else if (wraps_declaration(part)) {
      code_.erase(part.first, part.parentheses + 1);
    } else {
      continue;
    }
    code_.erase(close, part.end);
    return true;
  }
  return false;
}

std::optional<std::string_view> Declaration::tidy_type() {
  const auto tag = std::find_if(parts_.begin(), parts_.end(), [](const Part& part) { return part.role == Role::tag; });
  if (tag == parts_.end() || is_function()) return std::nullopt;
  const Part* name = nullptr;
  for (const Part& part : std::span(tag, parts_.end())) {
    // In `struct item MAKE(x) {` it heads a function, but in `class API OLD("why") Item {` it does not.
    const bool follows_name = name != nullptr && part.parentheses != 0 &&
                              !code_.text(part.first).starts_with("__attr") &&
                              (name->role != Role::macro || &part == &parts_.back());
    if (part.role == Role::star || follows_name) return std::nullopt;
    if (part.is_name() && part.parentheses == 0 && (name == nullptr || name->role == Role::macro)) name = &part;
  }
  for (const Part& part : parts_)
    if (part.is_name() && &part != name) erase(part);
  return name != nullptr ? code_.text(name->word) : "";
}

/// A plain name with parameters, or else the last plain name after a type, or else the last that looks like a macro.
const Declaration::Part* Declaration::find_declarator() {
  const Part* plain = nullptr;
  const Part* macro = nullptr;
  bool has_type = false;
  // In `EXPORT Digest MD5(…)` the plain name is the type, but in `FLAGS flags __aligned(8)` it is not.
  const bool ends_in_function = parts_.size() > 2 && parts_[0].role == Role::macro && parts_.back().parentheses != 0 &&
                                !code_[parts_.back().first].opens_line &&
                                !code_.text(parts_.back().first).starts_with("__");
  for (std::size_t position = 0; position < parts_.size(); ++position) {
    const Part& part = parts_[position];
    if (part.parentheses != 0 && (part.role == Role::name || code_.text(part.word) == type_name_)) return &part;
    if (has_type && parts_[position - 1].role != Role::tag) {
      const bool is_attribute = part.parentheses != 0 && code_.is_any(part.parentheses + 1, "0\"(");
      if (part.role == Role::name && !(position == 1 && ends_in_function)) plain = &part;
      if (part.role == Role::macro && !is_attribute && (macro == nullptr || macro->parentheses == 0)) macro = &part;
    }
    if (part.role == Role::star) plain = macro = nullptr;
    has_type = has_type || part.role != Role::specifier;
  }
  return plain != nullptr ? plain : macro;
}

Index Declaration::tidy() {
  const Part* declarator = find_declarator();
  if (declarator == nullptr) return 0;
  const std::span<const Part> before = parts().first(declarator - parts_.data());
  const std::span<const Part> behind = parts().subspan(before.size() + 1);
  // An old-style definition declares its parameters there.
  const auto is_declaring = [](const Part& part) {
    return part.role == Role::name || part.role == Role::basic_type || part.role == Role::tag;
  };
  if (std::none_of(behind.begin(), behind.end(), is_declaring))
    for (const Part& part : behind)
      if (part.role == Role::macro && !code_.text(part.first).starts_with("__asm")) erase(part);

  keep_type(before, needs_no_type(*declarator) ? nullptr : find_type(before));
  return declarator->parentheses;
}

void Declaration::keep_type(std::span<const Part> candidates, const Part* type) {
  for (const Part& part : candidates)
    if (part.is_name() && &part != type) erase(part);
  if (type != nullptr && type->role == Role::macro && type->parentheses != 0) unwrap_type(*type);
}

/// Whether it is a constructor, a destructor or a conversion.
bool Declaration::needs_no_type(const Part& declarator) {
  const std::string_view name = code_.text(declarator.word);
  if (name == "operator")
    return code_.sort(declarator.word + 1) == Token::word &&
           !is_one_of(code_.text(declarator.word + 1), {"new", "delete"});
  if (declarator.parentheses == 0) return false;
  for (Index at = declarator.first; at < declarator.word; ++at)
    if (code_.sort(at) == '~' || code_.text(at) == name) return true;
  return name == type_name_;
}

/// A keyword tells it. Otherwise it is the last plain name, or the shortest in capitals, as in `EXPORT BOOL WINAPI`.
const Declaration::Part* Declaration::find_type(std::span<const Part> candidates) {
  const auto rank = [&](const Part& part) {
    return std::tuple(part.role == Role::name, part.parentheses == 0,
                      part.role == Role::name ? 0 : -std::ssize(code_.text(part.word)));
  };
  const Part* best = nullptr;
  for (const Part& part : candidates) {
    if (part.role == Role::star) break;
    if (part.role == Role::basic_type) return &part;
    if (part.role == Role::tag && &part != &parts_.back() && (&part + 1)->role != Role::tag) return &part + 1;
    if (part.is_name() && (best == nullptr || rank(part) >= rank(*best))) best = &part;
  }
  return best;
}

/// `EXPORTED(char *) name(void)` holds its type in the parentheses.
void Declaration::unwrap_type(const Part& type) {
  const Index inside = type.parentheses + 1;
  const bool holds_type =
      code_.sort(inside) == Token::word && !code_.text(type.first).contains("typeof") && inside < type.end &&
      std::all_of(&code_[inside], &code_[type.end - 1], [](const Token& one) { return one.is_any("ws*&<>"); });
  if (!holds_type) return code_.erase(type.parentheses, type.end);
  code_.erase(type.first, inside);
  code_.erase(type.end - 1, type.end);
}

}  // namespace pmm::c_family
