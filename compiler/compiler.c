// The pipeline. A kernel is translated once; optimised once for each preset, register file and set
// of extensions, which gives a *variant*; and each core then needs only the back end.
#include "compiler/back/back.h"
#include "compiler/custom/custom.h"
#include "compiler/dsp/dsp.h"
#include "compiler/front/front.h"
#include "compiler/group/group.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"
#include "machine/abi.h"

#include <string.h>

// The measured chip's IRAM, which unrolling and inlining try not to outgrow.
enum { IRAM_WORDS = 4096, MAX_OBJECT_BYTES = 64 << 20 };

// How many operations they may make, from the most down; the first that fits is kept.
static const uint32_t rooms[] = {2400, 1700, 1000, 500};

static const struct {
    const char *name;
    bool unrolls, aligns, optimizes;
} presets[] = {
#define X(name, ...) {__VA_ARGS__},
    LE1_PRESETS(X)
#undef X
};

typedef struct {
    GroupOptions options;
    IrUnit *unit;
    uint64_t object_bytes;
} Variant;

struct Le1Kernel {
    IrUnit *unit;
    Le1Shape shape;
    GMutex lock;
    GArray *variants;
    Le1Program *program;
    GHashTable *customized; // the kernel again, by the extensions that change its translation
    Le1Customs *customs;    // of one of those
};

const char *le1_preset_name(Le1Preset preset) {
    return presets[preset].name;
}

bool le1_preset_parse(const char *name, Le1Preset *preset, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (Le1Preset i = 0; i < LE1_PRESET_COUNT; i++) {
        if (!g_ascii_strcasecmp(name, presets[i].name)) {
            *preset = i;
            return true;
        }
        g_string_append_printf(known, "%s%s", i ? ", " : "", presets[i].name);
    }
    return le1_fail(error, LE1_ERROR_INPUT, "unknown preset '%s'; the presets are %s", name,
                    known->str);
}

static void print(GString *passes, const char *name, const IrFunction *function) {
    if (passes) {
        g_string_append_printf(passes, "\n== after %s ==\n", name);
        ir_print(passes, function);
    }
}

// Every pass leaves something to fold, and something that no longer changes in its loop.
static void settle(IrFunction *function, const char *pass, GString *passes) {
    opt_simplify(function);
    opt_hoist(function);
    print(passes, pass, function);
}

#define RUN(pass, ...) (opt_##pass(function, ##__VA_ARGS__), settle(function, #pass, passes))

static void optimise(IrFunction *function, const GroupOptions *options, GString *passes) {
    settle(function, "loops", passes);
    RUN(expand_divisions);
    if (!options->cuts)
        return;
    RUN(convert_branches);
    RUN(regroup_addresses);
}

static void finish(IrFunction *function, const Le1Machine *core, GString *passes) {
    bool has_mac = le1_machine_runs(core, LE1_MACLL);
    if (le1_machine_runs(core, LE1_VPERM))
        RUN(pack);
    if (has_mac)
        RUN(saturate);
    RUN(choose_operations);
    if (has_mac)
        RUN(accumulate);
    opt_name_constants(function);
    opt_hoist(function);
    opt_simplify(function);
    flow_analyse(function);
    print(passes, "name_constants", function);
}

static Variant make_variant(const Le1Kernel *kernel, const GroupOptions *options, GString *passes) {
    Variant variant = {*options, ir_unit_copy(kernel->unit)};
    LIST_EACH (IrFunction *, function, variant.unit->functions)
        opt_replace_helpers(function, &options->core);
    group_build_loops(variant.unit, options);
    variant.object_bytes = group_place_objects(variant.unit);
    LIST_EACH (IrFunction *, function, variant.unit->functions)
        optimise(function, options, passes);
    if (options->cuts) {
        IrFunction *function = variant.unit->functions.items[0];
        RUN(inline, options->room + options->room / 4);
    }
    LIST_EACH (IrFunction *, function, variant.unit->functions)
        finish(function, &options->core, passes);
    // Callees leave the counters alone, since their callers may be using them.
    IrFunction *group = variant.unit->functions.items[0];
    opt_count_loops(group, options->counters);
    print(passes, "count_loops", group);
    return variant;
}

