// A syntax tree as one array, which is far cheaper to move around in than tree-sitter's own.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/flatten.h"
#include "engine/outline.hpp"

struct TSLanguage;

namespace pmm {

/// A node type or field name, hashed so that adapters can `switch` on it: `case "call"_id`.
using SyntaxId = std::uint32_t;

constexpr SyntaxId syntax_id(std::string_view name) {
  SyntaxId hash = 2166136261U;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash;
}

consteval SyntaxId operator""_id(const char* name, std::size_t size) { return syntax_id({name, size}); }

/// A node, or none. None has no type, text or children, so a chain like `node["a"_id]["b"_id]` needs no checks.
/// A keyword or punctuation mark is a token: its type is its text, and only `token`, `[]` and `all` see it.
class Node {
 public:
  Node() = default;
  Node(const FlatNode* flat, const char* source) : flat_(flat), source_(source) {}

  explicit operator bool() const { return flat_ != &kNone; }
  bool operator==(const Node& other) const { return flat_ == other.flat_; }

  SyntaxId type() const { return flat_->type; }
  /// The field that it fills in its parent, or 0.
  SyntaxId field() const { return flat_->field; }
  template <class... Ids>
  bool is(Ids... types) const {
    return ((flat_->type == types) || ...);
  }
  bool is_token() const { return flat_->named == 0; }
  bool is_comment() const { return flat_->comment != 0; }
  std::string_view text() const { return {source_ + flat_->start, flat_->end - flat_->start}; }
  Span span() const { return {flat_->start, flat_->end}; }
  std::uint32_t line() const { return flat_->line; }
  std::uint32_t end_line() const { return flat_->end_line; }

  template <bool kEverything>
  class Cursor {
   public:
    Cursor(const FlatNode* at, const FlatNode* end, const char* source) : at_(at), end_(end), source_(source) {
      settle();
    }
    Node operator*() const { return at_ < end_ ? Node(at_, source_) : Node(); }
    Cursor& operator++() {
      at_ += at_->size;
      settle();
      return *this;
    }
    bool operator!=(std::nullptr_t) const { return at_ < end_; }
    Cursor begin() const { return *this; }
    std::nullptr_t end() const { return nullptr; }

   private:
    void settle() {
      while (!kEverything && at_ < end_ && (at_->named == 0 || at_->comment != 0)) at_ += at_->size;
    }
    const FlatNode* at_;
    const FlatNode* end_;
    const char* source_;
  };

  /// `for (Node child : node)` goes over the children that are neither tokens nor comments.
  Cursor<false> begin() const { return {flat_ + 1, flat_ + flat_->size, source_}; }
  std::nullptr_t end() const { return nullptr; }
  /// Every child, tokens and comments included.
  Cursor<true> all() const { return {flat_ + 1, flat_ + flat_->size, source_}; }

  /// The first child in that field.
  Node operator[](SyntaxId field) const {
    for (const Node child : all())
      if (child.field() == field) return child;
    return {};
  }
  /// The first child of one of the types.
  template <class... Ids>
  Node child(Ids... types) const {
    for (const Node candidate : *this)
      if (candidate.is(types...)) return candidate;
    return {};
  }
  Node token(SyntaxId text) const;
  Node first() const { return *begin(); }
  Node last() const;
  Node nth(std::size_t position) const;
  std::size_t count() const;

  Node parent() const { return flat_->parent == 0 ? Node() : Node(flat_ - flat_->parent, source_); }
  /// The next sibling that is neither a token nor a comment.
  Node next() const;
  /// The sibling just before this node, which may be a token or a comment.
  Node previous() const;

 private:
  static constexpr FlatNode kNone{.size = 1};

  const FlatNode* flat_ = &kNone;
  const char* source_ = "";
};

/// The text of a string literal without its quotes and prefix.
std::string_view unquoted(std::string_view text);
inline std::string_view unquoted(Node literal) { return unquoted(literal.text()); }

/// Deeper trees are not walked. Generated code reaches a few thousand levels.
constexpr std::uint32_t kMaxSyntaxDepth = 20'000;

/// Valid as long as the source text is.
class Syntax {
 public:
  enum class Outcome { parsed, too_large, too_slow, too_deep };

  /// Gives up, with an empty tree, on input that would take more time or memory than real code does.
  Syntax(const TSLanguage* grammar, std::string_view source);

  /// Parses one node's text again, followed by `suffix`. The result has the offsets and lines of `source`.
  Syntax(const TSLanguage* grammar, std::string_view source, Node part, std::string_view suffix);

  Outcome outcome() const { return outcome_; }
  Node root() const { return size_ == 0 ? Node() : Node(nodes_.get(), source_.data()); }
  std::string_view source() const { return source_; }
  std::span<const FlatNode> nodes() const { return {nodes_.get(), size_}; }
  std::uint32_t depth() const { return depth_; }
  /// The line of the first syntax error, or 0.
  std::uint32_t error_line() const;
  /// In source order.
  std::vector<Span> comments() const;

 private:
  std::string_view source_;
  std::unique_ptr<FlatNode[]> nodes_;
  std::size_t size_ = 0;
  std::uint32_t depth_ = 0;
  bool has_errors_ = false;
  Outcome outcome_ = Outcome::parsed;
};

}  // namespace pmm
