// Kernels that should use an extension: they must contain its operations, and give the bytes that
// they give without it. For fpu that is the software's result, bit for bit.
#include "driver/workload/runner.h"
#include "tests/simulator/support.h"

#include <string.h>

#define MACHINE "1C-4W-4A-2M-2L-2B"

enum { ITEMS = 1024, GROUP = 16, BYTES = 20 * ITEMS };

// The body sees `out`, `a`, `b` and `c`, which point to `type`, its id `i`, and `n`, which is 5.
typedef struct {
    const char *extension, *type, *body;
    const char *mnemonics; // with a leading minus, one that must not occur
    uint32_t a_bytes;      // if fewer than BYTES
    bool faults;
} Case;

#define WIDE_SUM(type, term)                                                                       \
    type " sum = c[i]; for (int k = 0; k != n; k++) sum += " term "; ((global long *)out)[i] = "   \
         "sum;"

static const Case cases[] = {
    {"fpu", "float4",
     "float x = a[i].x, y = b[i].x; out[i] = (float4)(x + y, x - y, x * y, fma(x, y, c[i].x));",
     "fadd fsub fmul fma"},
    {"fpu", "float4",
     "float x = a[i].x, y = b[i].x; out[i] = (float4)(x / y, sqrt(x), as_int(x), as_uint(x));",
     "fdiv fsqrt itof utof"},
    {"fpu", "uint4",
     "float x = as_float(a[i].x), y = as_float(b[i].x);"
     "out[i] = (uint4)(convert_int_sat(x), convert_uint_sat(x), (x < y) + 2 * (x == y), x <= y);",
     "ftoi ftou fcmplt fcmpeq fcmple"},

    {"mac", "int", "out[i] = mad24(a[i] >> 8, b[i] >> 8, c[i]);", "macw -mpylu -mpyhs"},
    {"mac", "int", "out[i] = c[i] + a[i] * (ushort)b[i] ^ a[i] + c[i] * (b[i] >> 17);",
     "maclu macw"},
    {"mac", "short", "out[i] = (n + a[i] * b[i]) >> 7 ^ (n - b[i] * c[i]) >> 5;", "macll msubll"},
    {"mac", "int", "out[i] = add_sat(a[i], b[i]) ^ sub_sat(b[i], c[i]);", "adds subs"},
    {"mac", "uint", "out[i] = add_sat(a[i], b[i]) ^ sub_sat(b[i], c[i]);", "addsu subsu"},
    {"mac", "short", "out[i] = add_sat(a[i], b[i]) ^ sub_sat(b[i], c[i]);", "addsh subsh"},
    {"mac", "char", "out[i] = add_sat(a[i], b[i]);", "shrsb"},
    {"mac", "short", "out[i] = mad_sat(a[i], b[i], c[i]);", "addsh"},
    {"mac", "short",
     "out[i] = clamp(c[i] + (a[i] * b[i] >> 15), -32768, 32767) ^"
     "         clamp(a[i] - (c[i] * b[i] >> 15), -32768, 32767);",
     "addsq subsq"},
    {"mac", "int",
     "int x = a[i] >> n; out[i] = (x < 0 ? 0 : x > 255 ? 255 : x) + convert_ushort_sat(b[i]) +"
     "  convert_short_sat(c[i] >> 3) + max(min(b[i] << n, 32767), -32768);",
     "shrsbu shrshu shrsh shlsh"},
    {"mac", "int", "out[i] = clamp(a[i] + b[i], -32767, 32767);", "-addsh"},

    // 64-bit sums.
    {"mac", "int", WIDE_SUM("long", "(long)a[i + k] * b[k]"), "macw machi -machiu -mpylhu"},
    {"mac", "uint", WIDE_SUM("ulong", "(ulong)a[i + k] * b[k]"), "macw machiu -mpylhu"},
    {"mac", "short", WIDE_SUM("long", "(long)a[i + k] * b[k]"), "macw machi -machiu"},
    {"mac", "short", WIDE_SUM("long", "a[i + k] * b[k]"), "macw machi"},
    {"mac", "short", WIDE_SUM("long", "(long)a[i + k] * (ushort)b[k]"), "machi -machiu"},
    {"mac", "ushort", WIDE_SUM("ulong", "(uint)a[i + k] * b[k]"), "macw"},
    {"mac", "long", WIDE_SUM("ulong", "(ulong)a[i + k] * b[k]"), "machiu -mpylhu"},
    {"mac", "int", WIDE_SUM("long", "-(long)a[i + k] * -77777"), "machi -mpylhu"},
    // These products wrap before they are added.
    {"mac", "ushort", WIDE_SUM("long", "(int)((uint)a[i + k] * b[k])"), "-machi -machiu"},
    {"mac", "short", WIDE_SUM("ulong", "(uint)(a[i + k] * b[k])"), "-machi -machiu"},
    {"mac", "int", WIDE_SUM("long", "a[i + k] * b[k]"), "-machi -machiu"},
    {"mac", "int", "out[i] = mad_sat(a[i], b[i], c[i]);", "macs -machi -mpylhu"},
    {"mac", "uint4", "out[i] = mad_sat(a[i], b[i], c[i]);", "macsu -machiu -mpylhu"},
    {"mac", "int", "out[i] = mul_hi(a[i], b[i]) ^ mul_hi((uint)b[i], (uint)c[i]);",
     "machi machiu -mpylhu"},
    {"mac", "long", "out[i] = convert_int_sat(a[i] >> b[i]);", "shrsw -slct"},
    {"mac", "long", "out[i] = convert_short_sat(a[i] >> 35) + convert_uchar_sat(b[i]);",
     "shrsw shrsh shrsbu -slct"},
    {"mac", "long", "long x = a[i] >> n; out[i] = x > 1000 ? 1000 : x < -7 ? -7 : x;",
     "shrsw -slct"},
    {"mac", "ulong", "out[i] = convert_uint_sat(a[i] >> b[i]) + min(c[i], 77UL);", "shrswu -slct"},
    {"mac", "long", "out[i] = convert_uint_sat(a[i] >> 9);", "shrswu -slct"},
    {"mac", "long", "out[i] = max(min(a[i] >> b[i], 0xf0000000L), 5L);", "shrswu -slct"},
    {"mac", "long", "out[i] = min(a[i], 5L) ^ clamp(b[i], -5L, 0x80000000L);", "-shrsw -shrswu"},

    {"simd", "uchar4", "out[i] = max(a[i] + b[i], min(c[i], a[i])) - (b[i] >> (uchar)2);",
     "vaddb vmaxub vminub vsubb vshrub -ldbu -stb"},
    {"simd", "char8", "out[i] = max(a[i] >> (char)3, min(b[i] << (char)2, c[i]));",
     "vmaxb vminb vshrb vshlb"},
    {"simd", "short2", "out[i] = max(a[i] * b[i], min(c[i], a[i])) - (b[i] >> (short)5);",
     "vmulh vmaxh vminh vsubh vshrh"},
    {"simd", "uchar4", "out[i] = add_sat(a[i], b[i]) ^ sub_sat(b[i], c[i]) ^ abs_diff(a[i], c[i]);",
     "vaddsub vsubsub vabdub"},
    {"simd", "char4", "out[i] = add_sat(a[i], b[i]) ^ sub_sat(b[i], c[i]);", "vaddsb vsubsb"},
    {"simd", "short4", "out[i] = add_sat(a[i], b[i]) ^ sub_sat(b[i], c[i]);", "vaddsh vsubsh"},
    {"simd", "ushort2",
     "out[i] = add_sat(a[i], b[i]) ^ sub_sat(b[i], c[i]) ^ abs_diff(a[i], c[i]);",
     "vaddsuh vsubsuh vabduh"},
    {"simd", "char4", "out[i] = (a[i] < b[i] ? c[i] : a[i]) + (b[i] != c[i]);",
     "vcmpltb vsel vcmpeqb"},
    {"simd", "ushort2", "out[i] = select(a[i], c[i], a[i] >= b[i]);", "vcmpltuh vsel"},
    {"simd", "uchar4", "out[i] = (uchar4)(a[i].wx, b[i].zy);", "vperm -stb"},

    // Neighbouring work-items, at aligned and unaligned places.
    {"simd", "uchar", "out[i] = min(a[i] + b[i], 255);", "vaddsub -stb"},
    {"simd", "uchar", "out[i] = abs(a[i + n] - b[i + 1]);", "vabdub vperm -ldbu"},
    {"simd", "uchar", "out[i] = (a[i] + 2 * a[i + 1] + a[i + 2]) / 4;", "vaddh vshruh"},
    {"simd", "uchar", "out[i + n] = max(abs_diff(a[i], b[i]), c[i]);", "vabdub stb"},
    {"simd", "char", "((global short *)out)[i] = (a[i] * 3 + 7) * (a[i] ^ 9) * (a[i] - 5) * a[i];",
     "vmulh vshrh"},
    {"simd", "uchar", "out[i] = clamp(3 * a[i] - b[i], 0, 100);", "vmulh vsubsuh vminh"},
    {"simd", "short", "out[i] = a[i + n] > b[i] ? b[i] - n : 7;", "vcmplth vsel"},
    {"simd", "uchar",
     "uchar most = 0; for (int k = 0; k < n; k++) most = max(most, a[i + k]); out[i] = most;",
     "vmaxub"},
    {"simd", "short",
     "short sum = 0; for (int k = 0; k < 9 * n; k += n) sum += a[i + k] ^ b[i + k];"
     "((global int *)out)[i] = sum;",
     "vaddh"},
    {"simd", "uchar",
     "int sum = 0; for (int k = 0; k < 8; k++) sum += abs(a[i + k + n] - b[k]);"
     "((global int *)out)[i] = sum;",
     "vsadb"},
    {"simd", "short",
     "int sum = 0; for (int k = 0; k < 8; k++) sum += a[8 * i + k] * b[k];"
     "((global int *)out)[i] = sum;",
     "vdoth"},

    // The last word that is read lies only partly in its buffer.
    {"simd", "uchar", "out[i] = max(a[i], a[i + 1]);", "vmaxub -ldbu", ITEMS + 1},
    {"simd", "uchar", "out[i] = abs(a[i + n] - b[i]);", "vabdub -ldbu", ITEMS + 5},
    // So does that of these, which really read past its end.
    {"simd", "uchar", "out[i] = max(a[i], a[i + 2]);", "vmaxub -ldbu", ITEMS + 1, true},
    {"simd", "uchar", "out[i] = abs(a[i + n - 1] - c[i]);", "vabdub -ldbu", ITEMS + 3, true},
    {"fpu+simd+loop", "int", "out[i] = a[i];", "ldw", 4 * ITEMS - 1, true},

    // Stores with gaps stay narrow, and loads see the stores before them.
    {"simd", "uchar", "out[2 * i] = a[i] + b[i];", "stb"},
    {"simd", "uchar", "out[i] = a[i] + b[i]; c[i] = out[i + n - 5] + b[i];", "stb"},
    {"simd", "uchar", "volatile global uchar *to = out; to[i] = a[i] + b[i];", "stb -vaddb"},
};

