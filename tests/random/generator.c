// A grammar of templates. In a template, `@` is the seed and `$` starts a code: see expand_code.
//
// What keeps a kernel well defined: expressions have no effects; arithmetic that could overflow is
// unsigned; a divisor has one bit set and one clear; indices are reduced; memory that a group
// shares is written only between two barriers, one element by each work-item; and barriers and
// assignments to uniform variables stand only where every branch around them has a uniform
// condition.
#include "tests/random/generator.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    unsigned size; // log2 of its bytes
    bool is_signed;
    unsigned lanes;
} Type;

static const Type uint_type = {2, false, 1};

typedef struct {
    Type type;
    bool is_uniform;
} Variable;

// What the code in hand may do. A rule applies where all that it needs is allowed.
enum {
    KERNEL = 1 << 0,   // it has the kernel's parameters
    VARYING = 1 << 1,  // an expression may differ between work-items
    TOGETHER = 1 << 2, // the whole group runs this statement
    SHARES = 1 << 3,   // the kernel has barriers and shared memory
    HIDES = 1 << 4,    // uniform values may look varying
    LEAVES = 1 << 5,   // break and continue are allowed
    RETURNS = 1 << 6,
    NESTS = 1 << 7,
    CALLS = 1 << 8,
    FLOATS = 1 << 9,
    LOCKS = 1 << 10, // global atomics
    SCALAR = 1 << 11,
    VECTOR = 1 << 12,
    NARROW = 1 << 13,          // the type is promoted to int
    SINGLE = 1 << 14,          // the kernel has no barriers
    LEAVES_TOGETHER = 1 << 15, // break and continue are allowed to the whole group
};

enum { MOST_VARIABLES = 48, DEEPEST_STATEMENT = 3, FUNCTIONS = 2 };

typedef struct {
    GString *text;
    GRand *random;
    uint32_t seed, local[3], items;
    unsigned allowed;
    unsigned depth, nesting; // of expressions still to go, and of statements so far
    unsigned statements;     // still to go
    unsigned labels;
    Variable variables[MOST_VARIABLES];
    unsigned variable_count;
    Type tile, array, function_types[FUNCTIONS];
    bool has_vectors;
} Generator;

typedef struct {
    unsigned weight, needs;
    const char *text;
} Rule;

// clang-format off
static const Rule leaves[] = {
    {24, 0, "$v"},
    {5, 0, "$k"},
    {1, SCALAR, "($T)steps[$v & 7]"},
    {1, SCALAR | KERNEL, "($T)a"},
    {1, SCALAR | KERNEL, "($T)b"},
    {1, SCALAR | KERNEL, "($T)c"},
    {1, SCALAR | KERNEL, "($T)record.h[$3]"},
    {1, SCALAR | KERNEL, "($T)record.l"},
    {1, SCALAR | KERNEL, "($T)get_group_id($4)"},
    {1, SCALAR | KERNEL, "($T)(get_num_groups($3) + get_global_offset($3) + get_work_dim())"},
    {4, SCALAR | KERNEL | HIDES, "($T)($v ^ hidden)"},
    {3, SCALAR | KERNEL | VARYING, "($T)lid"},
    {2, SCALAR | VARYING | KERNEL, "($T)get_global_id($3)"},
    {1, SCALAR | VARYING | KERNEL, "($T)get_local_id($4)"},
    {1, SCALAR | VARYING | KERNEL | SHARES, "($T)own[lid]"},
    {1, SCALAR | VARYING, "($T)mixed.c"},
    {1, SCALAR | VARYING, "($T)mixed.l"},
    {1, SCALAR | VARYING, "($T)mixed.v.z"},
    {2, SCALAR | VARYING, "($T)i$3"},
    {2, SCALAR, "($T)j$3"},
};

