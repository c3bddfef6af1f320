#include "dse/analysis/mix.h"

#include "simulator/counters.h"

#include <math.h>

static Le1Activity activity_of(const Le1Table *table, unsigned row) {
#define X(name) .name = le1_table_cell(table, row, #name)->integer,
    return le1_activity(&(Le1Counters){LE1_COUNTERS(X)});
#undef X
}

// The voltage stays, so a slower clock lowers dynamic power in proportion and leaks for longer.
Le1Silicon le1_slow_down(const Le1Silicon *chip, double clock_mhz, double power_cap_mw) {
    Le1Silicon slowed = *chip;
    double mw_per_mhz = (chip->power_mw - chip->leakage_mw) / chip->fmax_mhz;
    if (clock_mhz > 0 && clock_mhz < slowed.fmax_mhz) {
        slowed.fmax_mhz = clock_mhz;
        slowed.power_mw = chip->leakage_mw + mw_per_mhz * clock_mhz;
    }
    if (power_cap_mw > 0 && power_cap_mw < slowed.power_mw) {
        slowed.fmax_mhz = fmax(power_cap_mw - chip->leakage_mw, 0) / mw_per_mhz;
        slowed.power_mw = fmax(power_cap_mw, chip->leakage_mw);
    }
    slowed.measured &= slowed.fmax_mhz == chip->fmax_mhz;
    return slowed;
}

void le1_mix_price(Le1Table *table, unsigned row, const Le1Silicon *chip,
                   const Le1Silicon *slowed) {
    Le1Activity activity = activity_of(table, row);
    const struct {
        const char *column;
        double value;
    } figures[] = {
        {"fmax_mhz", chip->fmax_mhz},
        {"fmax_low_mhz", chip->fmax_low_mhz},
        {"fmax_high_mhz", chip->fmax_high_mhz},
        {"area_rel", chip->area_rel},
        {"clock_mhz", slowed->fmax_mhz},
        {"power_mw", slowed->power_mw},
        {"time_us", (double)activity.cycles / slowed->fmax_mhz},
        {"energy_uj", le1_silicon_energy_uj(slowed, &activity)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        *le1_table_cell(table, row, figures[i].column) = le1_cell_real(figures[i].value);
    *le1_table_cell(table, row, "silicon") =
        le1_cell_text(slowed->measured ? "measured" : "estimated");
}

typedef enum {
    JOIN_SAME, // the value that all parts have, or none
    JOIN_AMOUNT,
    JOIN_RATIO, // as an amount in a geometric mean; a sum has to work it out again
    JOIN_MOST,
    JOIN_LEAST,
} Join;

static Join join_of(const char *column) {
#define X(name) #name,
    static const char *const amounts[] = {LE1_COUNTERS(X) "launches", "time_us", "energy_uj", NULL};
#undef X
    static const char *const ratios[] = {"speedup", "cycles_per_launch", NULL};
    static const char *const most[] = {"groups", "iram_bytes", "dram_bytes", NULL};
    return g_strv_contains(amounts, column)  ? JOIN_AMOUNT
           : g_strv_contains(ratios, column) ? JOIN_RATIO
           : g_strv_contains(most, column)   ? JOIN_MOST
           : g_str_equal(column, "verified") ? JOIN_LEAST
                                             : JOIN_SAME;
}

static Le1Cell number_cell(double value) {
    return isnan(value) ? (Le1Cell){LE1_CELL_EMPTY} : le1_cell_real(value);
}

static Le1Cell join_amounts(const Le1Cell *cells, const Le1Experiment *experiment, Le1Mix mix) {
    double sum = 0, weights = 0;
    for (unsigned i = 0; i < experiment->parts->len; i++) {
        double weight = le1_experiment_part(experiment, i)->weight;
        double value = le1_cell_number(cells[i]);
        sum += weight * (mix == LE1_MIX_SUM ? value : log(value));
        weights += weight;
    }
    if (mix == LE1_MIX_GEOMEAN)
        return number_cell(exp(sum / weights));
    bool whole = cells[0].type == LE1_CELL_INTEGER && sum == floor(sum) && sum < 0x1p53;
    return whole ? (Le1Cell){LE1_CELL_INTEGER, .integer = (int64_t)sum} : number_cell(sum);
}

static Le1Cell join_cells(const Le1Cell *cells, Join join, const Le1Experiment *experiment,
                          Le1Mix mix) {
    if (experiment->parts->len == 1 && (mix == LE1_MIX_GEOMEAN || join != JOIN_AMOUNT))
        return cells[0];
    if (join == JOIN_AMOUNT || join == JOIN_RATIO)
        return join_amounts(cells, experiment, mix);
    Le1Cell joined = cells[0];
    for (unsigned i = 1; i < experiment->parts->len; i++) {
        if (join == JOIN_SAME && !le1_cell_equal(joined, cells[i]))
            return (Le1Cell){LE1_CELL_EMPTY};
        if (join != JOIN_SAME && (cells[i].integer > joined.integer) == (join == JOIN_MOST))
            joined = cells[i];
    }
    return joined;
}

static void redo_ratios(Le1Table *joined, unsigned row, const GPtrArray *parts,
                        const Le1Experiment *experiment) {
    double scalar_cycles = 0, cycles = le1_table_number(joined, row, "cycles");
    for (unsigned i = 0; i < parts->len; i++)
        scalar_cycles += le1_experiment_part(experiment, i)->weight *
                         le1_table_number(parts->pdata[i], row, "cycles") *
                         le1_table_number(parts->pdata[i], row, "speedup");
    *le1_table_cell(joined, row, "speedup") = number_cell(scalar_cycles / cycles);
    *le1_table_cell(joined, row, "cycles_per_launch") =
        number_cell(cycles / le1_table_number(joined, row, "launches"));
}

Le1Table *le1_mix_join(const GPtrArray *parts, const Le1Experiment *experiment, Le1Mix mix) {
    const Le1Table *first = parts->pdata[0];
    Le1Table *joined = le1_table_like(first);
    g_autofree Join *joins = g_new(Join, first->width);
    for (unsigned column = 0; column < first->width; column++)
        joins[column] = join_of(first->columns[column]);

    g_autofree Le1Cell *cells = g_new(Le1Cell, parts->len);
    g_autofree Le1Cell *made = g_new(Le1Cell, first->width);
    for (unsigned row = 0; row < first->count; row++) {
        for (unsigned column = 0; column < first->width; column++) {
            for (unsigned i = 0; i < parts->len; i++)
                cells[i] = le1_table_row(parts->pdata[i], row)[column];
            made[column] = join_cells(cells, joins[column], experiment, mix);
        }
        if (parts->len > 1)
            made[le1_table_cell(first, 0, "bench") - le1_table_row(first, 0)] =
                le1_cell_text(experiment->label);
        le1_table_append(joined, made);
        if (mix == LE1_MIX_SUM && parts->len > 1)
            redo_ratios(joined, row, parts, experiment);
    }
    return joined;
}