static Le1Program *program;
static Le1Runner *runner;

// Case i becomes kernel i.
static void build(const Case *all, size_t count) {
    g_autoptr(GString) source = g_string_new(NULL), log = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(source,
                               "#undef T\n#define T %s\n"
                               "kernel void k%zu(global T *out, global T *a, global T *b,\n"
                               "global T *c, int n) {\nint i = get_global_id(0);\n%s\n}\n",
                               all[i].type, i, all[i].body);
    program = le1_program_build(&(Le1SourceCode){.text = source->str, .options = "-w"}, log, NULL);
    if (!program)
        fail_msg("%s", log->str);
}

static int build_cases(G_GNUC_UNUSED void **state) {
    build(cases, G_N_ELEMENTS(cases));
    runner = le1_runner_new(NULL);
    return !runner;
}

// Edges of floats and words, words made of bytes at their edges, and any words.
static uint32_t draw(GRand *random) {
    static const uint32_t words[] = {0,          1,          0x007fffff, 0x00800000, 0x3f800000,
                                     0x3f800001, 0x3f7fffff, 0x33800000, 0x4f000000, 0x4f800000,
                                     0x7f7fffff, 0x7f800000, 0x7fc00001, 0x7fffffff, 0x00007fff};
    uint32_t word = g_rand_int(random);
    switch (g_rand_int(random) % 4) {
    case 0:
        return words[word % G_N_ELEMENTS(words)] | (word & 0x80000000);
    case 1:
        return (word & 0x80808080) | (word & 0x01010101) * 0x7f;
    case 2:
        return (int32_t)word >> word % 32;
    default:
        return word;
    }
}

