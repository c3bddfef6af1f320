// Reads, writes and copies. Each moves a box of rows between two sides; a plain one has one row.
#include "driver/api/buffer.h"
#include "driver/api/queue.h"

// One end of a copy, as the program describes it.
typedef struct {
    bool is_host;
    cl_mem buffer;
    const void *host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} Side;

// One end of a copy, checked.
typedef struct {
    cl_mem buffer; // null for the host's memory
    uint8_t *base;
    size_t start, end, row_pitch, slice_pitch;
} Box;

typedef struct {
    Box from, to;
    size_t width, height, rows;
} Copy;

// sum += a * b, unless that overflows.
static bool add_product(size_t *sum, size_t a, size_t b) {
    size_t product;
    return g_size_checked_mul(&product, a, b) && g_size_checked_add(sum, *sum, product);
}

static bool place_box(const Side *side, const size_t *region, Box *box) {
    if (!side->origin || (side->is_host && !side->host))
        return false;
    *box = (Box){.buffer = side->buffer,
                 .base = side->is_host ? (uint8_t *)side->host : side->buffer->data,
                 .start = side->origin[0],
                 .end = region[0],
                 .row_pitch = side->row_pitch ? side->row_pitch : MAX(region[0], 1)};
    size_t least_slice = 0;
    if (box->row_pitch < region[0] || !add_product(&least_slice, box->row_pitch, region[1]))
        return false;
    box->slice_pitch = side->slice_pitch ? side->slice_pitch : least_slice;
    return box->slice_pitch >= least_slice && box->slice_pitch % box->row_pitch == 0 &&
           add_product(&box->start, side->origin[1], box->row_pitch) &&
           add_product(&box->start, side->origin[2], box->slice_pitch) &&
           add_product(&box->end, region[1] - 1, box->row_pitch) &&
           add_product(&box->end, region[2] - 1, box->slice_pitch) &&
           add_product(&box->end, box->start, 1) &&
           (side->is_host || box->end <= side->buffer->bytes);
}

static size_t row_offset(const Copy *copy, const Box *box, size_t row) {
    return box->start + row % copy->height * box->row_pitch + row / copy->height * box->slice_pitch;
}

// Each side's rows ascend, so one merge of the two finds any that meet.
static bool overlaps(const Copy *copy) {
    if (!copy->from.buffer || !copy->to.buffer ||
        copy->from.buffer->whole != copy->to.buffer->whole)
        return false;
    for (size_t i = 0, j = 0; i < copy->rows && j < copy->rows;) {
        size_t from = copy->from.buffer->origin + row_offset(copy, &copy->from, i);
        size_t to = copy->to.buffer->origin + row_offset(copy, &copy->to, j);
        if (from + copy->width <= to)
            i++;
        else if (to + copy->width <= from)
            j++;
        else
            return true;
    }
    return false;
}

static cl_int run_copy(void *data, cl_ulong *duration_ns G_GNUC_UNUSED) {
    const Copy *copy = data;
    const Box *from = &copy->from, *to = &copy->to;
    if (from->buffer)
        buffer_note_read(from->buffer, from->start, from->end - from->start);
    for (size_t row = 0; row < copy->rows; row++) {
        size_t offset = row_offset(copy, to, row);
        // A buffer may use the very memory that it is read into.
        memmove(to->base + offset, from->base + row_offset(copy, from, row), copy->width);
        if (to->buffer)
            buffer_note_write(to->buffer, offset, copy->width);
    }
    return CL_SUCCESS;
}

static void free_copy(void *data) {
    Copy *copy = data;
    g_clear_pointer(&copy->from.buffer, object_release);
    g_clear_pointer(&copy->to.buffer, object_release);
    g_free(copy);
}

