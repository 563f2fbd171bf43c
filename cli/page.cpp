#include "cli/page.hpp"

#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kWayToTheRest = "(for the rest: --budget 0 without --limit, or --json)\n";

std::string left_out(std::size_t shown, std::size_t count, bool indent) {
  return fmt::format("{}… {} more of {}\n", indent ? "  " : "", count - shown, count);
}

std::string as_entry(std::string_view text, bool indent) {
  std::string entry;
  for (const std::string_view line : lines_of(text)) entry.append(indent ? "  " : "").append(line) += '\n';
  return entry;
}

/// The part of a list that is to be printed.
struct Filling {
  std::string text;
  std::size_t entries = 0;
  std::size_t tokens = 0;
};

}  // namespace

Page::Page(const Arguments& arguments, std::size_t default_budget)
    : Page(arguments.number("budget").value_or(arguments.has("limit") ? 0 : default_budget),
           arguments.number("limit").value_or(SIZE_MAX)) {}

void Page::line(std::string text) { parts_.push_back({.heading = std::move(text)}); }

void Page::list(std::string heading, std::size_t count, Render render, std::size_t weight) {
  if (count > 0) parts_.push_back({std::move(heading), count, std::move(render), std::max<std::size_t>(weight, 1)});
}

void Page::list(std::string heading, std::vector<std::string> entries, std::size_t weight) {
  const std::size_t count = entries.size();
  list(
      std::move(heading), count, [all = std::move(entries)](std::size_t index) { return all[index]; }, weight);
}

std::string Page::text() const {
  // Room for saying what is left out is set aside first, and a list that ends gives its share back.
  const auto notice = [](const Part& part) { return estimate_tokens(left_out(0, part.count, true)); };
  std::vector<Filling> fillings(parts_.size());
  std::vector<std::size_t> open;
  std::size_t spent = estimate_tokens(kWayToTheRest);
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    spent += estimate_tokens(parts_[index].heading + "\n");
    if (parts_[index].count == 0) continue;
    spent += notice(parts_[index]);
    if (limit_ > 0) open.push_back(index);
  }

  while (!open.empty()) {
    const auto neediest = std::min_element(open.begin(), open.end(), [&](std::size_t a, std::size_t b) {
      return fillings[a].tokens * parts_[b].weight < fillings[b].tokens * parts_[a].weight;
    });
    const Part& part = parts_[*neediest];
    Filling& filling = fillings[*neediest];
    const std::string entry = as_entry(part.render(filling.entries), !part.heading.empty());
    const std::size_t tokens = estimate_tokens(entry);
    const std::size_t total = spent + tokens - (filling.entries + 1 == part.count ? notice(part) : 0);
    const bool fits = budget_ == 0 || total <= budget_;
    if (fits) {
      filling.text += entry;
      filling.tokens += tokens;
      ++filling.entries;
      spent = total;
    }
    if (!fits || filling.entries == std::min(part.count, limit_)) open.erase(neediest);
  }

  std::string text;
  bool cut = false;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    if (part.count == 0 || !part.heading.empty()) text.append(part.heading) += '\n';
    text += fillings[index].text;
    if (fillings[index].entries == part.count) continue;
    text += left_out(fillings[index].entries, part.count, !part.heading.empty());
    cut = true;
  }
  return cut ? text.append(kWayToTheRest) : text;
}

}  // namespace pmm
