// Tasks, gate reports and overlaps as text and JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/page.hpp"
#include "workflow/task/overlap.hpp"

namespace pmm {

Json task_json(const Task& task);
/// `T7 running: Title`
std::string task_line(const Task& task);
/// What it waits for, if it is open.
void add_next(Page& page, const Task& task);
void add_plan(Page& page, const Task& task);
void add_events(Page& page, const Task& task);

/// Its verdict and summary, then its details, indented.
std::string check_text(const GateCheck& check);
void add_report(Page& page, const GateReport& report);

void add_overlaps(Page& page, const Overlaps& overlaps);
void add_overlaps(Json& object, const Overlaps& overlaps);

std::vector<std::string> lines_from(std::string_view text);
std::vector<std::string> bulleted(std::vector<std::string> items);

}  // namespace pmm