static const Rule expressions[] = {
    {12, SCALAR, "($T)(($W)$e $+ ($W)$e)"},
    {12, VECTOR, "as_$T(as_$U($e) $+ as_$U($e))"},
    {3, SCALAR | NARROW, "($T)($e - $e)"},
    {2, SCALAR, "($T)((short)$a * (char)$a + (int)($u & 0xffff))"},
    {6, 0, "($T)($e $& $e)"},
    {1, 0, "($T)(~$e)"},
    {2, SCALAR, "($T)(($W)$e << $e)"},
    {2, VECTOR, "as_$T(as_$U($e) << as_$U($e))"},
    {2, 0, "($T)($e >> $e)"},
    {2, SCALAR, "($T)(($W)$e << $b)"},
    {3, 0, "($T)($e >> ($T)$b)"},
    {2, 0, "($T)($e $/ ($T)(($e | ($T)2) & ($T)(~4)))"},
    {1, 0, "($T)($e $/ ($T)(($e & ($T)62) | ($T)1))"},
    {2, 0, "($T)($e $/ ($T)$d)"},
    {1, SCALAR, "($T)($e $/ ($T)(($z | 1) & ~2))"},
    {4, SCALAR, "($T)$a"},
    {3, SCALAR, "($T)($c ? $e : $e)"},
    {2, SCALAR, "($T)$c"},
    {2, 0, "min($e, $e)"},
    {2, 0, "max($e, $e)"},
    {1, 0, "as_$T(abs(($T)($e | ($T)1)))"},
    {3, 0, "$f($e, $e)"},
    {1, 0, "clz($e)"},
    {1, 0, "popcount($e)"},
    {1, 0, "bitselect($e, $e, $e)"},
    {1, 0, "convert_$T_sat($o)"},
    {2, SCALAR, "($T)$x"},
    {3, VECTOR, "convert_$T($o)"},
    {2, VECTOR, "($T)($l)"},
    {2, VECTOR, "as_$T($e $< $e)"},
    {2, VECTOR, "select($e, $e, $e $< $e)"},
    {1, VECTOR, "$e.s$w"},
    {2, KERNEL | VECTOR, "vload$L(0, (global const $t *)in + ($u & 15))"},
    {3, KERNEL | SCALAR, "((global const $T *)in)[$u & 31]"},
    {1, KERNEL | SCALAR, "((constant $T *)table)[$u % 29]"},
    {1, SCALAR, "($T)word[$u & 7]"},
    {1, SCALAR | KERNEL, "($T)record.i[$u & 3]"},
    {2, SCALAR | KERNEL | VARYING, "((global $T *)mine)[$u & 7]"},
    {3, SCALAR | KERNEL | SHARES, "($T)tile[$u % $N]"},
    {1, SCALAR | KERNEL | SHARES, "($T)board[$u % $N]"},
    {2, SCALAR | VARYING, "($T)array[$u % 5]"},
    {1, SCALAR | VARYING, "($T)mixed.h[$u % 3]"},
    {2, SCALAR | VARYING | CALLS, "($T)$C"},
    {2, SCALAR | FLOATS, "($T)as_uint((float)$a $+ (float)$a / (float)($u | 1))"},
    {1, SCALAR | FLOATS, "($T)as_ulong((double)$a $+ (double)(float)$a)"},
    {1, SCALAR | FLOATS, "($T)(int)(sqrt((float)(ushort)$a) * (float)(short)$a)"},
    {1, SCALAR | FLOATS, "($T)((float)$a $< (float)$a * 0.5f)"},
};

static const Rule conditions[] = {
    {8, 0, "($e $< $e)"},
    {3, 0, "(($u & 3) $< 1)"},
    {3, 0, "(($u & 1) != 0)"},
    {2, NESTS, "($c && $c)"},
    {2, NESTS, "($c || $c)"},
    {4, KERNEL | VARYING, "(lid $< $z % ($N + 2))"},
    {2, KERNEL | VARYING, "((int)get_local_id($3) $< (int)($z & 15) - 3)"},
    {2, KERNEL | VARYING, "(get_local_id(0) $< $z)"},
    {2, KERNEL | VARYING, "(get_global_id($3) $< ($z & 31))"},
    {2, KERNEL | VARYING, "(get_local_id($3) $< $4)"},
};