// Returns the four buffers, one after another.
static uint32_t *run(const Case *test, const Le1KernelInfo *kernel, const Le1Machine *machine) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t *data = g_new(uint32_t, BYTES);
    for (uint32_t i = 0; i < BYTES; i++)
        data[i] = draw(random);
    Le1HostArgument arguments[5] = {[4] = {.value = &(int32_t){5}}};
    for (size_t i = 0; i < 4; i++)
        arguments[i] = (Le1HostArgument){
            .buffer = le1_host_buffer_new(runner, data + i * BYTES / 4, BYTES), .bytes = BYTES};
    if (test->a_bytes)
        arguments[1].bytes = test->a_bytes;
    Le1HostLaunch launch = {*machine,
                            program,
                            kernel,
                            {.dimensions = 1, .global = {ITEMS}, .local = {GROUP}},
                            arguments};
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    uint64_t cycles;
    if (le1_runner_launch(runner, &launch, &cycles, printed, &error) == test->faults)
        fail_msg("%s", error ? error->message : "no fault");
    assert_true(!error || g_error_matches(error, LE1_ERROR, LE1_ERROR_FAULT));
    for (size_t i = 0; i < 4; i++)
        le1_host_buffer_free(arguments[i].buffer);
    return data;
}

static void check_mnemonics(const Case *test, const char *name, const Le1Machine *machine) {
    Le1Shape shape = {1, {GROUP, 1, 1}};
    g_autoptr(Le1Kernel) kernel = le1_kernel_prepare(program, name, &shape, NULL, NULL);
    g_autoptr(Le1Image) image = le1_kernel_generate(kernel, machine, LE1_PRESET_FULL, NULL, NULL);
    g_autofree char *listing = le1_image_listing(image);
    g_auto(GStrv) mnemonics = g_strsplit(test->mnemonics, " ", -1);
    for (char **mnemonic = mnemonics; *mnemonic; mnemonic++) {
        bool is_banned = **mnemonic == '-';
        g_autofree char *word = g_strdup_printf(" %s ", *mnemonic + is_banned);
        if ((strstr(listing, word) != NULL) == is_banned)
            fail_msg("%s %s%sin\n%s", name, is_banned ? "has" : "lacks", word, listing);
    }
}

