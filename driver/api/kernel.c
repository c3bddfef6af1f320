#include "driver/api/kernel.h"

cl_ulong kernel_local_bytes(cl_kernel kernel, const Le1KernelInfo *info) {
    cl_ulong bytes = info->local_bytes;
    for (uint32_t i = 0; i < info->parameter_count; i++)
        bytes += MIN(kernel->arguments[i].local_bytes, UINT32_MAX);
    return bytes;
}

static void clear_argument(Argument *argument) {
    g_clear_pointer(&argument->value, g_free);
    g_clear_pointer(&argument->buffer, object_unwatch);
}

// While it counts, the program's builds stay as they are. Fails during a build.
static bool attach(cl_program program) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->context->lock);
    program->kernel_count += !program->building;
    return !program->building;
}

static void detach(cl_program program) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->context->lock);
    program->kernel_count--;
}

static void clear_kernel(void *handle) {
    cl_kernel kernel = handle;
    for (uint32_t i = 0; i < kernel->info->parameter_count; i++)
        clear_argument(&kernel->arguments[i]);
    g_free(kernel->arguments);
    detach(kernel->program);
    object_release(kernel->program);
}

static bool same_parameters(const Le1KernelInfo *a, const Le1KernelInfo *b) {
    if (a->parameter_count != b->parameter_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (a->parameters[i].kind != b->parameters[i].kind ||
            a->parameters[i].bytes != b->parameters[i].bytes)
            return false;
    return true;
}

// Finds the definition on which all the executables of an attached program agree.
static cl_int find_definition(cl_program program, const char *name, const Le1KernelInfo **info) {
    const Le1Program *first = NULL;
    for (cl_uint i = 0; i < program->device_count; i++) {
        const Le1Program *code = build_executable(program->builds[i]);
        if (!code || code == first)
            continue;
        const Le1KernelInfo *found = le1_program_find_kernel(code, name);
        if (!first) {
            first = code;
            *info = found;
        } else if (found && *info ? !same_parameters(found, *info) : found != *info) {
            return CL_INVALID_KERNEL_DEFINITION;
        }
    }
    return !first ? CL_INVALID_PROGRAM_EXECUTABLE : *info ? CL_SUCCESS : CL_INVALID_KERNEL_NAME;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
    if (!object_is(program, OBJECT_PROGRAM))
        return refuse(CL_INVALID_PROGRAM, status);
    if (!name)
        return refuse(CL_INVALID_VALUE, status);
    if (!attach(program))
        return refuse(CL_INVALID_PROGRAM_EXECUTABLE, status);
    const Le1KernelInfo *info = NULL;
    cl_int code = find_definition(program, name, &info);
    if (code) {
        detach(program);
        return refuse(code, status);
    }
    cl_kernel kernel = object_new(sizeof *kernel, OBJECT_KERNEL, clear_kernel);
    kernel->program = object_retain(program);
    kernel->info = info;
    kernel->arguments = g_new0(Argument, info->parameter_count);
    return succeed(kernel, status);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                cl_uint *count) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    g_autoptr(Build) build = program_first_executable(program);
    if (!build)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    uint32_t defined;
    const Le1KernelInfo *infos = le1_program_kernels(build->code, &defined);
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(object_release);
    for (uint32_t i = 0; i < defined; i++) {
        cl_kernel kernel = clCreateKernel(program, infos[i].name, NULL);
        if (kernel) // else the devices disagree about it
            g_ptr_array_add(made, kernel);
    }
    if (kernels && capacity < made->len)
        return CL_INVALID_VALUE;
    for (guint i = 0; kernels && i < made->len; i++)
        kernels[i] = object_retain(made->pdata[i]);
    if (count)
        *count = made->len;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int *status) {
    if (!object_is(original, OBJECT_KERNEL))
        return refuse(CL_INVALID_KERNEL, status);
    cl_kernel kernel = clCreateKernel(original->program, original->info->name, status);
    for (uint32_t i = 0; i < kernel->info->parameter_count; i++) {
        Argument *argument = &kernel->arguments[i];
        *argument = original->arguments[i];
        argument->value = g_memdup2(argument->value, kernel->info->parameters[i].bytes);
        if (argument->buffer)
            object_watch(argument->buffer);
    }
    return kernel;
}

