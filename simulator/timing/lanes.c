// Eight timers at once, one in each lane of AVX2's vectors.
//
// Each step takes one event in every lane. Keys shrink to 32 bits by counting cycles from a base
// that moves on; the sorted keys are eight vectors, so that sorting needs only minima and maxima.
// A bank's state is one byte, its *backlog*: the cycles from now until it is free.
#include "simulator/timing/timer.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { TIME_SHIFT = 3 + LE1_TRAY_BITS, PLACE_MASK = (1 << TIME_SHIFT) - 1 };
#define NO_KEY UINT32_MAX
// A first key from here on moves the base. No delay can then carry a key past 32 bits.
#define FAR_KEY (UINT32_C(1) << 31)

typedef struct {
    _Alignas(32) uint32_t keys[LE1_LANE_CONTEXTS][LE1_LANES];
    uint8_t backlogs[2][LE1_LANES][4]; // banks 0 to 3, and 4 to 7
    uint32_t now[LE1_LANES];           // of the last event
    uint32_t bank_masks[LE1_LANES];    // for both of an event's banks
    uint32_t hidden[LE1_LANES], conflicts[LE1_LANES];
    const Le1Event *trays[LE1_LANES];
    uint64_t bases[LE1_LANES];
    Le1Timer *timers[LE1_LANES]; // NULL in a lane that idles
    uint32_t busy;
} Lanes;

// What idle lanes chew on.
static const Le1Event idle_tray[LE1_TRAY_EVENTS];

static void idle(Lanes *lanes, uint32_t lane) {
    lanes->timers[lane] = NULL;
    lanes->trays[lane] = idle_tray;
    lanes->now[lane] = 0;
    for (uint32_t i = 0; i < LE1_LANE_CONTEXTS; i++)
        lanes->keys[i][lane] = i == 0 ? 0 : NO_KEY;
}

static void enter(Lanes *lanes, uint32_t lane, Le1Timer *timer) {
    uint64_t base = timer->keys[0] >> LE1_KEY_TIME_SHIFT;
    for (uint32_t i = 0; i < timer->running; i++)
        lanes->keys[i][lane] = ((timer->keys[i] >> LE1_KEY_TIME_SHIFT) - base) << TIME_SHIFT |
                               (timer->keys[i] & PLACE_MASK);
    for (uint32_t bank = 0; bank < LE1_LANE_BANKS; bank++)
        lanes->backlogs[bank / 4][lane][bank % 4] = MAX(timer->free[bank], base) - base;
    lanes->bank_masks[lane] = ((timer->banks - 1) | LE1_NO_BANK) * 0x101;
    lanes->trays[lane] = timer->trays;
    lanes->bases[lane] = base;
    lanes->timers[lane] = timer;
    lanes->busy++;
}

static void leave(Lanes *lanes, uint32_t lane) {
    Le1Timer *timer = lanes->timers[lane];
    uint64_t base = lanes->bases[lane];
    for (uint32_t i = 0; i < LE1_LANE_CONTEXTS; i++) {
        uint32_t key = lanes->keys[i][lane];
        timer->keys[i] =
            key == NO_KEY ? LE1_NO_KEY
                          : (base + (key >> TIME_SHIFT)) << LE1_KEY_TIME_SHIFT | (key & PLACE_MASK);
    }
    for (uint32_t bank = 0; bank < LE1_LANE_BANKS; bank++)
        timer->free[bank] = base + lanes->now[lane] + lanes->backlogs[bank / 4][lane][bank % 4];
    lanes->busy--;
    idle(lanes, lane);
}

