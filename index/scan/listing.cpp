#include "index/scan/listing.hpp"

#include "index/ignore.hpp"
#include "index/scan/folder.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Kind = Witnesses::Kind;

constexpr std::string_view kExcludeFile = ".codegraphignore";

struct Entry {
  std::string path;  ///< From the root.
  EntryType type = EntryType::other;
};

/// A repository, or the root when it is none: the part of the tree under one set of ignore rules.
struct Region {
  std::string top;
  std::optional<Checkout> checkout;
};

/// What one read of a folder found.
struct Reading {
  Hash stamp = 0;
  Hash digest = 0;
  bool has_git = false;
  bool has_rules = false;
  std::vector<Entry> tracked;
  std::vector<Entry> untracked;
};

class Lister {
 public:
  Lister(const Workspace& workspace, int root, const Deadline& deadline, const ScanTime& time)
      : workspace_(workspace), root_(root), deadline_(deadline), time_(time) {
    std::error_code ignored;
    cache_ = fs::weakly_canonical(workspace.cache_folder, ignored).lexically_relative(workspace.root);
  }

  Listing list(std::span<const std::string> patterns) && {
    if (workspace_.checkout) listing_.repositories.emplace_back();
    regions_.push_back({"", Checkout::around(workspace_.root)});
    while (!regions_.empty()) {
      const Region region = std::move(regions_.back());
      regions_.pop_back();
      walk(region);
    }
    std::ranges::sort(listing_.files, {}, &ListedFile::path);
    std::sort(listing_.repositories.begin(), listing_.repositories.end());
    mark_excluded(patterns);
    return std::move(listing_);
  }

 private:
  /// Goes down through the folders that hold tracked files, then asks git about all other entries at once, and goes
  /// on in the folders among them that it does not ignore.
  void walk(const Region& region) {
    const fs::path folder = region.top.empty() ? workspace_.root : workspace_.root / region.top;
    for (const fs::path& file : rule_files(folder, region.checkout, deadline_)) witness_rules(file);
    const std::optional<std::string> index = read_index(region, folder);
    const IgnoreRules rules = index ? IgnoreRules::of_repository(folder) : IgnoreRules::of_plain_folder(folder);
    tracked_ = index ? split(*index, '\0') : std::vector<std::string_view>();
    prefix_ = region.top.empty() ? 0 : region.top.size() + 1;

    for (folders_ = {region.top}; !folders_.empty();) {
      std::vector<Entry> untracked;
      while (!folders_.empty()) read_level(region, untracked);
      if (untracked.empty()) break;
      std::vector<std::string_view> paths;
      paths.reserve(untracked.size());
      for (const Entry& entry : untracked) paths.push_back(std::string_view(entry.path).substr(prefix_));
      const std::vector<bool> ignored = rules.match(paths, deadline_);
      for (std::size_t entry = 0; entry < untracked.size(); ++entry)
        if (!ignored[entry]) accept(std::move(untracked[entry]));
    }
  }

  /// Nothing if the region is to be listed as a plain folder: git refuses it, or it is a root deep in a repository
  /// that tracks nothing there, and might well ignore all of it.
  std::optional<std::string> read_index(const Region& region, const fs::path& folder) {
    if (!region.checkout) return std::nullopt;
    const std::string file = region.checkout->git_folder / "index";
    const Hash stamp = Witnesses::stamp(root_, file.c_str(), Kind::index, time_);
    std::optional<std::string> tracked = tracked_paths(folder, deadline_);
    listing_.witnesses.add(Kind::index, file + '\0' + folder.native(), stamp, Witnesses::digest_of_index(tracked));
    if (tracked && tracked->empty() && folder != region.checkout->folder) return std::nullopt;
    return tracked;
  }

  void read_level(const Region& region, std::vector<Entry>& untracked) {
    const std::vector<std::string> level = std::exchange(folders_, {});
    std::vector<Reading> readings = parallel_map(level, 16, [&](const std::string& folder) { return read(folder); });
    for (std::size_t folder = 0; folder < level.size(); ++folder) {
      const std::string& path = level[folder];
      Reading& reading = readings[folder];
      listing_.witnesses.add(Kind::folder, path, reading.stamp, reading.digest);
      if (reading.has_git && path != region.top && set_aside_repository(path, region)) continue;
      if (reading.has_rules) witness_rules(workspace_.root / path / ".gitignore");
      for (Entry& entry : reading.tracked) accept(std::move(entry));
      std::move(reading.untracked.begin(), reading.untracked.end(), std::back_inserter(untracked));
    }
  }

