#include "cli/command.hpp"
#include "cli/shell/help.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"
#include "workflow/standing.hpp"

namespace pmm {
namespace {

Reply run_status(Invocation& invocation) {
  const Standing standing = standing_of(invocation.project());
  const std::string root = invocation.project().root();
  const auto text = [=] {
    return formatted(
        "{}\n  Code:         {}, {}\n  Notes:        {}, {} ({} stale), {}\n  Claude Code:  {}\n\n"
        "Next: '{}' {}. See 'pmm --help' for more.\n",
        root, counted(standing.files, "source file"), counted(standing.symbols, "symbol"),
        counted(standing.documents, "document"), counted(standing.anchors, "anchor"), standing.stale,
        counted(standing.findings, "finding"), standing.connected ? "connected" : "not connected",
        standing.next.command, standing.next.purpose);
  };
  const auto json = [=]() -> Json {
    return {{"root", root},
            {"files", standing.files},
            {"symbols", standing.symbols},
            {"documents", standing.documents},
            {"anchors", standing.anchors},
            {"stale", standing.stale},
            {"findings", standing.findings},
            {"connected", standing.connected},
            {"next", standing.next.command}};
  };
  return {text, json};
}

Reply run_completions(Invocation& invocation) {
  const std::string_view script = embedded("templates/completions/pmm." + invocation.arguments().text("shell"));
  return {[=] { return std::string(script); }};
}

}  // namespace

Commands setup_commands() {
  return {
      {"status",
       Group::setup,
       "Sum up the project and name the next useful step, as bare 'pmm' does",
       {},
       {"pmm"},
       run_status},
      {"completions",
       Group::setup,
       "Print the completion script for a shell",
       {{"shell", Parameter::Form::positional, "The shell", "SHELL", true, {"bash", "zsh", "fish"}}},
       {"source <(pmm completions bash)", "pmm completions fish > ~/.config/fish/completions/pmm.fish"},
       run_completions},
      {"man",
       Group::setup,
       "Print the manual page",
       {},
       {"pmm man | man -l -"},
       [](Invocation&) { return Reply{man_page}; }},
  };
}

}  // namespace pmm
