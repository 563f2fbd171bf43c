#include "support/pattern.hpp"

#include <re2/re2.h>
#include <algorithm>
#include <stdexcept>

namespace pmm {
namespace {

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

std::optional<Pattern::Match> search(const RE2& expression, std::string_view text, std::size_t from,
                                     RE2::Anchor anchor) {
  std::vector<re2::StringPiece> groups(expression.NumberOfCapturingGroups() + 1);
  if (from > text.size() ||
      !expression.Match(piece(text), from, text.size(), anchor, groups.data(), static_cast<int>(groups.size())))
    return std::nullopt;
  Pattern::Match match;
  match.reserve(groups.size());
  for (const re2::StringPiece group : groups) match.emplace_back(group.data(), group.size());
  return match;
}

}  // namespace

struct Pattern::Compiled : RE2 {
  using RE2::RE2;
};

Pattern::Pattern(std::string_view expression, Encoding encoding)
    : compiled_(std::make_shared<Compiled>(piece(expression), encoding == bytes ? RE2::Latin1 : RE2::DefaultOptions)) {
  if (!compiled_->ok()) throw std::invalid_argument("a pattern does not compile: " + compiled_->error());
}

std::string Pattern::quote(std::string_view text) { return RE2::QuoteMeta(piece(text)); }

bool Pattern::occurs_in(std::string_view text) const { return RE2::PartialMatch(piece(text), *compiled_); }

bool Pattern::matches(std::string_view text) const { return RE2::FullMatch(piece(text), *compiled_); }

std::optional<Pattern::Match> Pattern::find(std::string_view text, std::size_t from) const {
  return search(*compiled_, text, from, RE2::UNANCHORED);
}

std::vector<Pattern::Match> Pattern::find_all(std::string_view text) const {
  std::vector<Match> found;
  for (std::size_t from = 0; std::optional<Match> match = find(text, from);) {
    const std::string_view whole = match->front();
    from = static_cast<std::size_t>(whole.data() - text.data()) + std::max<std::size_t>(whole.size(), 1);
    found.push_back(std::move(*match));
  }
  return found;
}

std::optional<Pattern::Match> Pattern::take(std::string_view& text) const {
  std::optional<Match> match = search(*compiled_, text, 0, RE2::ANCHOR_START);
  if (match) text.remove_prefix(match->front().size());
  return match;
}

std::string Pattern::replace_first(std::string text, std::string_view rewrite) const {
  RE2::Replace(&text, *compiled_, piece(rewrite));
  return text;
}

std::string Pattern::replace_all(std::string text, std::string_view rewrite) const {
  RE2::GlobalReplace(&text, *compiled_, piece(rewrite));
  return text;
}

}  // namespace pmm