// `$(` starts code that work-items may run apart, and `$[` a loop's body; `$)` ends either.
static const Rule statements[] = {
    {30, 0, "$=;"},
    {8, TOGETHER, "$~;"},
    {3, 0, "array[$u % 5] = $a;"},
    {1, 0, "mixed.h[$u % 3] = $a; mixed.c = $a;"},
    {1, 0, "mixed.l = $a; mixed.v.yz = (uchar2)((uchar)$a, (uchar)$a);"},
    {1, KERNEL, "{ Record old = mixed; mixed = record; mixed.u = old.u + old.i[$u & 3]; }"},
    {1, CALLS, "mixed = change@(mixed, array + $3, $u);"},
    {4, KERNEL, "((global $T *)mine)[$u & 7] = $e;"},
    {2, KERNEL, "if ($c) mine[$4] = $u; else mine[$4] = $u;"},
    {1, KERNEL, "vstore3(($T3)($e, $e, $e), 0, (global $T *)mine + ($u & 3));"},
    {1, KERNEL | SHARES, "own[lid] += $u;"},
    {1, KERNEL | SHARES, "atomic_add(&counters[0], $u);"},
    {1, KERNEL | SHARES, "atomic_max(&counters[1], $u);"},
    {1, KERNEL | SHARES, "atomic_add(&counters[0], atomic_inc(&counters[2]));"},
    {2, KERNEL | LOCKS, "atomic_xor(&totals[$u & 3], $u);"},
    {5, NESTS, "if ($c) $($B$)"},
    {4, NESTS, "if ($c) $($B else $B$)"},
    {3, NESTS | TOGETHER, "if ($y) $B"},
    {2, NESTS | TOGETHER, "if ($y) $B else $B"},
    {2, NESTS, "for (i$i = 0; i$i < ($u & 3); i$i++) $($[$B$)$)"},
    {1, NESTS, "for (i$i = 0; i$i < 2 + $3; i$i++) $($[$B$)$)"},
    {1, NESTS, "i$i = $u & 3; do $($[$B$)$) while (i$i-- > 0);"},
    {3, NESTS | TOGETHER, "for (j$i = 0; j$i < ($z & 3); j$i++) $[$B$)"},
    {1, NESTS | TOGETHER, "for (j$i = 4; j$i > 0; j$i >>= 1) $[$B$)"},
    {1, NESTS, "switch ($u % 6) $({ case 0: $B case 1: $B break; case 4: $B break; default: $B }$)"},
    // Two ways into one loop.
    {1, NESTS, "i$i = 0; if ($c) goto in$G; for (; i$i < 2; i$i++) $($[{ $=; in$g: $B }$)$)"},
    {3, LEAVES, "if ($c) break;"},
    {2, LEAVES, "if ($c) continue;"},
    {3, LEAVES_TOGETHER, "if ($y) break;"},
    {2, LEAVES_TOGETHER, "if ($y) continue;"},
    {1, RETURNS | SINGLE, "if ($c && $c) { mine[0] = $u; FINISH; }"},
    {1, RETURNS | TOGETHER, "if ($y && $y) { mine[0] = $u; FINISH; }"},
    {3, TOGETHER | SHARES, "SYNC;"},
    {4, TOGETHER | SHARES, "t = $a; SYNC; tile[(lid + $4) % $N] = t; SYNC;"},
    {2, TOGETHER | SHARES, "t = $a; if ($c) t = 0; SYNC; if (t) board[$N - 1 - lid] = t; SYNC;"},
    {2, TOGETHER | SHARES, "t = $a; SYNC; if (lid == $4 % $N) tile[0] = t; SYNC;"},
    {2, TOGETHER | SHARES, "PASS(pass@, t, $u, $z & 3); array[$4] = t;"},
    {2, TOGETHER | SHARES,
     "SYNC; for (s = $P / 2; s > 0; s >>= 1) {"
     " if (lid < s && lid + s < $N) tile[lid] = (ulong)tile[lid] + tile[lid + s]; SYNC; }"},
    {1, TOGETHER | SHARES,
     "for (s = 1; s < $N; s *= 2) {"
     " t = lid >= s ? tile[lid - s] : 0; SYNC; tile[lid] ^= t; SYNC; }"},
};
// clang-format on

static void expand(Generator *generator, Type type, const char *text);

static unsigned below(const Generator *generator, unsigned count) {
    return g_rand_int_range(generator->random, 0, count);
}

static bool one_in(const Generator *generator, unsigned count) {
    return below(generator, count) == 0;
}

