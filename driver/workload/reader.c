// From a journal's records to the steps of a recording, with its digest.
#include "driver/workload/hash.h"
#include "driver/workload/recording.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const uint8_t *at;
    size_t left;
} Cursor;

static const void *skip(Cursor *cursor, size_t bytes) {
    if (bytes > cursor->left)
        return NULL;
    cursor->left -= bytes;
    cursor->at += bytes;
    return cursor->at - bytes;
}

static bool take(Cursor *cursor, void *value, size_t bytes) {
    const void *data = skip(cursor, bytes);
    if (data && bytes != 0)
        memcpy(value, data, bytes);
    return data != NULL;
}

static bool damaged(GError **error, const char *what) {
    return le1_fail(error, LE1_ERROR_INPUT, "the recording is damaged: %s", what);
}

static void *key_of(uint64_t value) {
    return g_memdup2(&value, sizeof value);
}

static void digest(Le1Recording *recording, const void *facts, size_t bytes) {
    g_checksum_update(recording->digest, facts, bytes);
}

static bool add_buffer(Le1Recording *recording, Cursor *cursor, GError **error) {
    Le1SpanRecord span;
    if (!take(cursor, &span, sizeof span) || span.bytes == 0)
        return damaged(error, "a bad buffer");
    Le1RecordedBuffer *buffer = g_new0(Le1RecordedBuffer, 1);
    buffer->host = (Le1HostBuffer){.bytes = span.bytes, .id = recording->buffers->len};
    g_ptr_array_add(recording->buffers, buffer);
    g_hash_table_insert(recording->buffer_of_id, key_of(span.buffer), buffer);
    return true;
}

static bool add_access(Le1Workload *workload, Le1Recording *recording, Le1RecordType type,
                       Cursor *cursor, GError **error) {
    Le1Step step = {.type = type};
    Le1RecordedBuffer *buffer = NULL;
    if (take(cursor, &step.span, sizeof step.span))
        buffer = g_hash_table_lookup(recording->buffer_of_id, &step.span.buffer);
    if (!buffer || (uint64_t)step.span.offset + step.span.bytes > buffer->host.bytes)
        return damaged(error, "an access outside every buffer");
    step.span.buffer = buffer->host.id;
    if (type == LE1_RECORD_WRITE) {
        GBytes *blob = g_hash_table_lookup(workload->blobs, &step.span.hash);
        if (!blob || g_bytes_get_size(blob) != step.span.bytes || step.span.bytes == 0)
            return damaged(error, "a write without its data");
        step.data = g_bytes_get_data(blob, NULL);
        digest(recording, &step.span, sizeof step.span);
    } else {
        if (!buffer->last_launch)
            return damaged(error, "a read before any launch");
        step.launch = buffer->last_launch;
        recording->reads = true;
    }
    buffer->last_step = recording->steps->len;
    g_array_append_val(recording->steps, step);
    return true;
}

static Le1Program *find_program(Le1Workload *workload, uint64_t hash, GError **error) {
    Le1Program *program = g_hash_table_lookup(workload->programs, &hash);
    if (program)
        return program;
    GBytes *binary = g_hash_table_lookup(workload->blobs, &hash);
    if (!binary) {
        damaged(error, "a launch without its program");
        return NULL;
    }
    program = le1_program_from_bytes(binary, error);
    if (program)
        g_hash_table_insert(workload->programs, key_of(hash), program);
    return program;
}

static const Le1KernelInfo *find_kernel(const Le1Program *program, uint32_t index, GError **error) {
    uint32_t count;
    const Le1KernelInfo *kernels = le1_program_kernels(program, &count);
    if (index < count)
        return &kernels[index];
    damaged(error, "a launch without its kernel");
    return NULL;
}

static bool add_kernel(Le1Workload *workload, Cursor *cursor, GError **error) {
    Le1KernelRecord record;
    if (!take(cursor, &record, sizeof record))
        return damaged(error, "a bad kernel");
    Le1Program *program = find_program(workload, record.program, error);
    const Le1KernelInfo *kernel = program ? find_kernel(program, record.kernel, error) : NULL;
    if (kernel)
        g_ptr_array_add(workload->announced,
                        le1_kernel_cache_get(workload->kernels, program, kernel, &record.shape));
    return kernel != NULL;
}

