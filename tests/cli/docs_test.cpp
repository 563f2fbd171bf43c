// The `console` blocks of the manual, run in a copy of docs/example.

#include "harness/repo.hpp"
#include "support/pattern.hpp"

namespace pmm::test {
namespace {

struct Example {
  std::string command;
  std::string output;
};

std::vector<Example> examples_in(std::string_view page) {
  std::vector<Example> examples;
  bool inside = false;
  for (const std::string_view line : lines_of(page)) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      examples.push_back({std::string(line.substr(2))});
    } else if (inside && !examples.empty()) {
      examples.back().output.append(line).push_back('\n');
    }
  }
  return examples;
}

/// A line of three dots stands for any lines, and three dots in a line for any text.
bool shows(std::string_view shown, std::string_view printed) {
  std::string pattern;
  for (const std::string_view line : lines_of(trim(shown))) {
    const std::string literal = Pattern(R"((\\\.){3})").replace_all(Pattern::quote(line), ".*");
    pattern += trim(line) == "..." ? "(.*\n)*" : literal + "\n";
  }
  return Pattern(pattern).matches(trim(printed).empty() ? "" : std::string(trim(printed)) + "\n");
}

}  // namespace

TEST_CASE("The manual's examples print what it shows", "[docs]") {
  const fs::path source = source_folder();
  std::vector<fs::path> pages{source / "README.md"};
  for (const fs::directory_entry& entry : fs::directory_iterator(source / "docs"))
    if (entry.path().extension() == ".md") pages.push_back(entry);

  for (const fs::path& page : pages) {
    const std::vector<Example> examples = examples_in(read_file(page).value_or(""));
    if (examples.empty()) continue;
    const Repo repo;
    fs::copy(source / "docs/example", repo.root(), fs::copy_options::recursive);
    repo.commit("Open the shop");
    for (const Example& example : examples) {
      const Finished finished = run(repo.launch({"sh", "-c", example.command}));
      INFO(page.filename().native() << ": $ " << example.command << "\nshown:\n"
                                    << example.output << "printed:\n"
                                    << finished.out << finished.err);
      CHECK(shows(example.output, finished.out + finished.err));
    }
  }
}

}  // namespace pmm::test
