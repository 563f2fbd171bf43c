// From a file's text to its extraction, and to its tokens.
#include "grammars/source.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "engine/extractor.hpp"
#include "grammars/languages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

// Adapters recurse once per level of the tree. This leaves room for a build with sanitizers.
constexpr std::size_t kStackBytesPerLevel = 16 << 10;

Skip reason_to_skip(std::string_view text) {
  constexpr std::size_t kSampleBytes = 8000;  // As much as git looks at.
  constexpr std::size_t kMinifiedLineBytes = 1000;
  if (text.size() > kMaxSourceBytes) return Skip::oversized;
  if (text.substr(0, kSampleBytes).contains('\0')) return Skip::binary;
  std::size_t lines_wanted = text.size() < 4 * kSampleBytes ? 0 : text.size() / kMinifiedLineBytes;
  for (std::size_t at = 0; lines_wanted > 0 && (at = text.find('\n', at)) != std::string_view::npos; ++at)
    --lines_wanted;
  return lines_wanted > 0 ? Skip::minified : Skip::none;
}

void label(Extraction& extraction, const Language& language) {
  extraction.facts.language = &language - all_languages().data();
}

/// `observe` sees the tree of a file that is not skipped.
Extracted read_observed(Source source, const std::function<void(const Syntax&)>& observe) {
  if (const Skip reason = reason_to_skip(source.text); reason != Skip::none) return skip_source(source.path, reason);
  const Language* language = language_for(source.path);
  if (language->dialect != nullptr) {
    language = &*std::ranges::find(all_languages(), language->dialect(source), &Language::name);
  }
  std::string prepared;
  if (language->prepare != nullptr) {
    language->prepare(prepared = source.text);
    source.text = prepared;
  }

  Extracted reading;
  if (language->grammar == nullptr) {
    reading.extraction = language->extract(*language, source, nullptr);
  } else {
    const Syntax syntax(language->grammar(), source.text);
    switch (syntax.outcome()) {
      case Syntax::Outcome::too_large: return skip_source(source.path, Skip::oversized);
      case Syntax::Outcome::too_slow: return skip_source(source.path, Skip::slow);
      case Syntax::Outcome::too_deep: return skip_source(source.path, Skip::nested);
      case Syntax::Outcome::parsed: break;
    }
    run_with_stack(syntax.depth() * kStackBytesPerLevel,
                   [&] { reading.extraction = language->extract(*language, source, &syntax); });
    if (observe) observe(syntax);
  }
  label(reading.extraction, *language);
  return reading;
}

/// A node that its own first and last children enclose in one kind of quote.
bool is_string(std::span<const FlatNode> subtree, std::string_view source) {
  const FlatNode& node = subtree.front();
  const std::string_view text = Span{node.start, node.end}.in(source);
  const std::size_t quote = text.substr(0, 4).find_first_of("\"'`");
  return quote != std::string_view::npos && subtree[1].size == 1 && subtree[1].end == node.start + quote + 1 &&
         text.back() == text[quote] && subtree.back().start + 1 == node.end && subtree.back().parent == node.size - 1;
}

/// The leaves of the tree, and the text between them, which holds what `Language::prepare` hid from the grammar.
std::vector<Span> tokens_of(std::span<const FlatNode> nodes, std::string_view source) {
  std::vector<Span> tokens;
  auto covered = static_cast<std::uint32_t>(source.size() - without_bom(source).size());
  const auto add = [&](std::uint32_t start, std::uint32_t end) {
    const std::string_view text = trim(Span{start, std::max(start, end)}.in(source));
    const auto offset = static_cast<std::uint32_t>(text.data() - source.data());
    if (!text.empty() && text != "\\") tokens.push_back({offset, offset + static_cast<std::uint32_t>(text.size())});
    covered = std::max(covered, end);
  };
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const FlatNode& node = nodes[at];
    if (node.start < covered ||
        (node.size > 1 && node.comment == 0 && !is_string(nodes.subspan(at, node.size), source)))
      continue;
    add(covered, node.start);
    add(node.start, node.end);
  }
  add(covered, source.size());
  return tokens;
}

}  // namespace

Extracted read_source(Source source) { return read_observed(source, {}); }

Extracted skip_source(std::string_view path, Skip reason) {
  const Language& language = *language_for(path);
  Extracted reading{Extractor::run<Extractor>(language, {path, ""}, nullptr), reason};
  label(reading.extraction, language);
  return reading;
}

std::string_view to_string(Skip reason) {
  constexpr std::array kReasons{"",         "unreadable",        "binary",           "oversized",
                                "minified", "nested too deeply", "too slow to parse"};
  return kReasons.at(static_cast<std::size_t>(reason));
}

std::optional<Inspection> inspect(std::string_view path, std::string_view source) {
  if (language_of(path).empty()) return std::nullopt;
  std::vector<Span> tokens;
  Extracted reading =
      read_observed({path, source}, [&](const Syntax& syntax) { tokens = tokens_of(syntax.nodes(), source); });
  if (reading.skipped != Skip::none) return std::nullopt;

  const std::vector<Span>& comments = reading.extraction.outline.comments;
  auto comment = comments.begin();
  std::erase_if(tokens, [&](Span token) {
    while (comment != comments.end() && comment->end <= token.start) ++comment;
    return comment != comments.end() && comment->start <= token.start;
  });
  return Inspection{std::move(reading.extraction.outline), std::move(tokens)};
}

}  // namespace pmm
