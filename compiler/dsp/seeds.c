// Where packing starts: the narrow terms of a sum, narrow stores to adjacent places, and narrow
// values that a loop carries.
#include "compiler/dsp/packer.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"

// A value, which is put among its like by `key`.
typedef struct {
    IrValue *value, *key;
} Candidate;

typedef LIST(Candidate) Candidates;
typedef LIST(Lanes) Groups;

static int by_key(const void *left, const void *right, void *packer) {
    return pack_order(packer, ((const Candidate *)left)->key, ((const Candidate *)right)->key);
}

// Makes groups of `count` candidates of one shape, and adds those left over to `rest`.
static Groups group(Packer *packer, Candidates all, uint32_t count, IrValues *rest) {
    Groups groups = {0};
    g_qsort_with_data(all.items, (gint)all.count, sizeof(Candidate), by_key, packer);
    for (uint32_t i = 0; i < all.count;) {
        if (i + count > all.count || packer->notes[all.items[i].key->id].shape !=
                                         packer->notes[all.items[i + count - 1].key->id].shape) {
            LIST_ADD(packer->arena, *rest, all.items[i++].value);
            continue;
        }
        Lanes lanes = {0};
        for (uint32_t k = 0; k < count; k++)
            lanes.values[k] = all.items[i++].value;
        LIST_ADD(packer->arena, groups, lanes);
    }
    return groups;
}

static bool is_short_product(const Packer *packer, const IrValue *value) {
    return value->op == IR_MUL && facts_fit(&packer->facts, value->args[0], 16, true) &&
           facts_fit(&packer->facts, value->args[1], 16, true);
}

static IrValue *sum_of_bytes(Packer *packer, IrCursor *at, Lanes terms) {
    IrValue *bytes = pack_lanes(packer, terms);
    return bytes->op == LE1_VABDUB ? ir_binary(at, LE1_VSADB, bytes->args[0], bytes->args[1])
                                   : ir_with_number(at, LE1_VSADB, bytes, 0);
}

static IrValue *sum_of_products(Packer *packer, IrCursor *at, Lanes products) {
    Lanes factors[2] = {0};
    EACH_LANE (i, &products) {
        IrValue **args = products.values[i]->args;
        bool exchanges = pack_order(packer, args[0], args[1]) > 0;
        factors[0].values[i] = args[exchanges];
        factors[1].values[i] = args[!exchanges];
    }
    IrValue *first = pack_lanes(packer, factors[0]);
    return ir_binary(at, LE1_VDOTH, first, pack_lanes(packer, factors[1]));
}

// Marks in `is_part` the additions that only this sum needs.
static void pack_sum(Packer *packer, IrValue *sum, bool *is_part) {
    Arena *arena = packer->arena;
    IrValues parts = {0}, rest = {0}, terms = {0};
    Candidates bytes = {0}, products = {0};
    LIST_ADD(arena, parts, sum);
    LIST_EACH (IrValue *, part, parts)
        IR_EACH_ARG (i, part) {
            IrValue *term = part->args[i];
            bool is_own = term->block == sum->block;
            if (is_own && term->op == LE1_ADD && packer->uses[term->id] == 1) {
                is_part[term->id] = true;
                LIST_ADD(arena, parts, term);
            } else if (is_own && is_short_product(packer, term)) {
                LIST_ADD(arena, products, {term, term});
            } else if (is_own && facts_fit(&packer->facts, term, 8, false)) {
                LIST_ADD(arena, bytes, {term, term});
            } else {
                LIST_ADD(arena, rest, term);
            }
        }
    IrCursor at = ir_before(sum);
    Groups fours = group(packer, bytes, 4, &rest), pairs = group(packer, products, 2, &rest);
    LIST_EACH (Lanes, four, fours)
        LIST_ADD(arena, terms, sum_of_bytes(packer, &at, four));
    LIST_EACH (Lanes, pair, pairs)
        LIST_ADD(arena, terms, sum_of_products(packer, &at, pair));
    if (!terms.count)
        return;
    LIST_EACH (IrValue *, term, rest)
        LIST_ADD(arena, terms, term);
    // As a balanced tree, which has the shortest path.
    for (uint32_t i = 0; i + 1 < terms.count; i += 2)
        LIST_ADD(arena, terms, ir_binary(&at, LE1_ADD, terms.items[i], terms.items[i + 1]));
    LIST_ADD(arena, packer->changes, {sum, terms.items[terms.count - 1]});
}