static void check(const Case *test, size_t index) {
    uint32_t count;
    const Le1KernelInfo *kernel = &le1_program_kernels(program, &count)[index];
    g_autofree char *name = g_strconcat(MACHINE "+", test->extension, NULL);
    Le1Machine plain, extended;
    assert_true(le1_machine_parse(MACHINE, &plain, NULL));
    assert_true(le1_machine_parse(name, &extended, NULL));
    g_autofree uint32_t *expected = run(test, kernel, &plain),
                        *actual = run(test, kernel, &extended);
    for (uint32_t i = 0; i < BYTES; i++)
        if (actual[i] != expected[i])
            fail_msg("%s, %s: word %u is %#x, and %#x without the extension", test->type,
                     test->body, i, actual[i], expected[i]);
    if (test->mnemonics)
        check_mnemonics(test, kernel->name, &extended);
}

static void check_case(void **state) {
    const Case *test = *state;
    check(test, test - cases);
}

#define ONE_OF(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

// Copies `form` with an expression for each @.
static void expand(GString *text, const char *form, GRand *random, int depth) {
    static const char *const leaves[] = {"a[i]",     "b[i]",        "a[i + 1]", "b[i + n + k]",
                                         "c[i + k]", "a[k]",        "x",        "(T)(n)",
                                         "(T)(100)", "a[2 * i + 3]"};
    static const char *const forms[] = {
        "@ + @",
        "@ - @",
        "@ * @",
        "@ & @",
        "@ ^ @",
        "@ >> 3",
        "@ << 2",
        "@ < @ ? @ : @",
        "(T)(@) == (T)(@) ? @ : @",
        "n > 2 ? @ : @",
        "max((T)@, (T)@)",
        "min((T)@, (T)@)",
        "add_sat((T)@, (T)@)",
        "sub_sat((T)@, (T)@)",
        "hadd((T)@, (T)@)",
        "(T)abs_diff((T)@, (T)@)",
        "clamp((int)@, 0, 255)",
        "clamp(@ + @, -32768, 32767)",
        "abs(@ - @)",
        "(T)@",
    };
    for (; *form; form++) {
        if (*form != '@') {
            g_string_append_c(text, *form);
            continue;
        }
        bool ends = depth == 0 || g_rand_int_range(random, 0, 6) == 0;
        g_string_append(text, "(int)(");
        expand(text, ends ? ONE_OF(random, leaves) : ONE_OF(random, forms), random, depth - 1);
        g_string_append_c(text, ')');
    }
}

