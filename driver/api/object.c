#include "driver/api/object.h"

void *object_new(size_t bytes, ObjectKind kind, GDestroyNotify clear) {
    Object *object = g_atomic_rc_box_alloc0(bytes);
    *object = (Object){&dispatch_table, kind, 1, clear};
    return object;
}

bool object_is(const void *handle, ObjectKind kind) {
    const Object *object = handle;
    return object && object->dispatch == &dispatch_table && object->kind == kind;
}

void *object_retain(void *handle) {
    g_atomic_int_inc(&((Object *)handle)->references);
    return handle;
}

void object_release(void *handle) {
    Object *object = handle;
    if (!g_atomic_int_dec_and_test(&object->references))
        return;
    object->kind = OBJECT_RELEASED;
    object->clear(object);
    g_atomic_rc_box_release(object);
}

cl_uint object_references(const void *handle) {
    return g_atomic_int_get(&((const Object *)handle)->references);
}

void *object_watch(void *handle) {
    return g_atomic_rc_box_acquire(handle);
}

void object_unwatch(void *handle) {
    g_atomic_rc_box_release(handle);
}

void *succeed(void *result, cl_int *status) {
    if (status)
        *status = CL_SUCCESS;
    return result;
}

void *refuse(cl_int code, cl_int *status) {
    if (status)
        *status = code;
    return NULL;
}

cl_int reply_bytes(Reply reply, const void *bytes, size_t size) {
    if (reply.value && reply.capacity < size)
        return CL_INVALID_VALUE;
    if (reply.value && size)
        memcpy(reply.value, bytes, size);
    if (reply.size)
        *reply.size = size;
    return CL_SUCCESS;
}

cl_int reply_text(Reply reply, const char *text) {
    return text ? reply_bytes(reply, text, strlen(text) + 1) : reply_bytes(reply, "", 1);
}

Properties properties_copy(const void *values, size_t count, size_t value_bytes) {
    size_t bytes = values ? (count + 1) * value_bytes : 0;
    return (Properties){g_memdup2(values, bytes), bytes};
}
