// The platform and its devices. They are made on first use and last as long as the process, as
// OpenCL requires: the only global state in the project's libraries.
#pragma once

#include "driver/api/object.h"
#include "driver/workload/runner.h"

#define PLATFORM_VENDOR "le1-dse"
#define PLATFORM_VERSION "OpenCL 3.0 LE1 " LE1_VERSION

enum {
    DEVICE_MAX_BUFFER_BYTES = 1 << 30,
    DEVICE_LOCAL_BYTES = 1 << 20,
    HOST_QUEUE_FLAGS = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_device_id {
    Object object;
    Le1Machine machine;
    cl_device_type type;
    double fmax_mhz;
};

struct _cl_platform_id {
    Object object;
    Le1Runner *runner;
    struct _cl_device_id *devices; // none if the environment holds a bad value
    cl_uint device_count;
    uint64_t buffer_padding; // bytes past a buffer's end that kernels may touch
};

cl_platform_id platform_get(void);

// Writes a line to standard error, for failures that an error code cannot explain.
void platform_report(const char *message);

// Answers a query for extensions: the names as one text or, `with_versions`, as a list.
cl_int reply_extensions(Reply reply, const char *names, bool with_versions);
