// Commands on a buffer in place: map, unmap, fill and migrate.
#include "driver/api/buffer.h"
#include "driver/api/queue.h"

typedef struct {
    cl_mem buffer;
    size_t offset, bytes;
    bool reads, writes;
    size_t pattern_bytes; // 0 unless it fills
    uint8_t pattern[sizeof(cl_long16)];
} Access;

static void fill(uint8_t *target, size_t bytes, const uint8_t *pattern, size_t pattern_bytes) {
    memcpy(target, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < bytes; done *= 2)
        memcpy(target + done, target, MIN(done, bytes - done));
}

static cl_int run_access(void *data, cl_ulong *duration_ns G_GNUC_UNUSED) {
    const Access *access = data;
    if (!access->bytes)
        return CL_SUCCESS;
    if (access->pattern_bytes)
        fill(access->buffer->data + access->offset, access->bytes, access->pattern,
             access->pattern_bytes);
    if (access->reads)
        buffer_note_read(access->buffer, access->offset, access->bytes);
    if (access->writes)
        buffer_note_write(access->buffer, access->offset, access->bytes);
    return CL_SUCCESS;
}

static void free_access(void *data) {
    object_release(((Access *)data)->buffer);
    g_free(data);
}

static cl_int submit_access(cl_command_queue queue, cl_command_type type, const Access *access,
                            Ordering ordering) {
    object_retain(access->buffer);
    Command command = {type, run_access, free_access, g_memdup2(access, sizeof *access)};
    return queue_submit(queue, command, ordering);
}

static void add_mapping(cl_mem buffer, Mapping mapping) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&buffer->context->lock);
    g_array_append_val(buffer->mappings, mapping);
}

static bool take_mapping(cl_mem buffer, const void *pointer, Mapping *mapping) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&buffer->context->lock);
    for (guint i = 0; i < buffer->mappings->len; i++) {
        *mapping = g_array_index(buffer->mappings, Mapping, i);
        if (buffer->data + mapping->offset == pointer) {
            g_array_remove_index(buffer->mappings, i);
            return true;
        }
    }
    return false;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t bytes, cl_uint wait_count,
                         const cl_event *waits, cl_event *event, cl_int *status) {
    cl_int code = buffer_check(queue, buffer);
    if (code)
        return refuse(code, status);
    bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if (!bytes || !buffer_holds(buffer, offset, bytes) ||
        (!discards && (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE))))
        return refuse(CL_INVALID_VALUE, status);
    if (!buffer_allows(buffer, flags))
        return refuse(CL_INVALID_OPERATION, status);
    Access access = {buffer, offset, bytes, .reads = !discards};
    code = submit_access(queue, CL_COMMAND_MAP_BUFFER, &access,
                         (Ordering){wait_count, waits, event, blocking});
    if (code)
        return refuse(code, status);
    add_mapping(buffer, (Mapping){offset, bytes, flags});
    return succeed(buffer->data + offset, status);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *pointer,
                               cl_uint wait_count, const cl_event *waits, cl_event *event) {
    cl_int code = buffer_check(queue, buffer);
    if (code)
        return code;
    Mapping mapping;
    if (!take_mapping(buffer, pointer, &mapping))
        return CL_INVALID_VALUE;
    Access access = {buffer, mapping.offset, mapping.bytes, .writes = mapping.flags != CL_MAP_READ};
    code = submit_access(queue, CL_COMMAND_UNMAP_MEM_OBJECT, &access,
                         (Ordering){wait_count, waits, event});
    if (code)
        add_mapping(buffer, mapping);
    return code;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_bytes, size_t offset, size_t bytes, cl_uint wait_count,
                           const cl_event *waits, cl_event *event) {
    cl_int code = buffer_check(queue, buffer);
    if (code)
        return code;
    Access access = {buffer, offset, bytes, .writes = true, .pattern_bytes = pattern_bytes};
    if (!pattern || __builtin_popcountll(pattern_bytes) != 1 ||
        pattern_bytes > sizeof access.pattern || offset % pattern_bytes || bytes % pattern_bytes ||
        !buffer_holds(buffer, offset, bytes))
        return CL_INVALID_VALUE;
    memcpy(access.pattern, pattern, pattern_bytes);
    return submit_access(queue, CL_COMMAND_FILL_BUFFER, &access,
                         (Ordering){wait_count, waits, event});
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                                  cl_mem_migration_flags flags, cl_uint wait_count,
                                  const cl_event *waits, cl_event *event) {
    cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    if (!count || !buffers || (flags & ~known))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        cl_int code = buffer_check(queue, buffers[i]);
        if (code)
            return code;
    }
    return queue_submit(queue, (Command){CL_COMMAND_MIGRATE_MEM_OBJECTS},
                        (Ordering){wait_count, waits, event});
}
