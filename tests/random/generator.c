// Expands the grammar's templates, and puts a kernel around the statements.
#include "tests/random/generator.h"

#include "tests/random/grammar.h"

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

enum { MOST_VARIABLES = 48, DEEPEST_STATEMENT = 3, FUNCTIONS = 2, MOST_UNITS = 3 };

// A parameter or the result of a unit.
typedef struct {
    const Passing *passing;
    Type type; // for its templates
} Passed;

// A function that qualifies as a custom operation.
typedef struct {
    Passed parameters[3], result;
    unsigned count;
} Unit;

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
    Unit units[MOST_UNITS];
    unsigned unit_count;
    bool has_vectors;
    bool is_small; // so that the compiler has room to interleave many work-items
} Generator;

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
    unsigned size = sizes[below(generator, G_N_ELEMENTS(sizes) - generator->is_small)];
    return (Type){size, one_in(generator, 2), lanes};
}

static unsigned random_lanes(const Generator *generator) {
    static const unsigned lanes[] = {2, 2, 3, 3, 4, 4, 4, 8};
    return lanes[below(generator, G_N_ELEMENTS(lanes))];
}

static void apply(Generator *generator, Type type, const Rule *rules) {
    unsigned allowed = generator->allowed | (type.lanes > 1 ? VECTOR : SCALAR);
    if (type.size < 2)
        allowed |= NARROW;
    if (type.size < 3)
        allowed |= SMALL;
    if (!(allowed & UNIT))
        allowed |= FREE;
    const Rule *chosen = NULL;
    for (unsigned i = 0, total = 0; rules[i].weight; i++) {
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
        apply(generator, type, grammar_leaves);
    } else {
        generator->depth--;
        apply(generator, type, grammar_expressions);
        generator->depth++;
    }
    PUT(")");
}

