/* Answers what a converter asks for. It may have been taken over, so nothing is trusted. */
#pragma once

#include "watcher/converter/protocol.h"
#include "watcher/work/task.h"

/* False if no honest converter would ask this. Else `fd` is the file, or -1 with errno. */
bool request_output(Task *task, const Request *request, int *fd);
bool request_member(Task *task, Request *request, int *fd);

bool request_member_refusal(Task *task, const Request *request);

/* Makes it the task's verdict, if it is well formed and agrees with what was written. */
bool request_verdict(Task *task, const Request *request);
