// Reading `pmm check --json` as short lines, so that a test compares the whole answer.
#pragma once

#include "harness/repo.hpp"
#include "support/paths.hpp"

namespace pmm::test {

/// `text: status`, followed by where a live anchor is tied, or by a stale one's successor.
inline Words anchors_of(const Repo& repo, Words flags = {}) {
  flags.insert(flags.begin(), "check");
  const Json result = repo.json(flags);
  Words lines;
  for (const Json& anchor : result.at("anchors")) {
    const auto text = [&](const char* key) {
      return anchor.at(key).is_null() ? "" : anchor.at(key).get<std::string>();
    };
    const std::string tied = text("file") + (text("symbol").empty() ? "" : "#" + text("symbol"));
    const bool stale = is_one_of(text("status"), {"moved", "renamed", "missing"});
    lines.emplace_back(trim(text("text") + ": " + text("status") + " " + (stale ? text("now") : tied)));
  }
  return lines;
}

/// `severity rule name:line`, with the document's name alone.
inline Words findings_of(const Repo& repo, Words flags = {}) {
  flags.insert(flags.begin(), "check");
  const Json result = repo.json(flags);
  Words lines;
  for (const Json& finding : result.at("findings"))
    lines.push_back(formatted("{} {} {}:{}", finding.at("severity").get<std::string>(),
                              finding.at("rule").get<std::string>(), name_of(finding.at("doc").get<std::string>()),
                              finding.at("line").get<int>()));
  return lines;
}

inline void replace_in(const Repo& repo, const fs::path& path, std::string_view from, std::string_view to) {
  std::string text = repo.read(path);
  REQUIRE(text.contains(from));
  repo.write(path, text.replace(text.find(from), from.size(), to));
}

inline std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

constexpr std::string_view kShop = R"(
--- shop/cart.py
class Cart:
    def total_price(self, tax):
        subtotal = sum(item.price * item.count for item in self.items)
        if tax:
            subtotal += subtotal * tax
        return round(subtotal, 2)

    def clear(self):
        self.items = []
--- shop/pay.py
RETRY_LIMIT = 3

def charge_card(card, amount):
    for attempt in range(RETRY_LIMIT):
        if card.send(amount, attempt):
            return True
    return False
)";

}  // namespace pmm::test
