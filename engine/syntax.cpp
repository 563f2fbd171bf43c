#include "engine/syntax.hpp"

#include <tree_sitter/api.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "support/arena.hpp"

namespace pmm {
namespace {

// A tree takes some tens of bytes for each byte of real code. Error recovery on other text can take thousands.
constexpr std::size_t kBaseTreeBytes = 64 << 20;
constexpr std::size_t kTreeBytesPerByte = 256;
constexpr std::size_t kMaxTreeBytes = 768 << 20;
// Processor time, so that a busy machine skips nothing. Real code parses in a tenth of a microsecond a byte.
constexpr double kBaseSeconds = 3;
constexpr double kSecondsPerByte = 2e-6;

/// tree-sitter's heap for one parse. Dropping it whole spares the walk that would free the tree.
class ParseHeap {
 public:
  void* allocate(std::size_t bytes) {
    const std::size_t words = bytes / kWord + 1;
    if (words < free_.size() && free_[words] != nullptr)
      return std::exchange(free_[words], *static_cast<void**>(free_[words]));
    auto* block = static_cast<std::size_t*>(arena_.allocate((words + 1) * kWord));
    *block = words;
    return block + 1;
  }

  void release(void* block) {
    if (block == nullptr || words_of(block) >= free_.size()) return;
    *static_cast<void**>(block) = std::exchange(free_[words_of(block)], block);
  }

  void* resize(void* block, std::size_t bytes) {
    const std::size_t had = block == nullptr ? 0 : words_of(block) * kWord;
    if (block != nullptr && bytes <= had) return block;
    void* moved = allocate(bytes);
    if (block != nullptr) std::memcpy(moved, block, had);
    release(block);
    return moved;
  }

  std::size_t size() const { return arena_.size(); }

  void reset() {
    arena_.reset();
    free_ = {};
  }

 private:
  static constexpr std::size_t kWord = 8;
  static std::size_t words_of(void* block) { return static_cast<std::size_t*>(block)[-1]; }

  Arena arena_;
  std::array<void*, 160> free_{};  ///< Lists of released blocks, by size in words.
};

constinit thread_local ParseHeap* heap = nullptr;

void use_parse_heap() {
  thread_local ParseHeap own;
  heap = &own;
  static std::once_flag once;
  std::call_once(once, [] {
    ts_set_allocator([](std::size_t bytes) { return heap->allocate(bytes); },
                     [](std::size_t count, std::size_t bytes) {
                       return std::memset(heap->allocate(count * bytes), 0, count * bytes);
                     },
                     [](void* block, std::size_t bytes) { return heap->resize(block, bytes); },
                     [](void* block) { heap->release(block); });
  });
}

struct Vocabulary {
  std::vector<FlatSymbol> symbols;
  std::vector<SyntaxId> fields{0};
};

const Vocabulary& vocabulary_of(const TSLanguage* grammar) {
  thread_local std::map<const TSLanguage*, Vocabulary> known;
  Vocabulary& vocabulary = known[grammar];
  if (!vocabulary.symbols.empty()) return vocabulary;
  for (std::uint32_t symbol = 0; symbol < ts_language_symbol_count(grammar); ++symbol) {
    const std::string_view name = ts_language_symbol_name(grammar, symbol);
    const bool named = ts_language_symbol_type(grammar, symbol) == TSSymbolTypeRegular;
    vocabulary.symbols.push_back({syntax_id(name), named, named && name.ends_with("comment")});
  }
  vocabulary.symbols.push_back({"ERROR"_id, true, false});
  for (std::uint32_t field = 1; field <= ts_language_field_count(grammar); ++field)
    vocabulary.fields.push_back(syntax_id(ts_language_field_name_for_id(grammar, field)));
  return vocabulary;
}

/// The same grammar, with a dense parse table once enough text has come to repay making one.
const TSLanguage* fastest_form(const TSLanguage* grammar, std::size_t text_bytes) {
  struct Form {
    std::size_t parsed_bytes = 0;
    std::unique_ptr<std::byte[]> memory;
    const TSLanguage* dense = nullptr;
  };
  static std::mutex mutex;
  static std::map<const TSLanguage*, Form> forms;
  const std::lock_guard guard(mutex);
  Form& form = forms[grammar];
  const std::size_t table_bytes = pmm_dense_size(grammar);
  if (form.dense == nullptr && (form.parsed_bytes += text_bytes) > table_bytes / 8) {
    form.memory = std::make_unique_for_overwrite<std::byte[]>(table_bytes);
    form.dense = pmm_make_dense(grammar, form.memory.get());
  }
  return form.dense != nullptr ? form.dense : grammar;
}

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

std::size_t tree_bytes_for(std::string_view source) {
  return std::min(kBaseTreeBytes + kTreeBytesPerByte * source.size(), kMaxTreeBytes);
}

struct Budget {
  double seconds = 0;
  std::size_t bytes = 0;
  double start = 0;
  unsigned calls = 0;

