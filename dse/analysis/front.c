#include "dse/analysis/front.h"

#include "machine/text.h"

static bool add_objectives(GArray *objectives, const char *const *names, double sign,
                           const char *const *columns, GError **error) {
    for (; *names; names++) {
        g_autofree char *name = g_ascii_strdown(*names, -1);
        if (!g_strv_contains(columns, name))
            return le1_fail_unknown(error, "numeric column", *names, columns);
        for (unsigned i = 0; i < objectives->len; i++)
            if (g_str_equal(g_array_index(objectives, Le1Objective, i).column, name))
                return le1_fail(error, LE1_ERROR_INPUT, "%s is an objective twice", name);
        Le1Objective objective = {.sign = sign};
        g_strlcpy(objective.column, name, sizeof objective.column);
        g_array_append_val(objectives, objective);
    }
    return true;
}

GArray *le1_objectives_parse(const char *const *minimize, const char *const *maximize,
                             const char *standard, const char *const *columns, GError **error) {
    g_auto(GStrv) usual = le1_split_list(standard);
    if (!*minimize && !*maximize)
        minimize = (const char *const *)usual;
    g_autoptr(GArray) objectives = g_array_new(false, false, sizeof(Le1Objective));
    if (!add_objectives(objectives, minimize, 1, columns, error) ||
        !add_objectives(objectives, maximize, -1, columns, error))
        return NULL;
    return g_steal_pointer(&objectives);
}

GArray *le1_objective_alone(const char *column) {
    const char *const none[] = {NULL};
    return le1_objectives_parse(none, none, column, (const char *[]){column, NULL}, NULL);
}

bool le1_dominates(const double *a, const double *b, unsigned dimensions) {
    bool smaller = false;
    for (unsigned i = 0; i < dimensions; i++) {
        if (a[i] > b[i])
            return false;
        smaller |= a[i] < b[i];
    }
    return smaller;
}

typedef struct {
    const double *points;
    size_t dimensions;
} Points;

static const double *point(const Points *set, const void *index) {
    return set->points + *(const unsigned *)index * set->dimensions;
}

static int compare_points(const void *left, const void *right, void *data) {
    const Points *set = data;
    const double *a = point(set, left), *b = point(set, right);
    for (size_t i = 0; i < set->dimensions; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

GArray *le1_rank(const double *points, unsigned count, unsigned dimensions) {
    GArray *order = g_array_sized_new(false, false, sizeof(unsigned), count);
    for (unsigned i = 0; i < count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_points, &(Points){points, dimensions});
    return order;
}

// In rank order only an earlier point can dominate a later one, and then one on the front does too.
GArray *le1_pareto_front(const double *points, unsigned count, unsigned dimensions) {
    Points set = {points, dimensions};
    GArray *order = le1_rank(points, count, dimensions);
    unsigned *indexes = (unsigned *)order->data, kept = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned rival = kept;
        while (rival > 0 && !le1_dominates(point(&set, &indexes[rival - 1]),
                                           point(&set, &indexes[i]), dimensions))
            rival--;
        if (rival == 0)
            indexes[kept++] = indexes[i];
    }
    return g_array_set_size(order, kept);
}
