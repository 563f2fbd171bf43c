#include "cli/findings_view.hpp"

#include <set>

#include "engine/prose/lines.hpp"
#include "engine/prose/secrets.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// Percent-encodes the bytes that `is_special` picks.
template <class Test>
std::string escaped(std::string_view text, const Test& is_special) {
  std::string result;
  for (const char byte : text)
    result += byte == '%' || is_special(static_cast<unsigned char>(byte))
                  ? formatted("%{:02X}", static_cast<unsigned char>(byte))
                  : std::string(1, byte);
  return result;
}

std::string whole_message(const Finding& finding) {
  return finding.detail.empty() ? finding.message : formatted("{}\n{}", finding.message, trim(finding.detail));
}

}  // namespace

std::string finding_text(const Finding& finding) {
  std::string text = formatted("{}:{}: {}: {} [{}]", one_line(finding.doc), finding.line, to_string(finding.severity),
                               one_line(finding.message), finding.rule);
  for (const std::string_view line : lines_of(finding.detail)) text.append("\n    ").append(line);
  return text;
}

void add_findings(Page& page, std::span<const Finding> findings) {
  std::vector<const Finding*> ordered;
  for (const Finding& finding : findings) ordered.push_back(&finding);
  std::ranges::stable_sort(ordered, {}, [](const Finding* finding) {
    if (finding->severity == Severity::error) return 0;
    return is_one_of(finding->rule, {"file-tree", "line-number"}) ? 3 : finding->rule == "changed" ? 2 : 1;
  });
  page.list("", ordered.size(), [ordered](std::size_t index) { return finding_text(*ordered[index]); }, 3);
}

Json anchor_json(const Anchor& anchor) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"doc", anchor.doc},
          {"line", anchor.line},
          {"text", anchor.text},
          {"status", to_string(anchor.status)},
          {"file", or_null(anchor.file)},
          {"symbol", or_null(anchor.symbol)},
          {"now", or_null(anchor.now)}};
}

Json finding_json(const Finding& finding) {
  Json json{{"rule", finding.rule},
            {"severity", to_string(finding.severity)},
            {"doc", finding.doc},
            {"line", finding.line},
            {"message", finding.message}};
  if (!finding.detail.empty()) json["detail"] = finding.detail;
  return json;
}

std::string github_annotations(std::span<const Finding> findings) {
  const auto ends_line = [](unsigned char byte) { return byte == '\r' || byte == '\n'; };
  const auto ends_property = [&](unsigned char byte) { return ends_line(byte) || byte == ':' || byte == ','; };
  std::string text;
  for (const Finding& finding : findings)
    text += formatted("::{} file={},line={},title=pmm {}::{}\n", to_string(finding.severity),
                      escaped(finding.doc, ends_property), finding.line, finding.rule,
                      escaped(whole_message(finding), ends_line));
  return text;
}

Json sarif_log(std::span<const Finding> findings) {
  const auto is_reserved = [](unsigned char byte) {
    return std::isalnum(byte) == 0 && std::string_view("/-._~").find(static_cast<char>(byte)) == std::string_view::npos;
  };
  std::set<std::string_view> ids;
  Json results = Json::array();
  for (const Finding& finding : findings) {
    ids.insert(finding.rule);
    Json place;
    place["artifactLocation"]["uri"] =
        (finding.doc.starts_with('/') ? "file://" : "") + escaped(finding.doc, is_reserved);
    place["region"]["startLine"] = std::max(finding.line, 1U);
    Json result{{"ruleId", finding.rule}, {"level", to_string(finding.severity)}};
    result["message"]["text"] = whole_message(finding);
    result["locations"][0]["physicalLocation"] = std::move(place);
    results.push_back(std::move(result));
  }
  Json driver{{"name", "pmm"}, {"version", std::string_view(pmm_version)}, {"rules", Json::array()}};
  for (const std::string_view id : ids) driver["rules"].emplace_back()["id"] = id;
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"][0]["tool"]["driver"] = std::move(driver);
  log["runs"][0]["results"] = std::move(results);
  return log;
}

std::string diff_text(const Repair& repair) {
  const std::string before_text = mask_secrets(repair.before);
  const std::string after_text = mask_secrets(repair.after);
  const std::vector<std::string_view> before = whole_lines(before_text);
  const std::vector<std::string_view> after = whole_lines(after_text);
  const bool outside = repair.doc.starts_with('/');
  std::string text = formatted("--- {0}{2}\n+++ {1}{2}\n", outside ? "" : "a/", outside ? "" : "b/", repair.doc);
  const auto add = [&](char mark, std::span<const std::string_view> lines) {
    for (const std::string_view line : lines) text += formatted("{}{}\n", mark, lines_of(line)[0]);
  };
  const auto differs = [&](std::size_t at) { return at >= before.size() || before[at] != after[at]; };
  for (std::size_t first = 0, end = 0; first < after.size(); first = end + 1) {
    for (end = first; end < after.size() && differs(end);) ++end;
    if (end == first) continue;
    const std::size_t removed = std::min(end, before.size()) - first;
    text += formatted("@@ -{},{} +{},{} @@\n", first + (removed > 0 ? 1 : 0), removed, first + 1, end - first);
    add('-', std::span(before).subspan(first, removed));
    add('+', std::span(after).subspan(first, end - first));
  }
  return text;
}

}  // namespace pmm
