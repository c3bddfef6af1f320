// Recording programs, and the stored form.
#include "support.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <zstd.h>

static void programs_that_go_wrong_get_clear_messages(G_GNUC_UNUSED void **state) {
    const struct {
        const char *const *argv;
        Le1ErrorCode code;
        const char *message;
    } cases[] = {
        {WORDS("./absent"), LE1_ERROR_INPUT, "absent"},
        {WORDS("true"), LE1_ERROR_FAILED, "never used the LE1 platform"},
        {WORDS(HOST, "idle"), LE1_ERROR_FAILED, "launched no kernel"},
        {WORDS(HOST, "fail"), LE1_ERROR_FAILED, "status 3\nIts output ended:\nthe result is wrong"},
        {WORDS(HOST, "crash"), LE1_ERROR_FAILED, "killed by signal 9"},
        {WORDS(HOST, "misspelt"), LE1_ERROR_FAILED, "undeclared identifier 'nowhere'"},
        {WORDS(HOST, "fault"), LE1_ERROR_FAULT, "kernel beyond, group 15, kernel.cl:6"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(try_record(cases[i].argv, &error));
        assert_fails(&error, cases[i].code, cases[i].message);
    }
}

static void an_overrun_within_the_stack_ends_the_recording(G_GNUC_UNUSED void **state) {
    GError *error = NULL;
    assert_null(try_sim("kernel void k(global int *out) {\n"
                        "    local int a[4], b[4];\n"
                        "    a[get_local_id(0) + 1] = b[get_local_id(0)] = 1;\n"
                        "    *out = a[*out] + b[*out];\n"
                        "}",
                        "k.cl k 4 1 1 4 1 1 <size=4 fill=1>", &error));
    assert_fails(&error, LE1_ERROR_FAULT,
                 "k.cl:3: an out-of-bounds 4-byte store at byte 16 of 'a'");
    assert_null(try_record(WORDS(HOST, "overrun"), &error));
    assert_fails(&error, LE1_ERROR_FAULT, "at byte 16 of the private variable");
}

static uint32_t dram_to_print(const char *items) {
    g_autofree char *sim = g_strconcat("k.cl k ", items, " 1 1 1 1 1 <size=4 fill=1>", NULL);
    g_autoptr(Le1Workload) workload =
        try_sim("kernel void k(global int *a) { printf(\"%d\", *a); }", sim, NULL);
    Le1Outcome outcome = replay_on(workload, "2C-2W-2A-1M-1L-2B", 0);
    assert_true(outcome.verified);
    uint32_t bytes = outcome.launches[0].dram_bytes;
    le1_outcome_clear(&outcome);
    return bytes;
}

static void printf_needs_memory_only_for_what_it_prints(G_GNUC_UNUSED void **state) {
    enum { BYTES_A_CALL = 20 };
    uint32_t few = dram_to_print("1");
    assert_in_range(few, 1, 8192);
    assert_int_equal(dram_to_print("1025") - few, 1024 * BYTES_A_CALL);
}

static void the_digest_follows_inputs_by_every_road(G_GNUC_UNUSED void **state) {
    for (const char *const *habit = WORDS("add", "mapped", "lent", "spin"); *habit; habit++) {
        g_autoptr(Le1Workload) one = record(WORDS(HOST, *habit, "1"));
        g_autoptr(Le1Workload) two = record(WORDS(HOST, *habit, "2"));
        assert_string_not_equal(le1_workload_digest(one), le1_workload_digest(two));
        assert_replays(two, WORDS("2C-2W-2A-1M-1L-2B"), WORDS("reference"));
    }
}

static void a_script_may_run_several_programs(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) direct = record(WORDS(HOST, "add", "1"));
    g_autoptr(Le1Workload) wrapped = record(WORDS("sh", "-c", "cd / && \"$0\" add 1; true", HOST));
    assert_string_equal(le1_workload_digest(direct), le1_workload_digest(wrapped));
    g_autoptr(Le1Workload) both = record(WORDS("sh", "-c", "\"$0\" add 1 && \"$0\" spin 2", HOST));
    assert_int_equal(le1_workload_launch_count(both), 2);
    assert_string_equal(le1_workload_launch_kernel(both, 1), "spin");
    assert_int_equal(le1_workload_launch_groups(both, 1), 16);
    assert_replays(both, WORDS("2C-2W-2A-1M-1L-2B"), WORDS("reference"));
}

