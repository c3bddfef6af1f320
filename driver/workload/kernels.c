#include "driver/workload/kernels.h"

#include "driver/workload/hash.h"

struct Le1KernelCache {
    GMutex lock;
    GHashTable *kernels; // a set of Le1CachedKernel
    unsigned limit;
    bool checks;
};

struct Le1CachedKernel {
    Le1Program *program;
    const Le1KernelInfo *info;
    Le1Shape shape;
    bool is_checked;
    GMutex lock; // for the rest
    Le1Kernel *prepared;
    GError *error;
    GHashTable *images; // a set of ImageSlot
};

typedef struct {
    Le1Machine core;
    Le1Preset preset;
    GMutex lock; // for the rest
    Le1Compiled compiled;
    GError *error;
} ImageSlot;

static guint hash_slot(const void *key) {
    const ImageSlot *slot = key;
    return le1_hash(slot->preset, &slot->core, sizeof slot->core);
}

static gboolean slots_equal(const void *left, const void *right) {
    const ImageSlot *a = left, *b = right;
    return a->preset == b->preset && memcmp(&a->core, &b->core, sizeof a->core) == 0;
}

static void free_slot(void *data) {
    ImageSlot *slot = data;
    g_clear_pointer(&slot->compiled.image, le1_image_free);
    g_clear_error(&slot->error);
    g_mutex_clear(&slot->lock);
    g_free(slot);
}

static guint hash_kernel(const void *key) {
    const Le1CachedKernel *kernel = key;
    return le1_hash((uintptr_t)kernel->info, &kernel->shape, sizeof kernel->shape);
}

static gboolean kernels_equal(const void *left, const void *right) {
    const Le1CachedKernel *a = left, *b = right;
    return a->info == b->info && memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

static void clear_kernel(void *data) {
    Le1CachedKernel *kernel = data;
    g_hash_table_unref(kernel->images);
    g_clear_pointer(&kernel->prepared, le1_kernel_free);
    g_clear_error(&kernel->error);
    g_mutex_clear(&kernel->lock);
    le1_program_unref(kernel->program);
}

void le1_cached_kernel_release(Le1CachedKernel *kernel) {
    g_atomic_rc_box_release_full(kernel, clear_kernel);
}

Le1KernelCache *le1_kernel_cache_new(unsigned limit, bool checks) {
    Le1KernelCache *cache = g_new0(Le1KernelCache, 1);
    g_mutex_init(&cache->lock);
    cache->limit = limit;
    cache->checks = checks;
    cache->kernels = g_hash_table_new_full(hash_kernel, kernels_equal,
                                           (GDestroyNotify)le1_cached_kernel_release, NULL);
    return cache;
}

void le1_kernel_cache_free(Le1KernelCache *cache) {
    g_hash_table_unref(cache->kernels);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

Le1CachedKernel *le1_kernel_cache_get(Le1KernelCache *cache, Le1Program *program,
                                      const Le1KernelInfo *kernel, const Le1Shape *shape) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Le1CachedKernel key = {
        .program = program, .info = kernel, .shape = *shape, .is_checked = cache->checks};
    Le1CachedKernel *found = g_hash_table_lookup(cache->kernels, &key);
    if (!found) {
        if (g_hash_table_size(cache->kernels) >= cache->limit)
            g_hash_table_remove_all(cache->kernels);
        found = g_atomic_rc_box_dup(sizeof key, &key);
        le1_program_ref(program);
        g_mutex_init(&found->lock);
        found->images = g_hash_table_new_full(hash_slot, slots_equal, free_slot, NULL);
        g_hash_table_add(cache->kernels, found);
    }
    return g_atomic_rc_box_acquire(found);
}

Le1Program *le1_cached_kernel_program(const Le1CachedKernel *kernel) {
    return kernel->program;
}

static uint64_t hash_code(const Le1Image *image, uint32_t width) {
    const uint32_t facts[] = {width,         image->group_entry,  image->frame_bytes,
                              image->prints, image->synchronizes, image->object_bytes};
    uint64_t hash = le1_hash(0, facts, sizeof facts);
    if (image->constants)
        hash = le1_hash(hash, g_bytes_get_data(image->constants, NULL),
                        g_bytes_get_size(image->constants));
    g_autoptr(GBytes) customs = image->customs ? le1_customs_to_bytes(image->customs) : NULL;
    if (customs)
        hash = le1_hash(hash, g_bytes_get_data(customs, NULL), g_bytes_get_size(customs));
    return le1_hash(hash, image->words, image->word_count * sizeof *image->words);
}

static void prepare(Le1CachedKernel *kernel) {
    g_autoptr(Le1Program) program = kernel->is_checked
                                        ? le1_program_checked(kernel->program, &kernel->error)
                                        : le1_program_ref(kernel->program);
    if (program)
        kernel->prepared =
            le1_kernel_prepare(program, kernel->info->name, &kernel->shape, NULL, &kernel->error);
}

// Prepares the kernel on first use. NULL if that failed.
static ImageSlot *find_slot(Le1CachedKernel *kernel, const ImageSlot *key) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kernel->lock);
    if (!kernel->prepared && !kernel->error)
        prepare(kernel);
    if (!kernel->prepared)
        return NULL;
    ImageSlot *slot = g_hash_table_lookup(kernel->images, key);
    if (!slot) {
        slot = g_memdup2(key, sizeof *key);
        g_mutex_init(&slot->lock);
        g_hash_table_add(kernel->images, slot);
    }
    return slot;
}

const Le1Compiled *le1_cached_kernel_compile(Le1CachedKernel *kernel, const Le1Machine *machine,
                                             Le1Preset preset, GError **error) {
    ImageSlot key = {.core = le1_machine_core(machine), .preset = preset};
    ImageSlot *slot = find_slot(kernel, &key);
    if (!slot) {
        g_propagate_error(error, g_error_copy(kernel->error));
        return NULL;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot->lock);
    if (!slot->compiled.image && !slot->error) {
        Le1Image *image =
            le1_kernel_generate(kernel->prepared, &key.core, preset, NULL, &slot->error);
        if (image)
            slot->compiled =
                (Le1Compiled){image, le1_machine_core(machine), hash_code(image, machine->width)};
    }
    if (slot->compiled.image)
        return &slot->compiled;
    g_propagate_error(error, g_error_copy(slot->error));
    return NULL;
}