static Variant find_variant(Le1Kernel *kernel, const GroupOptions *options, GString *passes) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kernel->lock);
    for (uint32_t i = 0; !passes && i < kernel->variants->len; i++) {
        const GroupOptions *known = &g_array_index(kernel->variants, Variant, i).options;
        if (!memcmp(&known->core, &options->core, sizeof known->core) &&
            known->room == options->room && known->cuts == options->cuts &&
            known->counters == options->counters)
            return g_array_index(kernel->variants, Variant, i);
    }
    Variant variant = make_variant(kernel, options, passes);
    g_array_append_val(kernel->variants, variant);
    return variant;
}

static IrUnit *translate(const Le1Program *program, const char *name, const Le1Shape *shape,
                         FrontBarriers barriers, bool has_mac, GString *passes, GError **error) {
    IrUnit *unit = front_translate(program, name, shape, barriers, has_mac, passes, error);
    if (!unit)
        return NULL;
    uint32_t most_groups =
        LE1_MAX_LAUNCH_ITEMS / shape->local[0] / shape->local[1] / shape->local[2];
    IR_EACH_VALUE (value, unit->functions.items[0]->blocks.items[0])
        if (value->op == IR_PARAMETER)
            value->zeros = ~algebra_smear(most_groups - 1);
    LIST_EACH (IrFunction *, function, unit->functions) {
        opt_simplify(function);
        print(passes, "simplify", function);
    }
    return unit;
}

static Le1Kernel *prepare(const Le1Program *program, const char *name, const Le1Shape *shape,
                          bool has_mac, GString *passes, GError **error) {
    IrUnit *unit =
        translate(program, name, shape, FRONT_BARRIERS_AS_WRITTEN, has_mac, passes, error);
    if (unit && !group_has_uniform_barriers(unit->functions.items[0], shape)) {
        ir_unit_free(unit);
        unit = translate(program, name, shape, FRONT_BARRIERS_AS_STATES, has_mac, passes, error);
        g_assert(!unit || group_has_uniform_barriers(unit->functions.items[0], shape));
    }
    if (!unit)
        return NULL;
    flow_merge_blocks(unit->functions.items[0]);
    flow_analyse(unit->functions.items[0]);
    Le1Kernel *kernel = g_new0(Le1Kernel, 1);
    *kernel = (Le1Kernel){unit, *shape, .variants = g_array_new(false, false, sizeof(Variant))};
    kernel->program = le1_program_ref((Le1Program *)program);
    kernel->customized =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)le1_kernel_free);
    g_mutex_init(&kernel->lock);
    return kernel;
}

Le1Kernel *le1_kernel_prepare(const Le1Program *program, const char *name, const Le1Shape *shape,
                              GString *passes, GError **error) {
    return prepare(program, name, shape, false, passes, error);
}

void le1_kernel_free(Le1Kernel *kernel) {
    for (uint32_t i = 0; i < kernel->variants->len; i++)
        ir_unit_free(g_array_index(kernel->variants, Variant, i).unit);
    g_array_unref(kernel->variants);
    g_hash_table_unref(kernel->customized);
    le1_customs_unref(kernel->customs);
    le1_program_unref(kernel->program);
    g_mutex_clear(&kernel->lock);
    ir_unit_free(kernel->unit);
    g_free(kernel);
}

