// LE1_BUFFER_PADDING, which the driver reads once in a process.
#include "tests/api/host.h"

static void kernels_may_touch_the_padding_and_no_more(void **state) {
    const Host *host = *state;
    int value = 5;
    cl_mem buffer = host_buffer(host, &value, sizeof value);
    cl_kernel kernel = host_kernel(
        host, "kernel void k(global int *a) { a[get_global_id(0)] += a[2] + 1; }", buffer);
    assert_ok(host_launch(host, kernel, 2, 0));
    host_read(host, buffer, &value, sizeof value);
    assert_int_equal(value, 6);
    assert_int_equal(clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, 4, 4, &value, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    assert_ok(host_launch(host, kernel, 4, 0));
    assert_int_equal(clFinish(host->queue), CL_OUT_OF_RESOURCES);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseMemObject(buffer));
}

int main(void) {
    host_use_driver(NULL);
    g_setenv("LE1_BUFFER_PADDING", "8", true);
    const struct CMUnitTest tests[] = {HOST_TEST(kernels_may_touch_the_padding_and_no_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
