// Scales the structural model to the measured chips.
//
// A measurement's "gap" is the logarithm of its figure over the structure's. A machine takes its
// gap from the measured core that is most like its own: between two measured counts of contexts by
// interpolation, and beyond them from the last, along the trend. So at one count of contexts all
// machines near that core share a gap, and only their structure tells them apart.
#include "machine/axes.h"
#include "machine/silicon/coefficients.h"

#include <math.h>
#include <string.h>

// The measurements that an estimate may use.
typedef struct {
    const Le1Measurement *all;
    unsigned count;
    const Le1Measurement *left_out; // or NULL
} Evidence;

typedef struct {
    double fmax, power;
    double doublings; // from the measurements
} Gaps;

static Evidence evidence_of(const Le1Technology *technology) {
    return (Evidence){(const Le1Measurement *)technology->measurements->data,
                      technology->measurements->len};
}

static bool same_core(const Le1Machine *a, const Le1Machine *b) {
    Le1Machine like = *a;
    like.contexts = b->contexts;
    return le1_same_chip(&like, b);
}

bool le1_same_chip(const Le1Machine *a, const Le1Machine *b) {
    Le1Machine like = *a;
    like.refill = b->refill;
    return memcmp(&like, b, sizeof like) == 0;
}

// Doublings along every axis but the contexts; other extensions count as one, as does 0 to 1.
static double core_distance(const Le1Machine *a, const Le1Machine *b) {
    double ratio = strcmp(a->ext, b->ext) == 0 ? 1 : 2;
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        if (axis == LE1_AXIS_CONTEXTS || !le1_axes[axis].letter)
            continue;
        double x = fmax(le1_axis_get(a, axis), 0.5), y = fmax(le1_axis_get(b, axis), 0.5);
        ratio *= x > y ? x / y : y / x;
    }
    return log2(ratio);
}

// Least squares. More contexts are never taken to bring a faster clock.
static Le1Trend fit_trend(Evidence evidence) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (const Le1Measurement *m = evidence.all; m < evidence.all + evidence.count; m++) {
        if (m == evidence.left_out)
            continue;
        double position = log(m->machine.contexts);
        n++;
        x += position;
        y += m->fmax_gap;
        xx += position * position;
        xy += position * m->fmax_gap;
    }
    double spread = xx - x * x / n;
    double slope = spread > 1e-9 ? MIN((xy - x * y / n) / spread, 0) : 0;
    return (Le1Trend){(y - slope * x) / n, slope};
}

static Gaps gaps_of(Evidence evidence, Le1Trend trend, const Le1Machine *machine) {
    const Le1Measurement *end = evidence.all + evidence.count, *nearest = NULL;
    double distance = INFINITY;
    for (const Le1Measurement *m = evidence.all; m < end; m++) {
        if (m == evidence.left_out || (nearest && same_core(&m->machine, &nearest->machine)))
            continue;
        double from_here = core_distance(machine, &m->machine);
        if (from_here < distance) {
            distance = from_here;
            nearest = m;
        }
    }

    const Le1Measurement *below = NULL, *above = NULL;
    for (const Le1Measurement *m = evidence.all; m < end; m++) {
        uint32_t contexts = m->machine.contexts;
        if (m == evidence.left_out || !same_core(&m->machine, &nearest->machine))
            continue;
        if (contexts <= machine->contexts && (!below || contexts > below->machine.contexts))
            below = m;
        if (contexts >= machine->contexts && (!above || contexts < above->machine.contexts))
            above = m;
    }

    const Le1Measurement *from = below ? below : above;
    double beyond = log((double)machine->contexts / from->machine.contexts);
    if (!below || !above || below == above)
        return (Gaps){from->fmax_gap + trend.slope * beyond, from->power_gap,
                      distance + fabs(beyond) / G_LN2};
    double part = beyond / log((double)above->machine.contexts / below->machine.contexts);
    return (Gaps){below->fmax_gap + part * (above->fmax_gap - below->fmax_gap),
                  below->power_gap + part * (above->power_gap - below->power_gap), distance};
}

static double structural_power_mw(const Le1Structure *structure, double mhz) {
    return structure->leakage_mw + structure->busy_pj * mhz / 1000;
}

