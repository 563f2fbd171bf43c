// The packages that `./dev test --full` makes, unpacked and used where neither source nor build can be seen.
#include "harness/repo.hpp"

namespace pmm::test {

TEST_CASE("An installed package needs nothing but libc and git", "[package][slow]") {
  const std::string extension = GENERATE(".gz", ".deb");
  const fs::path build = fs::path(binary()).parent_path();
  fs::path package;
  for (const fs::directory_entry& entry : fs::directory_iterator(build / "packages"))
    if (entry.path().extension() == extension) package = entry;
  REQUIRE_FALSE(package.empty());

  const Repo repo("--- a.py\ndef f(): pass\ndef g(): f()\n--- CLAUDE.md\nNever rename `a.py#f`.\n");
  repo.commit();
  const fs::path prefix = repo.scratch() / "usr";
  fs::create_directory(prefix);
  const bool is_deb = extension == ".deb";
  REQUIRE(run(repo.launch(is_deb ? Words{"dpkg-deb", "-x", package, repo.scratch()}
                                 : Words{"tar", "xzf", package, "--strip-components=1", "-C", prefix}))
              .ok());
  if (is_deb) CHECK(run(repo.launch({"dpkg-deb", "-f", package, "Depends"})).out.starts_with("git, libc6"));
  for (const char* file : {"man/man1/pmm.1", "bash-completion/completions/pmm", "zsh/vendor-completions/_pmm",
                           "fish/vendor_completions.d/pmm.fish", "doc/pmm/LICENSE", "doc/pmm/licenses/lmdb",
                           "doc/pmm/licenses/tree-sitter-0.25.1"})
    CHECK(fs::file_size(prefix / "share" / file) > 0);

  const std::string headers = run(repo.launch({"objdump", "-p", prefix / "bin/pmm"})).out;
  for (const std::string_view line : lines_of(headers))
    if (line.contains("NEEDED")) CHECK((line.contains("libc.so") || line.contains("libm.so") || line.contains("ld-")));

  // In a mount namespace of its own, empty folders cover the build and the source.
  const std::string script = R"(set -e; for folder; do mount -t tmpfs none "$folder"; done; PATH=$0/bin:$PATH
                                pmm callers f; pmm check; pmm install; pmm report -o report.html)";
  const Finished used = run(repo.launch({"unshare", "-rm", "sh", "-c", script, prefix, build, source_folder()}));
  INFO(used.out << used.err);
  CHECK(used.ok());
  CHECK(used.out.contains("a.py:2"));
  CHECK(fs::exists(repo.home() / ".claude/skills/pmm"));
  CHECK(repo.read("report.html").contains("cytoscape"));
}

}  // namespace pmm::test
