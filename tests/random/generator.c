// Puts functions and a kernel around random statements.
#include "tests/random/generator.h"

#include "tests/random/expand.h"

// The starts are formats for a variable's first value, given its number. Without `start`,
// the grammar has one.
static void declare_variables(Generator *generator, unsigned count, const char *uniform_start,
                              const char *start) {
    PUT("\n  uint i0 = 0, i1 = 0, i2 = 0, i3 = 0, j0 = 0, j1 = 0, j2 = 0, j3 = 0;");
    generator->variable_count = count;
    for (unsigned i = 0; i < count; i++) {
        bool is_vector = generator->has_vectors && one_in(generator, 3);
        Variable *variable = &generator->variables[i];
        variable->type = random_type(generator, is_vector ? random_lanes(generator) : 1);
        variable->is_uniform = i == 0 || (i > 1 && one_in(generator, 4));
        expand(generator, variable->type, "\n  $T ");
        PUT("v%u = ", i);
        expand(generator, variable->type, "$k ^ ($T)(($t)(");
        if (variable->is_uniform || start)
            PUT(variable->is_uniform ? uniform_start : start, i);
        else
            apply(generator, uint_type, grammar_starts);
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

static void put_pointers(Generator *generator) {
    if (generator->allowed & ALIASES)
        PUT("\n  global uint *same = twin + %d * (GROUP * ITEMS + lid);", OWN_WORDS);
    if (!(generator->allowed & POINTS))
        return;
    PUT("\n  uint grid[3][4] __attribute__((aligned(");
    put_one_of(generator, "4 4 8 64 512");
    expand(generator, uint_type,
           "))) = {{$v, $k}, {1, 2, $v}}, *near = grid[$3];\n"
           "  global uint *cursor = mine;\n  local uint *spot = own + lid;");
}

static void put_kernel(Generator *generator, unsigned features) {
    generator->allowed = features | KERNEL | VARYING | TOGETHER | RETURNS;
    const char *restricted = !(features & ALIASES) && one_in(generator, 2) ? "restrict " : "";
    PUT("kernel void kernel%u(global uint *%sout, global uint *board, global uint *totals,\n"
        "    global const uint *%sin, constant uint *table, global uint *twin, local uint *own,\n"
        "    uint a, long b, char c, Record record) {\n",
        generator->seed, restricted, restricted);
    if (features & SHARES)
        expand(generator, generator->tile, "  local $T tile[$N];\n  local uint counters[3];\n");
    if (features & OWNS)
        expand(generator, random_type(generator, 1),
               "  local $T cells[$N];\n  local uint solo, rows[$N], spare[$N];\n");
    expand(generator, generator->tile, "  board += GROUP * $N;\n  $T t = 0;\n");
    PUT("  DECLARE(%u, %u, %u)\n", generator->local[0], generator->local[1], generator->local[2]);
    PUT("  uint lid = ITEM, s = 0, hidden = in[%d + lid];\n"
        "  global uint *mine = out + %d * (GROUP * ITEMS + lid);",
        INPUT_WORDS, OWN_WORDS);
    unsigned count =
        one_in(generator, 6) ? 20 + below(generator, MOST_VARIABLES - 20) : 3 + below(generator, 6);
    declare_variables(generator,
                      generator->is_small ? 3 + generator->is_tangled * below(generator, 3) : count,
                      "in[(GROUP + %u) & 63]", NULL);
    put_pointers(generator);
    PUT("\n  BEGIN");
    if (features & OWNS)
        expand(generator, uint_type,
               "\n  cells[lid] = in[lid & 63]; own[lid] = lid;\n"
               "  if (lid == $N - 1) solo = a;\n  if (get_local_id(0) == 0) rows[ROW] = lid;");
    if (features & OWNS && features & POINTS)
        PUT(" spare[ITEMS - 1 - lid] = a;");
    put_unit_uses(generator);
    if (features & SHARES)
        PUT("\n  tile[lid] = in[lid & 63];\n"
            "  if (lid == 0) counters[0] = counters[1] = counters[2] = 0;\n  SYNC;");
    put_statements(generator,
                   3 + below(generator, generator->is_small && !generator->is_tangled ? 5 : 20));
    PUT(features & SHARES ? "\n  SYNC;" : ";");
    put_digest(generator);
    if (features & SHARES)
        PUT("\n  sum += (ulong)tile[lid] + counters[lid %% 3];");
    if (features & OWNS)
        PUT("\n  sum += (ulong)cells[lid] + own[lid] + (lid == ITEMS - 1 ? solo : 0) +"
            " (get_local_id(0) ? 0 : rows[ROW]);");
    if (features & POINTS)
        PUT("\n  sum += *cursor + near[0] + near[2] + grid[1][1];");
    PUT("\n  mine[%d] ^= sum; mine[%d] = (ulong)sum >> 32;\n  END(", OWN_WORDS - 2, OWN_WORDS - 1);
    for (unsigned i = 0; i < generator->variable_count; i++)
        PUT("KEEP(v%u) ", i);
    PUT("%s", features & ALIASES ? "KEEP(same) " : "");
    PUT("%s", features & POINTS ? "KEEP(grid) KEEP(near) KEEP(cursor) KEEP(spot)" : "");
    PUT(")\n}\n");
}

void generate_kernel(GString *text, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Generator generator = {.text = text, .random = random, .seed = seed, .local = {1, 1, 1}};
    put_range(&generator);
    generator.is_tangled = one_in(&generator, 2);
    generator.is_small = one_in(&generator, 2) || (generator.is_tangled && !one_in(&generator, 4));
    generator.has_vectors = one_in(&generator, generator.is_small ? 6 : 2);
    generator.tile = random_type(&generator, 1);
    generator.array = random_type(&generator, 1);
    unsigned features = one_in(&generator, 3) ? SINGLE : SHARES;
    features |= one_in(&generator, 4) ? HIDES : 0;
    features |= one_in(&generator, 2) ? OWNS : 0;
    features |= one_in(&generator, 4) ? POINTS : 0;
    features |= one_in(&generator, 4) ? ALIASES : 0;
    features |= one_in(&generator, generator.is_tangled ? 12 : 3) ? CALLS : 0;
    features |= one_in(&generator, generator.is_tangled ? 12 : 4) ? FLOATS : 0;
    features |= one_in(&generator, 10) ? LOCKS : 0;
    features |= !generator.is_tangled && one_in(&generator, 2) ? HAS_UNITS : 0;
    if (features & HAS_UNITS)
        put_units(&generator, features);
    if (features & CALLS)
        put_functions(&generator, features);
    if (features & SHARES)
        expand(&generator, generator.tile, "DEFINE_PASS(pass@, $T)\n");
    put_kernel(&generator, features);
}
