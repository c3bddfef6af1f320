// Queues, and the commands that wait in them.
//
// The driver has no threads. A command runs on the thread whose call makes it ready: nearly always
// the one that enqueues it. So a program's launches have the same order on every run.
#pragma once

#include "driver/api/context.h"

struct _cl_command_queue {
    Object object;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties flags;
    Properties properties;
    GQueue commands; // the events of the unfinished ones, oldest first
    bool running;    // one of them is on some thread
    cl_int failure;  // set by the first command that fails by itself; none runs after it
};

// What a command does. `run` sets the simulated time that it took; both functions may be null.
typedef struct {
    cl_command_type type;
    cl_int (*run)(void *data, cl_ulong *duration_ns);
    GDestroyNotify free;
    void *data;
} Command;

// The arguments that end every clEnqueue* call.
typedef struct {
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool blocking;
} Ordering;

// Takes the command's data, also on failure. The queue must be valid.
cl_int queue_submit(cl_command_queue queue, Command command, Ordering ordering);

// Runs commands until none is ready.
void queue_run_ready(cl_context context);
