#include "tests/random/expand.h"

#include "tests/random/generator.h"

#include <string.h>

unsigned below(const Generator *generator, unsigned count) {
    return g_rand_int_range(generator->random, 0, count);
}

bool one_in(const Generator *generator, unsigned count) {
    return below(generator, count) == 0;
}

void put_one_of(Generator *generator, const char *words) {
    g_auto(GStrv) choices = g_strsplit(words, " ", 0);
    g_string_append(generator->text, choices[below(generator, g_strv_length(choices))]);
}

static void put_type(Generator *generator, Type type) {
    static const char *const names[] = {"char", "short", "int", "long"};
    PUT("%s%s", type.is_signed ? "" : "u", names[type.size]);
    if (type.lanes > 1)
        PUT("%u", type.lanes);
}

Type random_type(const Generator *generator, unsigned lanes) {
    static const unsigned sizes[] = {0, 1, 2, 2, 2, 2, 3};
    unsigned size = sizes[below(generator, G_N_ELEMENTS(sizes) - generator->is_small)];
    return (Type){size, one_in(generator, 2), lanes};
}

unsigned random_lanes(const Generator *generator) {
    static const unsigned lanes[] = {2, 2, 3, 3, 4, 4, 4, 8};
    return lanes[below(generator, G_N_ELEMENTS(lanes))];
}

void apply(Generator *generator, Type type, const Rule *rules) {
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
    expand(generator, type, lanes == type.lanes && lanes > 1 ? "convert_$T(" : "($T)(($t)");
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

void put_statement(Generator *generator) {
    if (generator->statements)
        generator->statements--;
    unsigned allowed = generator->allowed;
    if (generator->statements && generator->nesting < DEEPEST_STATEMENT)
        generator->allowed |= NESTS;
    else
        generator->allowed &= ~NESTS;
    generator->depth = !generator->is_tangled + one_in(generator, 2) + one_in(generator, 8);
    PUT("\n%*s", 2 * (int)generator->nesting + 2, "");
    apply(generator, random_type(generator, 1),
          generator->is_tangled && allowed & KERNEL ? grammar_tangles : grammar_statements);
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

const char *begin_word(Generator *generator, Passed passed) {
    const char *word = passed.passing->word, *value = strchr(word, '#');
    PUT("%.*s", (int)(value - word), word);
    return value + 1;
}

void put_unit_call(Generator *generator, unsigned index) {
    const Unit *unit = &generator->units[index];
    const char *end = begin_word(generator, unit->result);
    PUT(UNIT_NAME "(", generator->seed, index);
    for (unsigned i = 0; i < unit->count; i++) {
        PUT("%s", i ? ", " : "");
        expand(generator, unit->parameters[i].type, unit->parameters[i].passing->argument);
    }
    PUT(")%s", end);
}

// Work-items that run apart may still happen to agree, and the compiler then sees that they do.
static void put_steering(Generator *generator, const char *text) {
    bool is_uniform = generator->allowed & TOGETHER || one_in(generator, 3);
    (is_uniform ? expand_uniform : expand)(generator, uint_type, text);
}

static void put_counter(Generator *generator, unsigned nesting) {
    PUT("%c%u", generator->allowed & TOGETHER ? 'j' : 'i', nesting);
}

// The arguments of AGAIN and DONE.
static void put_jump(Generator *generator) {
    unsigned first = generator->first_target;
    Target target = generator->targets[first + below(generator, generator->target_count - first)];
    put_counter(generator, target.nesting);
    PUT(", %u", target.label);
}

// A loop of the whole group may be left only by the whole group.
static void part_ways(Generator *generator) {
    if (generator->allowed & TOGETHER) {
        generator->allowed &= ~(TOGETHER | LEAVES | JUMPS);
        generator->first_target = generator->target_count;
    }
}

static void expand_statement_code(Generator *generator, Type type, char code) {
    switch (code) {
    case 'S':
        apply(generator, type, grammar_statements);
        break;
    case 'F':
        apply(generator, type, grammar_flows);
        break;
    case 'A':
        apply(generator, type, grammar_accesses);
        break;
    case 'q':
        put_steering(generator, "$c");
        break;
    case 'n':
        put_steering(generator, "$e");
        break;
    case 'I':
        put_counter(generator, generator->nesting);
        break;
    case 'j':
        put_jump(generator);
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
    case 'p':
        apply(generator, type, grammar_places);
        break;
    case 'K': // a work-item's number
        PUT("%uu", below(generator, generator->items));
        break;
    case 'N':
        PUT("%uu", generator->items);
        break;
    case 'P':
        PUT("%uu", 1U << g_bit_storage(generator->items - 1));
        break;
    default:
        expand_statement_code(generator, type, code);
        break;
    }
}

static const char *expand_part(Generator *generator, Type type, const char *at, unsigned *label);

// Expands what follows `$(`, `$[` or `$J`, and returns its end.
static const char *expand_scope(Generator *generator, Type type, const char *at, unsigned *label) {
    unsigned allowed = generator->allowed, first = generator->first_target,
             count = generator->target_count;
    if (*at == '(')
        part_ways(generator);
    else
        generator->allowed |= *at == '[' ? LEAVES : JUMPS;
    if (*at == 'J')
        generator->targets[generator->target_count++] = (Target){*label, generator->nesting};
    at = expand_part(generator, type, at + 1, label);
    generator->allowed = allowed;
    generator->first_target = first;
    generator->target_count = count;
    return at;
}

// Expands up to the template's end or its scope's, and returns where that is.
static const char *expand_part(Generator *generator, Type type, const char *at, unsigned *label) {
    for (; *at; at++) {
        if (*at == '@') {
            PUT("%u", generator->seed);
        } else if (*at != '$') {
            g_string_append_c(generator->text, *at);
        } else if (*++at == ')') {
            break;
        } else if (*at == 'G' || *at == 'g') { // a new label, and the same again
            *label = *at == 'G' ? generator->labels++ : *label;
            PUT("%u", *label);
        } else if (strchr("([J", *at)) {
            at = expand_scope(generator, type, at, label);
        } else {
            expand_code(generator, type, *at);
        }
    }
    return at;
}

void expand(Generator *generator, Type type, const char *text) {
    expand_part(generator, type, text, &(unsigned){0});
}