static Le1Image *generate_with(Le1Kernel *kernel, const BackOptions *back, uint32_t room,
                               uint32_t counters, GString *passes, GError **error) {
    GroupOptions options = {kernel->shape,
                            {.regs = back->core.regs, .clusters = back->core.clusters},
                            room,
                            back->optimizes,
                            counters};
    memcpy(options.core.ext, back->core.ext, sizeof options.core.ext);
    Variant variant = find_variant(kernel, &options, passes);
    const IrUnit *unit = variant.unit;
    if (variant.object_bytes > MAX_OBJECT_BYTES) {
        le1_fail(error, LE1_ERROR_LIMIT,
                 "kernel %s needs %" G_GUINT64_FORMAT " MiB of local and private memory for a "
                 "group; the limit is %d MiB",
                 unit->functions.items[0]->name, variant.object_bytes >> 20,
                 MAX_OBJECT_BYTES >> 20);
        return NULL;
    }
    Le1Image *image = back_generate(unit, back, passes, error);
    if (!image)
        return NULL;
    image->kernel = g_strdup(unit->functions.items[0]->name);
    image->object_bytes = variant.object_bytes;
    image->constants = unit->constants ? g_bytes_ref(unit->constants) : g_bytes_new(NULL, 0);
    image->customs = le1_customs_ref(kernel->customs);
    image->prints = unit->prints;
    image->synchronizes = unit->synchronizes;
    return image;
}

// Whether a hardware loop's syllable reaches its end shows only once the code is packed.
static Le1Image *generate(Le1Kernel *kernel, const BackOptions *back, uint32_t room,
                          GString *passes, GError **error) {
    Le1Image *image = le1_machine_runs(&back->core, LE1_LOOP0)
                          ? generate_with(kernel, back, room, LE1_LOOP_COUNTERS, passes, NULL)
                          : NULL;
    return image ? image : generate_with(kernel, back, room, 0, passes, error);
}

static uint32_t size_of(const IrUnit *unit) {
    uint32_t size = 0;
    LIST_EACH (IrFunction *, function, unit->functions)
        size += ir_size(function);
    return size;
}

// The kernel translated again, if the machine has custom operations or a `mac` that it can use.
static Le1Kernel *customize(Le1Kernel *kernel, const Le1Machine *machine, GString *passes,
                            GError **error) {
    const char *names = strstr(machine->ext, LE1_CUSTOM_PREFIX);
    bool has_mac = kernel->unit->has_wide_arithmetic && le1_machine_runs(machine, LE1_MACW);
    if (!names && !has_mac)
        return kernel;
    g_autofree char *key = g_strconcat(has_mac ? "mac+" : "", names, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kernel->lock);
    Le1Kernel *own = g_hash_table_lookup(kernel->customized, key);
    if (own)
        return own;
    g_autoptr(Le1Customs) customs = NULL;
    g_autoptr(Le1Program) program =
        le1_program_customize(kernel->program, machine, &customs, error);
    const char *name = kernel->unit->functions.items[0]->name;
    own = program ? prepare(program, name, &kernel->shape, has_mac, passes, error) : NULL;
    if (own) {
        own->customs = g_steal_pointer(&customs);
        g_hash_table_insert(kernel->customized, g_steal_pointer(&key), own);
    }
    return own;
}

Le1Image *le1_kernel_generate(Le1Kernel *kernel, const Le1Machine *machine, Le1Preset preset,
                              GString *passes, GError **error) {
    kernel = customize(kernel, machine, passes, error);
    if (!kernel)
        return NULL;
    BackOptions back = {le1_machine_core(machine), presets[preset].aligns,
                        presets[preset].optimizes,
                        presets[preset].optimizes || front_is_checked(kernel->program)};
    // Padding grows with the width, so wider cores than the thesis's are allowed more.
    uint32_t fitting = IRAM_WORDS * MAX(1, machine->width / 4);
    bool unrolls = presets[preset].unrolls, may_fit = size_of(kernel->unit) < IRAM_WORDS / 2;
    g_autoptr(Le1Image) image = generate(kernel, &back, unrolls ? rooms[0] : 0, passes, error);
    for (uint32_t i = 1;
         i < G_N_ELEMENTS(rooms) && unrolls && may_fit && image && image->word_count > fitting;
         i++) {
        le1_image_free(image);
        image = generate(kernel, &back, rooms[i], passes, error);
    }
    if (!image ||
        !le1_check_schedule(image->words, image->word_count, &back.core, image->customs, error))
        return NULL;
    return g_steal_pointer(&image);
}
