// Every adapter, and the resolver behind it, on any bytes. The first byte chooses the language.
#include <cstdint>

#include "engine/resolver.hpp"
#include "grammars/languages.hpp"

namespace {

/// One file, which finds its own shared definitions as it would another's.
struct Alone : pmm::Program {
  File file;

  std::vector<pmm::FileId> sharers(pmm::Key /*key*/) const override { return {0}; }
  std::optional<pmm::FileId> find(std::string_view path) const override {
    return path == file.path ? std::optional<pmm::FileId>(0) : std::nullopt;
  }
  File load(pmm::FileId /*id*/) const override { return file; }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const pmm::Languages& languages = pmm::all_languages();
  const std::string_view pattern = languages[data[0] % languages.size()].files.at(0);
  const std::string path = std::string(pattern.starts_with('.') ? "src/main" : "").append(pattern);

  Alone program;
  program.file.path = path;
  program.file.facts = pmm::read_source({path, {reinterpret_cast<const char*>(data) + 1, size - 1}}).extraction.facts;
  program.file.language = &languages[program.file.facts.language];
  pmm::changed_keys({}, program.file.facts);
  pmm::Resolver(program).resolve(0);
  return 0;
}
