#include "memory/search/passages.hpp"

#include <algorithm>

#include "memory/notes/documents.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::search {
namespace {

constexpr std::size_t kPassageBytes = 400;  // A passage ends at the first line end past this.
constexpr std::size_t kFragmentBytes = 40;  // A shorter one says too little to stand alone.

/// What is left of a line of prose or of a comment without its indent and comment marks.
std::string_view without_marks(std::string_view line) {
  line = trim(line);
  if (line.starts_with("* ") || line == "*") line.remove_prefix(1);
  return trim(line.substr(std::min(line.find_first_not_of("/#!\"'"), line.size())));
}

bool starts_item(std::string_view line) {
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  if (digits > 0) return line.substr(digits).starts_with(". ");
  return starts_with_any(line, {"- ", "* ", "|", ":param", "@"});
}

bool is_underline(std::string_view line) {
  return line.size() >= 3 && is_any_of(line[0], "=-~^") && line.find_first_not_of(line[0]) == std::string_view::npos;
}

/// Gathers lines into passages.
class Cutter {
 public:
  Cutter(std::string_view text, Stemmer& stemmer) : text_(text), stemmer_(stemmer) {}

  /// Starts a section. Every passage in it also holds the terms of `title`.
  void open(std::string_view title) {
    cut();
    context_.clear();
    stemmer_.add_terms(title, context_);
    opens_ = true;
  }

  /// `part` lies in the text, on the given line.
  void add(std::string_view part, std::uint32_t line, Genre genre) {
    if (genre != genre_ || bytes_ >= kPassageBytes) cut();
    // A paragraph written on one line is cut between its sentences.
    while (part.size() > 2 * kPassageBytes) {
      const std::size_t stop = std::min(part.substr(0, 2 * kPassageBytes).find(". ", kPassageBytes / 2),
                                        part.substr(0, 2 * kPassageBytes).find("。", kPassageBytes / 2));
      std::size_t size = stop == std::string_view::npos ? kPassageBytes : stop + 1;
      while (size < part.size() && is_continuation(part[size])) ++size;
      extend(part.substr(0, size), line, genre);
      cut();
      part.remove_prefix(size);
    }
    extend(part, line, genre);
  }

  void end_paragraph() {
    if (bytes_ >= kFragmentBytes) cut();
  }

  std::vector<Passage> finish() {
    cut();
    return std::move(passages_);
  }

 private:
  void extend(std::string_view part, std::uint32_t line, Genre genre) {
    if (part.empty()) return;
    const auto start = static_cast<std::uint32_t>(part.data() - text_.data());
    if (bytes_ == 0) place_ = {.span = {start}, .line = line};
    place_.span.end = start + static_cast<std::uint32_t>(part.size());
    bytes_ += part.size();
    genre_ = genre;
  }

  void cut() {
    if (std::exchange(bytes_, 0) == 0) return;
    terms_.clear();
    stemmer_.add_terms(place_.span.in(text_), terms_);
    if (terms_.empty()) return;
    terms_.append_range(context_);
    const bool opens = std::exchange(opens_, false) || passages_.empty();
    passages_.push_back({Shape{0, genre_, opens}, place_, terms_});
  }

  std::string_view text_;
  Stemmer& stemmer_;
  std::vector<Passage> passages_;
  std::vector<Term> context_;
  std::vector<Term> terms_;
  Place place_;
  std::size_t bytes_ = 0;
  Genre genre_ = Genre::code;
  bool opens_ = false;
};

/// For each line, the index of the definition it belongs to: the innermost, with the comment just above it.
std::vector<std::uint32_t> owners_of(const Outline& outline, const std::vector<bool>& is_comment) {
  std::vector<std::uint32_t> owners(is_comment.size());
  for (std::uint32_t index = 1; index < outline.symbols.size(); ++index) {
    const Symbol& symbol = outline.symbols[index];
    if (symbol.is(Symbol::local) || symbol.end_line >= owners.size() || symbol.first_line > symbol.end_line) continue;
    std::uint32_t first = symbol.first_line;
    while (first > 1 && is_comment[first - 1] && owners[first - 1] == symbol.parent) --first;
    std::fill(owners.begin() + first, owners.begin() + symbol.end_line + 1, index);
  }
  return owners;
}

/// Where each line's comment starts; the line's size if it has none. A line's number is its index plus one.
std::vector<std::size_t> comment_starts(std::string_view text, const std::vector<std::string_view>& lines,
                                        const Outline& outline) {
  std::vector<std::size_t> starts;
  auto comment = outline.comments.begin();
  for (const std::string_view line : lines) {
    const auto offset = static_cast<std::size_t>(line.data() - text.data());
    while (comment != outline.comments.end() && comment->end <= offset) ++comment;
    const std::size_t start = comment == outline.comments.end() ? text.size() : comment->start;
    starts.push_back(std::min(std::max(start, offset) - offset, line.size()));
  }
  return starts;
}

}  // namespace

