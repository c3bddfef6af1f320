// Random programs for comparing the engines. They ignore latencies, units and which cluster has
// a register, as the engines do, and use few registers, so that syllables of one bundle often read
// what others write.
#include "machine/abi.h"
#include "tests/simulator/support.h"

enum {
    SHARED = 3,
    OWN = 4,
    SAVED_LINK = 5,
    POINTER = 6,  // a place in the own area that depends on data
    COUNTERS = 7, // one for each depth of loop
    MAX_DEPTH = 3,
    DATA = COUNTERS + MAX_DEPTH,
    DATA_COUNT = 10,
    LEAF_LINK = DATA + DATA_COUNT,
};

typedef struct {
    GArray *words;
    const Recipe *recipe;
    uint32_t leaf; // a function's address, or 0 while it is being written
} Writer;

static uint32_t below(const Writer *writer, uint32_t end) {
    return g_rand_int_range(writer->recipe->random, 0, (int32_t)end);
}

static uint8_t any_data(const Writer *writer) {
    return DATA + below(writer, DATA_COUNT);
}

// One of `count` bits that is not yet in `taken`, or -1.
static int take_one(const Writer *writer, uint32_t *taken, uint32_t count) {
    uint32_t bit = below(writer, count);
    if (*taken >> bit & 1)
        return -1;
    *taken |= 1u << bit;
    return (int)bit;
}

static void choose_second_source(const Writer *writer, Le1Syllable *syllable) {
    syllable->source = below(writer, 3);
    int32_t small = (int32_t)below(writer, 80) - 40;
    if (syllable->source == LE1_SOURCE_SHORT && le1_fits_short(syllable->op, small)) {
        syllable->immediate = small;
    } else if (syllable->source == LE1_SOURCE_LONG) {
        syllable->immediate = (int32_t)g_rand_int(writer->recipe->random);
    } else {
        syllable->source = LE1_SOURCE_REGISTER;
        syllable->b = any_data(writer);
    }
}

static void choose_address(const Writer *writer, Le1Syllable *syllable, bool store) {
    static const uint8_t bases[] = {OWN, POINTER, LE1_STACK_POINTER, SHARED};
    uint32_t bytes = le1_access_bytes(syllable->op);
    syllable->a = bases[below(writer, store && !writer->recipe->races ? 3 : 4)];
    syllable->source = below(writer, 8) ? LE1_SOURCE_SHORT : LE1_SOURCE_LONG;
    syllable->immediate = (int32_t)(below(writer, AREA_BYTES / 2 / bytes) * bytes);
    if (writer->recipe->wild && below(writer, 8) == 0) {
        syllable->dismissible = !store && below(writer, 16) != 0;
        if (syllable->dismissible || below(writer, 16) == 0)
            syllable->a = any_data(writer);
    }
}

static Le1Op random_operation(const Writer *writer) {
    uint32_t kind = below(writer, 9);
    if (kind == 0 && below(writer, 8) == 0)
        return below(writer, 3) ? LE1_CUSTOM0 + below(writer, LE1_CUSTOM_UNITS) : LE1_COPY;
    if (kind == 0)
        return LE1_FADD + below(writer, LE1_LOOP0 - LE1_FADD);
    return kind > 3 ? below(writer, LE1_LDB) : LE1_LDB + below(writer, LE1_STL - LE1_LDB);
}

// A syllable other than a transfer, or a nop if its results or its unit are taken.
static Le1Syllable random_syllable(const Writer *writer, uint32_t *registers, uint32_t *predicates,
                                   uint32_t *requests) {
    Le1Op op = random_operation(writer);
    Le1Form form = le1_operations[op].form;
    Le1Syllable syllable = {.op = op, .a = any_data(writer), .cluster = below(writer, 2)};
    syllable.to_predicate = form == LE1_FORM_COMPARE && below(writer, 2);
    bool to_predicate = syllable.to_predicate || form == LE1_FORM_TO_PREDICATE;
    int d = 0, q = 0;
    if (to_predicate || form == LE1_FORM_CARRY)
        syllable.q = q = take_one(writer, predicates, LE1_PREDICATES);
    if (!to_predicate && form != LE1_FORM_STORE)
        syllable.d = DATA + (d = take_one(writer, registers, DATA_COUNT));
    if (form == LE1_FORM_SELECT || form == LE1_FORM_CARRY || form == LE1_FORM_FROM_PREDICATE)
        syllable.p = below(writer, LE1_PREDICATES);
    if (form == LE1_FORM_ARITH || form == LE1_FORM_SELECT || form == LE1_FORM_COMPARE)
        choose_second_source(writer, &syllable);
    bool reads_three = form == LE1_FORM_TERNARY || form == LE1_FORM_CUSTOM;
    if (form == LE1_FORM_CARRY || form == LE1_FORM_STORE || form == LE1_FORM_BINARY || reads_three)
        syllable.b = any_data(writer);
    if (reads_three)
        syllable.c = any_data(writer);
    if (form == LE1_FORM_FROM_LINK || form == LE1_FORM_FROM_PREDICATE)
        syllable.a = 0;
    if (form == LE1_FORM_LOAD || form == LE1_FORM_STORE) {
        choose_address(writer, &syllable, form == LE1_FORM_STORE);
        ++*requests;
    }
    if (form == LE1_FORM_UNARY && writer->recipe->wild && below(writer, 50) == 0)
        syllable.d = 0;
    bool unusable =
        d < 0 || q < 0 || form == LE1_FORM_NOP || form == LE1_FORM_TO_LINK ||
        form == LE1_FORM_LOAD_LINK || form == LE1_FORM_CONTEXT ||
        (le1_operations[op].unit == LE1_UNIT_MEMORY && *requests > writer->recipe->lsus);
    return unusable ? (Le1Syllable){.op = LE1_NOP} : syllable;
}

