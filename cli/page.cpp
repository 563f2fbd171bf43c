#include "cli/page.hpp"

#include <map>
#include <numeric>

#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kWayToTheRest = "(for the rest: --budget 0 without --limit, or --json)\n";

std::string left_out(std::size_t shown, std::size_t count, bool indent) {
  return formatted("{}… {} more of {}\n", indent ? "  " : "", count - shown, count);
}

std::string as_entry(std::string_view text, bool indent) {
  std::string entry;
  for (const std::string_view line : lines_of(text)) entry.append(indent ? "  " : "").append(line) += '\n';
  return entry;
}

/// The part of a list that is to be printed.
struct Filling {
  std::map<std::size_t, std::string> entries;  ///< By place.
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
  list(std::move(heading), count, [all = std::move(entries)](std::size_t index) { return all[index]; }, weight);
}

void Page::ranked_list(std::vector<std::string> entries, const std::vector<std::size_t>& ranks, std::size_t weight) {
  if (entries.empty()) return;
  std::vector<std::size_t> places(entries.size());
  std::iota(places.begin(), places.end(), 0);
  std::stable_sort(places.begin(), places.end(), [&](std::size_t a, std::size_t b) { return ranks[a] < ranks[b]; });
  list("", places.size(), [places, all = std::move(entries)](std::size_t index) { return all[places[index]]; }, weight);
  parts_.back().places = std::move(places);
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
    const std::size_t next = filling.entries.size();
    const std::string entry = as_entry(part.render(next), !part.heading.empty());
    const std::size_t tokens = estimate_tokens(entry);
    const std::size_t total = spent + tokens - (next + 1 == part.count ? notice(part) : 0);
    const bool fits = budget_ == 0 || total <= budget_;
    if (fits) {
      filling.entries[part.places.empty() ? next : part.places[next]] = entry;
      filling.tokens += tokens;
      spent = total;
    }
    if (!fits || next + 1 == std::min(part.count, limit_)) open.erase(neediest);
  }

  std::string text;
  bool cut = false;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    if (part.count == 0 || !part.heading.empty()) text.append(part.heading) += '\n';
    for (const auto& [place, entry] : fillings[index].entries) text += entry;
    if (fillings[index].entries.size() == part.count) continue;
    text += left_out(fillings[index].entries.size(), part.count, !part.heading.empty());
    cut = true;
  }
  return cut ? text.append(kWayToTheRest) : text;
}

}  // namespace pmm