// Appends one of the words that spaces separate.
static void put_one_of(Generator *generator, const char *words) {
    g_auto(GStrv) choices = g_strsplit(words, " ", 0);
    g_string_append(generator->text, choices[below(generator, g_strv_length(choices))]);
}

#define PUT(...) g_string_append_printf(generator->text, __VA_ARGS__)

static void put_type(Generator *generator, Type type) {
    static const char *const names[] = {"char", "short", "int", "long"};
    PUT("%s%s", type.is_signed ? "" : "u", names[type.size]);
    if (type.lanes > 1)
        PUT("%u", type.lanes);
}

static Type random_type(const Generator *generator, unsigned lanes) {
    static const unsigned sizes[] = {0, 1, 2, 2, 2, 2, 3};
    unsigned size = sizes[below(generator, G_N_ELEMENTS(sizes))];
    return (Type){size, one_in(generator, 2), lanes};
}

static unsigned random_lanes(const Generator *generator) {
    static const unsigned lanes[] = {2, 2, 3, 3, 4, 4, 4, 8};
    return lanes[below(generator, G_N_ELEMENTS(lanes))];
}

static void apply(Generator *generator, Type type, const Rule *rules, size_t count) {
    unsigned allowed = generator->allowed | (type.lanes > 1 ? VECTOR : SCALAR);
    if (type.size < 2)
        allowed |= NARROW;
    const Rule *chosen = NULL;
    for (unsigned i = 0, total = 0; i < count; i++) {
        if (rules[i].needs & ~allowed)
            continue;
        total += rules[i].weight;
        if (below(generator, total) < rules[i].weight)
            chosen = &rules[i];
    }
    expand(generator, type, chosen->text);
}

static void put_expression(Generator *generator, Type type) {
    PUT("(");
    if (generator->depth == 0 || one_in(generator, 4)) {
        apply(generator, type, leaves, G_N_ELEMENTS(leaves));
    } else {
        generator->depth--;
        apply(generator, type, expressions, G_N_ELEMENTS(expressions));
        generator->depth++;
    }
    PUT(")");
}

static void put_condition(Generator *generator) {
    unsigned allowed = generator->allowed, depth = generator->depth;
    generator->allowed = depth ? allowed | NESTS : allowed & ~NESTS;
    generator->depth = depth ? depth - 1 : 0;
    apply(generator, random_type(generator, 1), conditions, G_N_ELEMENTS(conditions));
    generator->allowed = allowed;
    generator->depth = depth;
}

static void expand_uniform(Generator *generator, Type type, const char *text) {
    unsigned allowed = generator->allowed;
    generator->allowed &= ~VARYING;
    expand(generator, type, text);
    generator->allowed = allowed;
}

static void put_constant(Generator *generator, Type type) {
    uint64_t top = (uint64_t)1 << ((8 << type.size) - 1), any = g_rand_int(generator->random);
    any = any << 32 | g_rand_int(generator->random);
    uint64_t choices[] = {0,   1,   -1,        top,          top - 1,
                          any, any, any % 300, -(any % 300), 1ULL << any % 64};
    expand(generator, type, "($T)(($t)");
    PUT("0x%" G_GINT64_MODIFIER "xUL)",
        choices[below(generator, G_N_ELEMENTS(choices))] & (2 * top - 1));
}

// The first variable is uniform and the second is not, so there is always one to pick.
static unsigned pick_variable(const Generator *generator, bool uniform, bool varying) {
    for (;;) {
        unsigned index = below(generator, generator->variable_count);
        if (generator->variables[index].is_uniform ? uniform : varying)
            return index;
    }
}

// Any variable, converted to the type.
static void put_variable(Generator *generator, Type type) {
    bool varying = generator->allowed & VARYING;
    unsigned index = pick_variable(generator, true, varying);
    for (int tries = 4; tries && generator->variables[index].type.lanes != type.lanes; tries--)
        index = pick_variable(generator, true, varying);
    unsigned lanes = generator->variables[index].type.lanes;
    expand(generator, type, lanes == type.lanes ? "convert_$T(" : "($T)(($t)");
    PUT("v%u", index);
    if (lanes != type.lanes && lanes > 1)
        PUT(".s%u", below(generator, lanes));
    PUT(")");
}