// Deals with a lane whose first key is far or at the end of its tray.
static void attend(Lanes *lanes, uint32_t lane) {
    Le1Timer *timer = lanes->timers[lane];
    if (!timer) {
        idle(lanes, lane);
        return;
    }
    timer->hidden[0] += lanes->hidden[lane];
    timer->conflicts[0] += lanes->conflicts[lane];
    lanes->hidden[lane] = lanes->conflicts[lane] = 0;
    uint32_t *first = &lanes->keys[0][lane];
    if (*first >= FAR_KEY) {
        for (uint32_t i = 0; i < timer->running; i++)
            lanes->keys[i][lane] -= lanes->now[lane] << TIME_SHIFT;
        lanes->bases[lane] += lanes->now[lane];
        lanes->now[lane] = 0;
        return;
    }
    uint32_t context = (*first & PLACE_MASK) >> LE1_TRAY_BITS;
    int place = le1_timer_fill(timer, context);
    if (place == LE1_TRAY_END) {
        timer->cycles[context] = lanes->bases[lane] + (*first >> TIME_SHIFT);
        timer->running--;
        for (uint32_t i = 0; i + 1 < LE1_LANE_CONTEXTS; i++)
            lanes->keys[i][lane] = lanes->keys[i + 1][lane];
        lanes->keys[LE1_LANE_CONTEXTS - 1][lane] = NO_KEY;
    } else if (place != LE1_FEED_PAUSE) {
        *first -= LE1_TRAY_END - place;
    }
    if (place == LE1_FEED_PAUSE || timer->running == 0)
        leave(lanes, lane);
}

#define AVX2 __attribute__((target("avx2")))
#define ALL(value) _mm256_set1_epi32(value)
#define LOAD(array) _mm256_load_si256((const __m256i *)(array))
#define STORE(array, vector) _mm256_store_si256((__m256i *)(array), vector)

// The events of two lanes, whose places are the halves of `places`.
AVX2 static inline __m128 fetch_two(const Le1Event *const *trays, uint64_t places) {
    __m128i low = _mm_loadl_epi64((const __m128i *)&trays[0][(uint32_t)places]);
    return _mm_loadh_pi(_mm_castsi128_ps(low), (const __m64 *)&trays[1][places >> 32]);
}

// Books a request with each lane's bank, given as eight times its number, and says how late it is.
// Shifts of 32 or more give zero, which serves for the other half's banks and for LE1_NO_BANK.
AVX2 static inline __m256i serve(__m256i backlogs[2], __m256i shift) {
    __m256i upper_shift = _mm256_xor_si256(shift, ALL(32));
    __m256i late = _mm256_or_si256(_mm256_srlv_epi32(backlogs[0], shift),
                                   _mm256_srlv_epi32(backlogs[1], upper_shift));
    backlogs[0] = _mm256_add_epi32(backlogs[0], _mm256_sllv_epi32(ALL(1), shift));
    backlogs[1] = _mm256_add_epi32(backlogs[1], _mm256_sllv_epi32(ALL(1), upper_shift));
    return _mm256_and_si256(late, ALL(0xff));
}

