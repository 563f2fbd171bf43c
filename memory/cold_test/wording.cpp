#include "memory/cold_test/wording.hpp"

#include <algorithm>

#include "support/embedded.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm::cold {

using namespace search;

namespace {

int count(std::string_view text, const Pattern& pattern) { return static_cast<int>(pattern.find_all(text).size()); }

/// In lower case, with plain apostrophes, and with `_` for each span of code, whose words are not the writer's.
std::string prose_of(std::string_view text) {
  static const Pattern kCode("`[^`]*`");
  std::string prose = kCode.replace_all(lower(text), "_");
  for (std::size_t at = 0; (at = prose.find("’", at)) != std::string::npos;) prose.replace(at, 3, "'");
  return prose;
}

/// How sentences start when they report on work, with the worker left out or in the first person.
const Pattern& report_opening() {
  static const Pattern kPattern(
      R"(^(?:(?:i|we)(?:'ve| have)? )?(?:just |finally |already |also )?(?:fixed|finished|added|renamed|pushed|merged|rebased)"
      R"(|bumped|tracked|spent|started|opened|refactored|updated|cleaned|removed|reverted|wrote|rewrote|ran|re-?ran|got|left)"
      R"(|implemented|resolved|debugged|patched|reproduced|stashed|drafted|committed|sent|squashed|moved|paused|stopped)"
      R"(|split|completed|addressed|investigated|narrowed|chased|ported|converted|replaced|deleted|commented|looked|asked) )"
      R"(|^(?:i'm |i am |we're |we are )?(?:currently|still|now) \w+ing\b|^(?:i'm|i am) \w+ing\b)"
      R"(|^(?:working on|looking (?:into|at)|investigating|debugging|bisecting|trying to|waiting (?:on|for)|blocked (?:on|by))\b)"
      R"(|^(?:todo|wip|status|progress|next|plan|remaining|done|in progress|tomorrow|today|session \w+)(?: \w+)?\s*[:,])"
      R"(|^(?:will|need to|still need|about to|going to|done with|left off|picking up|next (?:i|we|step|task|up))\b)"
      R"(|^(?:我们?)?(?:刚刚?|正在|已经?(?:修|完成|提交|合并|把)|接下来|下一步|待办|今天|明天|昨天|目前进度|先把|修好|修复了))");
  return kPattern;
}

/// Phrases that tie a text to one moment of one person's work.
const Pattern& strong_moment() {
  static const Pattern kPattern(
      R"(\b(?:half\s?way|(?:almost|nearly|mostly) (?:done|finished|there|ready)|moving on|part\s?way|mid-?way|in the middle of \w+ing|work in progress|next up|next steps?|next session|left to do)"
      R"(|pick (?:it|this|that) (?:back )?up|(?:after|before) (?:lunch|standup|the weekend)|this (?:morning|afternoon|evening|session))"
      R"(|tonight|tomorrow|just now|(?:my|the current) (?:\w+ )?(?:branch|fork|checkout|working (?:tree|copy)|pr|patch|stash))"
      R"(|i'll|i will|(?:i |, )haven't|(?:is|are) down to \d+|i still|(?:green|passing|passes|pass|works|clean) (?:again|now)|now (?:pass(?:es)?|green))"
      R"(|(?:sorted|fixed|resolved|done|gone) now|(?:is|are) (?:now )?(?:green|red)|\d+ (?:of|out of) \d+ (?:\w+ )?(?:done|pass|fail))"
      R"(|(?:waiting (?:on|for)|awaiting|ready for|up for|in|needs) (?:\w+ ){0,3}(?:review(?:ers?)?|ci|approval|rebase|merge)\b)"
      R"(|not (?:\w+ ){1,2}yet|(?:\d+|two|three|four|five|few) (?:\w+ ){0,2}(?:left|to go|remain(?:ing)?)\b(?:[.,;]|$)|uncommitted)\b)"
      R"(|还剩|还差|跑通了|修好了|改完了?|做到一半|到一半|已经?提交|已经?推送|等 ?(?:ci|review|评审|合并)|还没(?:来得及|跑|测|写|改|提|验证))"
      R"(|明天|下午|今晚|下班前|回头再|稍后|我的分支|测试(?:都|已经?)?通过了)");
  return kPattern;
}

/// Phrases that lasting facts use too, so that it takes two.
const Pattern& weak_moment() {
  static const Pattern kPattern(
      R"(\b(?:today|yesterday|this (?:week|sprint)|last night|right now|at the moment|for now|so far|currently|still|yet|locally)"
      R"(|(?:on|by|until) (?:mon|tues|wednes|thurs|fri)day|my|i|th(?:e|is) (?:pr|branch|patch)|pr #?\d+|draft|rebase|re-?run|ci run|failing|(?:is|are) (?:\w+ )?(?:running|failing)|probably|typo|pushed|will|later)\b)"
      R"(|今天|昨天|本周|这周|目前|暂时|还没|还在|本地|刚|继续|待)");
  return kPattern;
}

/// Phrases that state a rule, a habit or a lesson.
const Pattern& lasting() {
  static const Pattern kPattern(
      R"(\b(?:never|always|must|whenever|every|each|any (?:time|new)|from now on|for good|as long as|do not|don't|may not|cannot)"
      R"(|has to|have to|once and|twice|stays|decided|agreed|on purpose|policy|requires?|lesson|in future|otherwise|or else|so (?:keep|use|avoid|only))\b)"
      R"(|必须|不能|不要|不得|禁止|一律|永远|每次|以后|今后|决定|约定|规定|要求|否则|教训)");
  return kPattern;
}

int outside_words(const Candidate& candidate) {
  return static_cast<int>(std::ranges::count_if(candidate.keywords, [](const Keyword& keyword) {
    return keyword.level == Register::outside && !keyword.repeated;
  }));
}

struct Commonplace {
  bool is_maxim = false;        ///< The keywords hold every word of a line of `maxims.txt`.
  bool names_own_code = false;  ///< Code of the project that is not, like `hashCode`, in the maxims.
  int own_words = 0;            ///< Those that neither it nor the lexicon knows.
};

Commonplace compare_with_maxims(const Candidate& candidate) {
  std::vector<Term> said;
  for (const Keyword& keyword : candidate.keywords)
    for (const Phrasing& phrasing : keyword.phrasings) said.append_range(phrasing.terms);
  std::ranges::sort(said);

  Commonplace found;
  const std::string_view maxims = embedded("templates/lexicon/maxims.txt");
  for (const std::string_view line : lines_of(maxims)) {
    const std::vector<Term> terms = line.starts_with('#') ? std::vector<Term>() : sorted_terms(line);
    found.is_maxim |= !terms.empty() && std::includes(said.begin(), said.end(), terms.begin(), terms.end());
  }
  const std::vector<Term> known = sorted_terms(maxims);
  float own = 0;
  for (const Keyword& keyword : candidate.keywords)
    if (keyword.level == Register::unlisted && !keyword.repeated && strength_in(keyword, known) == 0)
      own += keyword.share;
  found.own_words = static_cast<int>(own);
  found.names_own_code = std::ranges::any_of(candidate.names, [&](const Name& name) {
    return name.is_marked && (parts_of(name.text).size() < 2 || !maxims.contains(lower(name.text)));
  });
  return found;
}

}  // namespace

