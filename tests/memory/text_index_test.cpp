#include "memory/search/text_index.hpp"

#include <atomic>
#include <map>
#include <random>

#include "harness/catch.hpp"
#include "memory/search/passages.hpp"

namespace pmm::search {
namespace {

std::vector<Term> terms(std::string_view text) {
  std::vector<Term> found;
  Stemmer().add_terms(text, found);
  return found;
}

struct Texts {
  std::map<unsigned, std::string> files;
  mutable std::atomic<std::size_t> reads = 0;

  /// Everything that the index answers.
  std::string dump(Store& store) const {
    std::vector<Source> sources;
    std::vector<std::string_view> texts;
    for (const auto& [number, text] : files) {
      sources.push_back({number, hash_of(text), text.size()});
      texts.push_back(text);
    }
    const auto read = [&](std::size_t source, Stemmer& stemmer) {
      ++reads;
      return cut_text(texts[source], "", Genre::docs, stemmer);
    };
    const TextIndex index(store, sources, read, {});
    std::string answers;
    for (const Term term : terms("0 1 2 3 4 5 6 7 8 9 77"))
      for (const Posting& posting : index.postings(term))
        answers +=
            formatted("{} {} {} {} {} {}\n", term, posting.passage, posting.count, index.source_of(posting.passage),
                      index.place(posting.passage).line, index.shape(posting.passage).length);
    return answers;
  }
};

std::string random_text(std::mt19937& random) {
  std::string text;
  for (auto words = random() % 150; words > 0; --words)
    text += formatted("{}{}", random() % 80, random() % 20 == 0 ? "\n\n" : " ");
  return text;
}

}  // namespace

TEST_CASE("spellings of one word have one term", "[memory][cold-test]") {
  CHECK(terms("Retrying the colours, normalised; it's kept") == terms("retry color normalize keep"));
  CHECK(terms("don’t, never") == terms("not not"));
  CHECK(terms("HTTPServer") == terms("httpserver http server"));
  CHECK(terms("max_length") == terms("maxLength"));
  CHECK(terms("v1.0.9") == terms("1.0.9"));
  CHECK(terms("10,000") == terms("10_000"));
  CHECK(terms("ÉCOLE ｆｕｌｌ") == terms("école full"));
  CHECK(terms("调用cart超时了") == terms("调用 cart 超时 时了"));
  CHECK(terms("a\xff\xfe"
              "cart\xe4") == terms("cart"));
}

TEST_CASE("a refreshed text index equals a new one, and reads little", "[memory][cold-test]") {
  std::mt19937 random(11);
  Texts texts;
  for (unsigned number = 0; number < 100; ++number) texts.files[number] = random_text(random);
  Store store(std::nullopt);
  texts.dump(store);
  std::size_t reads = 0;
  constexpr std::size_t kEdits = 60;
  for (std::size_t edit = 1; edit <= kEdits; ++edit) {
    const auto number = static_cast<unsigned>(random() % 120);
    if (random() % 4 == 0) {
      texts.files.erase(number);
    } else {
      texts.files[number] = random_text(random);
    }
    texts.reads = 0;
    const std::string refreshed = texts.dump(store);
    reads += texts.reads;
    if (Store empty(std::nullopt); edit % 6 == 0) REQUIRE(refreshed == texts.dump(empty));
  }
  CHECK(reads < 5 * kEdits);
}

}  // namespace pmm::search