static cl_int submit_copy(cl_command_queue queue, cl_command_type type, Side from, Side to,
                          const size_t *region, Ordering ordering) {
    cl_int code = from.is_host ? CL_SUCCESS : buffer_check(queue, from.buffer);
    if (!code && !to.is_host)
        code = buffer_check(queue, to.buffer);
    if (code)
        return code;
    // Since OpenCL 2.1 a plain copy may be empty.
    bool is_plain = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_WRITE_BUFFER ||
                    type == CL_COMMAND_COPY_BUFFER;
    Copy copy;
    if (!region || (!region[0] && !is_plain) || !region[1] || !region[2] ||
        !place_box(&from, region, &copy.from) || !place_box(&to, region, &copy.to))
        return CL_INVALID_VALUE;
    copy.width = region[0];
    copy.height = region[1];
    copy.rows = region[1] * region[2];
    if (from.buffer == to.buffer && type == CL_COMMAND_COPY_BUFFER_RECT &&
        copy.from.row_pitch != copy.to.row_pitch && copy.from.slice_pitch != copy.to.slice_pitch)
        return CL_INVALID_VALUE;
    if (overlaps(&copy))
        return CL_MEM_COPY_OVERLAP;
    if ((to.is_host && !buffer_allows(from.buffer, CL_MAP_READ)) ||
        (from.is_host && !buffer_allows(to.buffer, CL_MAP_WRITE)))
        return CL_INVALID_OPERATION;
    if (from.buffer)
        object_retain(from.buffer);
    if (to.buffer)
        object_retain(to.buffer);
    Command command = {type, copy.width ? run_copy : NULL, free_copy,
                       g_memdup2(&copy, sizeof copy)};
    return queue_submit(queue, command, ordering);
}

#define BUFFER(handle, ...) ((Side){false, handle, NULL, __VA_ARGS__})
#define HOST(pointer, ...) ((Side){true, NULL, pointer, __VA_ARGS__})
#define AT(offset) ((size_t[3]){offset})
#define ROW(bytes) ((size_t[3]){bytes, 1, 1})

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, void *host, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    return submit_copy(queue, CL_COMMAND_READ_BUFFER, BUFFER(buffer, AT(offset)), HOST(host, AT(0)),
                       ROW(bytes), (Ordering){wait_count, waits, event, blocking});
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t bytes, const void *host, cl_uint wait_count,
                            const cl_event *waits, cl_event *event) {
    return submit_copy(queue, CL_COMMAND_WRITE_BUFFER, HOST(host, AT(0)),
                       BUFFER(buffer, AT(offset)), ROW(bytes),
                       (Ordering){wait_count, waits, event, blocking});
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint wait_count,
                           const cl_event *waits, cl_event *event) {
    return submit_copy(queue, CL_COMMAND_COPY_BUFFER, BUFFER(from, AT(from_offset)),
                       BUFFER(to, AT(to_offset)), ROW(bytes), (Ordering){wait_count, waits, event});
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row_pitch, size_t slice_pitch,
                               size_t host_row_pitch, size_t host_slice_pitch, void *host,
                               cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return submit_copy(queue, CL_COMMAND_READ_BUFFER_RECT,
                       BUFFER(buffer, origin, row_pitch, slice_pitch),
                       HOST(host, host_origin, host_row_pitch, host_slice_pitch), region,
                       (Ordering){wait_count, waits, event, blocking});
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *host,
                                cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return submit_copy(queue, CL_COMMAND_WRITE_BUFFER_RECT,
                       HOST(host, host_origin, host_row_pitch, host_slice_pitch),
                       BUFFER(buffer, origin, row_pitch, slice_pitch), region,
                       (Ordering){wait_count, waits, event, blocking});
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, size_t from_row_pitch, size_t from_slice_pitch,
                               size_t to_row_pitch, size_t to_slice_pitch, cl_uint wait_count,
                               const cl_event *waits, cl_event *event) {
    return submit_copy(queue, CL_COMMAND_COPY_BUFFER_RECT,
                       BUFFER(from, from_origin, from_row_pitch, from_slice_pitch),
                       BUFFER(to, to_origin, to_row_pitch, to_slice_pitch), region,
                       (Ordering){wait_count, waits, event});
}