std::optional<Reason> find_transient(const Candidate& candidate) {
  constexpr int kStrong = 2;
  int score = -outside_words(candidate) / 2;
  std::string_view telling;
  int most = 0;
  for (const std::string_view sentence : candidate.sentences) {
    const std::string prose = prose_of(sentence);
    const int moments =
        kStrong * (count(prose, report_opening()) + count(prose, strong_moment())) + count(prose, weak_moment());
    score += moments - kStrong * count(prose, lasting());
    if (moments > most) std::tie(most, telling) = std::pair(moments, sentence);
  }
  if (score < kStrong) return std::nullopt;
  return Reason{.ground = Ground::transient,
                .quote = one_line(telling),
                .message = "it reports on work in hand, and will not matter again"};
}

std::optional<Reason> find_generic(const Candidate& candidate) {
  static const Pattern kAdvice(
      R"((?:^|[,.:;] |, (?:so|and) )(?:always|never|prefer|avoid|use|keep|write|don't|do not|make|remember|favou?r|validate|check|handle|close|add)"
      R"(|give|pin|run|set|put|name|be|test|measure|profile|document|follow|store|catch|wrap)\b)"
      R"(|\b(?:should(?:n't)?|must|you|ought|better|best|easier|harder|good|bad|important|helps?)\b|应该|应当|尽量|不要|避免|最好|记得|要|别)");
  static const Pattern kUniversal(
      R"(\b(?:(?:good|best|bad) (?:practice|idea|habit)|in general|generally|rule of thumb|maintainab\w+|readab\w+)"
      R"(|(?:easy|easier|hard|harder) to (?:read|review|maintain|test|understand|debug|reason))"
      R"(|in (?:modern )?(?:python|go|rust|java|javascript|typescript|ruby|php|swift|kotlin|c|c\+\+|c#|bash|sql)(?:[,.]| code| to )))"
      R"(|最佳实践|好习惯|可维护|可读性|一般来说)");
  static const Pattern kParticular(
      R"(\b(?:we|our|us|here|this (?:repo|project|code)\w*|tried)\b|\d\d|我们|这里|本项目)");

  const std::string prose = prose_of(candidate.text);
  if (!kAdvice.occurs_in(prose) || kParticular.occurs_in(prose)) return std::nullopt;

  const Commonplace commonplace = compare_with_maxims(candidate);
  if (commonplace.names_own_code) return std::nullopt;
  // Each sign that the advice is universal outweighs one that it is not. Advice for all has few definite articles.
  static const Pattern kDefinite(R"(\bthe\b)");
  const int universal = (commonplace.is_maxim ? 1 : 0) + count(prose, kUniversal);
  if (universal <= outside_words(candidate) + commonplace.own_words / 3 + count(prose, kDefinite) / 2)
    return std::nullopt;
  return Reason{.ground = Ground::generic,
                .quote = one_line(candidate.sentences.front()),
                .message = "it is advice that holds for any project"};
}

