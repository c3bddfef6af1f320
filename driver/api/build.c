// Building, compiling and linking. Each finishes before it returns, and then makes its callback.
#include "driver/api/program.h"

typedef void(CL_CALLBACK *BuildNotify)(cl_program, void *);

typedef struct Job Job;
struct Job {
    // Makes a device's code from the builds that `inputs` have for it.
    Le1Program *(*make)(const Job *job, Le1Program *const *inputs, GString *log, GError **error);
    cl_int bad_options, failure;
    Le1SourceCode source; // its options are the job's, also when there is no text
    const cl_program *inputs;
    cl_uint input_count;
};

static Le1Program *compile_source(const Job *job, Le1Program *const *inputs G_GNUC_UNUSED,
                                  GString *log, GError **error) {
    return le1_program_compile(&job->source, log, error);
}

static Le1Program *build_source(const Job *job, Le1Program *const *inputs G_GNUC_UNUSED,
                                GString *log, GError **error) {
    return le1_program_build(&job->source, log, error);
}

static Le1Program *build_binary(const Job *job G_GNUC_UNUSED, Le1Program *const *inputs,
                                GString *log, GError **error) {
    if (le1_program_kind(inputs[0]) == LE1_PROGRAM_EXECUTABLE)
        return le1_program_ref(inputs[0]);
    return le1_program_link(inputs, 1, NULL, log, error);
}

static Le1Program *link_inputs(const Job *job, Le1Program *const *inputs, GString *log,
                               GError **error) {
    return le1_program_link(inputs, job->input_count, job->source.options, log, error);
}

static Build *run_job(const Job *job, Le1Program *const *inputs, cl_int *status) {
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Le1Program *code = job->make(job, inputs, log, &error);
    if (!code) {
        if (!strstr(log->str, error->message))
            g_string_append_printf(log, "%s\n", error->message);
        le1_runner_note_build_failure(platform_get()->runner, log->str);
        *status = error->code == LE1_ERROR_INPUT ? job->bad_options : job->failure;
    }
    return build_new(code ? CL_BUILD_SUCCESS : CL_BUILD_ERROR, job->source.options, log->str, code);
}

// The code that the job's inputs have for a device, leaving out those that have none.
static GPtrArray *inputs_for(const Job *job, cl_device_id device) {
    GPtrArray *inputs = g_ptr_array_new_with_free_func((GDestroyNotify)le1_program_unref);
    for (cl_uint i = 0; i < job->input_count; i++) {
        g_autoptr(Build) build = program_build_for(job->inputs[i], device);
        if (build && build->code)
            g_ptr_array_add(inputs, le1_program_ref(build->code));
    }
    return inputs;
}

// Custom operations come last among a machine's extensions.
static bool have_same_macros(const Le1Machine *a, const Le1Machine *b) {
    return g_strcmp0(strstr(a->ext, LE1_CUSTOM_PREFIX), strstr(b->ext, LE1_CUSTOM_PREFIX)) == 0;
}

// Runs the job once for each run of devices with the same inputs and macros. Devices that lack any
// input are skipped.
static cl_int run_on_devices(const Job *job, cl_program program, Devices devices) {
    cl_int status = CL_SUCCESS;
    g_autoptr(Build) build = NULL;
    g_autoptr(GPtrArray) built_from = NULL;
    Job own = *job;
    for (cl_uint i = 0; i < devices.count; i++) {
        g_autoptr(GPtrArray) inputs = inputs_for(job, devices.each[i]);
        if (inputs->len < job->input_count)
            continue;
        const Le1Machine *machine = &devices.each[i]->machine;
        if (!build || (job->source.text && !have_same_macros(own.source.macros_of, machine)) ||
            (inputs->len &&
             memcmp(inputs->pdata, built_from->pdata, inputs->len * sizeof(void *)) != 0)) {
            g_clear_pointer(&build, build_unref);
            g_clear_pointer(&built_from, g_ptr_array_unref);
            own.source.macros_of = machine;
            build = run_job(&own, (Le1Program *const *)inputs->pdata, &status);
            built_from = g_steal_pointer(&inputs);
        }
        program_set_build(program, devices.each[i], build);
    }
    return status;
}

