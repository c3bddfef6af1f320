// Runs a block's steps as threaded code, with two handlers for each row of the operation table.
#include "machine/semantics.h"
#include "simulator/fast/block.h"

// With `op`, `form` and `variant` constant this folds to one handler. True means: leave the block.
G_ALWAYS_INLINE static inline bool perform(Le1Op op, Le1Form form, bool variant,
                                           const Le1Step *step, uint32_t *slots,
                                           uint32_t **addresses, void *dram,
                                           const Le1Block *block) {
    uint32_t a = slots[step->a], p = slots[step->p];
    bool loads = form == LE1_FORM_LOAD || form == LE1_FORM_LOAD_LINK;
    if (loads || form == LE1_FORM_STORE || form == LE1_FORM_STORE_LINK) {
        uint32_t bytes = le1_access_bytes(op), address = a + step->immediate;
        uint32_t offset = MIN(le1_host_offset(address, bytes), slots[le1_last_slot(bytes)]);
        *(*addresses)++ = address;
        if (!loads)
            le1_host_write(dram, offset, bytes, slots[step->b]);
        else if (variant && !le1_in_dram(address, bytes, slots[LE1_SLOT_LAST_BYTE] + 1))
            slots[step->d] = 0;
        else
            slots[step->d] = le1_evaluate(op, le1_host_read(dram, offset, bytes), 0, 0);
        return false;
    }
    if (form == LE1_FORM_BRANCH)
        return le1_evaluate(op, 0, 0, p);
    uint32_t b = variant ? step->immediate : slots[step->b];
    slots[step->d] = form == LE1_FORM_CUSTOM
                         ? le1_custom_evaluate(le1_customs_find(block->customs, op), a, b, p)
                         : le1_evaluate(op, a, b, p);
    if (form == LE1_FORM_CARRY)
        slots[step->q] = le1_evaluate_carry(op, a, b, p);
    return false;
}

__attribute__((flatten)) Le1Exit *le1_interpret(uint32_t *slots, uint32_t *addresses, void *dram,
                                                const Le1Block *block) {
    static const void *const handlers[] = {
#define X(name, ...) &&name##_0, &&name##_1,
        LE1_OPERATIONS(X)
#undef X
    };
    const Le1Step *step = block->steps;
    goto *handlers[2 * step->op + step->variant];

#define HANDLER(name, form, which)                                                                 \
    name##_##which : if (perform(LE1_##name, LE1_FORM_##form, which, step, slots, &addresses,      \
                                 dram, block)) return &block->exits[step->immediate];              \
    step++;                                                                                        \
    goto *handlers[2 * step->op + step->variant];
#define X(name, mnemonic, form, ...) HANDLER(name, form, 0) HANDLER(name, form, 1)
    LE1_OPERATIONS(X)
#undef X
#undef HANDLER
}
