#include "workflow/capture/signals.hpp"

#include <array>
#include <span>
#include <vector>

#include "support/ascii.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// People write before and after what they paste.
constexpr std::size_t kEdgeBytes = 1500;

/// A clause carries the signal if it matches `pattern` but not `unless`.
/// Clauses are in lower case, with ASCII punctuation.
struct Phrasing {
  Signal signal;
  const char* pattern;
  const char* unless = nullptr;
};

constexpr std::array kEnglish{
    Phrasing{
        Signal::request,
        R"(^(remember|memori[sz]e)\b|\b(please|you to|can you|could you|you should|and) remember\b)"
        R"(|^(make|take|keep) a note (that|of this|of that|for)|^note (this|that) down|^note for (the future|future|later|next time))"
        R"(|\b(save|add|put|store|commit|write|keep|record) (this|that|it) (down )?(to|in|into) (your |the |project )*(memory|notes)\b)"
        R"(|^(don'?t|do not|never) forget( that|:)|^for future (reference|sessions))",
        R"(remember[ -](me|when|how|what|where|why|which|if|whether)\b|remember to [^an]|remember to (add|ask|note)\b)"
        R"(|^remember the (last|selected|user's|scroll|previous)|\bmemory (cache|store|buffer|map))"},
    Phrasing{
        Signal::preference,
        R"(\bi (always |generally |usually |personally |strongly |much |really )?prefer\b|\bmy (personal )?preference\b)"
        R"(|\bi (always|never) (want|use|like)\b|\bi (like|love|hate|dislike|don'?t like) (it )?when you\b|^call me [a-z]+$)"
        R"(|\b(always|only) (answer|reply|respond|talk|speak|write) (to me )?in\b)"},
    Phrasing{
        Signal::correction,
        R"(^(no|nope|nah)[,!:-] ?.{8}|^(wrong|incorrect|not quite|not like that|correction)( [a-z]+)?([,!:-]|$))"
        R"(|\b(that|this)('?s| is| was) (just |totally |completely )?(wrong|incorrect|backwards|the wrong|not (right|correct|true|how|what|the way|where))\b)"
        R"(|\bi('ve| have)? (already |just )?(told you|said (not|to|no|never|don'?t|use))\b|\bhow many times\b.*\btell\b)"
        R"(|\byou('re| are) (wrong|mistaken|not supposed|using the wrong)\b)"
        R"(|\byou (should(n'?t| not| never)? have|should(n'?t| not)|were(n'?t)? supposed|keep [a-z]+ing|misunderstood|got (it|that) wrong|used the wrong|must not|can'?t (just|use|call))\b)"
        R"(|^stop [a-z]{2,}ing\b|\b(you('re)?|should|must) [^,]*, not\b)"
        R"(|^actually,? (we|our|it|that|the|this)\b|^(don'?t|do not) .* (again|any ?more)\b|^next time\b)"
        R"(|\bwe (use|call|run|keep|store|deploy)\b.*(, not| instead of| rather than)\b|^use .*, (not|never) )",
        R"(^no[,!:-] ?(thanks|thank you|that'?s (all|fine|ok|it)|it'?s (fine|ok)|go ahead|nothing|worries|need|leave it|skip)|^stop (every|any)thing)"},
    Phrasing{
        Signal::decision,
        R"(\b(we|i|team)('ve| have| has)? (just |finally |all )?(decided|agreed|settled on|opted|chose|chosen|picked)\b)"
        R"(|\b(let'?s|we('ll| will| should)) (just )?(go with|stick (with|to)|standardi[sz]e|settle on|adopt)\b)"
        R"(|\bwe('re| are) (now )?(going with|sticking|switching|moving (to|off|away)|migrating|dropping|standardi[sz]ing|deprecating|not going to)\b)"
        R"(|\bwe('ll| will) (be )?(use|using|keep|drop|not|never|only|always)\b|\bwe (no longer|switched|moved (to|off|away))\b)"
        R"(|^(final |new )?decision[:,]|\b(the|our) decision (is|was)\b|\bit('s| was| is| has been) decided\b)"
        R"(|\b(from now on|going forward|from here on|henceforth|from today)\b|^in (the )?future\b)"},
    Phrasing{
        Signal::constraint,
        R"((^|, |- |: |\bso |\bbut )(never|always|don'?t ever|do not ever) [a-z]+\b|\b(must|should|can|may) (never|always)\b)"
        R"(|\bmust (not|only|stay|remain|go through)\b|\bmustn'?t\b|\bunder no circumstances\b|\boff[ -]limits\b)"
        R"(|\bwe (never|always|only (use|support|deploy|ship|allow))\b|\bwe (don'?t|do not|can'?t|cannot) (use|allow|support|commit|push|touch|upgrade|change|store|mock)\b)"
        R"(|\bwe (have|need) to (support|stay|keep|remain)\b|\b(is|are|'re)( not|n'?t| never) (allowed|permitted)\b|\b(is|are) (forbidden|banned|prohibited|mandatory)\b)"
        R"(|\b(our|the team'?s?|house|company) (rule|convention|policy|standard) (is|here)\b|^(new |one |the )?(rule|constraint|convention|policy|gotcha|heads[ -]up)( is|:|,))"
        R"(|^(all|every|any|each) [^,]+ (must|has to|have to)\b|\b(must|has to|have to)\b.*\b(because|otherwise|or else|or (it|the|they))\b)"
        R"(|^(don'?t|do not|avoid) .*(\bbecause\b|\botherwise\b|[,:-] (it|they|that)('s|'re| is| are| will| breaks?)\b)|\b(keep|bear) in mind\b)",
        R"(never ?mind|\bnever (seen|heard|had|used|got)\b|\b(always|never) (returns|fails|gets|shows|fires|runs)\b|\b(error|warning|exception)\b.*:)"},
};

