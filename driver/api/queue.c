// Making queues, and the commands that only order others. schedule.c runs the commands.
#include "driver/api/event.h"

enum { DEVICE_QUEUE_FLAGS = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT };

static void clear_queue(void *handle) {
    cl_command_queue queue = handle;
    g_free(queue->properties.values);
    object_release(queue->context);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties flags, cl_int *status) {
    if (!object_is(context, OBJECT_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, status);
    if (device_index(context->devices, context->device_count, device) < 0)
        return refuse(CL_INVALID_DEVICE, status);
    if (flags & ~(cl_command_queue_properties)(DEVICE_QUEUE_FLAGS | HOST_QUEUE_FLAGS))
        return refuse(CL_INVALID_VALUE, status);
    if (flags & DEVICE_QUEUE_FLAGS)
        return refuse(CL_INVALID_QUEUE_PROPERTIES, status);
    cl_command_queue queue = object_new(sizeof *queue, OBJECT_QUEUE, clear_queue);
    queue->context = object_retain(context);
    queue->device = device;
    queue->flags = flags;
    return succeed(queue, status);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *status) {
    cl_command_queue_properties flags = 0;
    bool has_flags = false, has_size = false;
    size_t count = 0;
    for (; properties && properties[count]; count += 2) {
        if (properties[count] == CL_QUEUE_PROPERTIES && !has_flags) {
            flags = properties[count + 1];
            has_flags = true;
        } else if (properties[count] == CL_QUEUE_SIZE && !has_size) {
            has_size = true;
        } else {
            return refuse(CL_INVALID_VALUE, status);
        }
    }
    if (has_size && !(flags & CL_QUEUE_ON_DEVICE))
        return refuse(CL_INVALID_VALUE, status);
    cl_command_queue queue = clCreateCommandQueue(context, device, flags, status);
    if (queue)
        queue->properties = properties_copy(properties, count, sizeof *properties);
    return queue;
}

DEFINE_RETAIN_AND_RELEASE(CommandQueue, cl_command_queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE)

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void *value, size_t *size) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return REPLY(reply, cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return REPLY(reply, cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return REPLY(reply, cl_uint, object_references(queue));
    case CL_QUEUE_PROPERTIES:
        return REPLY(reply, cl_command_queue_properties, queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return reply_bytes(reply, queue->properties.values, queue->properties.bytes);
    case CL_QUEUE_DEVICE_DEFAULT:
        return REPLY(reply, cl_command_queue, NULL);
    case CL_QUEUE_SIZE: // only a queue on the device has one
        return CL_INVALID_COMMAND_QUEUE;
    }
    return CL_INVALID_VALUE;
}

// A command that only orders others.
static cl_int submit_empty(cl_command_queue queue, cl_command_type type, Ordering ordering) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    return queue_submit(queue, (Command){type}, ordering);
}

cl_int clFlush(cl_command_queue queue) {
    return object_is(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue queue) {
    return submit_empty(queue, CL_COMMAND_MARKER, (Ordering){.blocking = true});
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                   const cl_event *waits, cl_event *event) {
    return submit_empty(queue, CL_COMMAND_MARKER, (Ordering){wait_count, waits, event});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                    const cl_event *waits, cl_event *event) {
    return submit_empty(queue, CL_COMMAND_BARRIER, (Ordering){wait_count, waits, event});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    return event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events) {
    if (!count || !events)
        return CL_INVALID_VALUE;
    cl_int code = clEnqueueBarrierWithWaitList(queue, count, events, NULL);
    return code == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : code;
}
