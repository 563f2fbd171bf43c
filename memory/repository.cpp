#include "memory/repository.hpp"

#include "support/text.hpp"

namespace pmm {

Repository::Repository(const Project& project, std::string_view folder)
    : folder_(folder),
      git_(folder.empty() ? project.root() : project.root() / folder, project.options().deadline),
      checkout_(Checkout::at(git_.folder())) {}

Repository Repository::being_committed(Project& project) {
  const std::string here = fs::current_path().lexically_relative(project.root());
  const bool within = !here.starts_with("..");
  const std::optional<std::string_view> folder = project.tree().repository_of(within ? here + "/" : "");
  if (!folder) fail("--staged needs a git repository, and {} is not the top of one", project.root().native());
  Repository repository(project, *folder);
  // `git commit -a` and `git commit FILE` stage into an index of their own.
  if (const auto index = environment("GIT_INDEX_FILE"); index && within)
    repository.git_ = repository.git_.with_variable("GIT_INDEX_FILE", repository.git_.folder() / *index);
  return repository;
}

std::optional<std::string> Repository::read(const std::string& name) const {
  std::optional<std::string> content;
  git_.read_blobs({&name, 1}, kMaxEvidenceBytes,
                  [&](std::size_t /*index*/, std::string_view bytes) { content = bytes; });
  return content;
}

bool Repository::is_partial_clone() const {
  std::error_code ignored;
  const auto is_promise = [](const fs::directory_entry& entry) { return entry.path().extension() == ".promisor"; };
  return checkout_ &&
         std::any_of(fs::directory_iterator(checkout_->common_folder / "objects/pack", ignored), {}, is_promise);
}

bool Repository::is_merging() const { return checkout_ && fs::exists(checkout_->git_folder / "MERGE_HEAD"); }

Hash Repository::depth() const {
  return hash_of(checkout_ ? read_file(checkout_->common_folder / "shallow").value_or("") : "");
}

}  // namespace pmm