  Reading read(const std::string& folder) const {
    deadline_.enforce();
    Reading reading{.stamp = Witnesses::stamp(root_, folder.c_str(), Kind::folder, time_)};
    reading.digest = read_folder(root_, folder.c_str(), [&](std::string_view name, EntryType type) {
      reading.has_git = reading.has_git || name == ".git";
      reading.has_rules = reading.has_rules || (name == ".gitignore" && type == EntryType::file);
      if (name == ".git" || type == EntryType::other) return;
      Entry entry{child_of(folder, name), type};
      (is_tracked(entry) ? reading.tracked : reading.untracked).push_back(std::move(entry));
    });
    return reading;
  }

  /// A folder counts if it is a submodule or holds a tracked file.
  bool is_tracked(const Entry& entry) const {
    const std::string_view path = std::string_view(entry.path).substr(prefix_);
    if (std::binary_search(tracked_.begin(), tracked_.end(), path)) return true;
    if (entry.type != EntryType::folder) return false;
    const std::string inside = std::string(path) + '/';
    const auto first = std::lower_bound(tracked_.begin(), tracked_.end(), inside);
    return first != tracked_.end() && first->starts_with(inside);
  }

  void accept(Entry entry) {
    if (entry.type != EntryType::folder) {
      listing_.files.push_back({std::move(entry.path), entry.type == EntryType::file});
    } else if (entry.path != cache_) {
      folders_.push_back(std::move(entry.path));
    }
  }

  /// Whether the folder is a repository's top. It becomes a region, unless it is a second worktree of one of ours.
  bool set_aside_repository(const std::string& path, const Region& outer) {
    const fs::path folder = workspace_.root / path;
    std::optional<Checkout> checkout = Checkout::at(folder);
    witness_rules(folder / ".git");
    if (!checkout) {
      // It may be a clone that has only just begun.
      witness_rules(folder / ".git/HEAD");
      witness_rules(folder / ".git/index");
      return false;
    }
    const fs::path& common = checkout->common_folder;
    const bool duplicate = (outer.checkout && outer.checkout->common_folder == common) ||
                           (common.filename() == ".git" && is_within(common.native(), workspace_.root.native()));
    if (checkout->is_linked() && duplicate) return true;
    listing_.repositories.push_back(path);
    regions_.push_back({path, std::move(checkout)});
    return true;
  }

  void witness_rules(const fs::path& file) {
    const Hash stamp = Witnesses::stamp(root_, file.c_str(), Kind::rules, time_);
    listing_.witnesses.add(Kind::rules, file.native(), stamp, Witnesses::digest_of_rules(file.c_str()));
  }

  void mark_excluded(std::span<const std::string> patterns) {
    std::string lines;
    witness_rules(workspace_.root / kExcludeFile);
    if (const std::optional<fs::path> file = real_path_inside(workspace_.root, kExcludeFile))
      lines = read_file(*file).value_or("");
    for (const std::string_view pattern : patterns)
      lines.append("\n").append(pattern.starts_with("./") ? pattern.substr(1) : pattern);
    if (trim(lines).empty()) return;

    std::vector<std::string_view> paths;
    paths.reserve(listing_.files.size());
    for (const ListedFile& file : listing_.files) paths.emplace_back(file.path);
    const std::vector<bool> excluded = IgnoreRules::of_patterns(lines).match(paths, deadline_);
    for (std::size_t file = 0; file < paths.size(); ++file) listing_.files[file].excluded = excluded[file];
  }

  const Workspace& workspace_;
  int root_;
  const Deadline& deadline_;
  const ScanTime& time_;
  std::string cache_;  ///< From the root, in case it lies inside.
  Listing listing_;
  std::vector<Region> regions_;  ///< Still to walk.

  // Of the region being walked.
  std::vector<std::string> folders_;  ///< Still to read.
  std::vector<std::string_view> tracked_;
  std::size_t prefix_ = 0;  ///< The length of its top in a path from the root.
};

}  // namespace

Listing list_files(const Workspace& workspace, int root, const ScanOptions& options, const ScanTime& time) {
  return Lister(workspace, root, options.deadline, time).list(options.exclude);
}

}  // namespace pmm