void seeds_of_sums(Packer *packer, IrBlock *block) {
    g_autofree bool *is_part = g_new0(bool, packer->old_count);
    for (IrValue *value = block->last; value; value = value->previous)
        if (value->op == LE1_ADD && value->id < packer->old_count && !is_part[value->id])
            pack_sum(packer, value, is_part);
}

// The last of the stores, if they fill adjacent lanes and all can wait for it; else NULL.
static IrValue *last_of_run(const Location *stores, uint32_t count) {
    const Location *last = stores;
    if (streams_is_aligned(stores) && stores->offset % 4)
        return NULL;
    for (uint32_t i = 1; i < count; i++) {
        if (!streams_together(stores, &stores[i]) || stores[i].access->op != stores->access->op ||
            stores[i].offset != stores->offset + (int32_t)(i * 4 / count))
            return NULL;
        if (stores[i].position > last->position)
            last = &stores[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        IrTouch touch = ir_touch(stores[i].access);
        for (const IrValue *later = stores[i].access; later != last->access;) {
            later = later->next;
            bool is_of_run = false;
            for (uint32_t k = 0; k < count; k++)
                is_of_run |= later == stores[k].access;
            IrTouch other = ir_touch(later);
            if (!is_of_run && ir_touches_conflict(&touch, &other))
                return NULL;
        }
    }
    return last->access;
}

// Lane `index` of `word`, with anything above it.
static IrValue *shifted_down(IrCursor *at, IrValue *word, uint32_t index, uint32_t bits) {
    return index ? ir_with_number(at, LE1_SHRU, word, index * bits) : word;
}

// Stores exactly the same bytes: as one word if that is aligned, else still one lane at a time.
static void pack_stores(Packer *packer, const Location *stores, uint32_t count, IrValue *last) {
    Lanes data = {0};
    IrAccess joined = last->access;
    for (uint32_t i = 0; i < count; i++) {
        data.values[i] = stores[i].access->args[1];
        streams_join_access(&joined, &stores[i].access->access);
        LIST_ADD(packer->arena, packer->changes, {stores[i].access});
    }
    IrValue *word = pack_lanes(packer, data);
    IrCursor at = ir_before(last);
    if (streams_is_aligned(stores)) {
        IrValue *address = ir_with_number(&at, LE1_ADD, stores->root, stores->offset);
        IrValue *store = ir_binary(&at, LE1_STW, address, word);
        store->access = joined;
        LIST_ADD(packer->arena, packer->stores, store);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        IrValue *lane = shifted_down(&at, word, i, 32 / count);
        IrValue *store = ir_copy(&at, stores[i].access);
        store->args[1] = lane;
        LIST_ADD(packer->arena, packer->stores, store);
    }
}

void seeds_of_stores(Packer *packer, IrBlock *block) {
    Locations stores = {0};
    Location location;
    IR_EACH_VALUE (value, block)
        if (ir_is_store(value) && streams_locate(packer, value, &location))
            LIST_ADD(packer->arena, stores, location);
    streams_sort(&stores);
    // Runs are found before any is packed, since new accesses conflict with more than the old.
    IrValue **lasts = ARENA_NEW(packer->arena, IrValue *, stores.count + 1);
    for (uint32_t i = 0, count; i < stores.count; i += lasts[i] ? count : 1) {
        count = 4 / le1_access_bytes(stores.items[i].access->op);
        lasts[i] = i + count <= stores.count ? last_of_run(&stores.items[i], count) : NULL;
    }
    for (uint32_t i = 0; i < stores.count; i++)
        if (lasts[i])
            pack_stores(packer, &stores.items[i], 4 / le1_access_bytes(lasts[i]->op), lasts[i]);
}

static bool is_narrow(const Facts *facts, const IrValue *value, uint32_t bits) {
    return facts->bits_read[value->id] <= bits || facts_fit(facts, value, bits, false) ||
           facts_fit(facts, value, bits, true);
}

// A value that a loop keeps in a lane.
typedef struct {
    IrValue *word;
    uint32_t index, bits;
} Kept;

static IrValue *extract(const Packer *packer, IrCursor *at, const IrValue *value, Kept kept) {
    IrValue *lane = shifted_down(at, kept.word, kept.index, kept.bits);
    if (facts_fit(&packer->facts, value, kept.bits, true))
        return ir_unary(at, kept.bits == 8 ? LE1_SXTB : LE1_SXTH, lane);
    return ir_with_number(at, LE1_AND, lane, low_mask(kept.bits));
}

// What follows the loop takes its results from their packs, so that their old code can go.
static void extract_results(Packer *packer, const IrLoop *loop, const Kept *kept) {
    IR_EACH_BLOCK (block, packer->function)
        IR_EACH_VALUE (user, block)
            for (uint32_t i = 0; i < user->count && user->id < packer->old_count; i++) {
                IrValue *old = user->args[i];
                if (!kept[old->id].word || flow_in_loop(block, loop))
                    continue;
                IrCursor at =
                    ir_before(user->op == IR_PHI ? block->predecessors.items[i]->last : user);
                IrValue *lane = extract(packer, &at, old, kept[old->id]);
                LIST_ADD(packer->arena, packer->changes, {old, lane, &user->args[i]});
            }
}

static void keep_in_pack(Packer *packer, const IrLoop *loop, Lanes lanes, Kept *kept) {
    EACH_LANE (i, &lanes) {
        const IrValue *value = lanes.values[i];
        // The pack follows the last lane, so another lane's user is sure to have it only then.
        if (value->block != lanes.values[0]->block || !flow_in_loop(value->block, loop) ||
            !is_narrow(&packer->facts, value, lane_bits(&lanes)))
            return;
    }
    IrValue *word = pack_lanes(packer, lanes);
    EACH_LANE (i, &lanes)
        kept[lanes.values[i]->id] = (Kept){word, i, lane_bits(&lanes)};
}

void seeds_of_phis(Packer *packer, IrBlock *block) {
    if (!flow_is_header(block) || block->predecessors.count != 2)
        return;
    uint32_t latch = flow_in_loop(block->predecessors.items[1], block->loop);
    g_autofree Kept *kept = g_new0(Kept, packer->old_count);
    IrValues left = {0};
    IR_EACH_PHI (phi, block)
        if (phi->args[latch]->block)
            LIST_ADD(packer->arena, left, phi);
    for (uint32_t bits = 8; bits <= 16; bits += 8) {
        Candidates narrow = {0};
        IrValues phis = left;
        left = (IrValues){0};
        LIST_EACH (IrValue *, phi, phis)
            if (is_narrow(&packer->facts, phi, bits))
                LIST_ADD(packer->arena, narrow, {phi, phi->args[latch]});
            else
                LIST_ADD(packer->arena, left, phi);
        Groups groups = group(packer, narrow, 32 / bits, &left);
        LIST_EACH (Lanes, lanes, groups) {
            keep_in_pack(packer, block->loop, lanes, kept);
            keep_in_pack(packer, block->loop, lanes_arguments(&lanes, latch), kept);
        }
    }
    if (g_hash_table_size(packer->packs))
        extract_results(packer, block->loop, kept);
}
