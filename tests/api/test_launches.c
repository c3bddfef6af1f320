// Running kernels: ranges, arguments, simulated time and faults.
#include "tests/api/host.h"

#include <stdio.h>
#include <unistd.h>

static const char ADD_ID[] =
    "kernel void k(global int *a) { a[get_global_id(0)] += get_global_id(0); }";

static void release(cl_kernel kernel, cl_mem buffer) {
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseMemObject(buffer));
}

static void the_named_machine_is_of_every_type(void **state) {
    const Host *host = *state;
    for (cl_device_type type = 1; type <= CL_DEVICE_TYPE_ACCELERATOR; type *= 2) {
        cl_device_id device;
        assert_ok(clGetDeviceIDs(host->platform, type, 1, &device, NULL));
        assert_ptr_equal(device, host->device);
    }
}

static void runs_three_dimensions_with_offsets(void **state) {
    const Host *host = *state;
    int ids[4][3][6];
    cl_mem buffer = host_buffer(host, NULL, sizeof ids);
    cl_kernel kernel =
        host_kernel(host,
                    "kernel void k(global int *a) {\n"
                    "  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n"
                    "  a[((z - 3) * 3 + y - 2) * 6 + x - 1] = 100 * z + 10 * y + x;\n"
                    "}",
                    buffer);
    assert_ok(clEnqueueNDRangeKernel(host->queue, kernel, 3, (size_t[]){1, 2, 3},
                                     (size_t[]){6, 3, 4}, (size_t[]){2, 1, 2}, 0, NULL, NULL));
    host_read(host, buffer, ids, sizeof ids);
    for (int i = 0; i < 72; i++)
        assert_int_equal(ids[i / 18][i / 6 % 3][i % 6],
                         100 * (i / 18 + 3) + 10 * (i / 6 % 3 + 2) + i % 6 + 1);
    release(kernel, buffer);
}

static void bad_ranges_are_refused_and_an_empty_one_does_nothing(void **state) {
    const Host *host = *state;
    cl_kernel kernel = host_kernel(host, ADD_ID, NULL);
    assert_int_equal(host_launch(host, kernel, 10, 4), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(host_launch(host, kernel, 8192, 8192), CL_INVALID_WORK_ITEM_SIZE);
    assert_int_equal(host_launch(host, kernel, (size_t)1 << 32, 1), CL_INVALID_GLOBAL_WORK_SIZE);
    size_t large[] = {128, 128}, far[] = {UINT32_MAX, 0};
    assert_int_equal(
        clEnqueueNDRangeKernel(host->queue, kernel, 2, NULL, large, large, 0, NULL, NULL),
        CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(
        clEnqueueNDRangeKernel(host->queue, kernel, 2, far, large, NULL, 0, NULL, NULL),
        CL_INVALID_GLOBAL_OFFSET);
    assert_ok(host_launch(host, kernel, 0, 0));
    assert_ok(clFinish(host->queue));
    assert_ok(clReleaseKernel(kernel));
}

static void a_waiting_launch_keeps_its_arguments(void **state) {
    const Host *host = *state;
    int values[128] = {0};
    cl_mem buffer = host_buffer(host, values, sizeof values);
    cl_mem half = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){256, 256}, NULL);
    cl_kernel kernel = host_kernel(host,
                                   "typedef struct { char c; long n; } S;\n"
                                   "kernel void k(global int *a, S s) { *a = s.c + s.n; }",
                                   half);
    struct {
        cl_char c;
        cl_long n;
    } pair = {2, 40};
    assert_ok(clSetKernelArg(kernel, 1, sizeof pair, &pair));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    cl_event gate = clCreateUserEvent(host->context, NULL);
    assert_ok(clEnqueueBarrierWithWaitList(host->queue, 1, &gate, NULL));
    assert_ok(host_launch(host, clone, 1, 1));
    pair.n = 0;
    assert_ok(clSetKernelArg(clone, 1, sizeof pair, &pair));
    release(clone, half);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    host_read(host, buffer, values, sizeof values);
    assert_int_equal(values[64], 42);
    assert_int_equal(host_launch(host, kernel, 1, 1), CL_INVALID_KERNEL_ARGS); // `half` is gone
    assert_ok(clReleaseEvent(gate));
    release(kernel, buffer);
}

typedef struct {
    cl_ulong start, end;
} Span;

static Span timed_launch(const Host *host, cl_kernel kernel, size_t global) {
    cl_event event;
    assert_ok(clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &global, &(size_t){64}, 0, NULL,
                                     &event));
    assert_ok(clWaitForEvents(1, &event));
    Span span;
    assert_ok(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, 8, &span.start, NULL));
    assert_ok(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &span.end, NULL));
    assert_ok(clReleaseEvent(event));
    return span;
}

