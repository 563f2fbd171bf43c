#include "engine/prose/secrets.hpp"

#include <algorithm>

#include "engine/prose/lines.hpp"
#include "support/ascii.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

bool is_token_character(char c) { return is_name_byte(c) || c == '-'; }
bool has(std::string_view text, bool (*wanted)(char)) { return std::any_of(text.begin(), text.end(), wanted); }

/// Whether the value stands for a secret that is kept elsewhere, or shows where one would go.
bool is_placeholder(std::string_view value) {
  static const Pattern kPlaceholder(
      R"(\$[A-Za-z_]\w*|\$[{(].*|[<\[{].*[>\]}]|\{\{.*|%\w+%|%[(s].*|[xX*#._0-]+|.*(?:\*\*\*|\.\.\.|[xX]{5}).*)"
      R"(|(?:op|vault|keychain|env|file|arn|ssm):.*|(?:https?://|~/|\.\.?/|/[a-z]+/).*)"
      R"(|(?i:.*(?:your[-_]|your(?:strong|pass|secret)|placeholder|redacted|changeme|change[-_]me|dummy|[-_]here\b).*))"
      R"(|(?i:(?:my|the|a|some|test|fake|example)?[-_]?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api[-_]?)?key)))"
      R"(|(?i:[a-z_-]*[_-](?:password|secret)(?:[_-][a-z_-]*)?))"
      R"(|(?i:true|false|null|none|nil|required|optional|string|test|example|postgres|root|admin|guest|user))");
  return kPlaceholder.matches(value);
}

/// Whether the value reads as the name of something: a variable, an expression, a file, a version or an algorithm.
bool is_name(std::string_view value) {
  static const Pattern kName(
      R"([A-Z]+\d{0,2}(?:_[A-Z0-9]{1,16})+|[A-Za-z_][\w.:]*(?:\(.*|\[.*[\]"']|\[|<.*>)|[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]+\d?)+)"
      R"(|[A-Z][A-Z0-9_]+=.+|[a-z]+(?:_[a-z]+\d{0,2}){2,}|[\w.-]+(?:/[a-z_.-]+\d?)+/?|\d+-[a-z]+|v?\d+(?:[.-]\d+)+)"
      R"(|(?i:(?:sha|md|aes|rsa|base|utf|pbkdf|argon|[hre]s|ed|oauth|u?int|[uif])-?\d+(?:i?d)?(?:-[a-z\d]+)*))");
  return kName.matches(value);
}

/// Whether a machine made the value up. Words and names change between letters, digits and cases far less often.
bool is_random(std::string_view value) {
  const auto class_of = [](char c) { return is_digit(c) ? 0 : is_upper(c) ? 1 : is_lower(c) ? 2 : 3; };
  std::size_t changes = 0;
  for (std::size_t at = 1; at < value.size(); ++at) {
    const int before = class_of(value[at - 1]);
    const int now = class_of(value[at]);
    const bool starts_word =
        now == 1 && at + 3 < value.size() && std::all_of(&value[at + 1], &value[at + 3] + 1, is_lower);
    changes += before != now && before != 3 && now != 3 && !(before == 1 && now == 2) && !starts_word;
  }
  return changes >= 3 && changes * (has(value, is_digit) ? 8 : 4) >= value.size();
}

/// Whether a person could have chosen the value as a password, and would not have written it as a word.
bool is_password(std::string_view value) {
  const bool has_symbol = value.find_first_of("!@#$%^&") < value.size();
  return value.size() >= 6 && !is_name(value) && (has(value, is_digit) || (has_symbol && has(value, is_letter)));
}

struct Issuer {
  std::string_view prefix;
  std::size_t least;  ///< Characters after the prefix.
  std::string_view kind;
  bool ambiguous = false;  ///< Ordinary names start this way too.
};