static bool begin_building(cl_program program) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->context->lock);
    if (program->building || program->kernel_count)
        return false;
    program->building = true;
    return true;
}

static void end_building(cl_program program) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->context->lock);
    program->building = false;
}

static cl_int rebuild(const Job *job, cl_program program, Devices devices, BuildNotify notify,
                      void *data) {
    cl_int code = devices_choose(&devices, (Devices){program->device_count, program->devices});
    if (code)
        return code;
    if (!notify && data)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < devices.count; i++) {
        g_autoptr(GPtrArray) inputs = inputs_for(job, devices.each[i]);
        if (inputs->len < job->input_count)
            return CL_INVALID_BINARY;
    }
    if (!begin_building(program))
        return CL_INVALID_OPERATION;
    code = run_on_devices(job, program, devices);
    end_building(program);
    if (notify)
        notify(program, data);
    return code;
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                      const char *options, BuildNotify notify, void *data) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    Job job = {.make = program->source ? build_source : build_binary,
               .bad_options = CL_INVALID_BUILD_OPTIONS,
               .failure = CL_BUILD_PROGRAM_FAILURE,
               .source = {.text = program->source, .options = options},
               .inputs = &program,
               .input_count = program->source ? 0 : 1};
    return rebuild(&job, program, (Devices){device_count, devices}, notify, data);
}

cl_int clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                        const char *options, cl_uint header_count,
                        const cl_program *header_programs, const char **header_names,
                        BuildNotify notify, void *data) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!header_count != !header_programs || !header_count != !header_names)
        return CL_INVALID_VALUE;
    if (!program->source)
        return CL_INVALID_OPERATION;
    g_autofree Le1Header *headers = g_new(Le1Header, header_count);
    for (cl_uint i = 0; i < header_count; i++) {
        if (!object_is(header_programs[i], OBJECT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!header_names[i] || !header_programs[i]->source)
            return CL_INVALID_VALUE;
        headers[i] = (Le1Header){header_names[i], header_programs[i]->source};
    }
    Job job = {.make = compile_source,
               .bad_options = CL_INVALID_COMPILER_OPTIONS,
               .failure = CL_COMPILE_PROGRAM_FAILURE,
               .source = {NULL, program->source, options, headers, header_count}};
    return rebuild(&job, program, (Devices){device_count, devices}, notify, data);
}

// For each device, all inputs must be objects or libraries, or none; and some device must have all.
static bool can_link(const Job *job, Devices devices) {
    bool any = false;
    for (cl_uint i = 0; i < devices.count; i++) {
        g_autoptr(GPtrArray) inputs = inputs_for(job, devices.each[i]);
        if (inputs->len && inputs->len < job->input_count)
            return false;
        for (guint j = 0; j < inputs->len; j++)
            if (le1_program_kind(inputs->pdata[j]) == LE1_PROGRAM_EXECUTABLE)
                return false;
        any |= inputs->len > 0;
    }
    return any;
}

cl_program clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *device_list,
                         const char *options, cl_uint input_count, const cl_program *inputs,
                         BuildNotify notify, void *data, cl_int *status) {
    if (!object_is(context, OBJECT_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, status);
    Devices devices = {device_count, device_list};
    cl_int code = devices_choose(&devices, (Devices){context->device_count, context->devices});
    if (code)
        return refuse(code, status);
    if (!input_count || !inputs || (!notify && data))
        return refuse(CL_INVALID_VALUE, status);
    for (cl_uint i = 0; i < input_count; i++)
        if (!object_is(inputs[i], OBJECT_PROGRAM))
            return refuse(CL_INVALID_PROGRAM, status);
    Job job = {.make = link_inputs,
               .bad_options = CL_INVALID_LINKER_OPTIONS,
               .failure = CL_LINK_PROGRAM_FAILURE,
               .source = {.options = options},
               .inputs = inputs,
               .input_count = input_count};
    if (!can_link(&job, devices))
        return refuse(CL_INVALID_OPERATION, status);

    cl_program program = program_new(context, devices.count, devices.each);
    code = run_on_devices(&job, program, devices);
    if (code == CL_INVALID_LINKER_OPTIONS) {
        object_release(program);
        return refuse(code, status);
    }
    if (notify)
        notify(program, data);
    if (status)
        *status = code;
    return program; // also after a failure, for its log
}
