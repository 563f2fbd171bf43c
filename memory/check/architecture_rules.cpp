// The `[architecture]` table of `.pmm.toml`, checked on the graph's resolved edges.
#include <map>

#include "grammars/source.hpp"
#include "memory/check/cycles.hpp"
#include "memory/check/rules.hpp"
#include "memory/notes/catalogue.hpp"
#include "query/purpose.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::rules {
namespace {

struct Violation {
  std::string rule;
  std::string file;
  std::uint32_t line = 0;
  std::string message;

  static void fields(auto& self, auto& io) { io(self.rule, self.file, self.line, self.message); }
};

/// A set of files, as flags by id.
using Part = std::vector<bool>;

struct Ban {
  Part from;
  Part to;
  std::string reason;
};

class Inspector {
 public:
  Inspector(const Graph& graph, const Settings& settings) : graph_(graph), settings_(settings) {}

  std::vector<Violation> inspect() {
    check_bans(read_bans());
    const std::string cycles = settings_.text("architecture.cycles");
    if (!is_one_of(cycles, {"", "files", "folders"}))
      fail(R"({}: `architecture.cycles` must be "files" or "folders")", kSettingsFile);
    if (!cycles.empty()) check_cycles(cycles == "files" ? [](std::string_view path) { return path; } : folder_of);
    check_sizes(settings_.number("architecture.max_file_lines", 0));
    return std::move(violations_);
  }

 private:
  /// One pattern, or a list of them.
  Part part_of(const Json& patterns, std::string_view key) {
    Part part(graph_.file_limit());
    if (!patterns.is_string() && !patterns.is_array())
      fail("{}: `{}` must be a path, a glob or a list of them", kSettingsFile, key);
    for (const Json& pattern : patterns) {
      if (!pattern.is_string()) fail("{}: `{}` must hold only paths and globs", kSettingsFile, key);
      bool used = false;
      for (const FileId file : graph_.files())
        if (covers_path(pattern.get_ref<const std::string&>(), graph_.path(file))) used = part[file] = true;
      if (!used)
        violations_.push_back({"settings", std::string(kSettingsFile), 1,
                               formatted("{} in `{}` matches no source file", pattern.dump(), key)});
    }
    return part;
  }

  std::vector<Ban> read_bans() {
    std::vector<Ban> bans;
    Part above(graph_.file_limit());
    for (const Json& layer : settings_.at("architecture.layers")) {
      Part own = part_of(layer, "architecture.layers");
      for (std::size_t file = 0; file < own.size(); ++file) own[file] = own[file] && !above[file];
      bans.push_back({own, above, formatted("the layer {} may not depend on one above it", layer.dump())});
      for (std::size_t file = 0; file < own.size(); ++file) above[file] = above[file] || own[file];
    }
    for (const Json& rule : settings_.at("architecture.forbid")) {
      const Json from = rule.value("from", Json());
      const Json to = rule.value("to", Json());
      const Json reason = rule.value("reason", Json());
      bans.push_back({part_of(from, "architecture.forbid.from"), part_of(to, "architecture.forbid.to"),
                      reason.is_string() ? reason.get<std::string>()
                                         : formatted("{} may not depend on {}", from.dump(), to.dump())});
    }
    return bans;
  }

  /// The first edge to each other file. A Go type satisfies an interface without depending on it.
  std::map<std::string_view, Edge> dependencies_of(FileId file) const {
    std::map<std::string_view, Edge> first;
    const bool is_go = language_of(graph_.path(file)) == "go";
    for (const Edge& edge : graph_.edges_from(file))
      if (edge.kind != EdgeKind::possible_call && edge.kind != EdgeKind::override_ &&
          !(is_go && edge.kind == EdgeKind::inherit) && edge.to.file != file)
        first.try_emplace(graph_.path(edge.to.file), edge);
    return first;
  }

