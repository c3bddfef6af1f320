// Making programs, and asking about them.
#include "driver/api/program.h"

Build *build_new(cl_build_status status, const char *options, const char *log, Le1Program *code) {
    Build *build = g_atomic_rc_box_new(Build);
    *build = (Build){status, g_strdup(options), g_strdup(log), code};
    return build;
}

static void clear_build(void *data) {
    Build *build = data;
    g_free(build->options);
    g_free(build->log);
    g_clear_pointer(&build->code, le1_program_unref);
}

void build_unref(Build *build) {
    g_atomic_rc_box_release_full(build, clear_build);
}

Le1Program *build_executable(const Build *build) {
    bool ready = build->status == CL_BUILD_SUCCESS &&
                 le1_program_kind(build->code) == LE1_PROGRAM_EXECUTABLE;
    return ready ? build->code : NULL;
}

Build *program_build_for(cl_program program, cl_device_id device) {
    int index = device_index(program->devices, program->device_count, device);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->context->lock);
    return index < 0 ? NULL : g_atomic_rc_box_acquire(program->builds[index]);
}

void program_set_build(cl_program program, cl_device_id device, Build *build) {
    int index = device_index(program->devices, program->device_count, device);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->context->lock);
    g_autoptr(Build) old = program->builds[index];
    program->builds[index] = g_atomic_rc_box_acquire(build);
}

Build *program_first_executable(cl_program program) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->context->lock);
    for (cl_uint i = 0; i < program->device_count; i++)
        if (build_executable(program->builds[i]))
            return g_atomic_rc_box_acquire(program->builds[i]);
    return NULL;
}

cl_int devices_choose(Devices *named, Devices allowed) {
    if (!named->count != !named->each)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < named->count; i++)
        if (device_index(allowed.each, allowed.count, named->each[i]) < 0)
            return CL_INVALID_DEVICE;
    if (!named->count)
        *named = allowed;
    return CL_SUCCESS;
}

static void clear_program(void *handle) {
    cl_program program = handle;
    for (cl_uint i = 0; i < program->device_count; i++)
        build_unref(program->builds[i]);
    g_free(program->builds);
    g_free(program->devices);
    g_free(program->source);
    object_release(program->context);
}

cl_program program_new(cl_context context, cl_uint device_count, const cl_device_id *devices) {
    cl_program program = object_new(sizeof *program, OBJECT_PROGRAM, clear_program);
    program->context = object_retain(context);
    program->devices = g_memdup2(devices, device_count * sizeof *devices);
    program->device_count = device_count;
    program->builds = g_new(Build *, device_count);
    g_autoptr(Build) none = build_new(CL_BUILD_NONE, NULL, NULL, NULL);
    for (cl_uint i = 0; i < device_count; i++)
        program->builds[i] = g_atomic_rc_box_acquire(none);
    return program;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status) {
    if (!object_is(context, OBJECT_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, status);
    if (!count || !strings)
        return refuse(CL_INVALID_VALUE, status);
    g_autoptr(GString) source = g_string_new(NULL);
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return refuse(CL_INVALID_VALUE, status);
        // Programs often count the final zero, which must not hide the strings after it.
        size_t most = lengths && lengths[i] ? lengths[i] : G_MAXSSIZE;
        g_string_append_len(source, strings[i], (gssize)strnlen(strings[i], most));
    }
    cl_program program = program_new(context, context->device_count, context->devices);
    program->source = g_string_free(g_steal_pointer(&source), false);
    return succeed(program, status);
}

