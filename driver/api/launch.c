// The command that runs a kernel.
#include "driver/api/kernel.h"
#include "driver/api/queue.h"

#include <math.h>
#include <stdio.h>

// A copy of all that the launch needs, since the kernel may change or go before it runs.
typedef struct {
    cl_command_queue queue;
    Le1HostLaunch request;
    Le1HostArgument *arguments;
    GPtrArray *buffers;
} Launch;

static cl_int run_launch(void *data, cl_ulong *duration_ns) {
    const Launch *launch = data;
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    uint64_t cycles;
    bool ran =
        le1_runner_launch(platform_get()->runner, &launch->request, &cycles, printed, &error);
    if (printed->len) {
        fwrite(printed->str, 1, printed->len, stdout);
        fflush(stdout);
    }
    if (!ran) {
        context_report(launch->queue->context, error->message);
        return CL_OUT_OF_RESOURCES;
    }
    *duration_ns = llround((double)cycles * 1000 / launch->queue->device->fmax_mhz);
    return CL_SUCCESS;
}

static void free_launch(void *data) {
    Launch *launch = data;
    for (uint32_t i = 0; i < launch->request.kernel->parameter_count; i++)
        g_free((void *)launch->arguments[i].value);
    g_free(launch->arguments);
    g_ptr_array_unref(launch->buffers);
    le1_program_unref(launch->request.program);
    g_free(launch);
}

static Launch *launch_new(cl_command_queue queue, cl_kernel kernel, Le1Program *code,
                          const Le1KernelInfo *info, Le1Range range) {
    Launch *launch = g_new(Launch, 1);
    launch->queue = queue;
    launch->arguments = g_new(Le1HostArgument, info->parameter_count);
    launch->buffers = g_ptr_array_new_with_free_func(object_release);
    launch->request = (Le1HostLaunch){queue->device->machine, le1_program_ref(code), info, range,
                                      launch->arguments};
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        const Argument *argument = &kernel->arguments[i];
        cl_mem buffer = argument->buffer;
        if (buffer) {
            g_ptr_array_add(launch->buffers, object_retain(buffer));
            launch->arguments[i] = (Le1HostArgument){NULL, buffer->whole, buffer->origin,
                                                     buffer->bytes + buffer->padding};
        } else {
            launch->arguments[i] =
                (Le1HostArgument){.value = g_memdup2(argument->value, info->parameters[i].bytes),
                                  .bytes = argument->local_bytes};
        }
    }
    return launch;
}

static cl_int check_arguments(cl_kernel kernel, const Le1KernelInfo *info) {
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        const Argument *argument = &kernel->arguments[i];
        if (!argument->is_set || (argument->buffer && !object_is(argument->buffer, OBJECT_BUFFER)))
            return CL_INVALID_KERNEL_ARGS;
    }
    return kernel_local_bytes(kernel, info) > DEVICE_LOCAL_BYTES ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int read_range(const Le1KernelInfo *info, const size_t *offset, const size_t *global,
                         const size_t *local, Le1Range *range) {
    const uint32_t *required = info->required_size;
    uint64_t group_items = 1;
    for (uint32_t d = 0; d < 3; d++) {
        bool used = d < range->dimensions;
        size_t items = !used ? 1 : global ? global[d] : 0, start = used && offset ? offset[d] : 0;
        size_t size = !used ? 1 : local ? local[d] : required[d];
        if (items > UINT32_MAX)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (start > UINT32_MAX - items)
            return CL_INVALID_GLOBAL_OFFSET;
        range->offset[d] = start;
        range->global[d] = items;
        if (!local && !required[0])
            continue;
        if (size > LE1_MAX_GROUP_ITEMS)
            return CL_INVALID_WORK_ITEM_SIZE;
        if ((size ? items % size : items) || (required[0] && size != required[d]))
            return CL_INVALID_WORK_GROUP_SIZE;
        range->local[d] = size;
        group_items *= size;
    }
    return group_items > LE1_MAX_GROUP_ITEMS ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

static cl_int submit_launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                            cl_uint dimensions, const size_t *offset, const size_t *global,
                            const size_t *local, Ordering ordering) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->program->context != queue->context)
        return CL_INVALID_CONTEXT;
    g_autoptr(Build) build = program_build_for(kernel->program, queue->device);
    if (!build || !build_executable(build))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    const Le1KernelInfo *info = le1_program_find_kernel(build->code, kernel->info->name);
    Le1Range range = {dimensions};
    cl_int code = read_range(info, offset, global, local, &range);
    if (!code)
        code = check_arguments(kernel, info);
    if (code)
        return code;
    Command command = {type};
    if (range.global[0] && range.global[1] && range.global[2])
        command = (Command){type, run_launch, free_launch,
                            launch_new(queue, kernel, build->code, info, range)};
    return queue_submit(queue, command, ordering);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return submit_launch(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, offset, global,
                         local, (Ordering){wait_count, waits, event});
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                     const cl_event *waits, cl_event *event) {
    const size_t one = 1;
    return submit_launch(queue, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one,
                         (Ordering){wait_count, waits, event});
}