static void profiling_gives_simulated_time(void **state) {
    const Host *host = *state;
    cl_mem buffer = host_buffer(host, NULL, 40960 * sizeof(int));
    cl_kernel kernel = host_kernel(host, ADD_ID, buffer);
    Span first = timed_launch(host, kernel, 4096), second = timed_launch(host, kernel, 4096);
    Span larger = timed_launch(host, kernel, 40960);
    assert_int_equal(first.start, 0);
    assert_int_equal(second.start, first.end);
    assert_int_equal(second.end, 2 * first.end);
    assert_in_range(larger.end - larger.start, 9 * first.end, 11 * first.end);
    // Each of two contexts makes two requests for each of 2,048 items, at 357 MHz.
    assert_in_range(first.end, 4096 * 1000 / 357, 10 * 4096 * 1000 / 357);
    release(kernel, buffer);
}

static void printf_reaches_standard_output(void **state) {
    const Host *host = *state;
    cl_kernel kernel = host_kernel(
        host, "kernel void k(global int *a) { printf(\"%d %.1f\\n\", 7, 0.5f); }", NULL);
    int ends[2], saved = dup(STDOUT_FILENO);
    assert_int_equal(pipe(ends), 0);
    fflush(stdout);
    dup2(ends[1], STDOUT_FILENO);
    host_launch(host, kernel, 1, 1);
    cl_int code = clFinish(host->queue);
    dup2(saved, STDOUT_FILENO);
    close(ends[1]);
    char text[32] = "";
    assert_true(read(ends[0], text, sizeof text - 1) > 0);
    assert_ok(code);
    assert_string_equal(text, "7 0.5\n");
    assert_ok(clReleaseKernel(kernel));
}

// The kernel fails its event and its queue, is reported once, and leaves the rest usable.
static void assert_faults(Host *host, const char *source, const char *cause) {
    int values[64] = {0};
    cl_mem buffer = host_buffer(host, values, sizeof values);
    cl_kernel kernel = host_kernel(host, source, buffer);
    cl_event event;
    assert_ok(clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &(size_t){64}, &(size_t){16}, 0,
                                     NULL, &event));
    assert_ok(host_launch(host, kernel, 64, 16));
    assert_int_equal(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(event_status(event), CL_OUT_OF_RESOURCES);
    assert_int_equal(clFinish(host->queue), CL_OUT_OF_RESOURCES);
    assert_int_equal(clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, 0, 4, values, 0, NULL, NULL),
                     CL_OUT_OF_RESOURCES);
    const char *found = strstr(host->messages->str, cause);
    if (!found || strstr(found + 1, cause))
        fail_msg("expected '%s' once in: %s", cause, host->messages->str);

    g_string_truncate(host->messages, 0);
    assert_ok(clReleaseCommandQueue(host->queue));
    host->queue = host_queue(host, host->device, 0);
    host_read(host, buffer, values, sizeof values);
    assert_memory_equal(values, (int[64]){0}, sizeof values);
    assert_ok(clReleaseEvent(event));
    release(kernel, buffer);
}

static void faults_fail_the_queue_and_not_the_program(void **state) {
    assert_faults(*state, "kernel void k(global int *a) {\n\n a[get_global_id(0) + 1] = 1; }",
                  "kernel.cl:3");
    assert_faults(*state,
                  "kernel void k(global int *a) {\n"
                  "  if (get_local_id(0) < 3) barrier(CLK_GLOBAL_MEM_FENCE);\n"
                  "  a[get_global_id(0)] = 1; }",
                  "barrier");
    assert_faults(*state, "kernel void k(volatile global int *a) { while (!*a); }",
                  "past the limit");
}

typedef struct {
    const Host *host;
    int values[256];
} Worker;

static void *build_and_run(void *data) {
    Worker *worker = data;
    Host host = *worker->host;
    host.queue = host_queue(&host, host.device, 0);
    cl_mem buffer = host_buffer(&host, NULL, sizeof worker->values);
    cl_kernel kernel = host_kernel(&host, ADD_ID, buffer);
    for (int i = 0; i < 20; i++)
        assert_ok(host_launch(&host, kernel, 256, 8 << i % 2));
    host_read(&host, buffer, worker->values, sizeof worker->values);
    release(kernel, buffer);
    assert_ok(clReleaseCommandQueue(host.queue));
    return NULL;
}

static void threads_build_and_launch_at_once(void **state) {
    enum { THREADS = 4 };
    Worker workers[THREADS];
    GThread *threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        workers[t].host = *state;
        threads[t] = g_thread_new(NULL, build_and_run, &workers[t]);
    }
    for (int t = 0; t < THREADS; t++) {
        g_thread_join(threads[t]);
        for (int i = 0; i < 256; i++)
            assert_int_equal(workers[t].values[i], 20 * i);
    }
}

int main(void) {
    host_use_driver("2C-2W-2A-1M-1L-4B");
    g_setenv("LE1_MAX_CYCLES", "10000000", true);
    const struct CMUnitTest tests[] = {
        HOST_TEST(the_named_machine_is_of_every_type),
        HOST_TEST(runs_three_dimensions_with_offsets),
        HOST_TEST(bad_ranges_are_refused_and_an_empty_one_does_nothing),
        HOST_TEST(a_waiting_launch_keeps_its_arguments),
        HOST_TEST(profiling_gives_simulated_time),
        HOST_TEST(printf_reaches_standard_output),
        HOST_TEST(faults_fail_the_queue_and_not_the_program),
        HOST_TEST(threads_build_and_launch_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
