// Arithmetic, conversions and the integer built-ins, as LE1 code, against the host.
#include "tests/runtime/device.h"
#include "tests/runtime/operations.h"

typedef struct {
    const char *name;
    uint32_t bits;
    bool is_signed;
} Integer;

static const Integer integers[] = {{"char", 8, true},  {"uchar", 8},      {"short", 16, true},
                                   {"ushort", 16},     {"int", 32, true}, {"uint", 32},
                                   {"long", 64, true}, {"ulong", 64}};

static __int128 most(const Integer *type) {
    return ((__int128)1 << (type->bits - type->is_signed)) - 1;
}

static __int128 least(const Integer *type) {
    return type->is_signed ? -most(type) - 1 : 0;
}

static __int128 wrapped(const Integer *type, __int128 value) {
    return ((value - least(type)) & (most(type) - least(type))) + least(type);
}

// Operands for `expressions`, and what the device made of them.
typedef struct {
    size_t count;
    uint64_t *triples, *results;
} Trial;

static void clear_trial(Trial *trial) {
    g_free(trial->triples);
    g_free(trial->results);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, clear_trial)

// Every expression gets the same operands, of one type.
static Trial try_texts(const GPtrArray *texts, Type result, Type operand, uint32_t arity) {
    Trial trial = {2400};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree Expression *expressions = g_new(Expression, texts->len);
    trial.triples = g_new(uint64_t, 3 * trial.count * texts->len);
    for (size_t i = 0; i < trial.count; i++) {
        make_values(operand, MIN(arity, 2), random, i, trial.triples + 3 * i);
        trial.triples[3 * i + 2] = trial.triples[3 * g_rand_int_range(random, 0, i + 1)];
    }
    for (size_t e = 0; e < texts->len; e++) {
        expressions[e] = (Expression){texts->pdata[e], result, {operand, operand, operand}};
        memmove(trial.triples + 3 * trial.count * e, trial.triples, 24 * trial.count);
    }
    trial.results = evaluate(expressions, texts->len, trial.triples, trial.count);
    return trial;
}

static void expect(const GPtrArray *texts, const Trial *trial, size_t e, size_t i, uint64_t bits) {
    const uint64_t *triple = trial->triples + 3 * i;
    uint64_t result = trial->results[e * trial->count + i];
    if (result != bits)
        fail_msg("%s with %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " is %#" PRIx64 ", not %#" PRIx64,
                 (char *)texts->pdata[e], triple[0], triple[1], triple[2], result, bits);
}

static void operations_equal_the_host(G_GNUC_UNUSED void **state) {
    size_t count = 8000;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree uint64_t *triples = g_new(uint64_t, 3 * count * OPERATION_COUNT);
    Expression expressions[OPERATION_COUNT];
    for (size_t e = 0; e < OPERATION_COUNT; e++) {
        const Operation *operation = &operations[e];
        Type type = operation->operand;
        expressions[e] = (Expression){operation->expression, operation->result, {type, type, type}};
        // Three operands have too many combinations of edge values to try them all here.
        for (size_t i = 0; i < count; i++)
            make_operands(operation, random, operation->arity == 3 ? 23 * i : i,
                          triples + 3 * (e * count + i));
    }
    g_autofree uint64_t *results = evaluate(expressions, OPERATION_COUNT, triples, count);
    for (size_t i = 0; i < count * OPERATION_COUNT; i++)
        check_result(&operations[i / count], triples + 3 * i, results[i]);
}

static const struct {
    const char *suffix;
    long double (*to_whole)(long double);
} modes[] = {{"_rte", roundevenl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};
enum { MODE_COUNT = G_N_ELEMENTS(modes) };

static void floats_saturate_to_integers(G_GNUC_UNUSED void **state) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t e = 0; e < G_N_ELEMENTS(integers) * MODE_COUNT; e++)
        g_ptr_array_add(texts, g_strdup_printf("convert_%s_sat%s(a)", integers[e / MODE_COUNT].name,
                                               modes[e % MODE_COUNT].suffix));
    for (Type type = TYPE_float; type <= TYPE_double; type++) {
        g_auto(Trial) trial = try_texts(texts, TYPE_ulong, type, 1);
        for (size_t e = 0; e < texts->len; e++) {
            const Integer *to = &integers[e / MODE_COUNT];
            for (size_t i = 0; i < trial.count; i++) {
                long double whole =
                    modes[e % MODE_COUNT].to_whole(real_of(type, trial.triples[3 * i]));
                expect(texts, &trial, e, i,
                       isnan(whole) ? 0 : (__int128)fminl(fmaxl(whole, least(to)), most(to)));
            }
        }
    }
}

