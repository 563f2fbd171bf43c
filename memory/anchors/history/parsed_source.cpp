#include "memory/anchors/history/parsed_source.hpp"

#include "engine/prose/spelling.hpp"
#include "support/bytes.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

/// Formatters choose the quotes of a string, and git its line ends.
Hash hash_of_token(std::string_view token) {
  if (token.find_first_of("'\r") == std::string_view::npos) return hash_of(token);
  std::string plain(token);
  std::erase(plain, '\r');
  std::replace(plain.begin(), plain.end(), '\'', '"');
  return hash_of(plain);
}

std::size_t line_start(std::string_view text, std::size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

}  // namespace

ParsedSource::ParsedSource(std::string_view path, std::string_view bytes)
    : bytes_(bytes),
      indented_(language_of(path) == "python"),
      inspection_(inspect(path, bytes).value_or(Inspection())) {}

std::vector<const Symbol*> ParsedSource::find(std::string_view qualified) const {
  std::vector<const Symbol*> found;
  for (const Symbol& symbol : outline().symbols)
    if (symbol.kind != Kind::file && symbol.kind != Kind::extension && outline().name(symbol) == last_part(qualified) &&
        outline().qualified(symbol) == qualified)
      found.push_back(&symbol);
  return found;
}

Span ParsedSource::extent(const Symbol& symbol) const {
  std::size_t start = std::min<std::size_t>(symbol.signature.start, bytes_.size());
  const std::string_view signature = symbol.signature.in(bytes_);
  const std::string_view head = signature.substr(0, signature.find(outline().name(symbol)));
  // Decorators stand on the lines above the signature.
  for (auto line = symbol.line - static_cast<std::uint32_t>(std::ranges::count(head, '\n'));
       line > symbol.first_line && line_start(bytes_, start) > 0; --line)
    start = line_start(bytes_, line_start(bytes_, start) - 1);
  return {static_cast<std::uint32_t>(start), std::max(symbol.end, static_cast<std::uint32_t>(start))};
}

std::vector<Hash> ParsedSource::tokens(const Symbol& symbol) const {
  const Span whole = extent(symbol);
  const std::vector<Span>& all = inspection_.tokens;
  std::vector<Hash> tokens;
  std::vector<std::size_t> indents;
  int depth = 0;
  std::uint32_t previous_end = whole.start;
  for (auto token = std::ranges::lower_bound(all, whole.start, {}, &Span::start);
       token != all.end() && token->end <= whole.end; previous_end = token++->end) {
    const std::string_view text = token->in(bytes_);
    const std::string_view gap = Span{previous_end, std::max(previous_end, token->start)}.in(bytes_);
    if (indented_ && depth == 0 && gap.contains("\n") && !trim(gap).starts_with('\\')) {
      const std::size_t column = gap.size() - gap.rfind('\n');
      while (!indents.empty() && indents.back() >= column) indents.pop_back();
      indents.push_back(column);
      tokens.push_back(indents.size());
    }
    const bool closes = is_one_of(text, {")", "]", "}"});
    depth += is_one_of(text, {"(", "[", "{"}) ? 1 : closes ? -1 : 0;
    if (closes && !tokens.empty() && tokens.back() == hash_of(",")) tokens.pop_back();
    if (text != ";" && !trim(text).empty()) tokens.push_back(hash_of_token(text));
  }
  return tokens;
}

Hash ParsedSource::fingerprint(std::string_view qualified) const {
  Hash hash = 0;
  for (const Symbol* symbol : find(qualified)) hash = combine(hash, hash_of(pack(tokens(*symbol)))) | 1U;
  return hash;
}

std::string ParsedSource::text(std::string_view qualified) const {
  std::string lines;
  for (const Symbol* symbol : find(qualified)) lines.append(extent(*symbol).in(bytes_)) += '\n';
  return lines;
}

Sketch ParsedSource::sketch(const Symbol& symbol) const {
  std::vector<Hash> pairs;
  const Hash name = hash_of(outline().name(symbol));
  Hash previous = 0;
  for (const Hash token : tokens(symbol)) {
    const Hash own = token == name ? 0 : token;
    pairs.push_back(combine(std::exchange(previous, own), own));
  }
  return Sketch(std::move(pairs));
}

}  // namespace pmm::anchors
