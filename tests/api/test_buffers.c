#include "tests/api/host.h"

enum { BYTES = 1024 };

static void fill_randomly(GRand *random, uint8_t *bytes) {
    for (int i = 0; i < BYTES; i++)
        bytes[i] = g_rand_int(random);
}

static size_t offset_in(const size_t *origin, size_t row_pitch, size_t slice_pitch,
                        const size_t *region, size_t index) {
    return origin[0] + index % region[0] + (origin[1] + index / region[0] % region[1]) * row_pitch +
           (origin[2] + index / region[0] / region[1]) * slice_pitch;
}

// Copies within one buffer either equal a byte-by-byte model, or are refused for the right reason.
static void rectangles_copy_as_a_model_does(void **state) {
    const Host *host = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int copied = 0, overlapping = 0, outside = 0;
    for (int round = 0; round < 2000; round++) {
        size_t from[3], to[3], region[3];
        for (int d = 0; d < 3; d++) {
            from[d] = g_rand_int_range(random, 0, 4);
            to[d] = g_rand_int_range(random, 0, 4);
            region[d] = g_rand_int_range(random, 1, 6);
        }
        size_t row = region[0] + g_rand_int_range(random, 0, 32);
        size_t slice = row * (region[1] + g_rand_int_range(random, 0, 8));
        uint8_t before[BYTES], expected[BYTES], actual[BYTES];
        bool is_source[BYTES] = {0};
        fill_randomly(random, before);
        memcpy(expected, before, BYTES);

        size_t count = region[0] * region[1] * region[2];
        cl_int code = CL_SUCCESS;
        if (MAX(offset_in(from, row, slice, region, count - 1),
                offset_in(to, row, slice, region, count - 1)) >= BYTES)
            code = CL_INVALID_VALUE;
        for (size_t i = 0; i < count && !code; i++)
            is_source[offset_in(from, row, slice, region, i)] = true;
        for (size_t i = 0; i < count && !code; i++) {
            size_t target = offset_in(to, row, slice, region, i);
            expected[target] = before[offset_in(from, row, slice, region, i)];
            code = is_source[target] ? CL_MEM_COPY_OVERLAP : CL_SUCCESS;
        }

        cl_mem buffer = host_buffer(host, before, BYTES);
        assert_int_equal(clEnqueueCopyBufferRect(host->queue, buffer, buffer, from, to, region, row,
                                                 slice, row, slice, 0, NULL, NULL),
                         code);
        host_read(host, buffer, actual, BYTES);
        assert_memory_equal(actual, code ? before : expected, BYTES);
        assert_ok(clReleaseMemObject(buffer));
        ++*(!code ? &copied : code == CL_MEM_COPY_OVERLAP ? &overlapping : &outside);
    }
    assert_true(copied > 100 && overlapping > 100 && outside > 100);
}

static void rectangles_move_to_and_from_the_host(void **state) {
    const Host *host = *state;
    cl_mem buffer = host_buffer(host, "................", 16);
    size_t zero[3] = {0}, inside[3] = {1, 1, 0}, region[3] = {2, 2, 1};
    assert_ok(clEnqueueWriteBufferRect(host->queue, buffer, CL_TRUE, inside, zero, region, 4, 0, 0,
                                       0, "abcd", 0, NULL, NULL));
    char text[17] = "";
    host_read(host, buffer, text, 16);
    assert_string_equal(text, ".....ab..cd.....");
    char read[] = "------";
    assert_ok(clEnqueueReadBufferRect(host->queue, buffer, CL_TRUE, inside, zero, region, 4, 0, 3,
                                      0, read, 0, NULL, NULL));
    assert_string_equal(read, "ab-cd-");
    assert_ok(clReleaseMemObject(buffer));
}

