// An ordinary OpenCL program: it blurs a made-up grey image and checks the result.
//
//     cc -O2 examples/blur.c -o blur -lOpenCL
//     le1-dse sweep -- ./blur 128
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source =
    "kernel void blur(global const uchar *in, global uchar *out, int side) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), sum = 0;\n"
    "    for (int dy = -1; dy <= 1; dy++)\n"
    "        for (int dx = -1; dx <= 1; dx++)\n"
    "            sum += in[clamp(y + dy, 0, side - 1) * side + clamp(x + dx, 0, side - 1)];\n"
    "    out[y * side + x] = sum / 9;\n"
    "}\n";

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "blur: cannot %s: OpenCL error %d\n", what, status);
        exit(1);
    }
}

static void blur(unsigned char *in, unsigned char *out, int side) {
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "make a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "make a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the kernel");
    cl_kernel kernel = clCreateKernel(program, "blur", NULL);

    size_t bytes = (size_t)side * side, global[] = {side, side};
    cl_mem input =
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, in, NULL);
    cl_mem output = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof input, &input);
    clSetKernelArg(kernel, 1, sizeof output, &output);
    clSetKernelArg(kernel, 2, sizeof side, &side);
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL), "launch");
    check(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, bytes, out, 0, NULL, NULL), "read back");

    clReleaseMemObject(input);
    clReleaseMemObject(output);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static int inside(int position, int side) {
    return position < 0 ? 0 : position < side ? position : side - 1;
}

int main(int argc, char **argv) {
    int side = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 128;
    if (side < 1 || side > 8192) {
        fprintf(stderr, "usage: blur [SIDE], from 1 to 8192\n");
        return 2;
    }
    unsigned char *in = calloc(side, side), *out = calloc(side, side);
    for (int i = 0; i < side * side; i++)
        in[i] = (i % side) ^ (i / side);
    blur(in, out, side);
    int wrong = 0;
    for (int i = 0; i < side * side; i++) {
        int sum = 0;
        for (int n = 0; n < 9; n++)
            sum +=
                in[inside(i / side + n / 3 - 1, side) * side + inside(i % side + n % 3 - 1, side)];
        wrong += out[i] != sum / 9;
    }
    printf("%d of %d pixels are wrong\n", wrong, side * side);
    free(in);
    free(out);
    return wrong != 0;
}