static void conversions_round_as_asked(G_GNUC_UNUSED void **state) {
    static const Format formats[] = {HALF_FORMAT, {24, 127}, {53, 1023}};
    static const char *const forms[] = {"STORE_HALF(a, %s)", "as_uint(convert_float%s(a))",
                                        "as_ulong(convert_double%s(a))"};
    for (Type type = TYPE_int; type <= TYPE_double; type++) {
        size_t first = !is_floating(type), end = type == TYPE_float ? 1 : first + 2;
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
        for (size_t e = first * MODE_COUNT; e < end * MODE_COUNT; e++)
            g_ptr_array_add(texts,
                            g_strdup_printf(forms[e / MODE_COUNT], modes[e % MODE_COUNT].suffix));
        g_auto(Trial) trial = try_texts(texts, TYPE_ulong, type, 1);
        for (size_t e = 0; e < texts->len; e++)
            for (size_t i = 0; i < trial.count; i++)
                expect(texts, &trial, e, i,
                       rounded_bits(formats[first + e / MODE_COUNT],
                                    real_of(type, trial.triples[3 * i]),
                                    modes[e % MODE_COUNT].to_whole));
    }
}

static __int128 high_product(const Integer *type, __int128 a, __int128 b) {
    __int128 product = (unsigned __int128)a * b;
    return type->is_signed ? product >> type->bits
                           : (__int128)((unsigned __int128)product >> type->bits);
}

static __int128 saturated_mad(const Integer *type, __int128 a, __int128 b, __int128 c) {
    __int128 sum;
    if (__builtin_mul_overflow(a, b, &sum) || __builtin_add_overflow(sum, c, &sum))
        return most(type);
    return CLAMP(sum, least(type), most(type));
}

static uint64_t rotated(const Integer *type, uint64_t a, uint64_t count) {
    a &= UINT64_MAX >> (64 - type->bits);
    count %= type->bits;
    return a << count | a >> 1 >> (type->bits - 1 - count);
}

// X(OpenCL C over x, y and z, the same on the host, before it wraps)
#define INTEGER_FUNCTIONS(X)                                                                       \
    X(abs(x), ABS(x))                                                                              \
    X(abs_diff(x, y), ABS(x - y))                                                                  \
    X(add_sat(x, y), saturated_mad(type, x, 1, y))                                                 \
    X(sub_sat(x, y), saturated_mad(type, y, -1, x))                                                \
    X(mad_sat(x, y, z), saturated_mad(type, x, y, z))                                              \
    X(hadd(x, y), (x + y) >> 1)                                                                    \
    X(rhadd(x, y), (x + y + 1) >> 1)                                                               \
    X(mul_hi(x, y), high_product(type, x, y))                                                      \
    X(mad_hi(x, y, z), high_product(type, x, y) + z)                                               \
    X(rotate(x, y), rotated(type, x, y))                                                           \
    X(clamp(x, min(y, z), max(y, z)), CLAMP(x, MIN(y, z), MAX(y, z)))

// libclc has separate code for scalars and vectors.
static void check_integer_functions(const Integer *type, bool as_vector) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
#define X(device, host)                                                                            \
    g_ptr_array_add(                                                                               \
        texts, g_strdup_printf("({typedef %s T; %s%s x = (T)a, y = (T)b, z = (T)c; (T)(%s)%s;})",  \
                               type->name, type->name, as_vector ? "3" : "", #device,              \
                               as_vector ? ".z" : ""));
    INTEGER_FUNCTIONS(X)
#undef X
    g_auto(Trial) trial =
        try_texts(texts, TYPE_ulong, type->bits == 64 ? TYPE_ulong : TYPE_uint, 3);
    for (size_t i = 0; i < trial.count; i++) {
        const uint64_t *triple = trial.triples + 3 * i;
        __int128 x = wrapped(type, triple[0]), y = wrapped(type, triple[1]);
        __int128 z = wrapped(type, triple[2]);
        size_t e = 0;
#define X(device, host) expect(texts, &trial, e++, i, wrapped(type, host));
        INTEGER_FUNCTIONS(X)
#undef X
    }
}

static void integer_functions_equal_the_host(G_GNUC_UNUSED void **state) {
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(integers); i++)
        check_integer_functions(&integers[i / 2], i % 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_equal_the_host),
        cmocka_unit_test(floats_saturate_to_integers),
        cmocka_unit_test(conversions_round_as_asked),
        cmocka_unit_test(integer_functions_equal_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