static void put_assignment(Generator *generator, bool uniform) {
    unsigned index = pick_variable(generator, uniform, !uniform);
    Type type = generator->variables[index].type;
    PUT("v%u", index);
    if (type.lanes > 1 && one_in(generator, 4)) {
        PUT(".s%u", below(generator, type.lanes));
        type.lanes = 1;
    }
    const char *text = one_in(generator, 2) ? " = $e" : " ^= $e";
    (uniform ? expand_uniform : expand)(generator, type, text);
}

static void put_statement(Generator *generator) {
    if (generator->statements)
        generator->statements--;
    unsigned allowed = generator->allowed;
    if (generator->statements && generator->nesting < DEEPEST_STATEMENT)
        generator->allowed |= NESTS;
    else
        generator->allowed &= ~NESTS;
    generator->depth = 1 + one_in(generator, 2) + one_in(generator, 8);
    PUT("\n%*s", 2 * (int)generator->nesting + 2, "");
    apply(generator, random_type(generator, 1), statements, G_N_ELEMENTS(statements));
    generator->allowed = allowed;
}

static void put_block(Generator *generator) {
    PUT("{");
    generator->nesting++;
    for (unsigned count = 1 + below(generator, 3); count--;)
        put_statement(generator);
    generator->nesting--;
    PUT(" }");
}

// A loop of the whole group may be left only by the whole group.
static void expand_statement_code(Generator *generator, char code) {
    switch (code) {
    case '(':
        generator->allowed &= ~(TOGETHER | LEAVES_TOGETHER);
        break;
    case '[':
        generator->allowed &= ~(LEAVES | LEAVES_TOGETHER);
        generator->allowed |= generator->allowed & TOGETHER ? LEAVES_TOGETHER : LEAVES;
        break;
    case 'B':
        put_block(generator);
        break;
    case '=':
    case '~':
        put_assignment(generator, code == '~');
        break;
    case 'i': // this loop's counter
        PUT("%u", generator->nesting);
        break;
    default:
        g_assert_not_reached();
    }
}

static void expand_code(Generator *generator, Type type, char code) {
    Type lane = {type.size, type.is_signed, 1};
    switch (code) {
    case 'T': // the type
        put_type(generator, type);
        break;
    case 't': // that of a lane
        put_type(generator, lane);
        break;
    case 'U': // without its sign
        put_type(generator, (Type){type.size, false, type.lanes});
        break;
    case 'W': // and wide enough not to be promoted
        put_type(generator, (Type){MAX(type.size, 2), false, 1});
        break;
    case 'e': // an expression of the type
        put_expression(generator, type);
        break;
    case 'l': // of a lane
        put_expression(generator, lane);
        break;
    case 'u':
        put_expression(generator, uint_type);
        break;
    case 'a': // of any scalar type
        put_expression(generator, random_type(generator, 1));
        break;
    case 'o': // of another type with as many lanes
        put_expression(generator, random_type(generator, type.lanes));
        break;
    case 'z': // uniform
        expand_uniform(generator, uint_type, "$e");
        break;
    case 'c':
        put_condition(generator);
        break;
    case 'y': // a uniform condition
        expand_uniform(generator, type, "$c");
        break;
    case 'v':
        put_variable(generator, type);
        break;
    case 'k':
        put_constant(generator, type);
        break;
    case 'x': // a lane of a vector
        lane.lanes = generator->has_vectors ? random_lanes(generator) : 2;
        put_expression(generator, lane);
        PUT(".s%u", below(generator, lane.lanes));
        break;
    case 'w': // a swizzle
        for (unsigned i = 0; i < type.lanes; i++)
            PUT("%u", below(generator, type.lanes));
        break;
    case 'C': {
        unsigned function = below(generator, FUNCTIONS);
        PUT("compute%u_%u", generator->seed, function);
        expand(generator, generator->function_types[function], "($e, $u)");
        break;
    }
    case '+':
        put_one_of(generator, "+ + - *");
        break;
    case '&':
        put_one_of(generator, "& | ^ ^");
        break;
    case '/':
        put_one_of(generator, "/ %");
        break;
    case '<':
        put_one_of(generator, "< < <= > >= == !=");
        break;
    case 'd':
        put_one_of(generator, "2 3 5 7 8 10 64 100 127 (-3) (-8) 641 65539 1000000007");
        break;
    case 'f':
        put_one_of(generator, "add_sat sub_sat hadd rhadd mul_hi rotate");
        break;
    case 'b':
        PUT("%u", below(generator, 8 << type.size));
        break;
    case '3':
    case '4':
        PUT("%u", below(generator, code - '0'));
        break;
    case 'L':
        PUT("%u", type.lanes);
        break;
    case 'N':
        PUT("%uu", generator->items);
        break;
    case 'P':
        PUT("%uu", 1U << g_bit_storage(generator->items - 1));
        break;
    default:
        expand_statement_code(generator, code);
        break;
    }
}

