// A workload's life, and what it tells about itself.
#include "driver/workload/recording.h"

static GHashTable *new_table(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_value);
}

static void free_launch(void *data) {
    Le1RecordedLaunch *launch = data;
    g_clear_pointer(&launch->kernel, le1_cached_kernel_release);
    le1_call_clear(&launch->call);
    g_free(launch->outputs);
    g_free(launch);
}

void le1_workload_add_recording(Le1Workload *workload, uint32_t contexts) {
    Le1Recording recording = {
        .contexts = contexts,
        .steps = g_array_new(FALSE, FALSE, sizeof(Le1Step)),
        .launches = g_ptr_array_new_with_free_func(free_launch),
        .buffers = g_ptr_array_new_with_free_func(g_free),
        .kernels = g_ptr_array_new(),
        .digest = g_checksum_new(G_CHECKSUM_MD5),
        .buffer_of_id = new_table(NULL),
        .first_of_hash = new_table(NULL),
    };
    g_ptr_array_add(workload->recordings, g_memdup2(&recording, sizeof recording));
}

static void free_recording(void *data) {
    Le1Recording *recording = data;
    g_array_unref(recording->steps);
    g_ptr_array_unref(recording->launches);
    g_ptr_array_unref(recording->buffers);
    g_ptr_array_unref(recording->kernels);
    g_checksum_free(recording->digest);
    g_clear_pointer(&recording->buffer_of_id, g_hash_table_unref);
    g_clear_pointer(&recording->first_of_hash, g_hash_table_unref);
    g_free(recording);
}

Le1Workload *le1_workload_new(void) {
    Le1Workload *workload = g_new0(Le1Workload, 1);
    workload->records = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    workload->blobs = new_table((GDestroyNotify)g_bytes_unref);
    workload->programs = new_table((GDestroyNotify)le1_program_unref);
    workload->recordings = g_ptr_array_new_with_free_func(free_recording);
    workload->kernels = le1_kernel_cache_new(G_MAXUINT, false);
    workload->announced = g_ptr_array_new_with_free_func((GDestroyNotify)le1_cached_kernel_release);
    g_mutex_init(&workload->command_lock);
    le1_workload_add_recording(workload, 0);
    return workload;
}

void le1_workload_free(Le1Workload *workload) {
    g_ptr_array_unref(workload->recordings);
    g_ptr_array_unref(workload->announced);
    le1_kernel_cache_free(workload->kernels);
    g_hash_table_unref(workload->programs);
    g_hash_table_unref(workload->blobs);
    g_ptr_array_unref(workload->records);
    g_free(workload->trouble);
    g_free(workload->fault);
    g_strfreev(workload->argv);
    g_free(workload->vendor_file);
    g_free(workload->sim_path);
    g_mutex_clear(&workload->command_lock);
    g_free(workload);
}

static const Le1Recording *first_recording(const Le1Workload *workload) {
    return workload->recordings->pdata[0];
}

const char *le1_workload_digest(const Le1Workload *workload) {
    return g_checksum_get_string(first_recording(workload)->digest);
}

uint32_t le1_workload_launch_count(const Le1Workload *workload) {
    return first_recording(workload)->launches->len;
}

static const Le1LaunchOutcome *recorded(const Le1Workload *workload, uint32_t launch) {
    g_assert(launch < le1_workload_launch_count(workload));
    return &((const Le1RecordedLaunch *)first_recording(workload)->launches->pdata[launch])
                ->recorded;
}

const char *le1_workload_launch_kernel(const Le1Workload *workload, uint32_t launch) {
    return recorded(workload, launch)->kernel;
}

uint32_t le1_workload_launch_groups(const Le1Workload *workload, uint32_t launch) {
    return recorded(workload, launch)->groups;
}

const Le1Recording *le1_workload_recording(const Le1Workload *workload, uint32_t contexts) {
    const Le1Recording *first = first_recording(workload);
    if (!first->asked_compute_units || contexts == 1)
        return first;
    for (guint i = 1; i < workload->recordings->len; i++) {
        const Le1Recording *variant = workload->recordings->pdata[i];
        if (variant->contexts != contexts)
            continue;
        // Most programs only print the answer.
        bool same =
            g_str_equal(g_checksum_get_string(variant->digest), le1_workload_digest(workload));
        return same ? first : variant;
    }
    return NULL;
}

void le1_workload_set_command(Le1Workload *workload, const Le1HostCommand *command) {
    g_strfreev(workload->argv);
    g_free(workload->vendor_file);
    workload->argv = g_strdupv((char **)command->argv);
    workload->vendor_file = g_strdup(command->vendor_file);
    workload->self_checking = command->self_checking;
}
