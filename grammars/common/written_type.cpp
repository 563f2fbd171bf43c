#include "grammars/common/written_type.hpp"

#include <algorithm>

namespace pmm {
namespace {

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  WrittenChoices choices(int depth) {
    constexpr int kMaxDepth = 16;
    WrittenChoices all;
    if (depth > kMaxDepth) return all;
    do {
      WrittenChoices next = take("(") ? choices(depth + 1) : WrittenChoices{named(depth)};
      take(")");
      while (take("[]"))
        for (WrittenType& type : next) ++type.array_levels;
      all.append_range(next);
    } while (take("|") || take("&"));
    return all;
  }

 private:
  WrittenType named(int depth) {
    WrittenType type;
    do {
      skip_marks();
      std::size_t size = std::min(rest_.find_first_of(" \t\r\n.,[]<>()|&'\"={}"), rest_.size());
      if (size > 0 && rest_.substr(size).starts_with('(')) size = std::min(rest_.find(')'), rest_.size() - 1) + 1;
      if (size > 0) type.path.push_back(rest_.substr(0, size));
      rest_.remove_prefix(size);
    } while (take("."));
    if (rest_.starts_with("[]") || !(take("<") || take("["))) return type;
    do {
      type.arguments.push_back(choices(depth + 1));
    } while (take(","));
    if (!take(">")) take("]");
    return type;
  }

  void skip_marks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n?!'\""), rest_.size())); }

  bool take(std::string_view token) {
    skip_marks();
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  std::string_view rest_;
};

}  // namespace

WrittenChoices parse_written_type(std::string_view text) { return Reader(text).choices(0); }

}  // namespace pmm