static void expand(Generator *generator, Type type, const char *text) {
    unsigned outer[2], open = 0, label = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '@') {
            PUT("%u", generator->seed);
        } else if (*at != '$') {
            g_string_append_c(generator->text, *at);
        } else if (*++at == ')') {
            generator->allowed = outer[--open];
        } else if (*at == 'G' || *at == 'g') { // a new label, and the same again
            label = *at == 'G' ? generator->labels++ : label;
            PUT("%u", label);
        } else {
            if (*at == '(' || *at == '[')
                outer[open++] = generator->allowed;
            expand_code(generator, type, *at);
        }
    }
}

// The starts are formats for a variable's first value, given its number.
static void declare_variables(Generator *generator, unsigned count, const char *uniform_start,
                              const char *start) {
    PUT("\n  uint i0 = 0, i1 = 0, i2 = 0, j0 = 0, j1 = 0, j2 = 0;");
    generator->variable_count = count;
    for (unsigned i = 0; i < count; i++) {
        bool is_vector = generator->has_vectors && one_in(generator, 3);
        Variable *variable = &generator->variables[i];
        variable->type = random_type(generator, is_vector ? random_lanes(generator) : 1);
        variable->is_uniform = i == 0 || (i > 1 && one_in(generator, 4));
        expand(generator, variable->type, "\n  $T ");
        PUT("v%u = ", i);
        expand(generator, variable->type, "$k ^ ($T)(($t)(");
        PUT(variable->is_uniform ? uniform_start : start, i);
        PUT("));");
    }
    expand(generator, generator->array,
           "\n  $T array[5] = {$k, $v, $k, $v};\n  Record mixed = {$v, $v, {1, $v}, 5};");
}

static void put_statements(Generator *generator, unsigned count) {
    for (generator->statements = count; generator->statements;)
        put_statement(generator);
}

// Leaves in `sum` a digest of all the variables.
static void put_digest(Generator *generator) {
    PUT("\n  ulong sum = mixed.c + (ulong)mixed.l + mixed.h[0] + mixed.h[1] + mixed.h[2] + mixed.u"
        " + as_uint(mixed.v);\n  for (int i = 0; i < 5; i++) sum = sum * 3 + array[i];");
    for (unsigned i = 0; i < generator->variable_count; i++) {
        unsigned lanes = generator->variables[i].type.lanes;
        PUT("\n ");
        for (unsigned lane = 0; lane < lanes; lane++)
            PUT(lanes > 1 ? " sum = sum * 3 + v%u.s%u;" : " sum = sum * 3 + v%u;", i, lane);
    }
}

static void put_functions(Generator *generator, unsigned features) {
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        generator->allowed = VARYING | (features & FLOATS);
        generator->function_types[i] = random_type(generator, 1);
        PUT("%sulong compute%u_%u", one_in(generator, 2) ? "__attribute__((noinline)) " : "",
            generator->seed, i);
        expand(generator, generator->function_types[i], "($T x, uint y) {");
        declare_variables(generator, 3, "x >> %u", "(ulong)x * y >> %u");
        put_statements(generator, 1 + below(generator, 4));
        put_digest(generator);
        PUT("\n  return sum;\n}\n");
    }
    expand(generator, generator->array,
           "Record change@(Record r, $T *p, uint x) {\n"
           "  r.i[x & 3] = p[1]; p[x & 1] ^= r.c; r.u += r.i[1];\n  return r;\n}\n");
}

