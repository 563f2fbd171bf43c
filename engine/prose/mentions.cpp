#include "engine/prose/mentions.hpp"

#include <charconv>

#include "engine/prose/drawn_tree.hpp"
#include "engine/prose/lines.hpp"
#include "engine/prose/spelling.hpp"
#include "engine/prose/stance.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Setting = Mention::Setting;
constexpr auto npos = std::string_view::npos;
/// How far to look for the end of a code span or a link, so that a stray mark cannot make the scan quadratic.
constexpr std::size_t kReach = 2000;

bool is_token_byte(char byte) { return is_name_byte(byte) || is_any_of(byte, "./-@#:~+"); }

std::string without_percent_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escape ? static_cast<char>(byte) : text[at];
    at += escape ? 2 : 0;
  }
  return plain;
}

/// Reads the inline text of one block. It works on the source, because `check --fix` needs each token's exact bytes.
class InlineScanner {
 public:
  InlineScanner(std::string_view source, const Block& block)
      : source_(source), rest_(block.span.in(source)), lines_(rest_, block.line) {}

  std::vector<Mention> scan() {
    while (!rest_.empty()) {
      if (rest_[0] == '`') {
        scan_code();
      } else if (rest_.starts_with("<!--")) {
        advance(rest_.find("-->"));
      } else if (rest_.starts_with("](")) {
        scan_link();
      } else if (rest_.starts_with("~~")) {
        struck_ = !struck_ && rest_.substr(2, kReach).contains("~~");
        advance(2);
      } else if (is_token_byte(rest_[0])) {
        scan_word();
      } else {
        advance(rest_.starts_with("\\`") ? 2 : 1);
      }
    }
    return std::move(mentions_);
  }

 private:
  void advance(std::size_t bytes) { rest_.remove_prefix(std::min(bytes, rest_.size())); }
  std::uint32_t offset(std::string_view part) const { return static_cast<std::uint32_t>(part.data() - source_.data()); }

  /// Returns the last mention that the token gave, if any.
  Mention* add(std::string_view token, Setting setting) {
    const std::uint32_t start = offset(token);
    Mention* added = nullptr;
    for (Mention& mention : read_token(token, setting)) {
      mention.span = {start, start + static_cast<std::uint32_t>(token.size())};
      mention.line = lines_.line_of(token);
      if (struck_) mention.flags |= Mention::disowned;
      added = &mentions_.emplace_back(std::move(mention));
    }
    return added;
  }

  void scan_code() {
    const auto run_at = [&](std::size_t at) { return std::min(rest_.find_first_not_of('`', at), rest_.size()) - at; };
    const std::size_t ticks = run_at(0);
    const std::string_view near = rest_.substr(0, kReach);
    std::size_t close = near.find('`', ticks);
    while (close != npos && run_at(close) != ticks) close = near.find('`', close + run_at(close));
    if (close == npos) return advance(ticks);

    const std::string_view code = trim(rest_.substr(ticks, close - ticks));
    advance(close + ticks);
    const Mention* whole = add(code, Setting::code);
    if ((whole != nullptr && !whole->symbol.empty()) || !code.contains(" ")) return;
    for (const std::string_view word : split(code, ' ')) add(trim(word), Setting::command);
  }

  void scan_link() {
    advance(2);
    const bool bracketed = rest_.starts_with('<');
    advance(bracketed ? 1 : 0);
    const std::size_t end = rest_.substr(0, kReach).find_first_of(bracketed ? ">" : ") \r\n");
    if (end == npos) return;
    if (Mention* link = add(rest_.substr(0, end), Setting::link)) link->path = without_percent_escapes(link->path);
    advance(end);
  }

  /// The size of the parentheses that follow a word, if they make it a call and are no remark.
  std::size_t arguments_size(std::string_view word) const {
    constexpr std::size_t kLongestArguments = 80;
    if (rest_.starts_with("()")) return 2;
    if (!rest_.starts_with('(') || !is_compound(word) || starts_capital(word) || word.contains("/")) return 0;
    const std::size_t close = rest_.substr(0, kLongestArguments).find_first_of(")`\n");
    return close != npos && rest_[close] == ')' ? close + 1 : 0;
  }

