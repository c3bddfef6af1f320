// Building programs, and asking about their kernels.
#include "tests/api/host.h"

// Runs the program's kernel "k" once, and gives the int that it stores.
static int result_of(const Host *host, cl_program program) {
    cl_mem buffer = host_buffer(host, NULL, sizeof(int));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    assert_ok(host_launch(host, kernel, 1, 1));
    int result;
    host_read(host, buffer, &result, sizeof result);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseMemObject(buffer));
    return result;
}

static void a_failed_build_logs_the_line_and_can_be_repeated(void **state) {
    const Host *host = *state;
    cl_program program = host_program(host, "kernel void k(global int *a) {\n*a = ANSWER;\n}");
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    g_autofree char *log = host_build_log(host, program);
    assert_non_null(strstr(log, "kernel.cl:2:"));
    cl_int status;
    assert_null(clCreateKernel(program, "k", &status));
    assert_int_equal(status, CL_INVALID_PROGRAM_EXECUTABLE);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-nonsense", NULL, NULL),
                     CL_INVALID_BUILD_OPTIONS);

    assert_ok(clBuildProgram(program, 0, NULL, "-D ANSWER=42", NULL, NULL));
    assert_null(clCreateKernel(program, "other", &status));
    assert_int_equal(status, CL_INVALID_KERNEL_NAME);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    assert_ok(clReleaseKernel(kernel));
    assert_int_equal(result_of(host, program), 42);
    assert_ok(clReleaseProgram(program));
}

static void subnormals_are_flushed_only_on_request(void **state) {
    const Host *host = *state;
    cl_program program =
        host_program(host, "kernel void k(global float *a) { *a = (*a - 0x1p-126f) / 4; }");
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    assert_int_equal((uint32_t)result_of(host, program), 0x80200000);
    assert_ok(clBuildProgram(program, 0, NULL, "-cl-denorms-are-zero", NULL, NULL));
    assert_int_equal((uint32_t)result_of(host, program), 0x80000000);
    assert_ok(clReleaseProgram(program));
}

static void each_device_keeps_its_own_build(void **state) {
    Host *host = *state;
    cl_device_id devices[3];
    assert_ok(clGetDeviceIDs(host->platform, CL_DEVICE_TYPE_ALL, 3, devices, NULL));
    cl_program program = host_program(host, "kernel void k(global int *a) { *a = N; }");
    assert_ok(clBuildProgram(program, 1, &devices[0], "-DN=1", NULL, NULL));
    assert_ok(clBuildProgram(program, 1, &devices[1], "-DN=2", NULL, NULL));
    for (int i = 0; i < 3; i++) {
        assert_ok(clReleaseCommandQueue(host->queue));
        host->queue = host_queue(host, devices[i], 0);
        if (i < 2)
            assert_int_equal(result_of(host, program), i + 1);
    }
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    assert_int_equal(host_launch(host, kernel, 1, 1), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
}

static void binaries_run_again_and_damaged_ones_are_refused(void **state) {
    const Host *host = *state;
    cl_program program = host_program(host, "kernel void k(global int *a) { *a = 7; }");
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    size_t sizes[240];
    assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    g_autofree unsigned char *binary = g_malloc(sizes[239]);
    const unsigned char *binaries[240] = {[239] = binary};
    assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    assert_ok(clReleaseProgram(program));

    program = clCreateProgramWithBinary(host->context, 1, &host->device, &sizes[239],
                                        &binaries[239], NULL, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(result_of(host, program), 7);
    assert_ok(clReleaseProgram(program));

    binary[sizes[239] / 2] ^= 1;
    cl_int status, each;
    assert_null(clCreateProgramWithBinary(host->context, 1, &host->device, &sizes[239],
                                          &binaries[239], &each, &status));
    assert_int_equal(status, CL_INVALID_BINARY);
    assert_int_equal(each, CL_INVALID_BINARY);
}

static void objects_headers_and_libraries_link(void **state) {
    const Host *host = *state;
    cl_program header = host_program(host, "int twice(int x);");
    cl_program callee = host_program(host, "int twice(int x) { return 2 * x; }");
    cl_program caller = host_program(host, "#include \"lib/twice.h\"\n"
                                           "kernel void k(global int *a) { *a = twice(21); }");
    const char *name = "lib/twice.h";
    assert_ok(clCompileProgram(callee, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    assert_ok(clCompileProgram(caller, 0, NULL, NULL, 1, &header, &name, NULL, NULL));

    cl_int status;
    cl_program lacking = clLinkProgram(host->context, 0, NULL, "", 1, &caller, NULL, NULL, &status);
    assert_int_equal(status, CL_LINK_PROGRAM_FAILURE);
    g_autofree char *log = host_build_log(host, lacking);
    assert_non_null(strstr(log, "twice"));

    cl_program library =
        clLinkProgram(host->context, 0, NULL, "-create-library", 1, &callee, NULL, NULL, NULL);
    cl_program whole = clLinkProgram(host->context, 0, NULL, NULL, 2,
                                     (cl_program[]){caller, library}, NULL, NULL, NULL);
    assert_int_equal(result_of(host, whole), 42);
    cl_program programs[] = {header, callee, caller, lacking, library, whole};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        assert_ok(clReleaseProgram(programs[i]));
}

static void arguments_are_described_and_checked(void **state) {
    const Host *host = *state;
    cl_kernel kernel = host_kernel(
        host, "kernel void k(global const float4 *restrict in, local int *scratch, long n) {}",
        NULL);
    char text[16];
    assert_ok(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "float4*");
    assert_ok(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "scratch");
    cl_kernel_arg_type_qualifier qualifier;
    assert_ok(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifier,
                                 &qualifier, NULL));
    assert_int_equal(qualifier, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);

    cl_long n = 12345;
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof n, &n), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clSetKernelArg(kernel, 1, sizeof n, &n), CL_INVALID_ARG_VALUE);
    assert_int_equal(clSetKernelArg(kernel, 2, 4, &n), CL_INVALID_ARG_SIZE);
    assert_int_equal(clSetKernelArg(kernel, 3, sizeof n, &n), CL_INVALID_ARG_INDEX);
    assert_ok(clSetKernelArg(kernel, 1, SIZE_MAX, NULL));
    assert_int_equal(host_launch(host, kernel, 1, 1), CL_INVALID_KERNEL_ARGS);
    assert_ok(clSetKernelArg(kernel, 2, sizeof n, &n));
    assert_int_equal(host_launch(host, kernel, 1, 1), CL_OUT_OF_RESOURCES);
    assert_ok(clReleaseKernel(kernel));
}

static void a_sampler_can_be_declared_but_not_given(void **state) {
    const Host *host = *state;
    cl_kernel kernel = host_kernel(host, "kernel void k(global int *a, sampler_t s) {}", NULL);
    assert_int_equal(clSetKernelArg(kernel, 1, sizeof(cl_sampler), NULL), CL_INVALID_SAMPLER);
    assert_int_equal(host_launch(host, kernel, 1, 1), CL_INVALID_KERNEL_ARGS);
    assert_ok(clReleaseKernel(kernel));
}

int main(void) {
    host_use_driver(NULL);
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_failed_build_logs_the_line_and_can_be_repeated),
        HOST_TEST(subnormals_are_flushed_only_on_request),
        HOST_TEST(each_device_keeps_its_own_build),
        HOST_TEST(binaries_run_again_and_damaged_ones_are_refused),
        HOST_TEST(objects_headers_and_libraries_link),
        HOST_TEST(arguments_are_described_and_checked),
        HOST_TEST(a_sampler_can_be_declared_but_not_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