// Writes a bundle, but for its last syllable if it is `open`.
static void write_bundle(const Writer *writer, bool open) {
    uint32_t count = 1 + below(writer, writer->recipe->width) - open;
    uint32_t registers = 0, predicates = 0, requests = 0;
    for (uint32_t i = 0; i < count; i++) {
        Le1Syllable syllable = random_syllable(writer, &registers, &predicates, &requests);
        syllable.last = !open && i + 1 == count;
        assemble(writer->words, syllable);
    }
}

static uint32_t write_transfer(const Writer *writer, Le1Op op, uint8_t p) {
    write_bundle(writer, true);
    bool direct = le1_operations[op].form != LE1_FORM_JUMP_LINK;
    return assemble(
        writer->words,
        (Le1Syllable){.op = op, .p = p, .source = direct ? LE1_SOURCE_SHORT : 0, .last = true});
}

static void write_statements(const Writer *writer, uint32_t depth);

static void write_loop(const Writer *writer, uint32_t depth) {
    GArray *words = writer->words;
    uint8_t counter = COUNTERS + depth;
    bool tight = below(writer, 4) == 0;
    BUNDLE(words, ADD, .d = counter, SHORT(1 + below(writer, tight ? 200 : 6)));
    BUNDLE(words, MTB, .a = counter);
    uint32_t top = here(words);
    if (!tight)
        write_statements(writer, depth + 1);
    SYLLABLE(words, SUB, .d = counter, .a = counter, SHORT(1));
    SYLLABLE(words, CMPGT, .to_predicate = true, .a = counter, SHORT(0), .last = !tight);
    // A tight loop is one bundle that jumps to itself, on the predicate of the turn before.
    if (tight && below(writer, 2))
        SYLLABLE(words, LDW, .d = DATA, .a = OWN, SHORT(0));
    aim(words, tight ? BUNDLE(words, BR, SHORT(0)) : write_transfer(writer, LE1_BR, 0), top);
}

static void write_hardware_loop(const Writer *writer, uint32_t depth) {
    GArray *words = writer->words;
    uint8_t turns = 1 + below(writer, 6);
    Le1Syllable start = {.op = LE1_LOOPI0 + depth, .n = turns, SHORT(1), .last = true};
    if (below(writer, 2)) {
        BUNDLE(words, ADD, .d = COUNTERS + depth, SHORT(turns));
        start =
            (Le1Syllable){.op = LE1_LOOP0 + depth, .a = COUNTERS + depth, SHORT(1), .last = true};
    }
    uint32_t address = assemble(words, start), encoded[2];
    if (below(writer, 4))
        write_statements(writer, depth + 1);
    start.immediate = (int32_t)(here(words) - address) / 4;
    write_bundle(writer, false);
    // A body too long to encode just runs once.
    le1_encode(le1_fits_short(start.op, start.immediate) ? &start : &(Le1Syllable){.last = true},
               encoded);
    g_array_index(words, uint32_t, address / 4) = encoded[0];
}

static void write_call(const Writer *writer) {
    if (below(writer, 2)) {
        aim(writer->words, write_transfer(writer, LE1_CALL, 0), writer->leaf);
    } else {
        BUNDLE(writer->words, ADD, .d = DATA, LONG(writer->leaf));
        BUNDLE(writer->words, MTL, .a = DATA);
        write_transfer(writer, LE1_CALL_LINK, 0);
    }
}

static void write_statements(const Writer *writer, uint32_t depth) {
    GArray *words = writer->words;
    for (uint32_t left = 2 + below(writer, depth == 0 ? 24 : 6); left > 0; left--) {
        uint32_t choice = below(writer, depth < MAX_DEPTH ? 10 : 6);
        if (choice == 0) {
            BUNDLE(words, AND, .d = POINTER, .a = any_data(writer), SHORT(AREA_BYTES / 2 - 4));
            BUNDLE(words, ADD, .d = POINTER, .a = POINTER, .b = OWN);
        } else if (choice == 1 && writer->leaf) {
            write_call(writer);
        } else if (choice == 6) {
            write_loop(writer, depth);
        } else if (choice == 7) {
            write_hardware_loop(writer, depth);
        } else if (choice >= 8) {
            Le1Op op = below(writer, 8) ? LE1_BR + below(writer, 2) : LE1_GOTO;
            uint32_t skip = write_transfer(writer, op, op == LE1_GOTO ? 0 : below(writer, 8));
            write_statements(writer, depth + 1);
            aim(words, skip, here(words));
        } else {
            write_bundle(writer, false);
        }
    }
}