DEFINE_RETAIN_AND_RELEASE(Kernel, cl_kernel, OBJECT_KERNEL, CL_INVALID_KERNEL)

static cl_int read_argument(cl_context context, const Le1Parameter *parameter, size_t bytes,
                            const void *value, Argument *argument) {
    if (parameter->is_sampler)
        return bytes == sizeof(cl_sampler) ? CL_INVALID_SAMPLER : CL_INVALID_ARG_SIZE;
    switch (parameter->kind) {
    case LE1_PARAMETER_VALUE:
        if (!value)
            return CL_INVALID_ARG_VALUE;
        if (bytes != parameter->bytes)
            return CL_INVALID_ARG_SIZE;
        argument->value = g_memdup2(value, bytes);
        break;
    case LE1_PARAMETER_LOCAL:
        if (value)
            return CL_INVALID_ARG_VALUE;
        if (!bytes)
            return CL_INVALID_ARG_SIZE;
        argument->local_bytes = bytes;
        break;
    case LE1_PARAMETER_GLOBAL:
    case LE1_PARAMETER_CONSTANT: {
        if (bytes != sizeof(cl_mem))
            return CL_INVALID_ARG_SIZE;
        cl_mem buffer = NULL;
        if (value)
            memcpy(&buffer, value, sizeof(cl_mem));
        if (buffer && !buffer_exists(context, buffer))
            return CL_INVALID_MEM_OBJECT;
        argument->buffer = buffer ? object_watch(buffer) : NULL;
        break;
    }
    }
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->info->parameter_count)
        return CL_INVALID_ARG_INDEX;
    Argument argument = {.is_set = true};
    cl_int code = read_argument(kernel->program->context, &kernel->info->parameters[index], bytes,
                                value, &argument);
    if (!code) {
        clear_argument(&kernel->arguments[index]);
        kernel->arguments[index] = argument;
    }
    return code;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                       size_t *size) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return reply_text(reply, kernel->info->name);
    case CL_KERNEL_NUM_ARGS:
        return REPLY(reply, cl_uint, kernel->info->parameter_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return REPLY(reply, cl_uint, object_references(kernel));
    case CL_KERNEL_CONTEXT:
        return REPLY(reply, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return REPLY(reply, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return reply_text(reply, kernel->info->attributes);
    }
    return CL_INVALID_VALUE;
}

// OpenCL wants -cl-kernel-arg-info. Programs written for PoCL count on no options doing as well.
static bool describes_arguments(cl_program program) {
    g_autoptr(Build) build = program_first_executable(program);
    return !program->source || !build->options || strstr(build->options, "-cl-kernel-arg-info");
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                          void *value, size_t *size) {
    static const cl_kernel_arg_address_qualifier SPACES[] = {
        [LE1_PARAMETER_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [LE1_PARAMETER_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [LE1_PARAMETER_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [LE1_PARAMETER_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
    };
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->info->parameter_count)
        return CL_INVALID_ARG_INDEX;
    if (!describes_arguments(kernel->program))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const Le1Parameter *parameter = &kernel->info->parameters[index];
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return REPLY(reply, cl_kernel_arg_address_qualifier, SPACES[parameter->kind]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return REPLY(reply, cl_kernel_arg_access_qualifier, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_NAME:
        return reply_text(reply, parameter->type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return REPLY(reply, cl_kernel_arg_type_qualifier,
                     (parameter->is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
                         (parameter->is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
                         (parameter->is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
    case CL_KERNEL_ARG_NAME:
        return reply_text(reply, parameter->name);
    }
    return CL_INVALID_VALUE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t capacity, void *value,
                                size_t *size) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    cl_program program = kernel->program;
    if (!device && program->device_count == 1)
        device = program->devices[0];
    g_autoptr(Build) build = program_build_for(program, device);
    if (!build || !build_executable(build))
        return CL_INVALID_DEVICE;
    const Le1KernelInfo *info = le1_program_find_kernel(build->code, kernel->info->name);
    const uint32_t *required = info->required_size;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return REPLY(reply, size_t, LE1_MAX_GROUP_ITEMS);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return REPLY(reply, size_t, required[0], required[1], required[2]);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return REPLY(reply, size_t, 1);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return REPLY(reply, cl_ulong, kernel_local_bytes(kernel, info));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return REPLY(reply, cl_ulong, info->private_bytes);
    }
    return CL_INVALID_VALUE;
}