bool states_lesson(std::string_view text) {
  static const Pattern kPattern(
      R"((?:^|[.:;] )(?:never|do not|don't|always|avoid|leave)\b|\b(?:(?:but|and|can|should|we) never|must|ha(?:s|ve) to|may not|not to be|going to be|on purpose|to us|for us)"
      R"(|we (?:\w+ )?(?:decided|agreed|tried|rely|may|plan|want|avoid|chose|accept|don't|do not|never|stopped|ran|learned|hit|lost))\b)"
      R"(|必须|不能|不要|不得|禁止|决定|约定)");
  return kPattern.occurs_in(prose_of(text));
}

bool speaks_as_insider(const Candidate& candidate) {
  static const Pattern kPattern(R"(\b(?:our|us|their|here|can't|cannot)\b|我们|对方)");
  return outside_words(candidate) > 0 || kPattern.occurs_in(prose_of(candidate.text));
}

bool is_correction(std::string_view text) {
  static const Pattern kPattern(
      R"(\b(?:correction|scratch that|used to|update[d:]|actually|no longer|any ?more|now|after all|turns out|(?:raised|lowered|changed|moved|extended|reduced) (?:to|from)|also|too|as well)\b)"
      R"(|更正|纠正|更新|其实|不再|改为|改成|现在|已经|也)");
  return kPattern.occurs_in(prose_of(text));
}

bool disputes_the_docs(std::string_view text) {
  static const Pattern kPattern(
      R"(\b(?:(?:despite|contrary to|whatever|ignore|don't trust) (?:\w+ ){0,2}(?:doc\w*|comments?|readme|name))"
      R"(|(?:docs?|docstring|documentation|comments?|readme)\b[^.;]{0,60}\b(?:wrong|outdated|out of date|misleading|stale|lies))"
      R"(|(?:docs?|docstring|documentation|comments?|readme) (?:says?|claims?)\b.*\b(?:but|however|yet|in fact|in practice))\b)"
      R"(|(?:文档|注释)[^。]{0,30}(?:是错的|有误|过时|不对|但实际|其实))");
  return kPattern.occurs_in(prose_of(text));
}

bool tells_history(std::string_view text) {
  static const Pattern kPattern(
      R"(\b(?:was|were|got|had|been|used to|ago|originally|previously|formerly|since|commit|20\d\d|(?:we|i) \w+ed|\w+ed (?:from|to|in))\b|#\d+)"
      R"(|原来|原先|曾经?|后来|以前|提交|了)");
  return kPattern.occurs_in(prose_of(text));
}

std::string_view state_section_for(std::string_view text) {
  static const Pattern kBlocked(R"(\b(?:blocked|waiting (?:on|for))\b|阻塞|在等)");
  static const Pattern kWorkaround(
      R"(\b(?:work-?around|temporar(?:y|ily) |for now|for the time being|until \w+(?: \w+){0,5} (?:ships|lands|is (?:fixed|released|upgraded|done)))|临时|暂时)");
  static const Pattern kPhase(R"(\b(?:currently|in progress|this (?:sprint|quarter)|under ?way)\b|正在|现阶段)");
  const std::string prose = prose_of(text);
  if (kBlocked.occurs_in(prose)) return "blockers";
  if (kWorkaround.occurs_in(prose)) return "workarounds";
  return kPhase.occurs_in(prose) ? "phase" : "";
}

}  // namespace pmm::cold