constexpr Issuer kIssuers[] = {
    {"AKIA", 16, "AWS access key"},
    {"ASIA", 16, "AWS access key", true},
    {"AIza", 30, "Google API key"},
    {"GOCSPX-", 20, "Google client secret"},
    {"ya29.", 20, "Google access token"},
    {"LTAI", 12, "Alibaba Cloud access key", true},
    {"AKID", 28, "Tencent Cloud access key", true},
    {"ghp_", 20, "GitHub token"},
    {"gho_", 20, "GitHub token"},
    {"ghu_", 20, "GitHub token"},
    {"ghs_", 20, "GitHub token"},
    {"ghr_", 20, "GitHub token"},
    {"github_pat_", 30, "GitHub token"},
    {"glpat-", 20, "GitLab token"},
    {"xoxb-", 15, "Slack token"},
    {"xoxp-", 15, "Slack token"},
    {"xoxa-", 15, "Slack token"},
    {"xapp-", 20, "Slack token", true},
    {"sk-ant-", 20, "Anthropic API key"},
    {"sk-proj-", 20, "OpenAI API key"},
    {"sk-", 20, "API key", true},
    {"sk_live_", 12, "Stripe key"},
    {"rk_live_", 12, "Stripe key"},
    {"sk_test_", 16, "Stripe key", true},
    {"whsec_", 20, "Stripe webhook secret"},
    {"npm_", 30, "npm token", true},
    {"pypi-", 40, "PyPI token", true},
    {"hf_", 30, "Hugging Face token", true},
    {"SG.", 40, "SendGrid key", true},
    {"hvs.", 20, "Vault token", true},
    {"dop_v1_", 40, "DigitalOcean token"},
    {"dckr_pat_", 20, "Docker token"},
    {"shpat_", 30, "Shopify token"},
    {"AGE-SECRET-KEY-", 40, "private key"},
    {"eyJ", 40, "signed token", true},
};

/// Tokens whose issuer gives them a known prefix.
void find_issued(std::string_view text, std::vector<Secret>& found) {
  constexpr std::size_t kShortest = 16;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    // A line break or tab that was escaped, as in JSON, ends a word too.
    if (start > 0 && text[start - 1] == '\\' && is_any_of(text[start], "nrt")) ++start;
    for (end = start; end < text.size(); ++end) {
      const bool inner_dot = text[end] == '.' && end > start && end + 1 < text.size() && text[end + 1] > '.';
      if (!is_token_character(text[end]) && !(inner_dot && is_token_character(text[end + 1]))) break;
    }
    if (end - start < kShortest) continue;
    const std::string_view word = text.substr(start, end - start);
    for (const Issuer& issuer : kIssuers) {
      if (!word.starts_with(issuer.prefix) || word.size() < issuer.prefix.size() + issuer.least) continue;
      const std::string_view body = word.substr(issuer.prefix.size());
      const bool blanked = body.find_first_not_of("xX0_-") == std::string_view::npos || lower(body).contains("your");
      if (!blanked && (!issuer.ambiguous || is_random(body))) found.push_back({issuer.kind, start, end});
      break;
    }
  }
}

/// Reports the first group of each match, if `accept` takes it.
void find_matches(std::string_view text, const Pattern& pattern, std::string_view kind,
                  bool (*accept)(std::string_view), std::vector<Secret>& found) {
  for (std::size_t at = 0; const auto match = pattern.find(text, at);) {
    const std::string_view value = match->at(1);
    const auto start = static_cast<std::size_t>(value.data() - text.data());
    const bool accepted = accept(value);
    if (accepted) found.push_back({kind, start, start + value.size()});
    // What was no secret may be the keyword before one, as in `secret: token: …`.
    at = accepted ? start + value.size() : start;
  }
}

bool is_literal(std::string_view value) { return !is_placeholder(value); }
bool is_literal_word(std::string_view value) { return is_literal(value) && !is_name(value); }
bool is_literal_password(std::string_view value) { return is_password(value) && is_literal(value); }
bool is_literal_token(std::string_view value) { return is_random(value) && is_literal_word(value); }

// What joins a name to its value: `"name": "`, `name = `, `name for staging is `, `名字是`.
#define PMM_IS                                                              \
  R"(["'`*\\]{0,3}(?:(?: (?:for|of|on|to|in|at)(?: [^\s=:]{1,40}){1,5}?)?)" \
  R"((?:[ \t]*(?::=|=>|[:=]|：|是|为|改成|改为|设为)|(?: is| was)(?: now| still| set to)?[: ])| )[ \t*]*["'`\\“「]{0,3})"

void find_passwords(std::string_view text, std::vector<Secret>& found) {
  static const Pattern kStated(R"((?:(?i:pass(?:word|wd|phrase|code)|(?:\b|_)pwd|_pass))" PMM_IS
                               R"(|(?:密码|口令)(?:)" PMM_IS
                               R"()?)([!#-&*+0-9@-Z^_a-z][!#-&(*+\--:<-\[\]-_a-~]{0,200}[!#-&+/-9=@-Z^_a-z]))");
  static const Pattern kQuoted(
      R"((?i:pass(?:word|wd|phrase))\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*\\?["']([^\s"'\\]{6,200})\\?["'])");
  static const Pattern kVariable(R"((?:PASS(?:WORD|WD|PHRASE)|--password)=([^\s"'`\\;&,)]{6,200}))");
  find_matches(text, kStated, "password", is_literal_password, found);
  find_matches(text, kQuoted, "password", is_literal_word, found);
  find_matches(text, kVariable, "password", is_literal_word, found);
}