constexpr std::array kChinese{
    Phrasing{Signal::request,
             "记住|记一下|记下来|记下这|帮我记|请记|牢记|记着|(记|存|写|加)(到|进|入).{0,4}(记忆|备忘)",
             "记住(密码|我\\b|我的登录|登录|账号|用户|上次)|(没|不|能)记住|记住.*(功能|选项|按钮)"},
    Phrasing{Signal::preference,
             "我(个人|比较|更|一般|通常|一直|还是)*(喜欢|偏好|偏爱|习惯|倾向|不喜欢|讨厌)|我的(偏好|习惯)|^(请)?叫我"},
    Phrasing{Signal::correction,
             "^(不对|不是的?,|错了|不不|不行,)|(这样?|那样?|你)(做|写|改|理解|搞|弄|说|用)?(得|的)?(是)?(不对|错了|"
             "反了)|不是这样|不是这个意思"
             "|我(之前|刚才|已经|都|不是)+说(过|了)|(说|讲)(过|了)(多少|几|很多)(次|遍)|跟你说过|(别|不要)再|你(又|"
             "不应该|不该)|纠正一下|更正"
             "|^(应该)?用.+(而不是|,不是|,不要用|,别用)|下次(要|别|不要|记得|先)"},
    Phrasing{
        Signal::decision,
        "(我们?|团队|大家|已经?|最终|最后|^)(决定|敲定|商定|约定|定了|确定(用|使用|采用))|就这么定|定下来"
        "|(以后|今后|往后|从现在(开始|起)|从今)[^,]*,?[^,]*(都|一律|统一|不要|别|不再|只|必须|要|请|用)|(我们|项目|"
        "团队).{0,4}(改用|统一|不再|弃用|只用|不用|采用)",
        "(完成|成功|结束|登录|点击|启动|加载|提交|改完|做完|升级)了?以后"},
    Phrasing{Signal::constraint,
             "(永远|绝对|千万|一律|任何时候|任何情况下?)都?(不|别|要|必须|用|走)|禁止|严禁|不允许|不准|不得[^不已]|"
             "务必|一定不"
             "|(所有|任何|每次|每个|凡是)[^,]*(必须|都要|都得|只能)|(必须|不能|不要|只能|别).+(否则|不然|因为|"
             "会导致)|必须(先|通过|走|保持|兼容|使用|用)"
             "|(规范|规定|约定|原则|规矩)(是|:)",
             "(报错|提示|错误|显示)|禁止(按钮|点击|滚动|用户)|不准确"},
};

/// A language's phrasings, compiled.
class Phrasebook {
 public:
  explicit Phrasebook(std::span<const Phrasing> phrasings) : phrasings_(phrasings) {
    for (const Phrasing& phrasing : phrasings) patterns_.emplace_back(phrasing.pattern);
  }

  Signal signal_of(const std::string& clause) const {
    for (std::size_t index = 0; index < phrasings_.size(); ++index) {
      const Phrasing& phrasing = phrasings_[index];
      if (patterns_[index].occurs_in(clause) &&
          (phrasing.unless == nullptr || !Pattern(phrasing.unless).occurs_in(clause)))
        return phrasing.signal;
    }
    return Signal::none;
  }