// The worst miss when each measurement in turn is predicted from the others.
static double leave_one_out_error(Evidence evidence) {
    double worst = 0;
    for (unsigned i = 0; evidence.count > 1 && i < evidence.count; i++) {
        const Le1Measurement *m = evidence.left_out = &evidence.all[i];
        Gaps gaps = gaps_of(evidence, fit_trend(evidence), &m->machine);
        worst = MAX(worst, fabs(gaps.fmax - m->fmax_gap));
    }
    return worst;
}

void le1_calibrate(Le1Technology *technology) {
    const Le1Coefficients *k = &technology->coefficients;
    for (unsigned i = 0; i < technology->measurements->len; i++) {
        Le1Measurement *m = &g_array_index(technology->measurements, Le1Measurement, i);
        Le1Structure structure = le1_structure(k, &m->machine, (Le1Needs){0});
        m->fmax_gap = log(m->fmax_mhz * structure.path_ns);
        m->power_gap = log(m->power_mw / structural_power_mw(&structure, m->fmax_mhz));
    }
    technology->trend = fit_trend(evidence_of(technology));
    technology->error = fmax(leave_one_out_error(evidence_of(technology)), k->uncertainty_least);

    Le1Machine reference = le1_silicon_reference();
    technology->reference_um2 = le1_structure(k, &reference, (Le1Needs){0}).area_um2;
}

Le1Machine le1_silicon_reference(void) {
    Le1Machine machine = le1_machine_scalar();
    machine.width = machine.alus = 2;
    machine.banks = 4;
    return machine;
}

static const Le1Measurement *measurement_of(Evidence evidence, const Le1Machine *machine) {
    for (const Le1Measurement *m = evidence.all; m < evidence.all + evidence.count; m++)
        if (le1_same_chip(&m->machine, machine))
            return m;
    return NULL;
}

Le1Silicon le1_silicon_estimate(const Le1Technology *technology, const Le1Machine *machine,
                                Le1Needs needs) {
    const Le1Coefficients *k = &technology->coefficients;
    Le1Structure structure = le1_structure(k, machine, needs);
    Le1Trend trend = technology->trend;
    Gaps gaps = gaps_of(evidence_of(technology), trend, machine);
    double memory_doublings = structure.iram_doublings + structure.dram_doublings;
    double doubt =
        exp(technology->error + k->uncertainty_doubling * (gaps.doublings + memory_doublings));
    double scale = exp(gaps.power);

    Le1Silicon silicon = {
        .fmax_mhz = exp(gaps.fmax) / structure.path_ns,
        .fmax_trend_mhz =
            exp(trend.level + trend.slope * log(machine->contexts)) / structure.path_ns,
        .leakage_mw = scale * structure.leakage_mw,
        .area_rel = structure.area_um2 / technology->reference_um2,
        .contexts = machine->contexts,
        .idle_pj = scale * structure.idle_pj,
        .running_pj = scale * structure.running_pj,
        .bundle_pj = scale * structure.bundle_pj,
    };
    for (Le1Unit unit = 0; unit < LE1_UNIT_COUNT; unit++)
        silicon.operation_pj[unit] = scale * structure.operation_pj[unit];

    // Rounding must not let a neighbour with the same path seem faster than the chip itself.
    silicon.fmax_mhz = round(silicon.fmax_mhz * 1e6) / 1e6;
    silicon.power_mw = scale * structural_power_mw(&structure, silicon.fmax_mhz);
    const Le1Measurement *chip = measurement_of(evidence_of(technology), machine);
    if (chip && memory_doublings == 0) {
        silicon.measured = true;
        silicon.fmax_mhz = chip->fmax_mhz;
        silicon.power_mw = chip->power_mw;
        doubt = 1;
    }
    silicon.fmax_low_mhz = silicon.fmax_mhz / doubt;
    silicon.fmax_high_mhz = silicon.fmax_mhz * doubt;
    return silicon;
}

double le1_silicon_energy_uj(const Le1Silicon *silicon, const Le1Activity *activity) {
    double running = (double)activity->context_cycles, cycles = (double)activity->cycles;
    double picojoules = silicon->idle_pj * (silicon->contexts * cycles - running) +
                        silicon->running_pj * running + silicon->bundle_pj * activity->bundles;
    for (Le1Unit unit = 0; unit < LE1_UNIT_COUNT; unit++)
        picojoules += silicon->operation_pj[unit] * activity->operations[unit];
    return picojoules / 1e6 + silicon->leakage_mw * cycles / silicon->fmax_mhz / 1000;
}