// LE1_RANDOM_PROGRAMS asks for more.
static void random_narrow_kernels_agree(G_GNUC_UNUSED void **state) {
    static const char *const types[] = {"uchar", "char", "ushort", "short"};
    static const char *const bodies[] = {
        "T x = 7; int k = 0; out[i] = @;",
        "T x = 7; int k = 2; out[i + n] = @;",
        "T x = b[i]; for (int k = 0; k < n; k++) x = @; out[i] = x;",
        "T x = 0; for (int k = 0; k < n; k++) x += @; ((global int *)out)[i] = x;",
        "T x = 1; int s = 0; for (int k = 0; k < 8; k++) s += (T)@; ((global int *)out)[i] = s;",
        "T x = 9; for (int k = 0; k < 4; k++) out[4 * i + k] = out[4 * i + (k ^ 1)] + @;",
    };
    uint32_t count = random_case_count(100);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autofree Case *all = g_new(Case, count);
    for (uint32_t i = 0; i < count; i++) {
        g_autoptr(GString) body = g_string_new(NULL);
        const char *form = ONE_OF(random, bodies);
        expand(body, form, random, g_rand_int_range(random, 1, 4));
        all[i] = (Case){"mac+simd", ONE_OF(random, types), g_string_chunk_insert(texts, body->str)};
    }
    build(all, count);
    for (uint32_t i = 0; i < count; i++)
        check(&all[i], i);
}

int main(void) {
    struct CMUnitTest tests[G_N_ELEMENTS(cases) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tests[i] =
            (struct CMUnitTest){cases[i].body, check_case, .initial_state = (void *)&cases[i]};
    tests[G_N_ELEMENTS(cases)] = (struct CMUnitTest)cmocka_unit_test(random_narrow_kernels_agree);
    return cmocka_run_group_tests(tests, build_cases, NULL);
}
