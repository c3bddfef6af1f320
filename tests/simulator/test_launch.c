// What a launch may not do, what counts as communicating, and the limits on a run.
#include "simulator/launch.h"
#include "tests/simulator/support.h"

#include <fenv.h>

enum { GROUPS = 5, INPUT_BYTES = 300, OUTPUT_BYTES = 1022 };
enum { GROUP = LE1_GROUP_REGISTER, INPUT = 3, OUTPUT = 4, DATA = 5 };

typedef struct {
    GArray *words;
    uint32_t entry;
    Le1Layout *layout;
    Le1Limits limits;
    Le1Fault fault;
    GError *error;
    Le1Counters total;
} Kernel;

static void kernel_clear(Kernel *kernel) {
    g_array_unref(kernel->words);
    le1_layout_free(kernel->layout);
    g_clear_error(&kernel->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Kernel, kernel_clear)

// The test appends the body, which has the group's index and the buffers' addresses.
static Kernel begin_kernel(void) {
    Kernel kernel = {.words = new_words(),
                     .layout = new_layout(GROUPS, INPUT_BYTES, OUTPUT_BYTES),
                     .limits = {.max_cycles = LE1_DEFAULT_MAX_CYCLES}};
    kernel.entry = assemble_launcher(kernel.words);
    BUNDLE(kernel.words, LDW, .d = INPUT, SHORT(LE1_ARGUMENTS_ADDRESS));
    BUNDLE(kernel.words, LDW, .d = OUTPUT, SHORT(LE1_ARGUMENTS_ADDRESS + 4));
    return kernel;
}

typedef enum { TRACED, PLAIN, ALONE, APART, ORDERED, ROADS } Road;

static Le1LaunchResult run_within(Kernel *kernel, Road road, size_t most, Le1Profile *profile) {
    Le1Machine machine = le1_machine_scalar();
    machine.contexts = road == ALONE ? 1 : 2;
    machine.banks = 2;
    g_strlcpy(machine.ext, "fpu", sizeof machine.ext);
    const uint32_t *words = (const uint32_t *)kernel->words->data;
    g_autoptr(Le1Code) code =
        le1_code_new(words, kernel->words->len, NULL, &machine, LE1_TRANSLATE_HOT);
    uint32_t stacks = road == TRACED ? 1 : machine.contexts;
    uint32_t dram_bytes = le1_layout_dram_bytes(kernel->layout, stacks);
    g_autofree uint32_t *dram = g_malloc0(dram_bytes);
    le1_layout_write(kernel->layout, stacks, dram);
    g_clear_error(&kernel->error);
    kernel->fault = (Le1Fault){0};
    kernel->limits.fault = &kernel->fault;
    if (road == TRACED)
        return le1_run_launch_within(
            &(Le1TraceBounds){.window = most, .plain = most, .most = most}, code,
            &(Le1Launch){kernel->layout, kernel->entry, dram, false, kernel->limits}, &machine, 1,
            &kernel->total, &kernel->error);
    Le1Run run = {machine,        dram,           dram_bytes,    kernel->layout->stack_bytes,
                  kernel->limits, kernel->layout, kernel->entry, road == ORDERED};
    Le1Counters contexts[2] = {0};
    bool done = road == PLAIN ? le1_run_plain(words, kernel->words->len, &run, contexts, profile,
                                              &kernel->error)
                              : le1_run_fast(code, &run, contexts, &kernel->error);
    kernel->total = le1_counters_total(contexts, machine.contexts);
    return done ? LE1_LAUNCH_DONE : LE1_LAUNCH_FAILED;
}

static Le1LaunchResult run(Kernel *kernel, Road road) {
    return run_within(kernel, road, 1 << 20, NULL);
}

// Makes `syllable` the body of group 3 alone, and returns its address.
static uint32_t only_in_group_three(Kernel *kernel, Le1Syllable syllable) {
    BUNDLE(kernel->words, CMPEQ, .to_predicate = true, .a = GROUP, SHORT(3));
    uint32_t skip = BUNDLE(kernel->words, BRF, SHORT(0));
    syllable.last = true;
    uint32_t pc = assemble(kernel->words, syllable);
    aim(kernel->words, skip, BUNDLE(kernel->words, RETURN, SHORT(0)));
    return pc;
}

static void faults_name_their_place_on_every_road(G_GNUC_UNUSED void **state) {
    static const struct {
        Le1Syllable syllable;
        Le1FaultKind kind;
    } cases[] = {
        {{LE1_LDW, .d = DATA, .a = INPUT, LONG(INPUT_BYTES - 4)}, LE1_FAULT_NONE},
        {{LE1_LDW, .d = DATA, .a = INPUT, LONG(INPUT_BYTES)}, LE1_FAULT_OUTSIDE},
        {{LE1_LDW, .d = DATA, .a = INPUT, LONG(-4)}, LE1_FAULT_OUTSIDE},
        {{LE1_STB, .a = OUTPUT, LONG((OUTPUT_BYTES - 1) ^ 3)}, LE1_FAULT_NONE},
        {{LE1_STB, .a = OUTPUT, LONG(OUTPUT_BYTES ^ 3)}, LE1_FAULT_OUTSIDE},
        {{LE1_LDW, .d = DATA, LONG(0)}, LE1_FAULT_OUTSIDE},
        {{LE1_STW, LONG(0xfffffffc)}, LE1_FAULT_OUTSIDE},
        {{LE1_STW, .a = LE1_STACK_POINTER, LONG(FRAME_BYTES)}, LE1_FAULT_OUTSIDE},
        {{LE1_STW, .a = LE1_STACK_POINTER, LONG(-1024)}, LE1_FAULT_OUTSIDE},
        {{LE1_LDH, .d = DATA, .a = INPUT, LONG(1)}, LE1_FAULT_MISALIGNED},
        {{LE1_LDH, .d = DATA, .a = INPUT, LONG(1), .dismissible = true}, LE1_FAULT_NONE},
        {{LE1_STW, .a = INPUT, LONG(0)}, LE1_FAULT_READ_ONLY},
        {{LE1_STW, LONG(LE1_TRAP_BARRIER)}, LE1_FAULT_BARRIER},
        {{LE1_STW, LONG(LE1_TRAP_UNREACHABLE)}, LE1_FAULT_UNREACHABLE},
        {{LE1_MACLL, .d = DATA}, LE1_FAULT_ILLEGAL},
        {{LE1_OR, .a = GROUP}, LE1_FAULT_ZERO_REGISTER},
        {{LE1_AND, .a = GROUP}, LE1_FAULT_NONE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Kernel) kernel = begin_kernel();
        uint32_t pc = only_in_group_three(&kernel, cases[i].syllable);
        for (Road road = 0; road < ROADS; road++) {
            Le1LaunchResult result = run(&kernel, road);
            if (kernel.fault.kind != cases[i].kind)
                fail_msg("case %zu on road %d: fault %d", i, road, kernel.fault.kind);
            assert_int_equal(result, cases[i].kind ? LE1_LAUNCH_FAILED : LE1_LAUNCH_DONE);
            if (result == LE1_LAUNCH_DONE)
                continue;
            assert_true(g_error_matches(kernel.error, LE1_ERROR, LE1_ERROR_FAULT));
            assert_int_equal(kernel.fault.pc, pc);
            assert_int_equal(kernel.fault.group, 3);
        }
    }
}

static void code_that_cannot_run_faults(G_GNUC_UNUSED void **state) {
    g_auto(Kernel) jumping = begin_kernel();
    uint32_t pc = only_in_group_three(&jumping, (Le1Syllable){LE1_GOTO, SHORT(4000)});
    g_auto(Kernel) broken = begin_kernel();
    only_in_group_three(&broken, (Le1Syllable){LE1_NOP});
    g_array_index(broken.words, uint32_t, pc / 4) = 0xc0000000;
    for (Road road = 0; road < ROADS; road++) {
        assert_int_equal(run(&jumping, road), LE1_LAUNCH_FAILED);
        assert_int_equal(jumping.fault.kind, LE1_FAULT_JUMP);
        assert_int_equal(jumping.fault.address, pc + 4000);
        assert_int_equal(run(&broken, road), LE1_LAUNCH_FAILED);
        assert_int_equal(broken.fault.pc, pc);
        assert_non_null(strstr(broken.error->message, "0xc0000000"));
    }
}

// Rounded upwards, 1 + 2^-30 would differ from 1, and the difference would go to r0.
static void floats_ignore_the_callers_rounding(G_GNUC_UNUSED void **state) {
    enum { ONE = 6 };
    g_auto(Kernel) kernel = begin_kernel();
    BUNDLE(kernel.words, ADD, .d = ONE, LONG(0x3f800000));
    BUNDLE(kernel.words, ADD, .d = DATA, LONG(0x30800000));
    BUNDLE(kernel.words, FADD, .d = DATA, .a = DATA, .b = ONE);
    BUNDLE(kernel.words, XOR, .a = DATA, .b = ONE);
    BUNDLE(kernel.words, RETURN, SHORT(0));
    fesetround(FE_UPWARD);
    for (Road road = 0; road < ROADS; road++)
        assert_int_equal(run(&kernel, road), LE1_LAUNCH_DONE);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
}

static void only_shared_data_counts_as_communicating(G_GNUC_UNUSED void **state) {
    enum { OWN_BYTE = 6 };
    static const struct {
        Le1Syllable first, second;
        bool communicates;
    } cases[] = {
        {{LE1_LDW, .d = DATA, .a = OUTPUT}, {LE1_NOP}, false},
        {{LE1_STW, .a = OUTPUT, .b = INPUT}, {LE1_NOP}, false},
        {{LE1_STW, .a = OUTPUT, .b = GROUP}, {LE1_NOP}, true},
        {{LE1_STW, .a = OUTPUT, .b = GROUP}, {LE1_STW, .a = OUTPUT, .b = INPUT}, false},
        {{LE1_STW, .a = OUTPUT, .b = INPUT}, {LE1_LDW, .d = DATA, .a = OUTPUT}, true},
        {{LE1_STB, .a = OWN_BYTE, .b = GROUP}, {LE1_LDB, .d = DATA, .a = OWN_BYTE}, false},
        {{LE1_STB, .a = OWN_BYTE, .b = GROUP}, {LE1_LDW, .d = DATA, .a = OUTPUT}, true},
        {{LE1_STW, .a = 1, .b = GROUP}, {LE1_LDB, .d = DATA, .a = 1}, false},
        {{LE1_STB, .a = 1, .b = GROUP}, {LE1_LDW, .d = DATA, .a = 1}, true},
        {{LE1_LDW, .d = DATA, .a = 1}, {LE1_STW, .a = 1, .b = GROUP}, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Kernel) kernel = begin_kernel();
        BUNDLE(kernel.words, ADD, .d = OWN_BYTE, .a = OUTPUT, .b = GROUP);
        Le1Syllable body[] = {cases[i].first, cases[i].second};
        for (size_t j = 0; j < G_N_ELEMENTS(body); j++) {
            body[j].source = body[j].op == LE1_NOP ? LE1_SOURCE_REGISTER : LE1_SOURCE_SHORT;
            body[j].last = true;
            assemble(kernel.words, body[j]);
        }
        BUNDLE(kernel.words, RETURN, SHORT(0));
        if (run(&kernel, TRACED) !=
            (cases[i].communicates ? LE1_LAUNCH_COMMUNICATES : LE1_LAUNCH_DONE))
            fail_msg("case %zu", i);
    }
}

// Each group loads `turns` times, from banks that follow no short pattern.
static Kernel looping_kernel(uint32_t turns) {
    enum { LEFT_TO_DO = 6, PLACE = 7 };
    Kernel kernel = begin_kernel();
    BUNDLE(kernel.words, ADD, .d = LEFT_TO_DO, LONG(turns));
    uint32_t top = BUNDLE(kernel.words, MPYLU, .d = PLACE, .a = LEFT_TO_DO, .b = LEFT_TO_DO);
    BUNDLE(kernel.words, SHRU, .d = PLACE, .a = PLACE, SHORT(13));
    BUNDLE(kernel.words, AND, .d = PLACE, .a = PLACE, SHORT(4));
    BUNDLE(kernel.words, ADD, .d = PLACE, .a = PLACE, .b = INPUT);
    SYLLABLE(kernel.words, LDW, .d = DATA, .a = PLACE, SHORT(0));
    SYLLABLE(kernel.words, LDW, .d = PLACE, .a = INPUT, SHORT(0));
    BUNDLE(kernel.words, SUB, .d = LEFT_TO_DO, .a = LEFT_TO_DO, SHORT(1));
    BUNDLE(kernel.words, MTB, .a = LEFT_TO_DO);
    aim(kernel.words, BUNDLE(kernel.words, BR, SHORT(0)), top);
    BUNDLE(kernel.words, RETURN, SHORT(0));
    return kernel;
}

static void the_limit_on_cycles_is_exact(G_GNUC_UNUSED void **state) {
    g_auto(Kernel) kernel = looping_kernel(3000);
    for (Road road = 0; road < ROADS; road++) {
        kernel.limits.max_cycles = LE1_DEFAULT_MAX_CYCLES;
        assert_int_equal(run(&kernel, road), LE1_LAUNCH_DONE);
        kernel.limits.max_cycles = kernel.total.cycles;
        assert_int_equal(run(&kernel, road), LE1_LAUNCH_DONE);
        kernel.limits.max_cycles--;
        assert_int_equal(run(&kernel, road), LE1_LAUNCH_FAILED);
        assert_int_equal(kernel.fault.kind, LE1_FAULT_TOO_LONG);
    }
}

static void an_endless_loop_is_stopped(G_GNUC_UNUSED void **state) {
    g_auto(Kernel) kernel = begin_kernel();
    uint32_t pc = only_in_group_three(&kernel, (Le1Syllable){LE1_GOTO, SHORT(0)});
    g_autoptr(GCancellable) cancelled = g_cancellable_new();
    g_cancellable_cancel(cancelled);
    for (Road road = 0; road < ROADS; road++) {
        kernel.limits = (Le1Limits){.max_cycles = 100000};
        assert_int_equal(run(&kernel, road), LE1_LAUNCH_FAILED);
        assert_int_equal(kernel.fault.kind, LE1_FAULT_TOO_LONG);
        assert_int_equal(kernel.fault.pc, pc);
        assert_int_equal(kernel.fault.group, 3);
        kernel.limits = (Le1Limits){.max_cycles = UINT64_MAX, .cancellable = cancelled};
        assert_int_equal(run(&kernel, road), LE1_LAUNCH_FAILED);
        assert_true(g_error_matches(kernel.error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
    }
}

static void traces_keep_to_their_bound(G_GNUC_UNUSED void **state) {
    g_auto(Kernel) kernel = looping_kernel(50000);
    assert_int_equal(run_within(&kernel, TRACED, 50000, NULL), LE1_LAUNCH_TOO_LARGE);
    assert_null(kernel.error);
    assert_int_equal(run(&kernel, PLAIN), LE1_LAUNCH_DONE);
    Le1Counters expected = kernel.total;
    for (Road road = 0; road < ROADS; road++) {
        assert_int_equal(run(&kernel, road), LE1_LAUNCH_DONE);
        if (road != ALONE)
            assert_counters_equal(&kernel.total, &expected, road);
    }
}

static void a_profile_adds_up(G_GNUC_UNUSED void **state) {
    g_auto(Kernel) kernel = looping_kernel(100);
    g_autofree Le1Counters *words = g_new0(Le1Counters, kernel.words->len);
    uint64_t requests[2] = {0}, conflicts[2] = {0};
    assert_int_equal(run_within(&kernel, PLAIN, 0, &(Le1Profile){words, requests, conflicts}),
                     LE1_LAUNCH_DONE);
    Le1Counters sum = {.cycles = kernel.total.cycles};
    for (uint32_t i = 0; i < kernel.words->len; i++)
        le1_counters_add(&sum, &words[i]);
    assert_counters_equal(&sum, &kernel.total, 0);
    assert_true(conflicts[0] > 0 && requests[1] > 0);
    assert_int_equal(requests[0] + requests[1], sum.memory_ops);
    assert_int_equal(conflicts[0] + conflicts[1], sum.bank_conflicts);
    assert_int_equal(words[kernel.entry / 4].bundles, GROUPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_name_their_place_on_every_road),
        cmocka_unit_test(code_that_cannot_run_faults),
        cmocka_unit_test(floats_ignore_the_callers_rounding),
        cmocka_unit_test(only_shared_data_counts_as_communicating),
        cmocka_unit_test(the_limit_on_cycles_is_exact),
        cmocka_unit_test(an_endless_loop_is_stopped),
        cmocka_unit_test(traces_keep_to_their_bound),
        cmocka_unit_test(a_profile_adds_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
