// What the generated kernels need before them.
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    char c;
    long l;
    ushort h[3];
    uint u;
    uchar4 v;
    int i[4];
} Record;

constant short steps[8] = {3, -7, 200, -32768, 32767, 0, 1, -1};
constant char word[] = "explore";

#define ITEMS (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define ITEM                                                                                       \
    (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define GROUP                                                                                      \
    (get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)))

#define ROW (get_local_id(1) + get_local_size(1) * get_local_id(2))
#define IS_ITEM(n) (get_local_id(0) == (n) % get_local_size(0) && ROW == (n) / get_local_size(0))
#define OWNED(item, array, otherwise) (lid == (item) ? array[item] : (otherwise))

// The work-item's element of an array of chars or of shorts, beside its neighbours'.
#define GROUPS (get_num_groups(0) * get_num_groups(1) * get_num_groups(2))
#define STRIP(T) ((global T *)(board + (sizeof(T) * GROUPS - GROUP) * ITEMS))[GROUP * ITEMS + lid]

// Unlike an assignment, it loses nothing of a wrong value.
#define MIX(place, x) place = (uint)place * 5 + (x)

#define TOSS(counter) ((counter >>= 1) & 1)
#define AGAIN(counter, label) if (TOSS(counter)) goto again##label
#define DONE(counter, label) goto done##label

typedef struct {
    uint *words, count;
} Span;

__attribute__((noinline)) uint exchange(Span span, uint x) {
    uint last = span.words[span.count - 1];
    span.words[0] = x;
    return last;
}

__attribute__((noinline)) global uint *either(global uint *p, global uint *q, uint x) {
    return x & 1 ? p : q;
}

__attribute__((noinline)) uint advance(global uint *word, uint x) {
    return MIX(*word, x);
}

#define PASS_AROUND(x, times)                                                                      \
    while (times--) {                                                                              \
        SYNC;                                                                                      \
        tile[lid] = x;                                                                             \
        SYNC;                                                                                      \
        x += tile[(lid + 1) % ITEMS];                                                              \
    }

#ifndef ONE_BY_ONE

#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FINISH return
#define ROW_BY_CALL row()
#define DIVIDE(x, operator, y) (x operator y)
#define TO_INTEGER(T, x) (T)(x)
#define MISALIGNMENT(variable) (((size_t)variable ^ hidden) % __alignof__(variable))
#define COPY(to, from)                                                                             \
    {                                                                                              \
        event_t copied = async_work_group_copy(to, from, ITEMS, 0);                                \
        wait_group_events(1, &copied);                                                             \
    }
#define DECLARE(x, y, z)
#define BEGIN
#define END(variables)
#define PASS(function, result, x, times) result = function(tile, x, times)
#define DEFINE_PASS(function, Tile)                                                                \
    uint function(local Tile *tile, uint x, uint times) {                                          \
        uint lid = ITEM;                                                                           \
        PASS_AROUND(x, times)                                                                      \
        return x;                                                                                  \
    }

__attribute__((noinline)) uint row(void) {
    return ROW;
}

#else

// PoCL 3.1 crashes on many barriers in branches. So there a group has one work-item, which plays
// all in turn, as coroutines: at a barrier it saves one's variables and restores the next one's.

// Where the specification leaves a result open, the macros give the one that we document.

#define SYNC SYNC_AT(__COUNTER__ + 1)
#define SYNC_AT(number)                                                                            \
    state = number;                                                                                \
    goto suspend;                                                                                  \
    case number:
#define FINISH goto finish
#define ROW_BY_CALL ROW
#define DIVIDE(x, operator, y) (x operator (y ? y : 1))
#define TO_INTEGER(T, x) convert_##T##_sat(x)
#define MISALIGNMENT(variable) 0
#define COPY(to, from) to[lid] = from[lid]

#define DECLARE(x, y, z)                                                                           \
    const uint sizes[] = {x, y, z};                                                                \
    char saved[x * y * z][4096];                                                                   \
    int states[x * y * z] = {0}, state = 0;                                                        \
    uint item = 0, passed, passes;                                                                 \
    start:;
#define BEGIN                                                                                      \
    resume:                                                                                        \
    switch (state) {                                                                               \
    case 0:
#define END(variables)                                                                             \
    }                                                                                              \
    finish:                                                                                        \
    state = -1;                                                                                    \
    suspend:                                                                                       \
    states[item] = state;                                                                          \
    for (int restores = 0; restores < 2; restores++) {                                             \
        item = (item + restores) % ITEMS;                                                          \
        char *at = saved[item];                                                                    \
        KEEP(t) KEEP(lid) KEEP(s) KEEP(hidden) KEEP(mine) KEEP(passed) KEEP(passes) KEEP(array)    \
        KEEP(mixed) KEEP(i0) KEEP(i1) KEEP(i2) KEEP(i3) KEEP(j0) KEEP(j1) KEEP(j2) KEEP(j3)        \
        variables                                                                                  \
    }                                                                                              \
    state = states[item];                                                                          \
    if (state == 0)                                                                                \
        goto start;                                                                                \
    if (state > 0)                                                                                 \
        goto resume;
#define KEEP(variable) at = keep(at, (char *)&variable, sizeof variable, restores);

#define DEFINE_PASS(function, Tile)
#define PASS(function, result, x, times)                                                           \
    passed = x;                                                                                    \
    passes = times;                                                                                \
    PASS_AROUND(passed, passes)                                                                    \
    result = passed

char *keep(char *at, char *variable, uint bytes, int restores) {
    __builtin_memcpy(restores ? variable : at, restores ? at : variable, bytes);
    return at + bytes;
}

size_t local_id_of(const uint *sizes, uint item, uint dimension) {
    for (uint d = 0; d < dimension; d++)
        item /= sizes[d];
    return dimension < 3 ? item % sizes[dimension] : 0;
}

#undef get_local_size
#undef get_local_id
#undef get_global_id
#define get_local_id(d) local_id_of(sizes, item, d)
#define get_local_size(d) sizes[d]
#define get_global_id(d)                                                                           \
    (get_group_id(d) * get_local_size(d) + get_global_offset(d) + get_local_id(d))

#endif
