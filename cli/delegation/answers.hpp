// What the delegation commands do with their arguments, and how they reply.
#pragma once

#include "cli/command.hpp"

namespace pmm {

Reply answer_brief(Invocation& invocation);

Reply answer_task_add(Invocation& invocation);
Reply answer_task_edit(Invocation& invocation);
Reply answer_task_list(Invocation& invocation);
Reply answer_task_status(Invocation& invocation);
Reply answer_task_plan(Invocation& invocation);
Reply answer_task_approve(Invocation& invocation);
Reply answer_task_start(Invocation& invocation);
Reply answer_task_supervise(Invocation& invocation);
Reply answer_task_progress(Invocation& invocation);
Reply answer_task_pause(Invocation& invocation);
Reply answer_task_resume(Invocation& invocation);
Reply answer_task_cancel(Invocation& invocation);
Reply answer_task_verify(Invocation& invocation);
Reply answer_task_merge(Invocation& invocation);
Reply answer_task_sync(Invocation& invocation);

Reply answer_runbook_add(Invocation& invocation);
Reply answer_runbook_search(Invocation& invocation);
Reply answer_audit(Invocation& invocation);

}  // namespace pmm
