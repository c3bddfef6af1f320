// The readers of what the tool itself stores: program binaries and recordings.
#include "driver/workload/recording.h"
#include "driver/workload/replay.h"
#include "tests/fuzz/readers.h"

#include <zstd.h>

enum { CYCLES = 100000 };

static GBytes *example_binary(void) {
    return le1_program_to_bytes(example_program());
}

// LLVM reads the bitcode, so the digest must let nothing but the original through.
static bool read_binary(GBytes *input, GError **error) {
    g_autoptr(Le1Program) program = le1_program_from_bytes(input, error);
    g_autoptr(GBytes) original = program ? example_binary() : NULL;
    g_assert_true(!program || g_bytes_equal(input, original));
    return program != NULL;
}

const Reader program_reader = {"program", example_binary, read_binary};

static void append(GByteArray *array, GBytes *bytes) {
    g_byte_array_append(array, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

// The example's journal in two parts. Any change to the program's record only fails its hash, so
// that is kept out of the input, as are the compression and its checksum.
static struct {
    GByteArray *fixed, *rest;
} journal;

static void record_example(void) {
    if (journal.fixed)
        return;
    g_autoptr(Le1Workload) workload = le1_workload_read_sim(
        LE1_SOURCE_DIR "/tests/fuzz/example.sim", &(Le1RecordOptions){0}, NULL);
    g_assert_nonnull(workload);
    const uint32_t flags = 0;
    journal.fixed = g_byte_array_append(g_byte_array_new(), (const uint8_t *)&flags, sizeof flags);
    journal.rest = g_byte_array_new();
    for (guint i = 0; i < workload->records->len; i++) {
        GBytes *record = workload->records->pdata[i];
        bool is_program = g_bytes_get_size(record) > 1024;
        append(is_program ? journal.fixed : journal.rest, record);
    }
}

static GBytes *example_recording(void) {
    record_example();
    return g_bytes_new(journal.rest->data, journal.rest->len);
}

static bool read_recording(GBytes *input, GError **error) {
    record_example();
    g_autoptr(GByteArray) plain = g_byte_array_new();
    g_byte_array_append(plain, journal.fixed->data, journal.fixed->len);
    append(plain, input);
    size_t room = ZSTD_compressBound(plain->len);
    void *packed = g_malloc(room);
    g_autoptr(GBytes) stored =
        g_bytes_new_take(packed, ZSTD_compress(packed, room, plain->data, plain->len, 1));
    g_autoptr(Le1Workload) workload = le1_workload_from_bytes(stored, error);
    if (!workload)
        return false;
    Le1Machine machine = le1_machine_scalar();
    machine.contexts = 2;
    Le1Outcome outcome;
    le1_workload_replay(workload, &machine, 1, &(Le1ReplayOptions){LE1_PRESET_BASIC, CYCLES},
                        &outcome);
    *error = g_steal_pointer(&outcome.error);
    le1_outcome_clear(&outcome);
    return !*error;
}

const Reader recording_reader = {"recording", example_recording, read_recording};