// The script's own child holds a pipe open for as long as it lives.
static void nothing_outlives_a_killed_recorder(G_GNUC_UNUSED void **state) {
    assert_int_equal(mkfifo("alive", 0600), 0);
    pid_t recorder = fork();
    if (recorder == 0)
        _exit(!try_record(WORDS("sh", "-c", "sleep 30 >alive & wait"), NULL));
    struct pollfd alive = {open("alive", O_RDONLY), POLLIN};
    assert_int_equal(poll(&alive, 1, 0), 0);
    kill(recorder, SIGKILL);
    waitpid(recorder, NULL, 0);
    assert_int_equal(poll(&alive, 1, 10000), 1);
    close(alive.fd);
}

static void cancelling_ends_the_program(G_GNUC_UNUSED void **state) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    assert_null(le1_workload_record(&(Le1HostCommand){WORDS("sleep", "1000"), VENDOR_FILE},
                                    &(Le1RecordOptions){.cancellable = cancellable}, &error));
    assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

static void the_stored_form_replays_alone_and_shows_damage(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload = record(WORDS(HOST, "mapped", "5"));
    g_autoptr(GBytes) bytes = le1_workload_to_bytes(workload);
    g_autoptr(Le1Workload) copy = le1_workload_from_bytes(bytes, NULL);
    assert_string_equal(le1_workload_digest(copy), le1_workload_digest(workload));
    assert_replays(copy, WORDS("4C-4W-4A-2M-2L-4B"), WORDS("reference"));

    size_t size = g_bytes_get_size(bytes);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 200; round++) {
        uint8_t *data = g_memdup2(g_bytes_get_data(bytes, NULL), size);
        size_t at = g_rand_int_range(random, 0, size);
        data[at] ^= 1 << round % 8;
        g_autoptr(GBytes) damaged = g_bytes_new_take(data, round % 3 ? size : at);
        GError *error = NULL;
        g_autoptr(Le1Workload) read = le1_workload_from_bytes(damaged, &error);
        if (read) // a bit that zstd does not use
            assert_string_equal(le1_workload_digest(read), le1_workload_digest(workload));
        else
            assert_fails(&error, LE1_ERROR_INPUT, "damaged");
    }
}

// Past the checksum. The records after the program hold all of the journal's structure.
static void a_malformed_journal_is_refused_or_fails_its_replay(G_GNUC_UNUSED void **state) {
    enum { ROOM = 1 << 20, TAIL = 420 };
    g_autoptr(Le1Workload) workload = record(WORDS(HOST, "add", "5"));
    g_autoptr(GBytes) bytes = le1_workload_to_bytes(workload);
    g_autofree uint8_t *plain = g_malloc(ROOM), *packed = g_malloc(ROOM);
    size_t size =
        ZSTD_decompress(plain, ROOM, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int refused = 0, failed = 0;
    for (int round = 0; round < 80; round++) {
        size_t at = round == 0 ? size - 1 : size - g_rand_int_range(random, 1, TAIL);
        uint8_t flip = 1 << g_rand_int_range(random, 0, 8);
        plain[at] ^= flip;
        g_autoptr(GBytes) altered =
            g_bytes_new(packed, ZSTD_compress(packed, ROOM, plain, size, 1));
        plain[at] ^= flip;
        g_autoptr(Le1Workload) read = le1_workload_from_bytes(altered, NULL);
        refused += !read;
        if (!read)
            continue;
        Le1Outcome outcome = replay_on(read, "1C-1W-1A-1M-1L-1B", 100000);
        if (round == 0) // the hash of what was read back
            assert_fails(&outcome.error, LE1_ERROR_FAILED, "'data' of kernel add differs");
        failed += !outcome.verified;
        le1_outcome_clear(&outcome);
    }
    assert_true(refused > 10 && failed > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_outlives_a_killed_recorder),
        cmocka_unit_test(programs_that_go_wrong_get_clear_messages),
        cmocka_unit_test(an_overrun_within_the_stack_ends_the_recording),
        cmocka_unit_test(printf_needs_memory_only_for_what_it_prints),
        cmocka_unit_test(the_digest_follows_inputs_by_every_road),
        cmocka_unit_test(a_script_may_run_several_programs),
        cmocka_unit_test(cancelling_ends_the_program),
        cmocka_unit_test(the_stored_form_replays_alone_and_shows_damage),
        cmocka_unit_test(a_malformed_journal_is_refused_or_fails_its_replay),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
