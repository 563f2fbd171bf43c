// Renders what `check` found, for people, scripts and CI.
#pragma once

#include <span>
#include <string>

#include "cli/page.hpp"
#include "memory/check/check.hpp"
#include "memory/check/fix.hpp"

namespace pmm {

/// `doc:line: severity: message [rule]`, with its detail indented below.
std::string finding_text(const Finding& finding);
/// Errors, then warnings with the matters of style last. The findings must outlive the page.
void add_findings(Page& page, std::span<const Finding> findings);

Json anchor_json(const Anchor& anchor);
Json finding_json(const Finding& finding);

/// Workflow commands, which GitHub Actions shows as annotations.
std::string github_annotations(std::span<const Finding> findings);
/// A SARIF 2.1.0 log.
Json sarif_log(std::span<const Finding> findings);

/// A unified diff, with secrets masked.
std::string diff_text(const Repair& repair);

}  // namespace pmm
