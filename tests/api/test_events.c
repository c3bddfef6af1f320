// The order in which commands run.
#include "tests/api/host.h"

// Enqueues a write of one letter, after `wait` if that is not null.
static cl_event write_letter(cl_command_queue queue, cl_mem buffer, const char *letter,
                             cl_event wait) {
    cl_event event;
    assert_ok(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 1, letter, wait != NULL,
                                   wait ? &wait : NULL, &event));
    return event;
}

static void assert_letter(const Host *host, cl_mem buffer, char expected) {
    char letter;
    host_read(host, buffer, &letter, 1);
    assert_int_equal(letter, expected);
}

#define RELEASE_EVENTS(...) release_events((cl_event[]){__VA_ARGS__, NULL})
static void release_events(const cl_event *events) {
    for (; *events; events++)
        assert_ok(clReleaseEvent(*events));
}

static void a_user_event_holds_back_a_whole_queue(void **state) {
    const Host *host = *state;
    cl_mem buffer = host_buffer(host, "-", 1);
    cl_command_queue queue = host_queue(host, host->device, 0);
    cl_event gate = clCreateUserEvent(host->context, NULL);
    cl_event first = write_letter(queue, buffer, "a", gate);
    cl_event second = write_letter(queue, buffer, "b", NULL);
    assert_ok(clReleaseCommandQueue(queue)); // its commands still run
    assert_int_equal(event_status(second), CL_QUEUED);
    assert_letter(host, buffer, '-');
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    assert_ok(clWaitForEvents(1, &second));
    assert_letter(host, buffer, 'b');
    RELEASE_EVENTS(gate, first, second);
    assert_ok(clReleaseMemObject(buffer));
}

static void out_of_order_commands_pass_all_but_a_barrier(void **state) {
    const Host *host = *state;
    cl_mem buffer = host_buffer(host, "-", 1);
    cl_command_queue queue = host_queue(host, host->device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = clCreateUserEvent(host->context, NULL), marker;
    cl_event held = write_letter(queue, buffer, "a", gate);
    assert_ok(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
    cl_event passing = write_letter(queue, buffer, "b", NULL);
    assert_ok(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    cl_event last = write_letter(queue, buffer, "c", NULL);
    assert_ok(clWaitForEvents(1, &passing));
    assert_int_equal(event_status(marker), CL_QUEUED);
    assert_letter(host, buffer, 'b');
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clFinish(queue));
    assert_letter(host, buffer, 'c');
    RELEASE_EVENTS(gate, marker, held, passing, last);
    assert_ok(clReleaseCommandQueue(queue));
    assert_ok(clReleaseMemObject(buffer));
}

static void a_failed_user_event_cancels_only_what_waits_for_it(void **state) {
    const Host *host = *state;
    cl_mem buffer = host_buffer(host, "-", 1);
    cl_event gate = clCreateUserEvent(host->context, NULL);
    cl_event write = write_letter(host->queue, buffer, "a", gate);
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_int_equal(clWaitForEvents(1, &write), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_letter(host, buffer, '-');
    RELEASE_EVENTS(gate, write);
    assert_ok(clReleaseMemObject(buffer));
}

static void note_status(cl_event event G_GNUC_UNUSED, cl_int status, void *statuses) {
    g_string_append_printf(statuses, "%d", status);
}

static void open_gate(cl_event event, cl_int status, void *gate) {
    assert_ok(clSetUserEventStatus(gate, status));
    assert_ok(clReleaseEvent(event));
}

static void callbacks_come_once_in_order_and_may_call_the_api(void **state) {
    const Host *host = *state;
    g_autoptr(GString) statuses = g_string_new(NULL);
    cl_event first = clCreateUserEvent(host->context, NULL);
    cl_event second = clCreateUserEvent(host->context, NULL), marker;
    assert_ok(clEnqueueMarkerWithWaitList(host->queue, 1, &second, &marker));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        assert_ok(clSetEventCallback(marker, status, note_status, statuses));
    assert_ok(clSetEventCallback(first, CL_COMPLETE, open_gate, second));
    assert_string_equal(statuses->str, "");
    assert_ok(clSetUserEventStatus(first, CL_COMPLETE));
    assert_ok(clSetEventCallback(marker, CL_RUNNING, note_status, statuses));
    assert_string_equal(statuses->str, "2101");
    RELEASE_EVENTS(second, marker);
}

static void bad_wait_lists_are_refused(void **state) {
    const Host *host = *state;
    cl_context other = clCreateContext(NULL, 1, &host->device, NULL, NULL, NULL);
    cl_event foreign = clCreateUserEvent(other, NULL), none = NULL;
    assert_int_equal(clEnqueueMarkerWithWaitList(host->queue, 1, &foreign, NULL),
                     CL_INVALID_CONTEXT);
    assert_int_equal(clEnqueueMarkerWithWaitList(host->queue, 1, &none, NULL),
                     CL_INVALID_EVENT_WAIT_LIST);
    assert_int_equal(clEnqueueMarkerWithWaitList(host->queue, 1, NULL, NULL),
                     CL_INVALID_EVENT_WAIT_LIST);
    RELEASE_EVENTS(foreign);
    assert_ok(clReleaseContext(other));
}

typedef struct {
    const Host *host;
    cl_mem buffer;
    size_t slot;
} Writer;

// Returns how often it read back what it had written.
static void *write_and_read(void *data) {
    const Writer *writer = data;
    cl_command_queue queue = writer->host->queue;
    size_t right = 0, offset = writer->slot * sizeof(int);
    for (int i = 0; i < 2000; i++) {
        int read = -1;
        clEnqueueWriteBuffer(queue, writer->buffer, CL_FALSE, offset, sizeof i, &i, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, writer->buffer, CL_TRUE, offset, sizeof i, &read, 0, NULL, NULL);
        right += read == i;
    }
    return GSIZE_TO_POINTER(right);
}

static void threads_share_a_queue(void **state) {
    const Host *host = *state;
    enum { THREADS = 4 };
    cl_mem buffer = host_buffer(host, NULL, THREADS * sizeof(int));
    cl_event gate = clCreateUserEvent(host->context, NULL);
    assert_ok(clEnqueueBarrierWithWaitList(host->queue, 1, &gate, NULL));
    Writer writers[THREADS];
    GThread *threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        writers[i] = (Writer){host, buffer, i};
        threads[i] = g_thread_new(NULL, write_and_read, &writers[i]);
    }
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(GPOINTER_TO_SIZE(g_thread_join(threads[i])), 2000);
    RELEASE_EVENTS(gate);
    assert_ok(clReleaseMemObject(buffer));
}

int main(void) {
    host_use_driver(NULL);
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_user_event_holds_back_a_whole_queue),
        HOST_TEST(out_of_order_commands_pass_all_but_a_barrier),
        HOST_TEST(a_failed_user_event_cancels_only_what_waits_for_it),
        HOST_TEST(callbacks_come_once_in_order_and_may_call_the_api),
        HOST_TEST(bad_wait_lists_are_refused),
        HOST_TEST(threads_share_a_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