// Steps until some lanes need attention, and returns those as bits.
AVX2 static uint32_t take_events(Lanes *lanes) {
    __m256i keys[LE1_LANE_CONTEXTS];
    for (uint32_t i = 0; i < LE1_LANE_CONTEXTS; i++)
        keys[i] = LOAD(lanes->keys[i]);
    __m256i backlogs[2] = {LOAD(lanes->backlogs[0]), LOAD(lanes->backlogs[1])};
    const __m256i spread_low_byte =
        _mm256_broadcastsi128_si256(_mm_setr_epi32(0, 0x04040404, 0x08080808, 0x0c0c0c0c));
    uint32_t stopped;
    for (;;) {
        __m256i at_end =
            _mm256_cmpeq_epi32(_mm256_and_si256(keys[0], ALL(LE1_TRAY_END)), ALL(LE1_TRAY_END));
        stopped = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_or_si256(at_end, keys[0])));
        if (stopped)
            break;

        // Plain loads are quicker than AVX2's gathers.
        __m256i places = _mm256_and_si256(keys[0], ALL(PLACE_MASK));
        __m256 even =
            _mm256_setr_m128(fetch_two(lanes->trays, _mm256_extract_epi64(places, 0)),
                             fetch_two(lanes->trays + 4, _mm256_extract_epi64(places, 2)));
        __m256 odd = _mm256_setr_m128(fetch_two(lanes->trays + 2, _mm256_extract_epi64(places, 1)),
                                      fetch_two(lanes->trays + 6, _mm256_extract_epi64(places, 3)));
        __m256i front = _mm256_castps_si256(_mm256_shuffle_ps(even, odd, 0x88)); // banks, hidden
        __m256i back = _mm256_castps_si256(_mm256_shuffle_ps(even, odd, 0xdd));  // hold, delay

        __m256i now = _mm256_srli_epi32(keys[0], TIME_SHIFT);
        __m256i passed = _mm256_min_epu32(_mm256_sub_epi32(now, LOAD(lanes->now)), ALL(0xff));
        passed = _mm256_shuffle_epi8(passed, spread_low_byte);
        STORE(lanes->now, now);
        backlogs[0] = _mm256_subs_epu8(backlogs[0], passed);
        backlogs[1] = _mm256_subs_epu8(backlogs[1], passed);

        __m256i banks = _mm256_and_si256(front, LOAD(lanes->bank_masks));
        __m256i first = serve(backlogs, _mm256_slli_epi32(_mm256_and_si256(banks, ALL(0xff)), 3));
        __m256i second = serve(backlogs, _mm256_slli_epi32(_mm256_srli_epi32(banks, 8), 3));
        STORE(lanes->conflicts,
              _mm256_add_epi32(LOAD(lanes->conflicts), _mm256_add_epi32(first, second)));

        // A difference that saturates at zero takes `late` past the hold, and clears the delay.
        __m256i late = _mm256_max_epu32(first, second);
        __m256i on_time = _mm256_cmpeq_epi32(late, _mm256_setzero_si256());
        __m256i hidden = _mm256_srli_epi32(front, 16);
        __m256i wait = _mm256_add_epi32(
            _mm256_subs_epu16(late, back),
            _mm256_andnot_si256(on_time, _mm256_sub_epi32(ALL(LE1_WAIT_CYCLES), hidden)));
        STORE(lanes->hidden,
              _mm256_add_epi32(LOAD(lanes->hidden), _mm256_andnot_si256(on_time, hidden)));

        __m256i key = _mm256_add_epi32(_mm256_add_epi32(keys[0], ALL(1)),
                                       _mm256_slli_epi32(_mm256_srli_epi32(back, 16), TIME_SHIFT));
        key = _mm256_add_epi32(key, _mm256_slli_epi32(wait, TIME_SHIFT));
        keys[0] = _mm256_min_epu32(keys[1], key);
        for (uint32_t i = 1; i + 1 < LE1_LANE_CONTEXTS; i++)
            keys[i] = _mm256_min_epu32(keys[i + 1], _mm256_max_epu32(keys[i], key));
        keys[LE1_LANE_CONTEXTS - 1] = _mm256_max_epu32(keys[LE1_LANE_CONTEXTS - 1], key);
    }
    for (uint32_t i = 0; i < LE1_LANE_CONTEXTS; i++)
        STORE(lanes->keys[i], keys[i]);
    STORE(lanes->backlogs[0], backlogs[0]);
    STORE(lanes->backlogs[1], backlogs[1]);
    return stopped;
}

bool le1_lanes_run(Le1Timer *const *timers, uint32_t count) {
    if (!__builtin_cpu_supports("avx2"))
        return false;
    Lanes lanes = {0};
    for (uint32_t lane = 0; lane < LE1_LANES; lane++) {
        idle(&lanes, lane);
        if (lane < count && timers[lane]->running > 0)
            enter(&lanes, lane, timers[lane]);
    }
    while (lanes.busy > 0)
        for (uint32_t stopped = take_events(&lanes); stopped; stopped &= stopped - 1)
            attend(&lanes, __builtin_ctz(stopped));
    return true;
}

#else

bool le1_lanes_run(G_GNUC_UNUSED Le1Timer *const *timers, G_GNUC_UNUSED uint32_t count) {
    return false;
}

#endif
