#include "driver/workload/recorder.h"

#include "driver/workload/hash.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 256, // changes that a clean block of this size does not part are one write
    MOST_BLOB_BYTES = 1 << 24, // of a buffer's contents
};

struct Le1Recorder {
    GMutex lock; // for the rest, and for the shadows
    int fd;
    int failure; // the errno of the first write that failed
    uint64_t last_buffer;
    GHashTable *written;  // the hashes of the records that are written only once
    GHashTable *programs; // Le1Program to the hash of its blob
};

typedef struct {
    uint32_t start, end;
} Span;

struct Le1Shadow {
    uint8_t *data;
    // What the host has written since the last launch. Comparing would miss bytes that it set to
    // the value that they had here, though another machine may have left another.
    GArray *written;
    Span read; // the last that was recorded since then
};

static void append(Le1Recorder *recorder, Le1RecordType type, const void *payload, size_t bytes) {
    Le1RecordHeader header = {type, bytes};
    const struct iovec parts[] = {{&header, sizeof header}, {(void *)payload, bytes}};
    if (recorder->failure)
        return;
    ssize_t done = writev(recorder->fd, parts, G_N_ELEMENTS(parts));
    if (done != (ssize_t)(sizeof header + bytes))
        recorder->failure = done < 0 ? errno : ENOSPC;
}

// Returns the payload's hash.
static uint64_t append_once(Le1Recorder *recorder, Le1RecordType type, const void *data,
                            size_t bytes) {
    uint64_t hash = le1_hash(0, data, bytes), key = hash + type;
    if (g_hash_table_add(recorder->written, g_memdup2(&key, sizeof key)))
        append(recorder, type, data, bytes);
    return hash;
}

Le1Recorder *le1_recorder_new(int fd) {
    Le1Recorder *recorder = g_new0(Le1Recorder, 1);
    g_mutex_init(&recorder->lock);
    recorder->fd = fd;
    recorder->written = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    recorder->programs =
        g_hash_table_new_full(NULL, NULL, (GDestroyNotify)le1_program_unref, g_free);
    const uint32_t format = LE1_JOURNAL_FORMAT;
    append(recorder, LE1_RECORD_START, &format, sizeof format);
    // No other process starts at this place in the journal, so none has the same buffers.
    recorder->last_buffer = (uint64_t)lseek(fd, 0, SEEK_CUR) << 28;
    return recorder;
}

void le1_recorder_free(Le1Recorder *recorder) {
    close(recorder->fd);
    g_hash_table_unref(recorder->written);
    g_hash_table_unref(recorder->programs);
    g_mutex_clear(&recorder->lock);
    g_free(recorder);
}

void le1_shadow_free(struct Le1Shadow *shadow) {
    g_array_unref(shadow->written);
    g_free(shadow->data);
    g_free(shadow);
}

void le1_recorder_note(Le1Recorder *recorder, Le1RecordType type, const char *text) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recorder->lock);
    append(recorder, type, text, strlen(text));
}

void le1_recorder_note_read(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&buffer->recorder->lock);
    struct Le1Shadow *shadow = buffer->shadow;
    if (!shadow || (offset >= shadow->read.start && offset + bytes <= shadow->read.end))
        return;
    shadow->read = (Span){offset, offset + bytes};
    Le1SpanRecord read = {buffer->id, offset, bytes, le1_hash(0, shadow->data + offset, bytes)};
    append(buffer->recorder, LE1_RECORD_READ, &read, sizeof read);
}

void le1_recorder_note_write(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&buffer->recorder->lock);
    if (!buffer->shadow)
        return;
    GArray *written = buffer->shadow->written;
    Span span = {offset, offset + bytes};
    Span *last = written->len ? &g_array_index(written, Span, written->len - 1) : NULL;
    if (last && span.start <= last->end && last->start <= span.end)
        *last = (Span){MIN(last->start, span.start), MAX(last->end, span.end)};
    else
        g_array_append_val(written, span);
}

static void append_write(Le1Recorder *recorder, const Le1HostBuffer *buffer, Span span) {
    while (span.start < span.end) {
        uint32_t bytes = MIN(span.end - span.start, MOST_BLOB_BYTES);
        uint8_t *copy = memcpy(buffer->shadow->data + span.start, buffer->data + span.start, bytes);
        Le1SpanRecord write = {buffer->id, span.start, bytes,
                               append_once(recorder, LE1_RECORD_BLOB, copy, bytes)};
        append(recorder, LE1_RECORD_WRITE, &write, sizeof write);
        span.start += bytes;
    }
}

