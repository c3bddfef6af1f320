#include "driver/api/buffer.h"

#include "driver/api/queue.h"
#include "machine/abi.h"

static const cl_mem_flags KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
static const cl_mem_flags HOST_ACCESS =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
static const cl_mem_flags STORAGE =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

bool buffer_exists(cl_context context, cl_mem buffer) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&context->lock);
    return g_hash_table_contains(context->buffers, buffer);
}

cl_int buffer_check(cl_command_queue queue, cl_mem buffer) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!object_is(buffer, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    return buffer->context == queue->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

bool buffer_allows(cl_mem buffer, cl_map_flags access) {
    cl_mem_flags forbidding = CL_MEM_HOST_NO_ACCESS |
                              (access & CL_MAP_READ ? CL_MEM_HOST_WRITE_ONLY : 0) |
                              (access & ~CL_MAP_READ ? CL_MEM_HOST_READ_ONLY : 0);
    return !(buffer->flags & forbidding);
}

bool buffer_holds(cl_mem buffer, size_t offset, size_t bytes) {
    return offset <= buffer->bytes && bytes <= buffer->bytes - offset;
}

void buffer_note_read(cl_mem buffer, size_t offset, size_t bytes) {
    le1_host_buffer_note_read(buffer->whole, buffer->origin + offset, bytes);
}

void buffer_note_write(cl_mem buffer, size_t offset, size_t bytes) {
    le1_host_buffer_note_write(buffer->whole, buffer->origin + offset, bytes);
}

static void clear_buffer(void *handle) {
    cl_mem buffer = handle;
    g_mutex_lock(&buffer->context->lock);
    g_hash_table_remove(buffer->context->buffers, buffer);
    g_mutex_unlock(&buffer->context->lock);
    if (!buffer->parent)
        le1_host_buffer_free(buffer->whole); // before a callback can free the program's memory
    destructors_run(buffer->destructors, buffer);
    if (buffer->parent)
        object_release(buffer->parent);
    g_free(buffer->allocation);
    g_free(buffer->properties.values);
    g_array_unref(buffer->mappings);
    object_release(buffer->context);
}

static cl_mem buffer_new(cl_context context, cl_mem_flags flags, void *data, size_t bytes) {
    cl_mem buffer = object_new(sizeof *buffer, OBJECT_BUFFER, clear_buffer);
    buffer->context = object_retain(context);
    buffer->flags = flags;
    buffer->data = data;
    buffer->bytes = bytes;
    buffer->mappings = g_array_new(false, false, sizeof(Mapping));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&context->lock);
    g_hash_table_add(context->buffers, buffer);
    return buffer;
}