void find_named_tokens(std::string_view text, std::vector<Secret>& found) {
  static const Pattern kStated(
      R"((?i:secret|token|credentials?|bearer|authorization:? basic|密钥|秘钥|令牌)"
      R"(|(?:api|access|secret|private|signing|encryption|license|account|app|master|deploy|auth)[-_ ]?key)(?:_[A-Z]{2,12})?)" PMM_IS
      R"(([\w+/][\w+/.~-]{10,500}[\w+/]=*))");
  find_matches(text, kStated, "token", is_literal_token, found);
}

#undef PMM_IS

void find_in_addresses(std::string_view text, std::vector<Secret>& found) {
  static const Pattern kUserInfo(R"(://[^\s:/@"'`]{0,100}:([^\s/"'`]{3,200})@[\w\[])");
  static const Pattern kWebhook(
      R"((?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)/([\w/-]{20,200}))");
  find_matches(text, kUserInfo, "password in an address", is_literal, found);
  find_matches(text, kWebhook, "webhook address", is_random, found);
}

void find_in_commands(std::string_view text, std::vector<Secret>& found) {
  static const Pattern kOption(
      R"((?:\bcurl [^\n]{0,200}?(?:-u|--user) ?["']?[^\s:"']{1,100}:|\bsshpass -p ?["']?|\bmysql\w* (?:[^\n]{0,100}? )?-p["']?))"
      R"(([^\s"'`\\]{4,200}))");
  find_matches(text, kOption, "password", is_literal_word, found);
}

void find_private_keys(std::string_view text, std::vector<Secret>& found) {
  static const Pattern kBlock(
      R"(PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|[\w-]+: [^\n\\]*)*)"
      R"(((?:MII[\w+/=]*|[\w+/=]{16,})(?:(?:\s|\\[nr])+[\w+/=]{16,})*(?:(?:\r?\n|\\n)[\w+/]+=+)?))");
  find_matches(text, kBlock, "private key", is_literal, found);
}

}  // namespace

std::vector<Secret> find_secrets(std::string_view text) {
  std::vector<Secret> found;
  find_issued(text, found);
  const std::string lowered = lower(text);
  if (text.contains("PRIVATE KEY")) find_private_keys(text, found);
  if (text.contains("://") && contains_any(text, {"@", "hook"})) find_in_addresses(text, found);
  if (contains_any(text, {"curl ", "sshpass ", "mysql"})) find_in_commands(text, found);
  if (contains_any(lowered, {"passw", "passphrase", "passcode", "_pass", "pwd", "密码", "口令"}))
    find_passwords(text, found);
  if (contains_any(lowered, {"secret", "token", "credential", "bearer", "authorization", "key", "钥", "令牌"})) {
    find_named_tokens(text, found);
  }

  std::stable_sort(found.begin(), found.end(), [](const Secret& a, const Secret& b) { return a.start < b.start; });
  std::vector<Secret> apart;
  LineCounter lines(text);
  for (const Secret& secret : found) {
    if (!apart.empty() && secret.start < apart.back().end) {
      apart.back().end = std::max(apart.back().end, secret.end);
      continue;
    }
    apart.push_back({secret.kind, secret.start, secret.end, lines.line_of(text.substr(secret.start))});
  }
  return apart;
}

std::string mask_secrets(std::string_view text) { return mask_secrets_in(text, text); }

std::string masked_line(std::string_view text, std::size_t bytes) { return one_line(mask_secrets(text), bytes); }

std::string mask_secrets_in(std::string_view part, std::string_view text) {
  std::string masked;
  auto copied = static_cast<std::size_t>(part.data() - text.data());
  const std::size_t end = copied + part.size();
  for (const Secret& secret : find_secrets(text)) {
    if (secret.end <= copied || secret.start >= end) continue;
    const std::size_t first = std::max(secret.start, copied);
    masked.append(text, copied, first - copied).append("[secret]");
    copied = std::min(secret.end, end);
    masked.append(static_cast<std::size_t>(std::count(text.data() + first, text.data() + copied, '\n')), '\n');
  }
  return masked.append(text, copied, end - copied);
}

}  // namespace pmm