static void put_condition(Generator *generator) {
    unsigned allowed = generator->allowed, depth = generator->depth;
    generator->allowed = depth ? allowed | NESTS : allowed & ~NESTS;
    generator->depth = depth ? depth - 1 : 0;
    apply(generator, random_type(generator, 1), grammar_conditions);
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

// Appends a variable, or a lane of one, and returns its type.
static Type put_target(Generator *generator, bool uniform, bool scalar) {
    unsigned index = pick_variable(generator, uniform, !uniform);
    Type type = generator->variables[index].type;
    PUT("v%u", index);
    if (type.lanes > 1 && scalar) {
        PUT(".s%u", below(generator, type.lanes));
        type.lanes = 1;
    }
    return type;
}

static void put_assignment(Generator *generator, bool uniform) {
    Type type = put_target(generator, uniform, one_in(generator, 4));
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
    apply(generator, random_type(generator, 1), grammar_statements);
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

// Starts a uint that depends on the value which comes next. Returns the template that ends it.
static const char *begin_word(Generator *generator, Passed passed) {
    const char *word = passed.passing->word, *value = strchr(word, '#');
    PUT("%.*s", (int)(value - word), word);
    return value + 1;
}

// A uint that depends on a call of the unit.
static void put_unit_call(Generator *generator, unsigned index) {
    const Unit *unit = &generator->units[index];
    const char *end = begin_word(generator, unit->result);
    PUT(UNIT_NAME "(", generator->seed, index);
    for (unsigned i = 0; i < unit->count; i++) {
        PUT("%s", i ? ", " : "");
        expand(generator, unit->parameters[i].type, unit->parameters[i].passing->argument);
    }
    PUT(")%s", end);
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
    case '!':
        generator->allowed |= ALONE;
        break;
    case '^': // a scalar to assign to
        put_target(generator, false, true);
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
    case 'O':
        put_unit_call(generator, below(generator, generator->unit_count));
        break;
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
    if (generator->is_small)
        PUT("\n  uint sum = array[1] ^ mixed.u;");
    else
        PUT("\n  ulong sum = mixed.c + (ulong)mixed.l + mixed.h[0] + mixed.h[1] + mixed.h[2] +"
            " mixed.u + as_uint(mixed.v);\n  for (int i = 0; i < 5; i++) sum = sum * 3 + "
            "array[i];");
    for (unsigned i = 0; i < generator->variable_count; i++) {
        unsigned lanes = generator->variables[i].type.lanes;
        PUT("\n ");
        for (unsigned lane = 0; lane < lanes; lane++)
            PUT(lanes > 1 ? " sum = sum * 3 + v%u.s%u;" : " sum = sum * 3 + v%u;", i, lane);
    }
}

static void put_functions(Generator *generator, unsigned features) {
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        generator->allowed = VARYING | (features & (FLOATS | HAS_UNITS));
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

static Passed random_passed(const Generator *generator) {
    return (Passed){&grammar_passings[below(generator, grammar_passing_count)],
                    {below(generator, 3), one_in(generator, 2), 1}};
}

// It may call the units before it, which then are part of its data flow.
static void put_unit(Generator *generator, unsigned features) {
    Unit *unit = &generator->units[generator->unit_count];
    unit->count = 1 + below(generator, G_N_ELEMENTS(unit->parameters));
    unit->result = random_passed(generator);
    generator->allowed = VARYING | UNIT | (features & FLOATS);
    if (generator->unit_count && one_in(generator, 4))
        generator->allowed |= HAS_UNITS;
    PUT("%s", one_in(generator, 4) ? "__attribute__((noinline)) " : "");
    expand(generator, unit->result.type, unit->result.passing->type);
    PUT(" " UNIT_NAME "(", generator->seed, generator->unit_count);
    for (unsigned i = 0; i < unit->count; i++) {
        unit->parameters[i] = random_passed(generator);
        PUT("%s", i ? ", " : "");
        expand(generator, unit->parameters[i].type, unit->parameters[i].passing->type);
        PUT(" p%u", i);
    }
    PUT(") {\n  uint sum, words[] = {");
    for (unsigned i = 0; i < 3; i++) {
        const char *end = begin_word(generator, unit->parameters[i % unit->count]);
        PUT("p%u%s, ", i % unit->count, end);
    }
    PUT("};");
    declare_variables(generator, 3, "words[%u]", "words[%u]");
    put_statements(generator, 1 + below(generator, 4));
    // The kernels' own digest is too long a path for a unit.
    PUT("\n  end: sum = words[0] ^ mixed.l >> 7 ^ as_uint(mixed.v)");
    for (unsigned i = 0; i < generator->variable_count; i++)
        PUT(generator->variables[i].type.lanes > 1 ? " ^ v%u.s1" : " ^ v%u", i);
    PUT(";\n  return ");
    expand(generator, unit->result.type, unit->result.passing->result);
    PUT(";\n}\n");
    generator->unit_count++;
}

static void put_units(Generator *generator, unsigned features) {
    Type entry = random_type(generator, 1);
    expand(generator, entry, "constant $T entries@[] = {");
    for (unsigned i = 0; i < 11; i++)
        expand(generator, entry, "$k, ");
    PUT("};\n");
    for (unsigned count = 1 + below(generator, MOST_UNITS); count--;)
        put_unit(generator, features);
}

// Whatever its statements do, the kernel stores a result of each unit, where they store nothing.
static void put_unit_uses(Generator *generator) {
    unsigned allowed = generator->allowed;
    generator->allowed &= ~SHARES; // nothing is shared yet
    generator->depth = 0;
    for (unsigned i = 0; i < generator->unit_count; i++) {
        PUT("\n  mine[%u] += ", OWN_WORDS - 2 - MOST_UNITS + i);
        put_unit_call(generator, i);
        PUT(";");
    }
    generator->allowed = allowed;
}

static void put_range(Generator *generator) {
    static const uint32_t sizes[3][10] = {{1, 2, 3, 7, 8, 13, 16, 37, 64, 100},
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
    declare_variables(generator, generator->is_small ? 3 : count, "in[(GROUP + %u) & 63]",
                      "in[(lid + %u) & 63]");
    PUT("\n  BEGIN");
    put_unit_uses(generator);
    if (features & SHARES)
        PUT("\n  tile[lid] = in[lid & 63]; own[lid] = lid;\n"
            "  if (lid == 0) counters[0] = counters[1] = counters[2] = 0;\n  SYNC;");
    put_statements(generator, 3 + below(generator, generator->is_small ? 5 : 20));
    PUT(features & SHARES ? "\n  SYNC;" : ";");
    put_digest(generator);
    if (features & SHARES)
        PUT("\n  sum += (ulong)tile[lid] + own[lid] + counters[lid %% 3];");
    PUT("\n  mine[%d] ^= sum; mine[%d] = (ulong)sum >> 32;\n  END(", OWN_WORDS - 2, OWN_WORDS - 1);
    for (unsigned i = 0; i < generator->variable_count; i++)
        PUT("KEEP(v%u) ", i);
    PUT(")\n}\n");
}

void generate_kernel(GString *text, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Generator generator = {.text = text, .random = random, .seed = seed, .local = {1, 1, 1}};
    put_range(&generator);
    generator.is_small = one_in(&generator, 2);
    generator.has_vectors = one_in(&generator, generator.is_small ? 6 : 2);
    generator.tile = random_type(&generator, 1);
    generator.array = random_type(&generator, 1);
    unsigned features = one_in(&generator, 3) ? SINGLE : SHARES;
    features |= one_in(&generator, 4) ? HIDES : 0;
    features |= one_in(&generator, 3) ? CALLS : 0;
    features |= one_in(&generator, 4) ? FLOATS : 0;
    features |= one_in(&generator, 10) ? LOCKS : 0;
    features |= one_in(&generator, 3) ? HAS_UNITS : 0;
    if (features & HAS_UNITS)
        put_units(&generator, features);
    if (features & CALLS)
        put_functions(&generator, features);
    if (features & SHARES)
        expand(&generator, generator.tile, "DEFINE_PASS(pass@, $T)\n");
    put_kernel(&generator, features);
}
