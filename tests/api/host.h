// An OpenCL host program's usual first steps, through the system's loader.
#pragma once

#include <CL/cl.h>
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, CL_SUCCESS)

typedef struct {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    GString *messages; // from the context's callback
} Host;

// Call this before OpenCL. A null `config` offers the thesis's machines.
void host_use_driver(const char *config);

// A cmocka fixture: a Host on the first device, with a profiling queue.
int host_open(void **state);
int host_close(void **state);
#define HOST_TEST(test) cmocka_unit_test_setup_teardown(test, host_open, host_close)

cl_command_queue host_queue(const Host *host, cl_device_id device, cl_queue_properties flags);

// Zeroed if `data` is null.
cl_mem host_buffer(const Host *host, const void *data, size_t bytes);
void host_read(const Host *host, cl_mem buffer, void *data, size_t bytes);

cl_program host_program(const Host *host, const char *source);
char *host_build_log(const Host *host, cl_program program);

// Builds the source, and gives its kernel "k" with the buffer as its first argument.
cl_kernel host_kernel(const Host *host, const char *source, cl_mem buffer);

// Enqueues the kernel in one dimension. A local size of 0 leaves the choice to the driver.
cl_int host_launch(const Host *host, cl_kernel kernel, size_t global, size_t local);

cl_int event_status(cl_event event);