// Writes a function, with a jump over it, and returns its address.
static uint32_t write_leaf(const Writer *writer) {
    GArray *words = writer->words;
    uint32_t over = BUNDLE(words, GOTO, SHORT(0)), leaf = here(words);
    bool on_stack = below(writer, 2);
    if (on_stack)
        BUNDLE(words, STL, .a = LE1_STACK_POINTER, LONG(AREA_BYTES));
    else
        BUNDLE(words, MFL, .d = LEAF_LINK);
    BUNDLE(words, MTL, .a = any_data(writer));
    write_statements(writer, MAX_DEPTH);
    if (on_stack)
        BUNDLE(words, LDL, .a = LE1_STACK_POINTER, LONG(AREA_BYTES));
    else
        BUNDLE(words, MTL, .a = LEAF_LINK);
    write_transfer(writer, below(writer, 2) ? LE1_RETURN : LE1_GOTO_LINK, 0);
    aim(words, over, here(words));
    return leaf;
}

void assemble_random(GArray *words, const Recipe *recipe) {
    Writer writer = {words, recipe};
    BUNDLE(words, MFL, .d = SAVED_LINK);
    BUNDLE(words, ADD, .d = POINTER, .a = OWN, SHORT(0));
    for (uint32_t i = 0; i < DATA_COUNT; i++)
        BUNDLE(words, LDW, .d = DATA + i, .a = i % 2 ? SHARED : OWN, SHORT(4 * i));
    for (uint32_t i = 0; i < LE1_PREDICATES; i++) {
        SYLLABLE(words, CMPLT, .to_predicate = true, .q = i, .a = DATA + i, .b = DATA + i + 1);
        BUNDLE(words, STW, .a = LE1_STACK_POINTER, .b = DATA + i, SHORT(4 * i));
    }
    writer.leaf = write_leaf(&writer);
    write_statements(&writer, 0);
    // Everything that was computed shows in memory.
    for (uint32_t i = 0; i < LE1_PREDICATES; i++)
        BUNDLE(words, ADDCG, .d = DATA, .q = i, .a = DATA, .b = DATA, .p = i);
    for (uint32_t i = 0; i < DATA_COUNT; i++)
        BUNDLE(words, STW, .a = OWN, .b = DATA + i, SHORT(AREA_BYTES - 4 - 4 * i));
    BUNDLE(words, MTL, .a = SAVED_LINK);
}

enum { TABLE_BYTES = 64, MOST_NODES = 24 };

// Appends a node, and returns the value that it makes.
static uint16_t add_node(GArray *nodes, Le1CustomNode node) {
    return LE1_CUSTOM_INPUTS + g_array_append_val(nodes, node)->len - 1;
}

// A look-up of `value`'s low bits, half of which lie past the table.
static void add_look_up(GArray *nodes, Le1Op load, uint16_t value) {
    uint16_t mask =
        add_node(nodes, (Le1CustomNode){.number = 2 * TABLE_BYTES - le1_access_bytes(load)});
    uint16_t start = add_node(nodes, (Le1CustomNode){.number = LE1_CONSTANTS_ADDRESS});
    uint16_t offset = add_node(nodes, (Le1CustomNode){LE1_AND, value, mask});
    add_node(nodes,
             (Le1CustomNode){load, add_node(nodes, (Le1CustomNode){LE1_ADD, start, offset})});
}

// Each node uses the one before it, so that all show in the result.
static Le1Custom *random_custom(GRand *random) {
    uint32_t table[TABLE_BYTES / 4];
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        table[i] = g_rand_int(random);
    GArray *nodes = g_array_new(false, false, sizeof(Le1CustomNode));
    for (uint32_t count = g_rand_int_range(random, 1, MOST_NODES); nodes->len < count;) {
        uint16_t last = LE1_CUSTOM_INPUTS + nodes->len - 1;
        Le1CustomNode node = {g_rand_int_range(random, LE1_ADD, LE1_LDL), last};
        node.b = g_rand_int_range(random, 0, last);
        Le1Form form = le1_operations[node.op].form;
        if (form == LE1_FORM_SELECT)
            node.p = add_node(nodes, (Le1CustomNode){LE1_CMPLT, 0, 1});
        if (form == LE1_FORM_LOAD)
            add_look_up(nodes, node.op, last);
        else if (form == LE1_FORM_ARITH || form == LE1_FORM_SELECT || form == LE1_FORM_UNARY)
            add_node(nodes, node);
    }
    Le1Custom custom = {g_strdup("random"), LE1_LATENCY, nodes, g_bytes_new(table, sizeof table)};
    return g_memdup2(&custom, sizeof custom);
}

Le1Customs *random_customs(GRand *random) {
    Le1Customs *customs = le1_customs_new();
    for (uint32_t i = 0; i < LE1_CUSTOM_UNITS; i++)
        customs->units[i] = random_custom(random);
    return customs;
}
