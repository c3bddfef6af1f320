#include "driver/workload/memory.h"

typedef struct {
    Le1SpanRecord span;
    uint32_t address;
    bool read_only; // so far, in which case its buffer is up to date
} Resident;

struct Le1Memory {
    const Le1Recording *recording;
    Le1Executor *executor;
    uint8_t **buffers; // NULL outside a buffer's life; out of date where a window is resident
    GArray *residents;
};

Le1Memory *le1_memory_new(const Le1Recording *recording, Le1Executor *executor) {
    Le1Memory memory = {recording, executor, g_new0(uint8_t *, recording->buffers->len),
                        g_array_new(FALSE, FALSE, sizeof(Resident))};
    return g_memdup2(&memory, sizeof memory);
}

void le1_memory_free(Le1Memory *memory) {
    for (guint i = 0; i < memory->recording->buffers->len; i++)
        g_free(memory->buffers[i]);
    g_free(memory->buffers);
    g_array_unref(memory->residents);
    g_free(memory);
}

static Resident *resident_at(const Le1Memory *memory, guint index) {
    return &g_array_index(memory->residents, Resident, index);
}

static void evict(Le1Memory *memory, guint index) {
    const Resident *resident = resident_at(memory, index);
    uint8_t *buffer = memory->buffers[resident->span.buffer];
    if (buffer && !resident->read_only)
        memcpy(buffer + resident->span.offset,
               le1_executor_memory(memory->executor) + resident->address, resident->span.bytes);
    g_array_remove_index_fast(memory->residents, index);
}

static uint8_t *at_home(Le1Memory *memory, const Le1SpanRecord *span, GError **error) {
    const Le1RecordedBuffer *buffer = memory->recording->buffers->pdata[span->buffer];
    if (!memory->buffers[span->buffer])
        memory->buffers[span->buffer] = g_try_malloc0(buffer->host.bytes);
    if (memory->buffers[span->buffer])
        return memory->buffers[span->buffer] + span->offset;
    le1_fail(error, LE1_ERROR_FAILED, "no memory for a buffer of %u bytes", buffer->host.bytes);
    return NULL;
}

uint8_t *le1_memory_locate(Le1Memory *memory, const Le1SpanRecord *span, GError **error) {
    for (guint i = memory->residents->len; i-- > 0;) {
        Resident *resident = resident_at(memory, i);
        const Le1SpanRecord *held = &resident->span;
        if (held->buffer != span->buffer)
            continue;
        if (span->offset >= held->offset &&
            span->offset + span->bytes <= held->offset + held->bytes) {
            resident->read_only = false;
            return le1_executor_memory(memory->executor) + resident->address + span->offset -
                   held->offset;
        }
        evict(memory, i);
    }
    return at_home(memory, span, error);
}

static Resident resident_for(const Le1Job *job, uint32_t index) {
    const Le1Window *window = &job->call->windows[index];
    return (Resident){{window->buffer->id, window->offset, window->bytes},
                      job->layout->buffer_addresses[index],
                      job->call->request.buffers[index].read_only};
}

static bool same_place(const Resident *a, const Resident *b) {
    return a->address == b->address && memcmp(&a->span, &b->span, sizeof a->span) == 0;
}

static bool is_wanted(const Le1Job *job, const Resident *resident) {
    for (uint32_t i = 0; i < job->call->window_count; i++) {
        Resident wanted = resident_for(job, i);
        if (same_place(&wanted, resident))
            return true;
    }
    return false;
}

static uint8_t *move_in(Le1Memory *memory, Resident wanted, const uint8_t *home) {
    uint8_t *place = le1_executor_memory(memory->executor) + wanted.address;
    for (guint i = 0; i < memory->residents->len; i++) {
        if (same_place(resident_at(memory, i), &wanted)) {
            resident_at(memory, i)->read_only &= wanted.read_only;
            return place;
        }
    }
    g_array_append_val(memory->residents, wanted);
    return memcpy(place, home, wanted.span.bytes);
}

bool le1_memory_bind(Le1Memory *memory, Le1Job *job, bool in_place, GError **error) {
    for (guint i = memory->residents->len; i-- > 0;)
        if (!in_place || !is_wanted(job, resident_at(memory, i)))
            evict(memory, i);
    if (in_place && !le1_executor_reserve(memory->executor, job, 1, error))
        return false;
    for (uint32_t i = 0; i < job->call->window_count; i++) {
        Resident wanted = resident_for(job, i);
        uint8_t *home = at_home(memory, &wanted.span, error);
        if (!home)
            return false;
        job->input[i] = in_place ? move_in(memory, wanted, home) : home;
    }
    return true;
}

static void free_if_last(Le1Memory *memory, uint64_t id, uint32_t step) {
    if (((const Le1RecordedBuffer *)memory->recording->buffers->pdata[id])->last_step == step)
        g_clear_pointer(&memory->buffers[id], g_free);
}

void le1_memory_end_step(Le1Memory *memory, uint32_t step) {
    const Le1Step *ended = &g_array_index(memory->recording->steps, Le1Step, step);
    if (ended->type != LE1_RECORD_LAUNCH) {
        free_if_last(memory, ended->span.buffer, step);
        return;
    }
    for (uint32_t i = 0; i < ended->launch->call.window_count; i++)
        free_if_last(memory, ended->launch->call.windows[i].buffer->id, step);
}