  void check_bans(const std::vector<Ban>& bans) {
    for (const FileId file : graph_.files()) {
      if (std::ranges::none_of(bans, [&](const Ban& ban) { return ban.from[file]; })) continue;
      for (const auto& [path, edge] : dependencies_of(file)) {
        const FileId target = edge.to.file;
        const auto ban = std::ranges::find_if(
            bans, [&](const Ban& own) { return own.from[file] && own.to[target] && !own.from[target]; });
        if (ban != bans.end())
          violations_.push_back(
              {"layer", std::string(graph_.path(file)), edge.line, formatted("depends on {}: {}", path, ban->reason)});
      }
    }
  }

  void check_cycles(std::string_view (*unit_of)(std::string_view)) {
    std::map<std::string_view, std::size_t> ids;
    std::vector<std::string_view> names;
    std::vector<FileId> files;
    std::ranges::copy_if(graph_.files(), std::back_inserter(files),
                         [&](FileId file) { return purpose_of(graph_.path(file)) < Purpose::test; });
    for (const FileId file : files)
      if (ids.try_emplace(unit_of(graph_.path(file)), names.size()).second) names.push_back(unit_of(graph_.path(file)));

    Successors successors(names.size());
    std::map<std::pair<std::size_t, std::size_t>, Edge> witnesses;
    for (const FileId file : files) {
      const std::size_t from = ids[unit_of(graph_.path(file))];
      for (const auto& [path, edge] : dependencies_of(file))
        if (const auto to = ids.find(unit_of(path));
            to != ids.end() && to->second != from && witnesses.try_emplace({from, to->second}, edge).second)
          successors[from].push_back(to->second);
    }
    for (const std::vector<std::size_t>& cycle : find_cycles(successors)) {
      std::string route;
      for (const std::size_t step : cycle)
        route.append(route.empty() ? "" : " → ").append(names[step].empty() ? "." : names[step]);
      const Edge& edge = witnesses[{cycle[0], cycle[1]}];
      violations_.push_back(
          {"cycle", std::string(graph_.path(edge.from.file)), edge.line, "a dependency cycle: " + route});
    }
  }

  void check_sizes(long limit) {
    for (const FileId id : graph_.files())
      if (const SourceFile& file = graph_.file(id);
          limit > 0 && file.lines > limit && purpose_of(file.path) != Purpose::foreign)
        violations_.push_back({"file-size", std::string(file.path), static_cast<std::uint32_t>(limit + 1),
                               formatted("{} lines, over the limit of {}", file.lines, limit)});
  }

  const Graph& graph_;
  const Settings& settings_;
  std::vector<Violation> violations_;
};

/// Whether the offending line, or for a size the excess, is absent from the file as it was.
bool is_new(const Violation& violation, std::string_view now, std::string_view earlier) {
  if (violation.rule == "file-size") return lines_of(earlier).size() < violation.line;
  const std::vector<std::string_view> lines = lines_of(now);
  return violation.line == 0 || violation.line > lines.size() || !earlier.contains(trim(lines[violation.line - 1]));
}

}  // namespace

void check_architecture(Context& context) {
  Project& project = context.project();
  const Json& table = project.settings().at("architecture");
  if (table.is_null()) return;

  const Hash stamp = combine(project.graph().stamp(), hash_of(dump(table)));
  const auto inspect = [&] { return Inspector(project.graph(), project.settings()).inspect(); };
  for (Violation& violation : cached(project.store(kNotesStore), "architecture", stamp, inspect)) {
    if (violation.rule == "settings") {
      context.warn(violation.rule, violation.file, violation.line, std::move(violation.message));
      continue;
    }
    context.fault(violation.rule, violation.file, violation.line, violation.message, [&](const Changeset& changes) {
      return changes.judges_code && is_new(violation, context.snapshot.read(violation.file).value_or(""),
                                           changes.read_earlier(violation.file).value_or(""));
    });
  }
}

}  // namespace pmm::rules
