// An event is a command on its way through a queue, or one that the program completes itself.
#pragma once

#include "driver/api/queue.h"

struct _cl_event {
    Object object;
    cl_context context;
    cl_command_queue queue; // null for a user event
    Command command;
    GPtrArray *waits; // of events, until it finishes
    cl_int status;    // falls from CL_QUEUED to CL_COMPLETE, or to an error
    cl_ulong queued_ns, start_ns, end_ns;
    GSList *callbacks; // those not yet made
};

cl_event event_new(cl_context context, cl_command_queue queue, Command command);

// Sets the status and makes the callbacks that are due. Called with the context's lock, which it
// gives up around them.
void event_advance(cl_event event, cl_int status);

// Blocks until the event has finished, and returns its status.
cl_int event_wait(cl_event event);

// CL_SUCCESS, CL_INVALID_EVENT or CL_INVALID_CONTEXT.
cl_int events_check(cl_context context, cl_uint count, const cl_event *events);