static void append_changes(Le1Recorder *recorder, const Le1Window *window) {
    const uint8_t *now = window->buffer->data, *then = window->buffer->shadow->data;
    uint32_t end = window->offset + window->bytes;
    for (uint32_t at = window->offset; at < end; at += BLOCK_BYTES) {
        Span span = {at, at};
        while (at < end && memcmp(now + at, then + at, MIN(BLOCK_BYTES, end - at)) != 0)
            at += BLOCK_BYTES;
        span.end = MIN(at, end);
        while (span.start < span.end && now[span.start] == then[span.start])
            span.start++;
        while (span.start < span.end && now[span.end - 1] == then[span.end - 1])
            span.end--;
        append_write(recorder, window->buffer, span);
    }
}

// Brings a replay's copy of the window up to the host's.
static void append_input(Le1Recorder *recorder, const Le1Window *window) {
    Le1HostBuffer *buffer = window->buffer;
    if (!buffer->shadow) {
        buffer->id = ++recorder->last_buffer;
        buffer->shadow = g_new0(struct Le1Shadow, 1);
        buffer->shadow->data = g_malloc0(buffer->bytes);
        buffer->shadow->written = g_array_new(FALSE, FALSE, sizeof(Span));
        Le1SpanRecord created = {.buffer = buffer->id, .bytes = buffer->bytes};
        append(recorder, LE1_RECORD_BUFFER, &created, sizeof created);
    }
    GArray *written = buffer->shadow->written;
    for (guint i = 0; i < written->len; i++)
        append_write(recorder, buffer, g_array_index(written, Span, i));
    g_array_set_size(written, 0);
    buffer->shadow->read = (Span){0, 0};
    append_changes(recorder, window);
}

static uint64_t append_program(Le1Recorder *recorder, Le1Program *program) {
    const uint64_t *known = g_hash_table_lookup(recorder->programs, program);
    if (known)
        return *known;
    g_autoptr(GBytes) binary = le1_program_to_bytes(program);
    uint64_t hash = append_once(recorder, LE1_RECORD_BLOB, g_bytes_get_data(binary, NULL),
                                g_bytes_get_size(binary));
    g_hash_table_insert(recorder->programs, le1_program_ref(program),
                        g_memdup2(&hash, sizeof hash));
    return hash;
}

static uint32_t kernel_index(const Le1HostLaunch *launch) {
    uint32_t count;
    return launch->kernel - le1_program_kernels(launch->program, &count);
}

void le1_recorder_announce(Le1Recorder *recorder, const Le1HostLaunch *launch,
                           const Le1Shape *shape) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recorder->lock);
    Le1KernelRecord record = {append_program(recorder, launch->program), kernel_index(launch),
                              *shape};
    append_once(recorder, LE1_RECORD_KERNEL, &record, sizeof record);
}

static void put(GByteArray *payload, const void *data, size_t bytes) {
    g_byte_array_append(payload, data, bytes);
}

static void put_argument(GByteArray *payload, const Le1Parameter *parameter,
                         const Le1HostArgument *argument) {
    Le1ArgumentRecord record = {0};
    bool is_value = parameter->kind == LE1_PARAMETER_VALUE;
    if (parameter->kind == LE1_PARAMETER_LOCAL)
        record.bytes = argument->bytes;
    else if (!is_value && argument->buffer)
        record = (Le1ArgumentRecord){argument->buffer->id, argument->offset, argument->bytes,
                                     argument->read_only};
    put(payload, &record, sizeof record);
    if (is_value)
        put(payload, argument->value, parameter->bytes);
}

bool le1_recorder_add_launch(Le1Recorder *recorder, const Le1HostLaunch *launch, const Le1Job *job,
                             const Le1Executor *executor, Le1LaunchResult independence,
                             const Le1Counters *counters, GError **error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recorder->lock);
    const Le1Call *call = job->call;
    for (uint32_t i = 0; i < call->window_count; i++)
        append_input(recorder, &call->windows[i]);

    Le1LaunchRecord record = {
        .program = append_program(recorder, launch->program),
        .input = le1_call_hash_contents(call, job->input),
        .kernel = kernel_index(launch),
        .range = call->range,
        .independence = independence,
        .iram_bytes = job->compiled->image->word_count * 4,
        .dram_bytes = le1_executor_needed_bytes(executor, job, launch->machine.contexts),
    };
    g_autoptr(GByteArray) payload = g_byte_array_new();
    put(payload, &record, sizeof record);
    for (uint32_t i = 0; i < call->kernel->parameter_count; i++)
        put_argument(payload, &call->kernel->parameters[i], &launch->arguments[i]);
    for (uint32_t i = 0; i < call->window_count; i++) {
        const Le1Window *window = &call->windows[i];
        const uint8_t *output = le1_executor_window(executor, job, i);
        memcpy(window->buffer->shadow->data + window->offset, output, window->bytes);
        uint64_t hash = le1_hash(0, output, window->bytes);
        put(payload, &hash, sizeof hash);
    }
    put(payload, counters, sizeof *counters);
    append(recorder, LE1_RECORD_LAUNCH, payload->data, payload->len);
    return !recorder->failure || le1_fail(error, LE1_ERROR_FAILED, "cannot write the recording: %s",
                                          g_strerror(recorder->failure));
}
