// Which values an axis may take depends on the width alone, except that the thesis's limit on
// banks depends on the contexts and the load/store units too. So the machines with one count of
// contexts and one width form a block, whose size is a product; the space stores only each block's
// start and factors.
#include "machine/space.h"

#include "machine/text.h"

#include <string.h>

enum { MAX_VALUES = 1024 }; // of one axis; only the extensions could have more

typedef struct {
    uint64_t start; // the index of its first machine
    uint32_t contexts, width;
    uint64_t after[LE1_AXIS_COUNT]; // in how many ways the axes after each can be chosen
} Block;

struct Le1Space {
    bool named[LE1_AXIS_COUNT];
    GArray *values[LE1_AXIS_COUNT]; // of Le1Machine, each with one value of the axis
    GArray *blocks;
    uint64_t count;
};

static void copy_axis(Le1Machine *to, const Le1Machine *from, Le1Axis axis) {
    if (axis == LE1_AXIS_EXT)
        memcpy(to->ext, from->ext, sizeof to->ext);
    else
        le1_axis_set(to, axis, le1_axis_get(from, axis));
}

static int compare_on_axis(const void *left, const void *right, void *axis_pointer) {
    const Le1Machine *a = left, *b = right;
    Le1Axis axis = *(Le1Axis *)axis_pointer;
    if (axis == LE1_AXIS_EXT)
        return strcmp(a->ext, b->ext);
    return (int)le1_axis_get(a, axis) - (int)le1_axis_get(b, axis);
}

static bool has_value(const GArray *values, const Le1Machine *machine, Le1Axis axis) {
    for (guint i = 0; i < values->len; i++)
        if (compare_on_axis(&g_array_index(values, Le1Machine, i), machine, &axis) == 0)
            return true;
    return false;
}

static void add_value(GArray *values, const Le1Machine *machine, Le1Axis axis) {
    if (!has_value(values, machine, axis))
        g_array_append_vals(values, machine, 1);
}

// Adds one value, or each that the axis has in a range such as "1-4".
static bool add_item(GArray *values, Le1Axis axis, const char *item, GError **error) {
    Le1Machine first = {0}, last = {0};
    const char *dash = le1_axes[axis].kind == LE1_KIND_TEXT ? NULL : strchr(item + 1, '-');
    g_autofree char *head = dash ? g_strndup(item, dash - item) : g_strdup(item);
    if (!le1_axis_parse(&first, axis, head, error))
        return false;
    add_value(values, &first, axis);
    if (!dash)
        return true;
    if (!le1_axis_parse(&last, axis, dash + 1, error))
        return false;
    uint32_t value = le1_axis_get(&first, axis), end = le1_axis_get(&last, axis);
    if (value > end)
        return le1_fail(error, LE1_ERROR_INPUT, "the range \"%s\" of %s runs backwards", item,
                        le1_axes[axis].name);
    while (value < end) {
        value += le1_axes[axis].kind == LE1_KIND_POWER_OF_TWO ? value : 1;
        le1_axis_set(&first, axis, value);
        add_value(values, &first, axis);
    }
    return true;
}

static bool parse_list(GArray *values, Le1Axis axis, const char *list, GError **error) {
    g_auto(GStrv) items = le1_split_list(list);
    if (!*items)
        return le1_fail(error, LE1_ERROR_INPUT, "the list of %s is empty", le1_axes[axis].name);
    for (char **item = items; *item; item++) {
        if (!add_item(values, axis, *item, error))
            return false;
        if (values->len > MAX_VALUES)
            return le1_fail(error, LE1_ERROR_LIMIT, "%s has more than the limit of %d values",
                            le1_axes[axis].name, MAX_VALUES);
    }
    g_array_sort_with_data(values, compare_on_axis, &axis);
    return true;
}

// Whether the machine's value of `axis` goes with its values of the axes before.
static bool admits(const Le1Space *space, const Le1Machine *machine, Le1Axis axis) {
    if (!le1_axis_fits(machine, axis))
        return false;
    if (axis == LE1_AXIS_ALUS && !space->named[axis])
        return machine->alus >= machine->width / 2;
    if (axis == LE1_AXIS_BANKS && !space->named[axis])
        return machine->banks <= machine->lsus * machine->contexts;
    return true;
}

static bool choose_if_admitted(const Le1Space *space, Le1Axis axis, uint32_t value_index,
                               Le1Machine *machine) {
    le1_space_choose(space, axis, value_index, machine);
    return admits(space, machine, axis);
}

// In how many ways the axes after `axis` complete a machine. It may change their values.
static uint64_t completions(const Le1Space *space, const Block *block, Le1Machine *machine,
                            Le1Axis axis) {
    if (axis != LE1_AXIS_LSUS)
        return block->after[axis];
    uint64_t banks = 0;
    for (uint32_t i = 0; i < space->values[LE1_AXIS_BANKS]->len; i++)
        banks += choose_if_admitted(space, LE1_AXIS_BANKS, i, machine);
    return banks * block->after[LE1_AXIS_BANKS];
}

// The block with this machine's contexts and width, to follow those so far.
static Block count_block(const Le1Space *space, Le1Machine machine) {
    Block block = {space->count, machine.contexts, machine.width, {[LE1_AXIS_COUNT - 1] = 1}};
    for (Le1Axis axis = LE1_AXIS_COUNT - 1; axis > LE1_AXIS_WIDTH; axis--)
        for (uint32_t i = 0; i < space->values[axis]->len; i++)
            if (choose_if_admitted(space, axis, i, &machine))
                block.after[axis - 1] += completions(space, &block, &machine, axis);
    return block;
}

