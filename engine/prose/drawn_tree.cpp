#include "engine/prose/drawn_tree.hpp"

#include <optional>

#include "engine/prose/spelling.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t kLongestPath = 1024;

struct Entry {
  std::uint32_t line = 0;
  std::size_t column = 0;
  bool branch = false;  ///< It hangs on a `├──` or the like.
  std::string_view name;
  std::string_view rest;

  bool is_path_like() const { return name.ends_with('/') || has_file_extension(name); }
  /// Nothing follows the name but a remark.
  bool stands_alone() const {
    return trim(rest).empty() || rest.starts_with("  ") || name.ends_with(',') || !is_name_byte(trim(rest)[0]);
  }
};

/// The size of a character that draws or decorates: a box line, an arrow, an emoji or a fixed space.
std::size_t decoration_size(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  if (text.starts_with('\xE2') || text.starts_with("\xEF\xB8\x8F")) return 3;
  if (text.starts_with("\xF0\x9F")) return 4;
  return is_any_of(text[0], " \t|`+\\-") ? 1 : 0;
}

std::optional<Entry> read_entry(std::string_view line, std::uint32_t number) {
  Entry entry{.line = number};
  const std::string_view whole = line;
  for (std::size_t size = 0; !line.empty() && (size = decoration_size(line)) > 0;) {
    if (size < 4 && !line.starts_with('\xEF')) entry.column += line[0] == '\t' ? 4 : 1;
    line.remove_prefix(std::min(size, line.size()));
  }
  const std::string_view drawing = whole.substr(0, whole.size() - line.size());
  for (const std::string_view branch : {"├", "└", "┣", "┗", "|-", "`-", "+-", "\\-"})
    entry.branch = entry.branch || drawing.contains(branch);
  entry.name = line.substr(0, std::min(line.find_first_of(" \t#"), line.find("（")));
  entry.rest = line.substr(entry.name.size());
  if (entry.name.empty() || entry.name.starts_with("//") || drawing.contains("```")) return std::nullopt;
  return entry;
}

bool is_tree(const std::vector<Entry>& entries) {
  const auto count = [&](auto test) { return static_cast<std::size_t>(std::ranges::count_if(entries, test)); };
  const std::size_t paths = count([](const Entry& entry) { return entry.is_path_like() && entry.stands_alone(); });
  if (count([](const Entry& entry) { return entry.branch; }) > 0) return paths * 3 >= entries.size();
  const auto opens_folder = [](const Entry& above, const Entry& below) {
    return above.name.ends_with('/') && below.column > above.column;
  };
  return paths * 5 >= entries.size() * 4 && std::ranges::adjacent_find(entries, opens_folder) != entries.end();
}

/// The entry's name, and those that follow it in `a.ts, b.ts`.
std::vector<std::string_view> names_of(const Entry& entry) {
  std::vector<std::string_view> names{entry.name};
  for (std::string_view rest = trim(entry.rest); names.back().ends_with(',');) {
    names.back().remove_suffix(1);
    names.push_back(rest.substr(0, rest.find(' ')));
    rest = trim(rest.substr(names.back().size()));
  }
  return names;
}

}  // namespace

std::vector<Mention> read_drawn_tree(std::string_view source, const Block& block) {
  std::vector<Entry> entries;
  std::uint32_t number = block.line;
  for (const std::string_view line : lines_of(block.span.in(source)))
    if (const auto entry = read_entry(line, number++); entry && !entry->name.starts_with("~~~"))
      entries.push_back(*entry);
  if (!is_tree(entries)) return {};

  struct Folder {
    std::size_t column;
    std::optional<std::string> prefix;  ///< Nothing if what is below it cannot be in the project.
  };
  std::vector<Folder> open;
  std::vector<Mention> mentions;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const Entry& entry = entries[at];
    const bool has_children = at + 1 < entries.size() && entries[at + 1].column > entry.column;
    const bool is_top = has_children && entries[at + 1].branch && entry.stands_alone();
    if (!entry.branch && !is_top && !(entry.is_path_like() && entry.stands_alone())) continue;
    while (!open.empty() && open.back().column >= entry.column) open.pop_back();
    const std::optional<std::string> prefix = open.empty() ? "" : open.back().prefix;
    // A top such as `.` or `<repo>/` stands for the project itself.
    const bool is_root = open.empty() && (entry.name.starts_with('<') || entry.name.find_first_not_of("./") == npos);
    open.push_back({entry.column, is_root ? prefix : std::nullopt});
    if (!prefix) continue;

    for (const std::string_view name : names_of(entry)) {
      for (Mention& mention : read_token(name, Mention::Setting::tree)) {
        const auto start = static_cast<std::uint32_t>(name.data() - source.data());
        mention.span = {start, start + static_cast<std::uint32_t>(name.size())};
        mention.line = entry.line;
        mention.path = join_path(*prefix, mention.path).value_or(mention.path);
        if (mention.path.size() > kLongestPath) continue;
        if (has_children && !has_file_extension(name)) mention.flags |= Mention::folder;
        if (mention.is(Mention::folder)) open.back().prefix = mention.path;
        mentions.push_back(std::move(mention));
      }
    }
  }
  return mentions;
}

}  // namespace pmm
