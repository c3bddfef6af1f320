// Decides when each command may run, runs it, and keeps each device's simulated time.
#include "driver/api/event.h"

static cl_ulong *clock_of(cl_command_queue queue) {
    cl_context context = queue->context;
    return &context
                ->clocks_ns[device_index(context->devices, context->device_count, queue->device)];
}

static bool waits_are_over(cl_event event) {
    for (guint i = 0; i < event->waits->len; i++)
        if (((cl_event)event->waits->pdata[i])->status > CL_COMPLETE)
            return false;
    return true;
}

static cl_event ready_command_of(cl_command_queue queue) {
    if (queue->running)
        return NULL;
    bool in_order = !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (GList *link = queue->commands.head; link; link = link->next) {
        cl_event event = link->data;
        bool is_barrier = event->command.type == CL_COMMAND_BARRIER;
        bool follows_all =
            !event->waits->len && (is_barrier || event->command.type == CL_COMMAND_MARKER);
        if (waits_are_over(event) && !(follows_all && link->prev))
            return event;
        if (in_order || is_barrier)
            break;
    }
    return NULL;
}

static cl_event ready_command(cl_context context) {
    for (GList *link = context->busy_queues.head; link; link = link->next) {
        cl_event event = ready_command_of(link->data);
        if (event)
            return event;
    }
    return NULL;
}

// Called with the context's lock, which it gives up while the command runs.
static void run_command(cl_event event) {
    cl_context context = event->context;
    cl_command_queue queue = event->queue;
    queue->running = true;

    cl_int status = queue->failure;
    cl_ulong earliest_ns = 0, duration_ns = 0;
    for (guint i = 0; i < event->waits->len; i++) {
        cl_event wait = event->waits->pdata[i];
        earliest_ns = MAX(earliest_ns, wait->end_ns);
        if (wait->status != CL_COMPLETE)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    bool runs = status == CL_SUCCESS;
    if (runs)
        event_advance(event, CL_RUNNING);

    g_mutex_unlock(&context->lock);
    if (runs && event->command.run)
        status = event->command.run(event->command.data, &duration_ns);
    if (event->command.free)
        event->command.free(event->command.data);
    g_clear_pointer(&event->waits, g_ptr_array_unref);
    g_mutex_lock(&context->lock);

    if (runs)
        queue->failure = status;
    cl_ulong *clock_ns = clock_of(queue);
    event->start_ns = MAX(*clock_ns, earliest_ns);
    event->end_ns = *clock_ns = event->start_ns + duration_ns;
    queue->running = false;
    g_queue_remove(&queue->commands, event);
    if (g_queue_is_empty(&queue->commands))
        g_queue_remove(&context->busy_queues, queue);
    event_advance(event, status);
}

void queue_run_ready(cl_context context) {
    for (;;) {
        g_mutex_lock(&context->lock);
        cl_event event = ready_command(context);
        if (event)
            run_command(event);
        g_mutex_unlock(&context->lock);
        if (!event)
            return;
        object_release(event);
    }
}

static cl_int check_waits(cl_context context, Ordering ordering) {
    if (!ordering.wait_count != !ordering.waits)
        return CL_INVALID_EVENT_WAIT_LIST;
    cl_int code = events_check(context, ordering.wait_count, ordering.waits);
    return code == CL_INVALID_EVENT ? CL_INVALID_EVENT_WAIT_LIST : code;
}

cl_int queue_submit(cl_command_queue queue, Command command, Ordering ordering) {
    cl_context context = queue->context;
    cl_int code = check_waits(context, ordering);
    if (code) {
        if (command.free)
            command.free(command.data);
        return code;
    }
    cl_event event = event_new(context, queue, command);
    event->waits = g_ptr_array_new_full(ordering.wait_count, object_release);
    for (cl_uint i = 0; i < ordering.wait_count; i++)
        g_ptr_array_add(event->waits, object_retain(ordering.waits[i]));

    g_mutex_lock(&context->lock);
    event->queued_ns = *clock_of(queue);
    if (g_queue_is_empty(&queue->commands))
        g_queue_push_tail(&context->busy_queues, queue);
    g_queue_push_tail(&queue->commands, object_retain(event));
    g_mutex_unlock(&context->lock);

    queue_run_ready(context);
    if (ordering.blocking)
        code = event_wait(event);
    if (ordering.event && !code)
        *ordering.event = event;
    else
        object_release(event);
    return code;
}
