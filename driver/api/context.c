#include "driver/api/context.h"

typedef struct {
    GFunc callback;
    void *data;
} Destructor;

void destructors_add(cl_context context, GSList **list, GFunc callback, void *data) {
    Destructor *destructor = g_new(Destructor, 1);
    *destructor = (Destructor){callback, data};
    g_mutex_lock(&context->lock);
    *list = g_slist_prepend(*list, destructor);
    g_mutex_unlock(&context->lock);
}

void destructors_run(GSList *list, void *handle) {
    for (GSList *link = list; link; link = link->next) {
        Destructor *destructor = link->data;
        destructor->callback(handle, destructor->data);
    }
    g_slist_free_full(list, g_free);
}

int device_index(const cl_device_id *devices, cl_uint count, cl_device_id device) {
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] == device)
            return (int)i;
    return -1;
}

void context_report(cl_context context, const char *message) {
    if (context->notify)
        context->notify(message, NULL, 0, context->notify_data);
    else
        platform_report(message);
}

static void clear_context(void *handle) {
    cl_context context = handle;
    destructors_run(context->destructors, context);
    g_mutex_clear(&context->lock);
    g_cond_clear(&context->changed);
    g_hash_table_unref(context->buffers);
    g_free(context->devices);
    g_free(context->clocks_ns);
    g_free(context->properties.values);
}

// Checks a context's properties, and counts the values before their final zero.
static cl_int check_properties(const cl_context_properties *properties, size_t *count) {
    bool has_platform = false, has_sync = false;
    for (*count = 0; properties && properties[*count]; *count += 2) {
        cl_context_properties name = properties[*count], value = properties[*count + 1];
        if (name == CL_CONTEXT_PLATFORM && !has_platform) {
            if (value != (cl_context_properties)platform_get())
                return CL_INVALID_PLATFORM;
            has_platform = true;
        } else if (name == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync &&
                   (value == CL_TRUE || value == CL_FALSE)) {
            has_sync = true;
        } else {
            return CL_INVALID_PROPERTY;
        }
    }
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                           const cl_device_id *devices, ContextNotify notify, void *notify_data,
                           cl_int *status) {
    size_t property_count;
    cl_int code = check_properties(properties, &property_count);
    if (code)
        return refuse(code, status);
    if (!devices || !device_count || (!notify && notify_data))
        return refuse(CL_INVALID_VALUE, status);
    for (cl_uint i = 0; i < device_count; i++)
        if (!object_is(devices[i], OBJECT_DEVICE))
            return refuse(CL_INVALID_DEVICE, status);

    cl_context context = object_new(sizeof *context, OBJECT_CONTEXT, clear_context);
    context->devices = g_new(cl_device_id, device_count);
    for (cl_uint i = 0; i < device_count; i++)
        if (device_index(context->devices, context->device_count, devices[i]) < 0)
            context->devices[context->device_count++] = devices[i];
    context->clocks_ns = g_new0(cl_ulong, context->device_count);
    context->properties = properties_copy(properties, property_count, sizeof *properties);
    context->buffers = g_hash_table_new(NULL, NULL);
    context->notify = notify;
    context->notify_data = notify_data;
    g_mutex_init(&context->lock);
    g_cond_init(&context->changed);
    return succeed(context, status);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   ContextNotify notify, void *notify_data, cl_int *status) {
    cl_uint count;
    cl_int code = clGetDeviceIDs(platform_get(), type, 0, NULL, &count);
    if (code)
        return refuse(code, status);
    g_autofree cl_device_id *devices = g_new(cl_device_id, count);
    clGetDeviceIDs(platform_get(), type, count, devices, NULL);
    return clCreateContext(properties, count, devices, notify, notify_data, status);
}

DEFINE_RETAIN_AND_RELEASE(Context, cl_context, OBJECT_CONTEXT, CL_INVALID_CONTEXT)

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void *value,
                        size_t *size) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return REPLY(reply, cl_uint, object_references(context));
    case CL_CONTEXT_NUM_DEVICES:
        return REPLY(reply, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return reply_bytes(reply, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return reply_bytes(reply, context->properties.values, context->properties.bytes);
    }
    return CL_INVALID_VALUE;
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *callback)(cl_context, void *), void *data) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!callback)
        return CL_INVALID_VALUE;
    destructors_add(context, &context->destructors, (GFunc)callback, data);
    return CL_SUCCESS;
}
