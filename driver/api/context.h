// A context: its devices, and the one lock over everything made in it.
#pragma once

#include "driver/api/platform.h"

typedef void(CL_CALLBACK *ContextNotify)(const char *, const void *, size_t, void *);

struct _cl_context {
    Object object;
    cl_device_id *devices;
    cl_uint device_count;
    Properties properties;
    ContextNotify notify;
    void *notify_data;

    // Guards whatever changes in the context and in its queues, events and buffers. It is never
    // held while a command or a callback runs.
    GMutex lock;
    GCond changed;       // an event has finished
    GQueue busy_queues;  // those with unfinished commands
    cl_ulong *clocks_ns; // simulated time on each of `devices`
    GHashTable *buffers; // the set of those that exist
    GSList *destructors; // newest first
};

// The position of `device` among `devices`, or -1.
int device_index(const cl_device_id *devices, cl_uint count, cl_device_id device);

// Tells the program's callback why something failed or, if it has none, standard error.
void context_report(cl_context context, const char *message);

// The callbacks that a context or a buffer makes when it is destroyed.
void destructors_add(cl_context context, GSList **list, GFunc callback, void *data);
void destructors_run(GSList *list, void *handle);
