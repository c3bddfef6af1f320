#include "compiler/ir/touches.h"

// A touch joins one of the last few runs, if that has room and starts nearby.
enum { OPEN_RUNS = 8, LONGEST_RUN = 64, NEARBY = 1 << 16 };

typedef struct {
    IrTouch touch;
    uint32_t tag;
} Member;

typedef struct IrTouchRun {
    IrTouch span;
    LIST(Member) members;
} Run;

static bool same_access(const IrAccess *a, const IrAccess *b) {
    return a->space == b->space && a->is_volatile == b->is_volatile &&
           a->exclusive == b->exclusive && a->base == b->base && a->loop == b->loop &&
           a->item == b->item;
}

// Widens the run to take `touch`, if it may.
static bool widen(Run *run, const IrTouch *touch) {
    IrTouch *span = &run->span;
    int64_t distance = (int64_t)touch->offset - span->offset;
    if (span->root != touch->root || span->writes != touch->writes ||
        !same_access(&span->access, &touch->access) || run->members.count == LONGEST_RUN ||
        ABS(distance) > NEARBY)
        return false;
    span->bytes = MAX(span->bytes, distance + touch->bytes) - MIN(distance, 0);
    span->offset = MIN(span->offset, touch->offset);
    return true;
}

void ir_touches_add(Arena *arena, IrTouches *touches, const IrTouch *touch, uint32_t tag) {
    Run *run = NULL;
    for (uint32_t back = 1; !run && back <= MIN(touches->count, OPEN_RUNS); back++)
        if (widen(&touches->items[touches->count - back], touch))
            run = &touches->items[touches->count - back];
    if (!run) {
        LIST_ADD(arena, *touches, {*touch});
        run = &touches->items[touches->count - 1];
    }
    LIST_ADD(arena, run->members, {*touch, tag});
}

void ir_touches_find(Arena *arena, const IrTouches *touches, const IrTouch *touch, IrTags *found,
                     uint32_t most) {
    for (uint32_t i = 0; i < touches->count && found->count < most; i++) {
        const Run *run = &touches->items[i];
        if (!ir_touches_conflict(&run->span, touch))
            continue;
        for (uint32_t k = 0; k < run->members.count && found->count < most; k++)
            if (ir_touches_conflict(&run->members.items[k].touch, touch))
                LIST_ADD(arena, *found, run->members.items[k].tag);
    }
}
