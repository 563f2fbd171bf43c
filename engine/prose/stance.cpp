#include "engine/prose/stance.hpp"

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// The bytes that count on each side of a mention, and of a heading or a list's introduction.
constexpr std::uint32_t kContext = 200;
constexpr std::uint32_t kLeadBytes = 1000;

/// The patterns run on bytes, in lower case: that is far quicker to compile than Unicode, and needs no valid UTF-8.
class Wording {
 public:
  explicit Wording(const std::string& pattern) : pattern_(pattern, Pattern::bytes) {}
  bool is_in(std::string_view text) const { return pattern_.occurs_in(lower(text)); }

 private:
  Pattern pattern_;
};

constexpr const char* kGone =
    "((removed|deleted|dropped|retired|renamed|replaced|superseded|obsolete|gone)"
    "( *$| *[^a-z ]| (in|from|by|with|to|as|on|at|and|since|after|because|for|when|entirely|long|last|during)\\b)|"
    "(is )?no longer (exists?|used|needed)|(does not|doesn't) exist|"
    "supprimé|eliminado|removido|entfernt|gelöscht|удален|удалён|削除|廃止|삭제|제거|"
    "已(被|经)?(删除|刪除|移除|废弃|廢棄|弃用|重命名|改名|替换|合并|下线)|不再|不存在)";
/// Other members of a list that the mention is in.
constexpr const char* kListed = "(`[^`]*`(,|/|、|，| |\\*|and|or|和)*)*";

/// "Removed `x`", "instead of `x`", "the former `x`".
bool is_disowned_before(std::string_view before) {
  static const Wording wording(
      std::string("(\\b(removed|deleted|dropped|retired|replaced|replaces|supersedes|formerly|previously|former|"
                  "(renamed|moved|migrated|extracted|split) from|renamed|used to be( called)?|no|no more|"
                  "no longer (uses?|has|have|needs?))( the)?( old| legacy| unused| deprecated)?( \\w+:)?|"
                  "(删除|刪除|移除|废弃|弃用|取代|替代|原名|原为|旧的?)(了|字段|文件|函数|的)?)(:|：| |\\*|\\()*") +
      kListed + "`*$");
  return wording.is_in(before);
}

/// "`x` was removed", "`x` (deleted)".
bool is_disowned_after(std::string_view after) {
  static const Wording wording(std::string("^`*(,|/|、| |and|or)*") + kListed +
                               "( |\\*|\\(|\\[|\\||-|—|–|:|：|（|，|,)*(\\w+ )?"
                               "((was|were|has been|have been|is now|are now|got) )?" +
                               kGone);
  // "`x` is removed on exit" and "`x` gets replaced" describe what happens at run time.
  static const Wording habitual("^`* (is|are|gets?|be) (removed|deleted|dropped|renamed|replaced) [a-z]");
  return wording.is_in(after) && !habitual.is_in(after);
}

/// "Never use `x`." forbids the name itself, where "never use `x` without a lock" relies on it.
bool is_forbidden(std::string_view before, std::string_view after) {
  static const Wording ban(std::string("(\\b(never|not|don't|avoid|stop) (use|using|import|create|recreate|add|"
                                       "reintroduce)|\\bavoid|(禁止|不要|不得|避免)再?(使用|用))( |\\*|:|：)*") +
                           kListed + "`*$");
  static const Wording outright("^`*\\**( *$|[.,;:)!]|。|，|；| (anywhere|any ?more|again|or|and|-|—|\\())");
  return ban.is_in(before) && outright.is_in(after);
}

bool is_crossed_out(std::string_view before) {
  static const Wording wording("(❌|✗|✘|🚫|⛔)(\xEF\xB8\x8F| |\\*|`)*$");
  return wording.is_in(before);
}

bool speaks_of_change(std::string_view text) {
  static const Wording wording(
      "\\b(remov|delet|dropp|retir|renam|replac|supersed|obsolete|deprecat|legacy|old\\b|former|previous|earlier|"
      "originally|no longer|used to\\b|migrated|moved|merged|consolidated|extracted|was\\b|were\\b|gone\\b|dead\\b|"
      "reintroduc|changelog|recent changes|anti-?pattern)|❌|✗|🚫|"
      "删除|刪除|移除|废弃|弃用|重命名|改名|取代|替代|替换|旧|不再|历史|削除|廃止|삭제|제거");
  return wording.is_in(text);
}

/// "…, not `x`", "such as `x`": words that cast doubt only on what follows them closely.
bool is_hedged(std::string_view before) {
  static const Wording wording(
      std::string(
          "(\\b(instead of|rather than|never|avoid|don't|not|no|e\\.g\\.|example|such as|like)\\b|禁止|不要|例如)"
          "[^`.;]{0,30}") +
      kListed + "`*$");
  return wording.is_in(before);
}

bool heads_removals(std::string_view heading) {
  static const Wording wording("^\\W*((recently )?(removed|deleted)\\b|已(删除|移除|废弃))");
  return wording.is_in(heading);
}

/// The heading above a block, and the line that introduces its list.
std::vector<Block> leads_of(std::span<const Block> blocks, std::size_t index) {
  constexpr std::size_t kMaxBlocks = 100;
  std::vector<Block> leads;
  const Block& own = blocks[index];
  bool in_list = own.form == Block::Form::item;
  for (std::size_t at = index; at-- > 0 && index - at < kMaxBlocks;) {
    const Block& block = blocks[at];
    const bool heading = block.form == Block::Form::heading;
    if (heading || (in_list && block.level < own.level)) leads.push_back(block);
    in_list = in_list && block.level >= own.level;
    if (heading) break;
  }
  for (Block& lead : leads) lead.span.end = std::min(lead.span.end, lead.span.start + kLeadBytes);
  return leads;
}

}  // namespace

Stance stance_on(const Mention& mention, std::string_view source, std::span<const Block> blocks) {
  if (mention.is(Mention::disowned)) return Stance::disowned;
  const Block& block = blocks[mention.block];
  const std::uint32_t reach = std::min(kContext, mention.span.start - block.span.start);
  std::string_view before = Span{mention.span.start - reach, mention.span.start}.in(source);
  std::string_view after = Span{mention.span.end, block.span.end}.in(source).substr(0, kContext);
  if (block.form == Block::Form::code) {
    after = after.substr(0, after.find('\n'));
    after = after.substr(std::min(after.find_first_not_of(" #/"), after.size()));
    return is_disowned_after(after) ? Stance::disowned : Stance::asserted;
  }

  const std::string left = one_line(before) + (before.ends_with(' ') ? " " : "");
  const std::string right = (after.starts_with(' ') ? " " : "") + one_line(after);
  if (is_crossed_out(left) || is_disowned_before(left) || is_disowned_after(right) || is_forbidden(left, right))
    return Stance::disowned;
  const std::size_t stop = left.rfind(". ");
  bool doubtful = is_hedged(left) || speaks_of_change(left.substr(stop == std::string::npos ? 0 : stop)) ||
                  speaks_of_change(right.substr(0, right.find(". ")));
  for (const Block& lead : leads_of(blocks, mention.block)) {
    const std::string text = lead.text(source);
    if (heads_removals(text)) return Stance::disowned;
    doubtful = doubtful || speaks_of_change(text);
  }
  return doubtful ? Stance::doubtful : Stance::asserted;
}

}  // namespace pmm