  void scan_word() {
    std::size_t size = 1;
    while (size < rest_.size() && is_token_byte(rest_[size]) && !rest_.substr(size).starts_with("~~")) ++size;
    const char before = offset(rest_) == 0 ? ' ' : source_[offset(rest_) - 1];
    std::string_view word = rest_.substr(0, size);
    if (word.contains("://")) return advance(rest_.find_first_of(" \t\n)>`"));
    if (word.starts_with('@') && before != '`' && before != '(') return scan_import();
    advance(size);

    // Such as `{job}.log`, `$HOME/bin` and `<name>/main.py`.
    const bool in_pattern =
        is_any_of(before, "}$") || (is_any_of(before, "<>") && word.starts_with('/')) || rest_.starts_with('{');
    if (in_pattern) return;
    word = {word.data(), size + arguments_size(word)};
    while (!word.empty() && is_any_of(word.back(), ".:-#")) word.remove_suffix(1);
    if (word.size() > 2 && word[0] == '_' && word[1] != '_' && word.ends_with('_'))
      word = word.substr(1, word.size() - 2);
    if (word.size() > 2 && !std::all_of(word.begin() + 1, word.end(), is_lower)) add(word, Setting::prose);
  }

  void scan_import() {
    std::string_view path = rest_.substr(1, kLongestToken + 1);
    path = path.substr(0, path.find_first_of(" \t\r\n`*),;"));
    for (const std::string_view stop : {"，", "。", "）", "；"}) path = path.substr(0, path.find(stop));
    advance(path.size() + 1);
    while (path.ends_with('.') || path.ends_with(':')) path.remove_suffix(1);
    add(path, Setting::import);
  }

  std::string_view source_;
  std::string_view rest_;
  LineCounter lines_;
  bool struck_ = false;
  std::vector<Mention> mentions_;
};

/// Ties the symbol of "`Symbol` in `file`" to its file, which stays a mention of its own.
void join_neighbours(std::string_view source, std::vector<Mention>& mentions) {
  const auto is_file = [](const Mention& mention) {
    return has_file_extension(mention.path) && !mention.is(Mention::joined);
  };
  for (std::size_t at = 1; at < mentions.size(); ++at) {
    Mention& symbol = mentions[at - 1];
    const Mention& file = mentions[at];
    if (symbol.symbol.empty() || symbol.is(Mention::joined) || !is_file(file) || symbol.span.end > file.span.start)
      continue;
    std::string between = lower(Span{symbol.span.end, file.span.start}.in(source));
    std::erase_if(between, [](char byte) { return is_any_of(byte, "`*([ \r\n"); });
    if (!is_one_of(between, {"in", "functionin", "methodin", "classin", "definedin", "isdefinedin", "isin", "livesin",
                             "在", "位于", "定义在", "定义于"}))
      continue;
    // `cart.py` in `shop.zip` keeps its reading as a path.
    if (has_file_extension(symbol.path) && !starts_capital(symbol.path)) continue;
    symbol.path = file.path;
    symbol.flags |= Mention::joined;
  }
}

}  // namespace

std::vector<std::uint32_t> silenced_lines(std::string_view source, std::span<const Block> blocks) {
  const auto silences = [](std::string_view text) {
    const std::size_t mark = text.find("pmm:ignore");
    return mark != npos && trim(text.substr(0, mark)).ends_with("<!--");
  };
  std::vector<std::uint32_t> lines;
  if (!source.contains("pmm:ignore")) return lines;
  bool whole_block = false;
  for (const Block& block : blocks) {
    std::uint32_t number = block.line;
    for (const std::string_view line : lines_of(block.span.in(source))) {
      if (whole_block || silences(line)) lines.push_back(number);
      ++number;
    }
    whole_block = block.form == Block::Form::comment && silences(block.span.in(source));
  }
  return lines;
}

std::vector<Mention> find_mentions(std::string_view source, std::span<const Block> blocks) {
  const std::vector<std::uint32_t> silenced = silenced_lines(source, blocks);
  std::vector<Mention> all;
  for (std::uint32_t index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];
    if (block.form == Block::Form::comment) continue;
    const bool is_code = block.form == Block::Form::code;
    std::vector<Mention> mentions = is_code ? read_drawn_tree(source, block) : InlineScanner(source, block).scan();
    if (!is_code) join_neighbours(source, mentions);
    for (Mention& mention : mentions) {
      mention.block = index;
      if (std::binary_search(silenced.begin(), silenced.end(), mention.line)) mention.flags |= Mention::silenced;
      if (mention.is(Mention::attached) && stance_on(mention, source, blocks) == Stance::disowned)
        mention.flags |= Mention::disowned;
      all.push_back(std::move(mention));
    }
  }
  return all;
}

}  // namespace pmm