static void put_range(Generator *generator) {
    static const uint32_t sizes[3][10] = {{1, 2, 3, 4, 7, 8, 13, 16, 32, 64},
                                          {1, 2, 2, 3, 4, 4, 5, 8, 8, 16},
                                          {1, 1, 2, 2, 2, 3, 3, 4, 4, 5}};
    uint32_t dimensions = 1 + one_in(generator, 2) * (1 + one_in(generator, 3));
    uint32_t offset[3] = {0}, groups[3] = {1, 1, 1}, *local = generator->local;
    bool has_offset = one_in(generator, 3);
    for (uint32_t d = 0; d < dimensions; d++) {
        offset[d] = has_offset ? below(generator, 20) : 0;
        groups[d] = 1 + below(generator, 3);
        local[d] = sizes[dimensions - 1][below(generator, G_N_ELEMENTS(sizes[0]))];
    }
    generator->items = local[0] * local[1] * local[2];
    PUT(RANGE_COMMENT, generator->seed, dimensions, offset[0], offset[1], offset[2], groups[0],
        groups[1], groups[2], local[0], local[1], local[2]);
}

static void put_kernel(Generator *generator, unsigned features) {
    generator->allowed = features | KERNEL | VARYING | TOGETHER | RETURNS;
    const char *restricted = one_in(generator, 2) ? "restrict " : "";
    PUT("kernel void kernel%u(global uint *%sout, global uint *board, global uint *totals,\n"
        "    global const uint *%sin, constant uint *table, local uint *own,\n"
        "    uint a, long b, char c, Record record) {\n",
        generator->seed, restricted, restricted);
    if (features & SHARES)
        expand(generator, generator->tile, "  local $T tile[$N];\n  local uint counters[3];\n");
    expand(generator, generator->tile, "  board += GROUP * $N;\n  $T t = 0;\n");
    PUT("  DECLARE(%u, %u, %u)\n", generator->local[0], generator->local[1], generator->local[2]);
    PUT("  uint lid = ITEM, s = 0, hidden = in[%d + lid];\n"
        "  global uint *mine = out + %d * (GROUP * ITEMS + lid);",
        INPUT_WORDS, OWN_WORDS);
    unsigned count =
        one_in(generator, 6) ? 20 + below(generator, MOST_VARIABLES - 20) : 3 + below(generator, 6);
    declare_variables(generator, count, "in[(GROUP + %u) & 63]", "in[(lid + %u) & 63]");
    PUT("\n  BEGIN");
    if (features & SHARES)
        PUT("\n  tile[lid] = in[lid & 63]; own[lid] = lid;\n"
            "  if (lid == 0) counters[0] = counters[1] = counters[2] = 0;\n  SYNC;");
    put_statements(generator, 3 + below(generator, 20));
    PUT(features & SHARES ? "\n  SYNC;" : ";");
    put_digest(generator);
    if (features & SHARES)
        PUT("\n  sum += (ulong)tile[lid] + own[lid] + counters[lid %% 3];");
    PUT("\n  mine[%d] ^= sum; mine[%d] ^= sum >> 32;\n  END(", OWN_WORDS - 2, OWN_WORDS - 1);
    for (unsigned i = 0; i < count; i++)
        PUT("KEEP(v%u) ", i);
    PUT(")\n}\n");
}

void generate_kernel(GString *text, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Generator generator = {.text = text, .random = random, .seed = seed, .local = {1, 1, 1}};
    put_range(&generator);
    generator.has_vectors = one_in(&generator, 2);
    generator.tile = random_type(&generator, 1);
    generator.array = random_type(&generator, 1);
    unsigned features = one_in(&generator, 3) ? SINGLE : SHARES;
    features |= one_in(&generator, 4) ? HIDES : 0;
    features |= one_in(&generator, 3) ? CALLS : 0;
    features |= one_in(&generator, 4) ? FLOATS : 0;
    features |= one_in(&generator, 10) ? LOCKS : 0;
    if (features & CALLS)
        put_functions(&generator, features);
    if (features & SHARES)
        expand(&generator, generator.tile, "DEFINE_PASS(pass@, $T)\n");
    put_kernel(&generator, features);
}
