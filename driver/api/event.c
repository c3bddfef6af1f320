#include "driver/api/event.h"

typedef void(CL_CALLBACK *EventNotify)(cl_event, cl_int, void *);

typedef struct {
    cl_int status;
    EventNotify notify;
    void *data;
} Callback;

static void clear_event(void *handle) {
    cl_event event = handle;
    g_slist_free_full(event->callbacks, g_free);
    if (event->queue)
        object_release(event->queue);
    object_release(event->context);
}

cl_event event_new(cl_context context, cl_command_queue queue, Command command) {
    cl_event event = object_new(sizeof *event, OBJECT_EVENT, clear_event);
    event->context = object_retain(context);
    event->queue = queue ? object_retain(queue) : NULL;
    event->command = command;
    event->status = queue ? CL_QUEUED : CL_SUBMITTED;
    return event;
}

static int earlier_stage_first(const void *a, const void *b) {
    return ((const Callback *)a)->status > ((const Callback *)b)->status ? -1 : 1;
}

void event_advance(cl_event event, cl_int status) {
    event->status = status;
    if (status <= CL_COMPLETE)
        g_cond_broadcast(&event->context->changed);
    while (event->callbacks && ((Callback *)event->callbacks->data)->status >= status) {
        g_autofree Callback *callback = event->callbacks->data;
        event->callbacks = g_slist_delete_link(event->callbacks, event->callbacks);
        g_mutex_unlock(&event->context->lock);
        callback->notify(event, status < 0 ? status : callback->status, callback->data);
        g_mutex_lock(&event->context->lock);
    }
}

cl_int event_wait(cl_event event) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&event->context->lock);
    while (event->status > CL_COMPLETE)
        g_cond_wait(&event->context->changed, &event->context->lock);
    return event->status;
}

cl_int events_check(cl_context context, cl_uint count, const cl_event *events) {
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(events[i], OBJECT_EVENT))
            return CL_INVALID_EVENT;
        if (events[i]->context != context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    if (!count || !events)
        return CL_INVALID_VALUE;
    if (!object_is(events[0], OBJECT_EVENT))
        return CL_INVALID_EVENT;
    cl_int code = events_check(events[0]->context, count, events);
    if (code)
        return code;
    for (cl_uint i = 0; i < count; i++)
        if (event_wait(events[i]) != CL_COMPLETE)
            code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return code;
}

cl_event clCreateUserEvent(cl_context context, cl_int *status) {
    if (!object_is(context, OBJECT_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, status);
    return succeed(event_new(context, NULL, (Command){CL_COMMAND_USER}), status);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    if (!object_is(event, OBJECT_EVENT) || event->queue)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    object_retain(event); // a callback may release it
    g_mutex_lock(&event->context->lock);
    bool was_set = event->status <= CL_COMPLETE;
    if (!was_set)
        event_advance(event, status);
    g_mutex_unlock(&event->context->lock);
    queue_run_ready(event->context);
    object_release(event);
    return was_set ? CL_INVALID_OPERATION : CL_SUCCESS;
}

cl_int clSetEventCallback(cl_event event, cl_int status, EventNotify notify, void *data) {
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!notify || (status != CL_SUBMITTED && status != CL_RUNNING && status != CL_COMPLETE))
        return CL_INVALID_VALUE;
    Callback *callback = g_new(Callback, 1);
    *callback = (Callback){status, notify, data};
    object_retain(event);
    g_mutex_lock(&event->context->lock);
    event->callbacks = g_slist_insert_sorted(event->callbacks, callback, earlier_stage_first);
    event_advance(event, event->status);
    g_mutex_unlock(&event->context->lock);
    object_release(event);
    return CL_SUCCESS;
}

DEFINE_RETAIN_AND_RELEASE(Event, cl_event, OBJECT_EVENT, CL_INVALID_EVENT)

static cl_int current_status(cl_event event) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&event->context->lock);
    return event->status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void *value,
                      size_t *size) {
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return REPLY(reply, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return REPLY(reply, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return REPLY(reply, cl_command_type, event->command.type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: {
        cl_int status = current_status(event);
        return REPLY(reply, cl_int, status);
    }
    case CL_EVENT_REFERENCE_COUNT:
        return REPLY(reply, cl_uint, object_references(event));
    }
    return CL_INVALID_VALUE;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                               size_t *size) {
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!event->queue || !(event->queue->flags & CL_QUEUE_PROFILING_ENABLE) ||
        current_status(event) != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT:
        return REPLY(reply, cl_ulong, event->queued_ns);
    case CL_PROFILING_COMMAND_START:
        return REPLY(reply, cl_ulong, event->start_ns);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
        return REPLY(reply, cl_ulong, event->end_ns);
    }
    return CL_INVALID_VALUE;
}
