// PoCL brings another LLVM. Both drivers must work in one process, in either order.
#include "tests/api/host.h"

static void run_on(const char *platform_name) {
    cl_platform_id platforms[2];
    cl_uint count;
    assert_ok(clGetPlatformIDs(2, platforms, &count));
    assert_int_equal(count, 2);
    char name[64];
    assert_ok(clGetPlatformInfo(platforms[0], CL_PLATFORM_NAME, sizeof name, name, NULL));
    Host host = {platforms[strcmp(name, platform_name) != 0], .messages = g_string_new(NULL)};
    assert_ok(clGetDeviceIDs(host.platform, CL_DEVICE_TYPE_ALL, 1, &host.device, NULL));
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, NULL);
    host.queue = host_queue(&host, host.device, 0);

    float values[] = {1, 4, 9, 16};
    cl_mem buffer = host_buffer(&host, values, sizeof values);
    cl_kernel kernel = host_kernel(
        &host, "kernel void k(global float *a) { int i = get_global_id(0); a[i] = sqrt(a[i]); }",
        buffer);
    assert_ok(host_launch(&host, kernel, 4, 0));
    host_read(&host, buffer, values, sizeof values);
    assert_memory_equal(values, ((float[]){1, 2, 3, 4}), sizeof values);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseMemObject(buffer));
    assert_ok(clReleaseCommandQueue(host.queue));
    assert_ok(clReleaseContext(host.context));
    g_string_free(host.messages, true);
}

static void both_drivers_compile_and_run(void **state G_GNUC_UNUSED) {
    run_on("LE1");
    run_on("Portable Computing Language");
    run_on("LE1");
}

int main(void) {
    host_use_driver(NULL);
    g_setenv("OCL_ICD_VENDORS", LE1_BUILD_DIR "/tests/api/vendors", true);
    g_setenv("POCL_CACHE_DIR", LE1_BUILD_DIR "/tests/api/pocl-cache", true);
    g_setenv("POCL_KERNEL_CACHE", "0", true);
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_drivers_compile_and_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