// Notes which values the machines of a block that is not empty have.
static void mark_used(const Le1Space *space, const Le1Machine *block, bool used[][MAX_VALUES]) {
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        for (uint32_t i = 0; space->named[axis] && i < space->values[axis]->len; i++) {
            Le1Machine machine = *block;
            used[axis][i] |= choose_if_admitted(space, axis, i, &machine) &&
                             machine.contexts == block->contexts && machine.width == block->width;
        }
    }
}

static bool fail_unused(const Le1Space *space, Le1Axis axis, uint32_t value_index, GError **error) {
    const Le1Machine *value = &g_array_index(space->values[axis], Le1Machine, value_index);
    g_autofree char *text = le1_axis_text(value, axis);
    g_autoptr(GString) widths = g_string_new(NULL);
    const GArray *values = space->values[LE1_AXIS_WIDTH];
    for (guint i = 0; i < values->len; i++)
        g_string_append_printf(widths, "%s%u", i ? "," : "",
                               g_array_index(values, Le1Machine, i).width);
    return le1_fail(error, LE1_ERROR_INPUT,
                    "no machine can have %s %s: alus, muls and lsus are at most the width (here "
                    "%s), and clusters divide it",
                    le1_axes[axis].name, text, widths->str);
}

// Names a value that is in no machine, looking first at those that fit no width at all.
static bool check_used(const Le1Space *space, bool used[][MAX_VALUES], GError **error) {
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        for (uint32_t i = 0; space->named[axis] && i < space->values[axis]->len; i++) {
            bool fits = false;
            for (uint32_t width = 0; !fits && width < space->values[LE1_AXIS_WIDTH]->len; width++) {
                Le1Machine machine = le1_machine_scalar();
                le1_space_choose(space, LE1_AXIS_WIDTH, width, &machine);
                fits = choose_if_admitted(space, axis, i, &machine);
            }
            if (!fits)
                return fail_unused(space, axis, i, error);
        }
    }
    for (Le1Axis axis = LE1_AXIS_WIDTH; axis < LE1_AXIS_COUNT; axis++)
        for (uint32_t i = 0; space->named[axis] && i < space->values[axis]->len; i++)
            if (!used[axis][i])
                return fail_unused(space, axis, i, error);
    return true;
}

static bool find_blocks(Le1Space *space, GError **error) {
    bool used[LE1_AXIS_COUNT][MAX_VALUES] = {0};
    Le1Machine machine = le1_machine_scalar();
    for (uint32_t i = 0; i < space->values[LE1_AXIS_CONTEXTS]->len; i++) {
        le1_space_choose(space, LE1_AXIS_CONTEXTS, i, &machine);
        for (uint32_t j = 0; j < space->values[LE1_AXIS_WIDTH]->len; j++) {
            le1_space_choose(space, LE1_AXIS_WIDTH, j, &machine);
            Block block = count_block(space, machine);
            if (block.after[LE1_AXIS_WIDTH] == 0)
                continue;
            g_array_append_val(space->blocks, block);
            space->count += block.after[LE1_AXIS_WIDTH];
            mark_used(space, &machine, used);
        }
    }
    return check_used(space, used, error);
}

Le1Space *le1_space_new(const char *const lists[LE1_AXIS_COUNT], GError **error) {
    g_autoptr(Le1Space) space = g_new0(Le1Space, 1);
    space->blocks = g_array_new(false, false, sizeof(Block));
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        space->named[axis] = lists[axis];
        space->values[axis] = g_array_new(false, false, sizeof(Le1Machine));
        const char *list = lists[axis] ? lists[axis] : le1_axes[axis].thesis;
        if (!parse_list(space->values[axis], axis, list, error))
            return NULL;
    }
    return find_blocks(space, error) ? g_steal_pointer(&space) : NULL;
}

Le1Space *le1_space_thesis(void) {
    return le1_space_new((const char *[LE1_AXIS_COUNT]){0}, NULL);
}

void le1_space_free(Le1Space *space) {
    if (!space)
        return;
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        g_clear_pointer(&space->values[axis], g_array_unref);
    g_array_unref(space->blocks);
    g_free(space);
}

uint64_t le1_space_count(const Le1Space *space) {
    return space->count;
}

static const Block *block_of(const Le1Space *space, uint64_t index) {
    const Block *blocks = (const Block *)space->blocks->data;
    guint low = 0, high = space->blocks->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        *(blocks[middle].start <= index ? &low : &high) = middle;
    }
    return &blocks[low];
}

Le1Machine le1_space_machine(const Le1Space *space, uint64_t index) {
    g_assert(index < space->count);
    const Block *block = block_of(space, index);
    Le1Machine machine = {.contexts = block->contexts, .width = block->width};
    index -= block->start;
    for (Le1Axis axis = LE1_AXIS_WIDTH + 1; axis < LE1_AXIS_COUNT; axis++) {
        for (uint32_t i = 0;; i++) {
            if (!choose_if_admitted(space, axis, i, &machine))
                continue;
            uint64_t each = completions(space, block, &machine, axis);
            if (index < each)
                break;
            index -= each;
        }
    }
    return machine;
}

bool le1_space_contains(const Le1Space *space, const Le1Machine *machine) {
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        if (!has_value(space->values[axis], machine, axis) || !admits(space, machine, axis))
            return false;
    return true;
}

uint32_t le1_space_value_count(const Le1Space *space, Le1Axis axis) {
    return space->values[axis]->len;
}

void le1_space_choose(const Le1Space *space, Le1Axis axis, uint32_t value_index,
                      Le1Machine *machine) {
    g_assert(value_index < space->values[axis]->len);
    copy_axis(machine, &g_array_index(space->values[axis], Le1Machine, value_index), axis);
}