std::optional<Genre> genre_of(std::string_view path) {
  const std::string name = lower(name_of(path));
  const std::string_view extension = extension_of(name);
  const std::string_view stem = without_extension(name);
  const bool docs = is_one_of(extension, {".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc", ".txt", ".org",
                                          ".rdoc", ".pod"}) ||
                    is_one_of(name, {"readme", "contributing", "changelog", "changes", "news", "hacking", "install",
                                     "faq", "history", "todo"});
  const bool manifest =
      is_one_of(extension, {".toml",  ".yml",   ".yaml",    ".json",     ".jsonc",  ".cfg",   ".ini", ".gradle",
                            ".cmake", ".mk",    ".gemspec", ".podspec",  ".csproj", ".props", ".sln", ".bazel",
                            ".bzl",   ".cabal", ".nix",     ".xcconfig", ".pro",    ".proto", ".sql", ".graphql",
                            ".in",    ".am",    ".ac",      ".tf",       ".sh"}) ||
      is_one_of(stem, {"makefile", "gnumakefile", "dockerfile", "gemfile", "podfile", "rakefile", "justfile",
                       "procfile", "jenkinsfile", "pipfile", "codeowners", "cmakelists", "meson", "build", "workspace",
                       "pom", "androidmanifest", "phpunit"}) ||
      is_one_of(name, {"go.mod",
                       "go.work",
                       "gradle.properties",
                       "gradle-wrapper.properties",
                       "info.plist",
                       ".editorconfig",
                       ".gitignore",
                       ".gitattributes",
                       ".gitmodules",
                       ".nvmrc",
                       ".tool-versions",
                       ".clang-format",
                       ".clang-tidy",
                       ".flake8",
                       ".rspec",
                       ".browserslistrc",
                       ".eslintrc",
                       ".prettierrc",
                       ".babelrc",
                       ".coveragerc",
                       "rust-toolchain"}) ||
      name.ends_with("-version") || (name.starts_with("requirements") && extension == ".txt");
  if (!docs && !manifest) return std::nullopt;

  if (is_off_limits(path) || ends_with_any(stem, {"-lock", ".lock"})) return std::nullopt;
  if (manifest && contains_any(name, {"secret", "credential"})) return std::nullopt;
  for (const std::string_view folder : split(folder_of(path), '/'))
    if (is_one_of(folder, {"node_modules", "vendor", "third_party", "testdata", "fixtures", "__fixtures__",
                           "__snapshots__", "locale", "locales"}))
      return std::nullopt;
  return manifest ? Genre::manifest : Genre::docs;
}

std::vector<Passage> cut_source(std::string_view text, const Outline& outline, Stemmer& stemmer) {
  const std::vector<std::string_view> lines = lines_of(text);
  const std::vector<std::size_t> starts = comment_starts(text, lines, outline);
  std::vector<bool> is_comment(lines.size() + 1);
  for (std::size_t at = 0; at < lines.size(); ++at)
    is_comment[at + 1] = starts[at] < lines[at].size() && trim(without_bom(lines[at].substr(0, starts[at]))).empty();
  const std::vector<std::uint32_t> owners = owners_of(outline, is_comment);

  Cutter cutter(text, stemmer);
  for (std::uint32_t number = 1; number <= lines.size(); ++number) {
    const std::string_view line = trim(lines[number - 1]);
    if (owners[number] != owners[number - 1]) cutter.open(outline.qualified(outline.symbols[owners[number]]));
    const std::string_view words = without_marks(line);
    if (words.empty() || (is_comment[number] && starts_item(words))) cutter.end_paragraph();
    // A comment at the end of a line speaks of that line, so the two stay together.
    if (!words.empty())
      cutter.add(line, number, starts[number - 1] < lines[number - 1].size() ? Genre::comment : Genre::code);
  }
  return cutter.finish();
}

std::vector<Passage> cut_text(std::string_view text, std::string_view title, Genre genre, Stemmer& stemmer) {
  const std::vector<std::string_view> lines = lines_of(without_bom(text));
  Cutter cutter(text, stemmer);
  cutter.open(title);
  bool fenced = false;
  for (std::uint32_t number = 1; number <= lines.size(); ++number) {
    const std::string_view line = trim(lines[number - 1]);
    if (genre == Genre::docs) {
      if (starts_with_any(line, {"```", "~~~"})) fenced = !fenced && !is_underline(line.substr(1));
      const bool underlined = !line.empty() && number < lines.size() && is_underline(lines[number]);
      if (!fenced && (starts_with_any(lines[number - 1], {"#", "== "}) || underlined)) {
        cutter.open(formatted("{} {}", title, line.substr(0, kPassageBytes)));
        continue;
      }
      if (!fenced && is_underline(line)) continue;
      if (!fenced && starts_item(line)) cutter.end_paragraph();
    }
    if (line.empty()) cutter.end_paragraph();
    cutter.add(line, number, genre);
  }
  return cutter.finish();
}

}  // namespace pmm::search
