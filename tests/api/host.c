#include "tests/api/host.h"

void host_use_driver(const char *config) {
    g_setenv("OCL_ICD_VENDORS", LE1_BUILD_DIR "/le1.icd", true);
    g_setenv("LE1_CONFIG", config ? config : "", true);
}

static void keep_message(const char *message, const void *details G_GNUC_UNUSED,
                         size_t bytes G_GNUC_UNUSED, void *messages) {
    g_string_append_printf(messages, "%s\n", message);
}

int host_open(void **state) {
    Host *host = *state = g_new0(Host, 1);
    host->messages = g_string_new(NULL);
    assert_ok(clGetPlatformIDs(1, &host->platform, NULL));
    assert_ok(clGetDeviceIDs(host->platform, CL_DEVICE_TYPE_ALL, 1, &host->device, NULL));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)host->platform, 0};
    host->context =
        clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, keep_message, host->messages, NULL);
    assert_non_null(host->context);
    host->queue = host_queue(host, host->device, CL_QUEUE_PROFILING_ENABLE);
    return 0;
}

static void note_destruction(cl_context context G_GNUC_UNUSED, void *destroyed) {
    *(bool *)destroyed = true;
}

int host_close(void **state) {
    Host *host = *state;
    static bool destroyed;
    destroyed = false;
    assert_ok(clSetContextDestructorCallback(host->context, note_destruction, &destroyed));
    assert_ok(clReleaseCommandQueue(host->queue));
    assert_ok(clReleaseContext(host->context));
    g_string_free(host->messages, true);
    g_free(host);
    assert_true(destroyed); // every object holds its context, so none has leaked
    return 0;
}

cl_command_queue host_queue(const Host *host, cl_device_id device, cl_queue_properties flags) {
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(host->context, device, properties, NULL);
    assert_non_null(queue);
    return queue;
}

cl_mem host_buffer(const Host *host, const void *data, size_t bytes) {
    cl_mem buffer =
        clCreateBuffer(host->context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, (void *)data, NULL);
    assert_non_null(buffer);
    return buffer;
}

void host_read(const Host *host, cl_mem buffer, void *data, size_t bytes) {
    cl_int code = clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
    assert_string_equal(host->messages->str, "");
    assert_ok(code);
}

cl_program host_program(const Host *host, const char *source) {
    cl_program program = clCreateProgramWithSource(host->context, 1, &source, NULL, NULL);
    assert_non_null(program);
    return program;
}

char *host_build_log(const Host *host, cl_program program) {
    size_t bytes;
    assert_ok(clGetProgramBuildInfo(program, host->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes));
    char *log = g_malloc(bytes);
    assert_ok(clGetProgramBuildInfo(program, host->device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL));
    return log;
}

cl_kernel host_kernel(const Host *host, const char *source, cl_mem buffer) {
    cl_program program = host_program(host, source);
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL))
        fail_msg("%s", host_build_log(host, program));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    assert_non_null(kernel);
    assert_ok(clReleaseProgram(program));
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    return kernel;
}

cl_int host_launch(const Host *host, cl_kernel kernel, size_t global, size_t local) {
    return clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &global, local ? &local : NULL, 0,
                                  NULL, NULL);
}

cl_int event_status(cl_event event) {
    cl_int status;
    assert_ok(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}