static void plain_copies_may_be_empty(void **state) {
    const Host *host = *state;
    cl_mem buffer = host_buffer(host, NULL, BYTES);
    char data = 7;
    cl_event event;
    assert_ok(clEnqueueWriteBuffer(host->queue, buffer, CL_TRUE, 0, 0, &data, 0, NULL, NULL));
    assert_ok(clEnqueueCopyBuffer(host->queue, buffer, buffer, 4, 4, 0, 0, NULL, NULL));
    assert_ok(clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, BYTES, 0, &data, 0, NULL, &event));
    assert_int_equal(event_status(event), CL_COMPLETE);
    assert_int_equal(data, 7);
    host_read(host, buffer, &data, 1);
    assert_int_equal(data, 0);

    assert_int_equal(
        clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, BYTES + 1, 0, &data, 0, NULL, NULL),
        CL_INVALID_VALUE);
    size_t zero[3] = {0}, region[3] = {0, 1, 1};
    assert_int_equal(clEnqueueReadBufferRect(host->queue, buffer, CL_TRUE, zero, zero, region, 0, 0,
                                             0, 0, &data, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    assert_ok(clReleaseEvent(event));
    assert_ok(clReleaseMemObject(buffer));
}

static void sizes_that_wrap_are_refused(void **state) {
    const Host *host = *state;
    cl_mem buffer = host_buffer(host, NULL, BYTES);
    char data[16];
    assert_int_equal(
        clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, SIZE_MAX - 3, 8, data, 0, NULL, NULL),
        CL_INVALID_VALUE);
    size_t zero[3] = {0}, far[3] = {0, SIZE_MAX / 4 + 1, 0}, region[3] = {4, 1, 1};
    assert_int_equal(clEnqueueReadBufferRect(host->queue, buffer, CL_TRUE, far, zero, region, 4, 0,
                                             0, 0, data, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    cl_int status;
    assert_null(clCreateBuffer(host->context, 0, SIZE_MAX, NULL, &status));
    assert_int_equal(status, CL_INVALID_BUFFER_SIZE);
    assert_ok(clReleaseMemObject(buffer));
}

static void fills_and_maps_the_programs_memory(void **state) {
    const Host *host = *state;
    char text[] = "............";
    cl_mem buffer = clCreateBuffer(host->context, CL_MEM_USE_HOST_PTR, 12, text, NULL);
    assert_ok(clEnqueueFillBuffer(host->queue, buffer, "ab", 2, 2, 6, 0, NULL, NULL));
    assert_int_equal(clEnqueueFillBuffer(host->queue, buffer, "abc", 3, 0, 6, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    char *mapped = clEnqueueMapBuffer(host->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4,
                                      8, 0, NULL, NULL, NULL);
    assert_ptr_equal(mapped, text + 4);
    assert_string_equal(text, "..ababab....");
    mapped[7] = '!';
    assert_ok(clEnqueueUnmapMemObject(host->queue, buffer, mapped, 0, NULL, NULL));
    assert_int_equal(clEnqueueUnmapMemObject(host->queue, buffer, mapped, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    char read[13] = "";
    host_read(host, buffer, read, 12);
    assert_string_equal(read, "..ababab...!");
    assert_ok(clReleaseMemObject(buffer));
}

static cl_mem sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, cl_int *status) {
    cl_buffer_region region = {origin, 512};
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
}

static void count_destruction(cl_mem buffer G_GNUC_UNUSED, void *count) {
    ++*(int *)count;
}

static void sub_buffers_inherit_and_keep_their_parent(void **state) {
    const Host *host = *state;
    cl_mem parent =
        clCreateBuffer(host->context, CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, BYTES, NULL, NULL);
    cl_int status;
    assert_null(sub_buffer(parent, 0, 4, &status));
    assert_int_equal(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    assert_null(sub_buffer(parent, 0, 768, &status));
    assert_int_equal(status, CL_INVALID_VALUE);
    assert_null(sub_buffer(parent, CL_MEM_READ_WRITE, 0, &status));
    assert_int_equal(status, CL_INVALID_VALUE);

    cl_mem first = sub_buffer(parent, 0, 0, NULL), second = sub_buffer(parent, 0, 256, NULL);
    assert_int_equal(clEnqueueWriteBuffer(host->queue, first, CL_TRUE, 0, 1, "x", 0, NULL, NULL),
                     CL_INVALID_OPERATION);
    assert_int_equal(clEnqueueCopyBuffer(host->queue, first, second, 256, 0, 8, 0, NULL, NULL),
                     CL_MEM_COPY_OVERLAP);
    assert_ok(clEnqueueCopyBuffer(host->queue, first, second, 0, 0, 8, 0, NULL, NULL));

    int destroyed = 0;
    assert_ok(clSetMemObjectDestructorCallback(parent, count_destruction, &destroyed));
    assert_ok(clReleaseMemObject(parent));
    assert_ok(clReleaseMemObject(first));
    assert_int_equal(destroyed, 0);
    assert_ok(clReleaseMemObject(second));
    assert_int_equal(destroyed, 1);
}

int main(void) {
    host_use_driver(NULL);
    const struct CMUnitTest tests[] = {
        HOST_TEST(rectangles_copy_as_a_model_does),
        HOST_TEST(rectangles_move_to_and_from_the_host),
        HOST_TEST(plain_copies_may_be_empty),
        HOST_TEST(sizes_that_wrap_are_refused),
        HOST_TEST(fills_and_maps_the_programs_memory),
        HOST_TEST(sub_buffers_inherit_and_keep_their_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
