// The one lock of all contexts, from loads and stores alone: Lamport's fast mutual exclusion.
//
// That can starve a context, and with exact timing it could do so for ever, say beside a kernel
// that spins on an atomic. So a gate comes first, which lets each context in turn go ahead.
#pragma once

#include "compiler/runtime/device.h"

// Contexts are named from 1 in `last` and `holder`.
typedef struct {
    uint last, holder, turn, unused;
    struct {
        uchar at_gate, competes;
    } contexts[(LE1_OVERRUNS_ADDRESS - LE1_LOCK_ADDRESS - 16) / 2];
} Lock;

#define LOCK ((volatile __global Lock *)LE1_LOCK_ADDRESS)

INLINE bool try_lock(uint self, uint contexts) {
    LOCK->contexts[self].competes = true;
    LOCK->last = self + 1;
    if (LOCK->holder) {
        LOCK->contexts[self].competes = false;
        return false;
    }
    LOCK->holder = self + 1;
    if (LOCK->last == self + 1)
        return true;
    LOCK->contexts[self].competes = false;
    for (uint other = 0; other < contexts; other++)
        while (LOCK->contexts[other].competes)
            ;
    return LOCK->holder == self + 1;
}

INLINE void lock(void) {
    uint self = __le1_context(), contexts = launch_word(LE1_LAUNCH_CONTEXTS);
    if (contexts > 1) {
        LOCK->contexts[self].at_gate = true;
        for (uint turn = LOCK->turn; turn != self && LOCK->contexts[turn].at_gate;)
            turn = LOCK->turn;
        while (!try_lock(self, contexts))
            while (LOCK->holder)
                ;
    }
    __le1_fence();
}

INLINE void unlock(void) {
    uint self = __le1_context(), contexts = launch_word(LE1_LAUNCH_CONTEXTS);
    __le1_fence();
    if (contexts > 1) {
        LOCK->contexts[self].at_gate = false;
        uint turn = LOCK->turn;
        if (!LOCK->contexts[turn].at_gate)
            LOCK->turn = turn + 1 == contexts ? 0 : turn + 1;
        LOCK->holder = 0;
        LOCK->contexts[self].competes = false;
    }
}