  bool is_spent() {
    // Reading this clock is a system call, and most files are parsed before the first reading.
    if (++calls % 64 != 0) return false;
    if (start == 0) start = thread_seconds();
    return heap->size() > bytes || thread_seconds() - start > seconds;
  }
};

const TSTree* parse(const TSLanguage* grammar, std::string_view source) {
  const TSInput input{.payload = &source,
                      .read =
                          [](void* payload, std::uint32_t offset, TSPoint, std::uint32_t* size) {
                            const std::string_view text = *static_cast<std::string_view*>(payload);
                            *size = offset < text.size() ? text.size() - offset : 0;
                            return *size == 0 ? "" : text.data() + offset;
                          },
                      .encoding = TSInputEncodingUTF8};
  Budget budget{kBaseSeconds + kSecondsPerByte * static_cast<double>(source.size()), tree_bytes_for(source)};
  const TSParseOptions options{&budget,
                               [](TSParseState* state) { return static_cast<Budget*>(state->payload)->is_spent(); }};

  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, fastest_form(grammar, source.size()));
  const TSTree* tree = ts_parser_parse_with_options(parser, nullptr, input, options);
  ts_parser_delete(parser);
  return tree;
}

}  // namespace

Node Node::token(SyntaxId text) const {
  for (const Node child : all())
    if (child.is_token() && child.is(text)) return child;
  return {};
}

Node Node::last() const {
  Node found;
  for (const Node child : *this) found = child;
  return found;
}

Node Node::nth(std::size_t position) const {
  for (const Node child : *this)
    if (position-- == 0) return child;
  return {};
}

std::size_t Node::count() const {
  std::size_t total = 0;
  for ([[maybe_unused]] const Node child : *this) ++total;
  return total;
}

Node Node::next() const {
  const FlatNode* outer = flat_ - flat_->parent;
  return *Cursor<false>(flat_ + flat_->size, outer + outer->size, source_);
}

Node Node::previous() const {
  if (flat_->parent <= 1) return {};
  const FlatNode* outer = flat_ - flat_->parent;
  const FlatNode* sibling = flat_ - 1;
  while (sibling - sibling->parent != outer) sibling -= sibling->parent;
  return {sibling, source_};
}

std::string_view unquoted(std::string_view text) {
  const std::size_t open = text.find_first_of("\"'`<");
  if (open == std::string_view::npos) return text;
  const char quote = text[open];
  const std::size_t width = text.size() >= open + 6 && text[open + 1] == quote && text[open + 2] == quote ? 3 : 1;
  text = text.substr(open + width);
  return text.substr(0, text.find_last_of(quote == '<' ? '>' : quote) + 1 - width);
}

Syntax::Syntax(const TSLanguage* grammar, std::string_view source) : source_(source) {
  use_parse_heap();
  if (const TSTree* tree = parse(grammar, source)) {
    const Vocabulary& vocabulary = vocabulary_of(grammar);
    const TSNode top = ts_tree_root_node(tree);
    has_errors_ = ts_node_has_error(top);
    nodes_ = std::make_unique_for_overwrite<FlatNode[]>(ts_node_descendant_count(top));
    depth_ =
        pmm_flatten(tree, vocabulary.symbols.data(), vocabulary.symbols.size(), vocabulary.fields.data(), nodes_.get());
    outcome_ = depth_ == 0 ? Outcome::too_large : depth_ > kMaxSyntaxDepth ? Outcome::too_deep : Outcome::parsed;
    if (outcome_ == Outcome::parsed) size_ = nodes_[0].size;
  } else {
    outcome_ = heap->size() > tree_bytes_for(source) ? Outcome::too_large : Outcome::too_slow;
  }
  heap->reset();
}

Syntax::Syntax(const TSLanguage* grammar, std::string_view source, Node part, std::string_view suffix)
    : Syntax(grammar, std::string(part.text()).append(suffix)) {
  source_ = source;
  const Span whole = part.span();
  for (FlatNode& node : std::span(nodes_.get(), size_)) {
    node.start = std::min(node.start + whole.start, whole.end);
    node.end = std::min(node.end + whole.start, whole.end);
    node.line += part.line() - 1;
    node.end_line += part.line() - 1;
  }
}

std::vector<Span> Syntax::comments() const {
  std::vector<Span> found;
  for (std::size_t at = 0; at < size_; at += nodes_[at].comment != 0 ? nodes_[at].size : 1)
    if (nodes_[at].comment != 0) found.push_back({nodes_[at].start, nodes_[at].end});
  return found;
}

std::uint32_t Syntax::error_line() const {
  if (!has_errors_) return 0;
  for (const FlatNode& node : nodes())
    if (node.broken != 0) return node.line;
  return 1;
}

}  // namespace pmm