static bool take_call(Le1Recording *recording, const Le1KernelInfo *kernel, const Le1Range *range,
                      Cursor *cursor, Le1Call *call, GError **error) {
    g_autofree Le1HostArgument *arguments = g_new0(Le1HostArgument, kernel->parameter_count);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        Le1ArgumentRecord record;
        if (!take(cursor, &record, sizeof record))
            return damaged(error, "a launch without its arguments");
        Le1RecordedBuffer *buffer = g_hash_table_lookup(recording->buffer_of_id, &record.buffer);
        bool is_value = kernel->parameters[i].kind == LE1_PARAMETER_VALUE;
        arguments[i] = (Le1HostArgument){
            .value = is_value ? skip(cursor, kernel->parameters[i].bytes) : NULL,
            .buffer = buffer ? &buffer->host : NULL,
            .offset = record.offset,
            .bytes = record.bytes,
            .read_only = record.read_only != 0,
        };
        if (is_value ? !arguments[i].value : record.buffer != 0 && !buffer)
            return damaged(error, "a bad argument");
    }
    return le1_call_init(call, kernel, range, arguments, error);
}

// Ties a new launch to its buffers, to the digest, and to an earlier one that it repeats.
static void link_launch(Le1Recording *recording, Le1RecordedLaunch *launch, uint64_t program) {
    uint64_t hash = le1_hash(le1_call_hash(&launch->call), &program, sizeof program);
    digest(recording, &hash, sizeof hash);
    for (uint32_t i = 0; i < launch->call.window_count; i++) {
        const Le1Window *window = &launch->call.windows[i];
        const uint64_t place[] = {window->buffer->id, window->offset};
        digest(recording, place, sizeof place);
        Le1RecordedBuffer *buffer = recording->buffers->pdata[window->buffer->id];
        buffer->last_step = recording->steps->len;
        buffer->last_launch = launch;
    }
    hash = le1_hash(hash, &launch->input, sizeof launch->input);
    Le1RecordedLaunch *first = g_hash_table_lookup(recording->first_of_hash, &hash);
    if (!first) {
        first = launch;
        g_hash_table_insert(recording->first_of_hash, key_of(hash), launch);
        if (!g_ptr_array_find(recording->kernels, launch->kernel, NULL))
            g_ptr_array_add(recording->kernels, launch->kernel);
    }
    launch->first = first->index;
    first->last_repeat = launch->index;
    Le1Step step = {.type = LE1_RECORD_LAUNCH, .launch = launch};
    g_array_append_val(recording->steps, step);
}

static bool add_launch(Le1Workload *workload, Le1Recording *recording, Cursor *cursor,
                       GError **error) {
    Le1LaunchRecord record;
    if (!take(cursor, &record, sizeof record) || record.independence > LE1_LAUNCH_TOO_LARGE)
        return damaged(error, "a bad launch");
    Le1Program *program = find_program(workload, record.program, error);
    const Le1KernelInfo *kernel = program ? find_kernel(program, record.kernel, error) : NULL;
    if (!kernel)
        return false;

    Le1RecordedLaunch *launch = g_new0(Le1RecordedLaunch, 1);
    launch->index = recording->launches->len;
    g_ptr_array_add(recording->launches, launch);
    if (!take_call(recording, kernel, &record.range, cursor, &launch->call, error))
        return false;
    launch->outputs = g_new(uint64_t, launch->call.window_count);
    if (!take(cursor, launch->outputs, launch->call.window_count * sizeof *launch->outputs))
        return damaged(error, "a launch without its results");
    launch->kernel = le1_kernel_cache_get(workload->kernels, program, kernel, &launch->call.shape);
    launch->input = record.input;
    launch->independence = record.independence;
    launch->recorded = (Le1LaunchOutcome){
        .kernel = g_intern_string(kernel->name),
        .groups = le1_call_groups(&launch->call),
        .iram_bytes = record.iram_bytes,
        .dram_bytes = record.dram_bytes,
    };
    take(cursor, &launch->recorded.counters, MIN(cursor->left, sizeof(Le1Counters)));
    link_launch(recording, launch, record.program);
    return true;
}

// False if the workload has it already.
static bool add_blob(Le1Workload *workload, GBytes *record, const Cursor *cursor) {
    uint64_t hash = le1_hash(0, cursor->at, cursor->left);
    if (g_hash_table_contains(workload->blobs, &hash))
        return false;
    g_hash_table_insert(workload->blobs, key_of(hash),
                        g_bytes_new_from_bytes(record, sizeof(Le1RecordHeader), cursor->left));
    return true;
}