static Build *load_binary(const unsigned char *binary, size_t length) {
    g_autoptr(GBytes) bytes = g_bytes_new(binary, length);
    Le1Program *code = le1_program_from_bytes(bytes, NULL);
    return code ? build_new(CL_BUILD_NONE, NULL, NULL, code) : NULL;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *status) {
    if (!object_is(context, OBJECT_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, status);
    if (!count || !lengths || !binaries)
        return refuse(CL_INVALID_VALUE, status);
    cl_int code = devices_choose(&(Devices){count, devices},
                                 (Devices){context->device_count, context->devices});
    if (code)
        return refuse(code, status);

    cl_program program = program_new(context, count, devices);
    g_autoptr(Build) build = NULL; // of the binary before, which is nearly always the same
    for (cl_uint i = 0; i < count; i++) {
        bool given = binaries[i] && lengths[i];
        if (!given || !build || lengths[i] != lengths[i - 1] ||
            memcmp(binaries[i], binaries[i - 1], lengths[i]) != 0) {
            g_clear_pointer(&build, build_unref);
            build = given ? load_binary(binaries[i], lengths[i]) : NULL;
        }
        cl_int result = build ? CL_SUCCESS : given ? CL_INVALID_BINARY : CL_INVALID_VALUE;
        if (build)
            program_set_build(program, devices[i], build);
        else
            code = result;
        if (statuses)
            statuses[i] = result;
    }
    if (!code)
        return succeed(program, status);
    object_release(program);
    return refuse(code, status);
}

DEFINE_RETAIN_AND_RELEASE(Program, cl_program, OBJECT_PROGRAM, CL_INVALID_PROGRAM)

// Gives each device's binary its size, and its bytes where `targets` has a place for them.
static void export_binaries(cl_program program, size_t *sizes, unsigned char **targets) {
    g_autoptr(Build) exported = NULL;
    g_autoptr(GBytes) bytes = NULL;
    for (cl_uint i = 0; i < program->device_count; i++) {
        g_autoptr(Build) build = program_build_for(program, program->devices[i]);
        if (build != exported) {
            g_clear_pointer(&bytes, g_bytes_unref);
            g_clear_pointer(&exported, build_unref);
            bytes = build->code ? le1_program_to_bytes(build->code) : NULL;
            exported = g_steal_pointer(&build);
        }
        sizes[i] = bytes ? g_bytes_get_size(bytes) : 0;
        if (bytes && targets && targets[i])
            memcpy(targets[i], g_bytes_get_data(bytes, NULL), sizes[i]);
    }
}

static cl_int reply_binaries(Reply reply, cl_program program, bool sizes_only) {
    g_autofree size_t *sizes = g_new(size_t, program->device_count);
    size_t array_bytes = program->device_count * (sizes_only ? sizeof(size_t) : sizeof(void *));
    if (reply.value && reply.capacity < array_bytes)
        return CL_INVALID_VALUE;
    if (reply.value)
        export_binaries(program, sizes_only ? reply.value : sizes, sizes_only ? NULL : reply.value);
    return reply_bytes((Reply){.size = reply.size}, NULL, array_bytes);
}

static cl_int reply_about_executable(Reply reply, cl_program program, cl_program_info name) {
    g_autoptr(Build) build = program_first_executable(program);
    if (!build)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    uint32_t count;
    const Le1KernelInfo *kernels = le1_program_kernels(build->code, &count);
    if (name == CL_PROGRAM_NUM_KERNELS)
        return REPLY(reply, size_t, count);
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_printf(names, "%s%s", i ? ";" : "", kernels[i].name);
    return reply_text(reply, names->str);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void *value,
                        size_t *size) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return REPLY(reply, cl_uint, object_references(program));
    case CL_PROGRAM_CONTEXT:
        return REPLY(reply, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return REPLY(reply, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return reply_bytes(reply, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        return reply_text(reply, program->source);
    case CL_PROGRAM_IL:
        return reply_bytes(reply, NULL, 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return reply_binaries(reply, program, name == CL_PROGRAM_BINARY_SIZES);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
        return reply_about_executable(reply, program, name);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return REPLY(reply, cl_bool, CL_FALSE);
    }
    return CL_INVALID_VALUE;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void *value, size_t *size) {
    static const cl_program_binary_type BINARY_TYPES[] = {
        [LE1_PROGRAM_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [LE1_PROGRAM_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        [LE1_PROGRAM_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    };
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    g_autoptr(Build) build = program_build_for(program, device);
    if (!build)
        return CL_INVALID_DEVICE;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return REPLY(reply, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return reply_text(reply, build->options);
    case CL_PROGRAM_BUILD_LOG:
        return reply_text(reply, build->log);
    case CL_PROGRAM_BINARY_TYPE:
        return REPLY(reply, cl_program_binary_type,
                     build->code ? BINARY_TYPES[le1_program_kind(build->code)]
                                 : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return REPLY(reply, size_t, 0);
    }
    return CL_INVALID_VALUE;
}
