#include "workflow/standing.hpp"

#include "memory/check/check.hpp"
#include "memory/notes/places.hpp"
#include "workflow/setup/install.hpp"

namespace pmm {
namespace {

Standing::Advice advise(const Project& project, const Standing& standing, const CheckResult& checked) {
  if (checked.fixable > 0) return {"pmm check --fix", "repairs the notes whose code has moved"};
  if (checked.count(Severity::error) > 0 || standing.stale > 0) return {"pmm check", "lists what no longer holds"};
  if (!is_initialised(project.workspace())) return {"pmm init", "sets up the notes and the commit check"};
  if (!standing.connected) return {"pmm install", "connects Claude Code"};
  if (standing.findings > 0) return {"pmm check", "lists the warnings"};
  return {"pmm map", "gives an overview of the code"};
}

}  // namespace

Standing standing_of(Project& project) {
  const Graph& graph = project.graph();
  const CheckResult checked = check(project);
  Standing standing{
      .files = graph.files().size(),
      .documents = checked.documents,
      .anchors = checked.anchors.size(),
      .findings = checked.findings.size(),
      .connected = Site::of_user().is_installed() || Site::of_project(project.workspace()).is_installed()};
  for (const FileId file : graph.files()) standing.symbols += graph.file(file).symbols;
  for (const Anchor& anchor : checked.anchors) standing.stale += is_stale(anchor.status) ? 1 : 0;
  standing.next = advise(project, standing, checked);
  return standing;
}

}  // namespace pmm
