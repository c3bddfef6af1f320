// A Gaussian process. An error is the sum of a part that the core decides (how well the compiler
// fills it), a part that the contexts and banks decide (how requests collide) and a part that needs
// both. Each point keeps its row of the Cholesky factor, so a lesson costs it one dot product.
#include "dse/search/learner.h"

#include <math.h>

// Time and memory grow with the lessons; later ones would teach little.
enum { MAX_LESSONS = 384 };

// Variances of the logarithm of cycles.
static const double overall = 0.1, of_core = 0.04, of_system = 0.02, of_both = 0.02, noise = 1e-4;

struct Le1Learner {
    unsigned outputs, count;
    const Le1Point *lessons[MAX_LESSONS];
    double spreads[MAX_LESSONS]; // the deviation that each had before it was taught
    float *surprises;            // [output][lesson], in those deviations
};

// Features are scaled so that a distance of 1 leaves 1/e of the correlation.
Le1Point le1_point_new(const Le1Machine *machine, double alone, double bank_load) {
    const float per_doubling = 0.15f, per_extension = 1;
    Le1Point point = {.system = {0.2f * log2f(machine->contexts), 0.2f * log2f(machine->banks),
                                 0.3f * log2f(fmaxf(bank_load, 0.03f))},
                      .variance = overall + of_core + of_system + of_both};
    Le1Machine core = le1_machine_core(machine);
    float *feature = point.core;
    *feature++ = 0.6f * log2f(alone);
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        if (le1_axes[axis].letter && axis != LE1_AXIS_CONTEXTS && axis != LE1_AXIS_BANKS)
            *feature++ = per_doubling * log2f(le1_axis_get(&core, axis));
#define X(NAME, name) *feature++ = per_extension * le1_machine_has(machine, name);
    LE1_EXTENSIONS(X)
#undef X
    const char *custom = strstr(machine->ext, "op:");
    *feature++ = custom ? per_extension * (1 + g_str_hash(custom) % 8) : 0;
    g_assert(feature <= point.core + LE1_CORE_FEATURES);
    return point;
}

static float likeness(const float *a, const float *b, unsigned count) {
    float distance = 0;
    for (unsigned i = 0; i < count; i++)
        distance += fabsf(a[i] - b[i]);
    return expf(-distance);
}

static double covariance(const Le1Point *a, const Le1Point *b) {
    double core = likeness(a->core, b->core, LE1_CORE_FEATURES);
    double system = likeness(a->system, b->system, LE1_SYSTEM_FEATURES);
    return overall + of_core * core + of_system * system + of_both * core * system;
}

// Separate sums let the compiler use vectors without reordering any one of them.
static float dot(const float *a, const float *b, unsigned count) {
    enum { LANES = 8 };
    float sums[LANES] = {0}, total = 0;
    unsigned i = 0;
    for (; i + LANES <= count; i += LANES)
        for (unsigned lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        total += a[i] * b[i];
    for (unsigned lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

Le1Learner *le1_learner_new(unsigned outputs) {
    Le1Learner *learner = g_new0(Le1Learner, 1);
    learner->outputs = outputs;
    learner->surprises = g_new(float, outputs *MAX_LESSONS);
    return learner;
}

void le1_learner_free(Le1Learner *learner) {
    g_free(learner->surprises);
    g_free(learner);
}

double le1_learner_predict(const Le1Learner *learner, Le1Point *point, double *errors) {
    if (point->known < learner->count)
        point->projection = g_renew(float, point->projection, learner->count);
    for (unsigned i = point->known; i < learner->count; i++) {
        const Le1Point *lesson = learner->lessons[i];
        double left = covariance(point, lesson) - dot(point->projection, lesson->projection, i);
        point->projection[i] = left / learner->spreads[i];
        point->variance -= point->projection[i] * point->projection[i];
    }
    point->known = learner->count;
    for (unsigned i = 0; i < learner->outputs; i++)
        errors[i] = dot(point->projection, &learner->surprises[i * MAX_LESSONS], learner->count);
    return sqrt(MAX(point->variance, 0));
}

void le1_learner_teach(Le1Learner *learner, Le1Point *point, const double *errors) {
    if (learner->count == MAX_LESSONS)
        return;
    g_autofree double *expected = g_new(double, learner->outputs);
    double spread = hypot(le1_learner_predict(learner, point, expected), sqrt(noise));
    for (unsigned i = 0; i < learner->outputs; i++)
        learner->surprises[i * MAX_LESSONS + learner->count] = (errors[i] - expected[i]) / spread;
    learner->spreads[learner->count] = spread;
    learner->lessons[learner->count++] = point;
}
