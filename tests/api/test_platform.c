// What a program finds before it builds anything: the library, the platform and its devices.
#include "tests/api/host.h"

#include <CL/cl_icd.h>

// What a shell command prints, on both streams.
static char *output_of(const char *command) {
    g_autofree char *joined = g_strconcat("exec 2>&1; ", command, NULL);
    char *output;
    assert_true(g_spawn_sync(NULL, (char *[]){"sh", "-c", joined, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                             NULL, NULL, &output, NULL, NULL, NULL));
    return output;
}

static void assert_named(cl_device_id device, const char *expected) {
    char name[64];
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    assert_string_equal(name, expected);
}

static void offers_the_thesis_machines_in_order(void **state) {
    const Host *host = *state;
    cl_device_id devices[240];
    cl_uint count;
    assert_ok(clGetDeviceIDs(host->platform, CL_DEVICE_TYPE_ACCELERATOR, 240, devices, &count));
    assert_int_equal(count, 240);
    assert_named(devices[0], "1C-1W-1A-1M-1L-1B");
    assert_named(devices[239], "8C-4W-4A-2M-2L-8B");
    assert_ok(clGetDeviceInfo(devices[239], CL_DEVICE_MAX_COMPUTE_UNITS, 4, &count, NULL));
    assert_int_equal(count, 8);

    assert_ok(clGetDeviceIDs(host->platform, CL_DEVICE_TYPE_DEFAULT, 0, NULL, &count));
    assert_int_equal(count, 1);
    assert_int_equal(clGetDeviceIDs(host->platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count),
                     CL_DEVICE_NOT_FOUND);
    assert_int_equal(clGetDeviceIDs(host->platform, 1 << 20, 0, NULL, &count),
                     CL_INVALID_DEVICE_TYPE);
}

static void a_named_machine_is_the_only_device(void **state G_GNUC_UNUSED) {
    g_autofree char *output = output_of("LE1_CONFIG=3c-8w-5a-2m-2l-4b clinfo --list");
    assert_non_null(strstr(output, "Device #0: 3C-8W-5A-2M-2L-4B\n"));
    assert_null(strstr(output, "Device #1"));
}

static void a_bad_setting_is_named_and_offers_no_device(void **state G_GNUC_UNUSED) {
    const char *names[] = {"LE1_CONFIG", "LE1_OPT", "LE1_REFILL", "LE1_MAX_CYCLES",
                           "LE1_BUFFER_PADDING"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *command = g_strdup_printf("%s=nonsense clinfo --list", names[i]);
        g_autofree char *output = output_of(command);
        assert_non_null(strstr(output, names[i]));
        assert_null(strstr(output, "Device #"));
    }
}

static void answers_every_query_of_clinfo(void **state G_GNUC_UNUSED) {
    g_autofree char *output = output_of("LE1_CONFIG=1C-2W-2A-1M-1L-4B clinfo");
    if (strstr(output, ": error "))
        fail_msg("%s", output);
    assert_non_null(strstr(output, "413MHz"));
    assert_non_null(strstr(output, "32, Little-Endian"));
}

static void exports_only_what_the_loader_needs(void **state G_GNUC_UNUSED) {
    g_autofree char *symbols =
        output_of("nm -D --defined-only --just-symbols \"$(cat \"$OCL_ICD_VENDORS\")\"");
    assert_string_equal(
        symbols, "clGetExtensionFunctionAddress\nclGetPlatformInfo\nclIcdGetPlatformIDsKHR\n");
}

static void no_dispatch_entry_is_null(void **state) {
    const Host *host = *state;
    void *const *entries = *(void *const **)host->platform;
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *entries; i++)
        assert_non_null(entries[i]);
}

#define assert_refused(call)                                                                       \
    do {                                                                                           \
        status = CL_SUCCESS;                                                                       \
        assert_null(call);                                                                         \
        assert_int_equal(status, CL_INVALID_OPERATION);                                            \
    } while (0)

static void absent_features_are_refused(void **state) {
    const Host *host = *state;
    cl_context context = host->context;
    const cl_icd_dispatch *table = *(const cl_icd_dispatch **)context;
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc image = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
    cl_int status;
    assert_refused(clCreateImage(context, 0, &format, &image, NULL, &status));
    assert_refused(clCreateImageWithProperties(context, NULL, 0, &format, &image, NULL, &status));
    assert_refused(table->clCreateImage2D(context, 0, &format, 4, 4, 0, NULL, &status));
    assert_refused(table->clCreateImage3D(context, 0, &format, 4, 4, 4, 0, 0, NULL, &status));
    assert_refused(clEnqueueMapImage(host->queue, NULL, CL_TRUE, 0, NULL, NULL, NULL, NULL, 0, NULL,
                                     NULL, &status));
    assert_refused(table->clCreateSampler(context, 0, 0, 0, &status));
    assert_refused(clCreateSamplerWithProperties(context, NULL, &status));
    assert_refused(clCreatePipe(context, 0, 4, 4, NULL, &status));
    assert_refused(clCreateProgramWithIL(context, "", 1, &status));
    assert_null(clSVMAlloc(context, 0, 16, 0));
    assert_int_equal(clGetHostTimer(host->device, &(cl_ulong){0}), CL_INVALID_OPERATION);
}

static void handles_of_the_wrong_kind_are_refused(void **state) {
    const Host *host = *state;
    assert_int_equal(clRetainMemObject((cl_mem)host->queue), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clFinish((cl_command_queue)host->context), CL_INVALID_COMMAND_QUEUE);
    char small[2];
    assert_int_equal(clGetDeviceInfo(host->device, CL_DEVICE_NAME, sizeof small, small, NULL),
                     CL_INVALID_VALUE);
}

int main(void) {
    host_use_driver(NULL);
    const struct CMUnitTest tests[] = {
        HOST_TEST(offers_the_thesis_machines_in_order),
        cmocka_unit_test(a_named_machine_is_the_only_device),
        cmocka_unit_test(a_bad_setting_is_named_and_offers_no_device),
        cmocka_unit_test(answers_every_query_of_clinfo),
        cmocka_unit_test(exports_only_what_the_loader_needs),
        HOST_TEST(no_dispatch_entry_is_null),
        HOST_TEST(absent_features_are_refused),
        HOST_TEST(handles_of_the_wrong_kind_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
