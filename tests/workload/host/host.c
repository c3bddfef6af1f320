// A host program with many habits, good and bad: `workload_host HABIT [NUMBER]`.
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 256, BYTES = COUNT * sizeof(int) };

static const char *source =
    "#define ID get_global_id(0)\n"
    "kernel void add(global int *data, int number) { data[ID] += number; }\n"
    "kernel void spin(global int *data, int number) {\n"
    "    for (int i = 0; i < number; i++) data[ID] = data[ID] * 3 + i;\n"
    "}\n"
    "kernel void beyond(global int *data, int number) { data[ID + number] = 1; }\n"
    "kernel void total(global int *data, int number) { atomic_add(data, (int)ID); }\n"
    "kernel void queue(global int *data, int number) {\n"
    "    if (ID > 0) data[1 + atomic_inc(data)] = ID;\n"
    "}\n"
    "kernel void last(global int *data, int number) {\n"
    "    if (get_local_id(0) == 0) {\n"
    "        for (int i = get_group_id(0); i < 15; i++) data[ID + 1] += data[ID + 1] * 5 + i;\n"
    "        data[0] = ID;\n"
    "    }\n"
    "}\n"
    "kernel void overrun(global int *data, int number) { int a[4] = {1}; *data = a[number]; }\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_mem buffer;
static int data[COUNT], number;

static void launch(const char *name, int argument) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof argument, &argument);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){16}, 0, NULL, NULL);
    clFinish(queue);
    clReleaseKernel(kernel);
}

static void upload(void) {
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL);
}

static int download(const char *kernel, int argument) {
    launch(kernel, argument);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL);
    return data[0];
}

static int compute_units(void) {
    cl_uint units = 0;
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    return (int)units;
}

static int add(void) {
    data[0] = number;
    upload();
    return download("add", 1) != number + 1;
}

static int mapped(void) {
    launch("add", 1);
    int *view = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, 0,
                                   NULL, NULL, NULL);
    view[0] += number;
    clEnqueueUnmapMemObject(queue, buffer, view, 0, NULL, NULL);
    return download("add", 1) != number + 2;
}

// Writes straight to the memory that it lent, and reads nothing back through the API.
static int lent(void) {
    clReleaseMemObject(buffer);
    buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, data, NULL);
    launch("add", 1);
    data[0] += number;
    launch("add", 1);
    return data[0] != number + 2;
}

static int repeat(void) {
    for (int i = 0; i < number; i++) {
        upload();
        launch("spin", 3);
        launch("add", i % 2);
    }
    download("spin", 2);
    return 0;
}

static int total(void) {
    return download("total", 0) != COUNT * (COUNT - 1) / 2;
}

// The order depends on the machine. With a number it insists on that of one context.
static int enqueue(void) {
    int sum = -download("queue", 0);
    for (int i = 0; i < COUNT; i++) {
        sum += data[i];
        if (number && i > 0 && data[i] != i)
            return 1;
    }
    return sum != COUNT * (COUNT - 1) / 2;
}

// A race whose winner is never read: the host overwrites it with what one context leaves there.
static int overwritten(void) {
    launch("last", 0);
    data[0] = COUNT - 16;
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof *data, data, 0, NULL, NULL);
    return download("add", 1) != COUNT - 15;
}

static int units_decide(void) {
    for (int i = compute_units(); i > 0; i--)
        download("add", 1);
    return 0;
}

static int units_printed(void) {
    printf("%d compute units\n", compute_units());
    return add();
}

static int fault(void) {
    download("beyond", 1);
    return 0;
}

static int overrun(void) {
    download("overrun", 4);
    return 0;
}

static int spin(void) {
    download("spin", number);
    return 0;
}

static int fail(void) {
    add();
    fprintf(stderr, "the result is wrong\n");
    return 3;
}

static int crash(void) {
    add();
    return raise(SIGKILL);
}

static int idle(void) {
    return 0;
}

static int misspelt(void) {
    const char *text = "kernel void k(global int *p) { *p = nowhere; }";
    cl_program bad = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    return clBuildProgram(bad, 1, &device, "", NULL, NULL) != CL_SUCCESS;
}

int main(int argc, char **argv) {
#define HABIT(name) {#name, name}
    static const struct {
        const char *name;
        int (*run)(void);
    } habits[] = {HABIT(add),          HABIT(mapped),        HABIT(lent),     HABIT(repeat),
                  HABIT(total),        HABIT(enqueue),       HABIT(fault),    HABIT(overwritten),
                  HABIT(units_decide), HABIT(units_printed), HABIT(spin),     HABIT(fail),
                  HABIT(crash),        HABIT(idle),          HABIT(misspelt), HABIT(overrun)};
    number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (argc < 2 || clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS)
        return 100;
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, data, NULL);
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++)
        if (strcmp(argv[1], habits[i].name) == 0)
            return habits[i].run();
    return 101;
}