static void set_text(char **text, const Cursor *cursor) {
    g_free(*text);
    *text = g_strchomp(g_utf8_make_valid((const char *)cursor->at, cursor->left));
}

static bool apply(Le1Workload *workload, Le1RecordType type, Cursor *cursor, GError **error) {
    Le1Recording *recording = workload->recordings->pdata[workload->recordings->len - 1];
    uint32_t number;
    switch (type) {
    case LE1_RECORD_START:
        return (take(cursor, &number, sizeof number) && number == LE1_JOURNAL_FORMAT) ||
               le1_fail(error, LE1_ERROR_INPUT,
                        "the recording was made by another version of the LE1 driver");
    case LE1_RECORD_BUFFER:
        return add_buffer(recording, cursor, error);
    case LE1_RECORD_WRITE:
    case LE1_RECORD_READ:
        return add_access(workload, recording, type, cursor, error);
    case LE1_RECORD_LAUNCH:
        return add_launch(workload, recording, cursor, error);
    case LE1_RECORD_KERNEL:
        return add_kernel(workload, cursor, error);
    case LE1_RECORD_COMPUTE_UNITS:
        recording->asked_compute_units = true;
        return true;
    case LE1_RECORD_TROUBLE:
        set_text(&workload->trouble, cursor);
        return true;
    case LE1_RECORD_FAULT:
        if (!workload->fault)
            set_text(&workload->fault, cursor);
        return true;
    case LE1_RECORD_VARIANT:
        if (!take(cursor, &number, sizeof number) || number == 0)
            return damaged(error, "a bad variant");
        le1_workload_add_recording(workload, number);
        return true;
    default:
        return damaged(error, "an unknown record");
    }
}

bool le1_workload_add_record(Le1Workload *workload, GBytes *record, GError **error) {
    Cursor cursor = {g_bytes_get_data(record, NULL), g_bytes_get_size(record)};
    Le1RecordHeader header;
    if (!take(&cursor, &header, sizeof header) || header.bytes != cursor.left)
        return damaged(error, "it ends too soon");
    if (header.type != LE1_RECORD_BLOB && !apply(workload, header.type, &cursor, error))
        return false;
    if (header.type != LE1_RECORD_BLOB || add_blob(workload, record, &cursor))
        g_ptr_array_add(workload->records, g_bytes_ref(record));
    return true;
}

bool le1_workload_read_journal(Le1Workload *workload, int fd, uint64_t *offset, GError **error) {
    struct stat status;
    Le1RecordHeader header;
    if (fstat(fd, &status) != 0)
        return le1_fail(error, LE1_ERROR_FAILED, "cannot read the recording: %s",
                        g_strerror(errno));
    while (pread(fd, &header, sizeof header, *offset) == sizeof header) {
        size_t bytes = sizeof header + header.bytes;
        if (*offset + bytes > (uint64_t)status.st_size)
            break;
        void *data = g_malloc(bytes);
        g_autoptr(GBytes) record = g_bytes_new_take(data, bytes);
        if (pread(fd, data, bytes, *offset) != (ssize_t)bytes)
            return damaged(error, "it ends too soon");
        if (!le1_workload_add_record(workload, record, error))
            return false;
        *offset += bytes;
    }
    return true;
}

bool le1_workload_finish(Le1Workload *workload, GError **error) {
    for (guint i = 0; i < workload->recordings->len; i++) {
        Le1Recording *recording = workload->recordings->pdata[i];
        if (recording->launches->len == 0)
            return damaged(error, "it has no launch");
        g_checksum_get_string(recording->digest); // closes it, so that threads only read it
        g_clear_pointer(&recording->buffer_of_id, g_hash_table_unref);
        g_clear_pointer(&recording->first_of_hash, g_hash_table_unref);
    }
    return true;
}

bool le1_workload_add_variant(Le1Workload *workload, const Le1Workload *variant, uint32_t contexts,
                              GError **error) {
    const uint32_t words[] = {LE1_RECORD_VARIANT, sizeof contexts, contexts};
    g_autoptr(GBytes) start = g_bytes_new(words, sizeof words);
    bool added = le1_workload_add_record(workload, start, error);
    for (guint i = 0; added && i < variant->records->len; i++)
        added = le1_workload_add_record(workload, variant->records->pdata[i], error);
    return added;
}