 private:
  std::span<const Phrasing> phrasings_;
  std::vector<Pattern> patterns_;
};

/// The user's own prose: no fenced, indented or quoted lines.
std::string prose_of(std::string_view prompt) {
  std::string prose;
  bool fenced = false;
  for (const std::string_view line : lines_of(prompt)) {
    const bool fence = trim(line).starts_with("```");
    fenced ^= fence;
    if (!fenced && !fence && !line.starts_with("    ") && !line.starts_with('\t') && !line.starts_with('>'))
      prose.append(line).append("\n");
  }
  if (prose.size() > 2 * kEdgeBytes) prose.replace(kEdgeBytes, prose.size() - 2 * kEdgeBytes, "\n");
  return prose;
}

/// In lower case, with ASCII punctuation, and with `_` for what stands in backticks or double quotes.
std::string normalised(std::string_view prose) {
  constexpr std::pair<std::string_view, std::string_view> kPunctuation[] = {
      {"’", "'"},  {"“", "\""}, {"”", "\""},  {"「", "\""}, {"」", "\""}, {"—", "-"},   {"–", "-"},
      {"，", ","}, {"：", ":"}, {"。", "\n"}, {"；", "\n"}, {"！", "\n"}, {"？", "?\n"}};
  std::string text = lower(prose);
  for (const auto& [mark, plain] : kPunctuation)
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) text.replace(at, mark.size(), plain);
  for (std::size_t at = 0; (at = text.find_first_of("`\"", at)) != std::string::npos; ++at) {
    const std::size_t end = text.find_first_of(std::string{text[at], '\n'}, at + 1);
    if (end != std::string::npos && text[end] != '\n') text.replace(at, end + 1 - at, "_");
  }
  return text;
}

std::string_view without_lead_in(std::string_view clause) {
  for (const std::string_view word :
       {"-",     "*",    ",",    "ok,", "okay,",   "ok ",   "oh,", "oh ", "hey,",       "wait,",      "also ",
        "also,", "and ", "but ", "so ", "please ", "just ", "btw", "fyi", "by the way", "important:", "note:"})
    if (clause.starts_with(word)) return without_lead_in(trim(clause.substr(word.size())));
  return clause;
}

std::vector<std::string> clauses_of(std::string_view text) {
  std::vector<std::string> clauses;
  for (std::size_t start = 0, at = 0; at < text.size(); ++at) {
    const bool stops =
        is_any_of(text[at], ".!?;") && (at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '\n');
    if (!stops && text[at] != '\n') continue;
    const std::string_view clause = without_lead_in(trim(text.substr(start, at - start + (text[at] == '?' ? 1 : 0))));
    if (!clause.empty()) clauses.emplace_back(clause);
    start = at + 1;
  }
  return clauses;
}

bool is_question(std::string_view clause) {
  return starts_with_any(clause,
                         {"why ", "what ", "how do", "how can", "how does", "should ", "is ", "does ", "do you "}) ||
         ends_with_any(clause, {"?", "吗"}) || contains_any(clause, {"为什么", "是不是", "对不对"});
}

/// In UTF-8, the common Chinese characters start with these bytes.
bool has_chinese(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0xE4 && byte <= 0xE9; });
}

Signal signal_of(const std::string& clause) {
  static const Phrasebook english(kEnglish);
  Signal signal = english.signal_of(clause);
  if (has_chinese(clause)) {
    static const Phrasebook chinese(kChinese);
    signal = std::max(signal, chinese.signal_of(clause));
  }
  // "Can you remember that…?" asks for something, unlike "Should we never retry?".
  const bool polite = signal == Signal::request && (clause.contains(" you remember that") || clause.contains("帮我记"));
  return is_question(clause) && !(polite && !clause.starts_with("do ")) ? Signal::none : signal;
}

}  // namespace

std::string_view to_string(Signal signal) {
  constexpr std::string_view kNames[] = {"", "constraint", "decision", "correction", "preference", "request"};
  return kNames[static_cast<std::size_t>(signal)];
}

Signal signal_in(std::string_view prompt) {
  const std::string_view first_word = prompt.substr(0, prompt.find_first_of(" \n"));
  if (first_word.starts_with('/') && first_word.rfind('/') == 0) return Signal::none;
  Signal strongest = Signal::none;
  for (const std::string& clause : clauses_of(normalised(prose_of(prompt))))
    strongest = std::max(strongest, signal_of(clause));
  return strongest;
}

}  // namespace pmm