static bool flags_are_valid(cl_mem_flags flags) {
    return !(flags & ~(KERNEL_ACCESS | HOST_ACCESS | STORAGE)) &&
           __builtin_popcountll(flags & KERNEL_ACCESS) <= 1 &&
           __builtin_popcountll(flags & HOST_ACCESS) <= 1 &&
           (!(flags & CL_MEM_USE_HOST_PTR) || (flags & STORAGE) == CL_MEM_USE_HOST_PTR);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t bytes, void *host, cl_int *status) {
    if (!object_is(context, OBJECT_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, status);
    if (properties && properties[0])
        return refuse(CL_INVALID_PROPERTY, status);
    if (!flags_are_valid(flags))
        return refuse(CL_INVALID_VALUE, status);
    if (!bytes || bytes > DEVICE_MAX_BUFFER_BYTES)
        return refuse(CL_INVALID_BUFFER_SIZE, status);
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return refuse(CL_INVALID_HOST_PTR, status);

    uint8_t *allocation = NULL, *data = host;
    size_t padding = 0;
    if (!(flags & CL_MEM_USE_HOST_PTR)) {
        padding = platform_get()->buffer_padding;
        // Zeroed, so that runs repeat; aligned by hand, so that untouched pages cost nothing.
        allocation = g_try_malloc0(bytes + padding + LE1_BUFFER_ALIGNMENT);
        if (!allocation)
            return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);
        data = allocation + -(uintptr_t)allocation % LE1_BUFFER_ALIGNMENT;
        if (host)
            memcpy(data, host, bytes);
    }
    cl_mem buffer = buffer_new(context, flags ? flags : CL_MEM_READ_WRITE, data, bytes);
    buffer->allocation = allocation;
    buffer->padding = padding;
    buffer->properties = properties_copy(properties, 0, sizeof *properties);
    buffer->whole = le1_host_buffer_new(platform_get()->runner, data, bytes + padding);
    return succeed(buffer, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *status) {
    return clCreateBufferWithProperties(context, NULL, flags, bytes, host, status);
}

// A sub-buffer inherits what it does not name, and may narrow its parent's access but not widen it.
static bool inherit_flags(cl_mem_flags parent, cl_mem_flags *flags) {
    cl_mem_flags kernel = *flags & KERNEL_ACCESS, parent_kernel = parent & KERNEL_ACCESS;
    cl_mem_flags host = *flags & HOST_ACCESS, parent_host = parent & HOST_ACCESS;
    if (!flags_are_valid(*flags) || (*flags & STORAGE))
        return false;
    if (kernel && (parent_kernel & ~CL_MEM_READ_WRITE) && kernel != parent_kernel)
        return false;
    if ((host & ~CL_MEM_HOST_NO_ACCESS) && parent_host && host != parent_host)
        return false;
    *flags = (kernel ? kernel : parent_kernel) | (host ? host : parent_host) | (parent & STORAGE);
    return true;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *description, cl_int *status) {
    const cl_buffer_region *region = description;
    if (!object_is(parent, OBJECT_BUFFER) || parent->parent)
        return refuse(CL_INVALID_MEM_OBJECT, status);
    if (!inherit_flags(parent->flags, &flags) || type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        !buffer_holds(parent, region->origin, region->size))
        return refuse(CL_INVALID_VALUE, status);
    if (!region->size)
        return refuse(CL_INVALID_BUFFER_SIZE, status);
    if (region->origin % LE1_BUFFER_ALIGNMENT)
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, status);
    cl_mem buffer = buffer_new(parent->context, flags, parent->data + region->origin, region->size);
    buffer->parent = object_retain(parent);
    buffer->origin = region->origin;
    buffer->whole = parent->whole;
    return succeed(buffer, status);
}

DEFINE_RETAIN_AND_RELEASE(MemObject, cl_mem, OBJECT_BUFFER, CL_INVALID_MEM_OBJECT)

cl_int clSetMemObjectDestructorCallback(cl_mem buffer, void(CL_CALLBACK *callback)(cl_mem, void *),
                                        void *data) {
    if (!object_is(buffer, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    if (!callback)
        return CL_INVALID_VALUE;
    destructors_add(buffer->context, &buffer->destructors, (GFunc)callback, data);
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t capacity, void *value,
                          size_t *size) {
    if (!object_is(buffer, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_MEM_TYPE:
        return REPLY(reply, cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return REPLY(reply, cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE:
        return REPLY(reply, size_t, buffer->bytes);
    case CL_MEM_HOST_PTR:
        return REPLY(reply, void *, buffer->flags &CL_MEM_USE_HOST_PTR ? buffer->data : NULL);
    case CL_MEM_MAP_COUNT: {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&buffer->context->lock);
        return REPLY(reply, cl_uint, buffer->mappings->len);
    }
    case CL_MEM_REFERENCE_COUNT:
        return REPLY(reply, cl_uint, object_references(buffer));
    case CL_MEM_CONTEXT:
        return REPLY(reply, cl_context, buffer->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return REPLY(reply, cl_mem, buffer->parent);
    case CL_MEM_OFFSET:
        return REPLY(reply, size_t, buffer->origin);
    case CL_MEM_USES_SVM_POINTER:
        return REPLY(reply, cl_bool, CL_FALSE);
    case CL_MEM_PROPERTIES:
        return reply_bytes(reply, buffer->properties.values, buffer->properties.bytes);
    }
    return CL_INVALID_VALUE;
}
