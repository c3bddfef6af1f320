// What the charts share: colours, legends, numbers and axes.
#include "dse/report/charts.h"

#include <math.h>

const char *le1_series_colour(Le1Figure *figure, unsigned index, unsigned count) {
    // Okabe and Ito's colours, which colour-blind readers can tell apart.
    static const char *const distinct[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                           "#56b4e9", "#d55e00", "#777777"};
    if (count <= G_N_ELEMENTS(distinct))
        return distinct[index];
    // More series than that get a ramp from dark blue to light orange.
    double part = (double)index / (count - 1);
    return le1_figure_text(figure, "#%02lx%02lx%02lx", lround(245 * part), lround(32 + 150 * part),
                           lround(100 + 200 * part - 290 * part * part));
}

int le1_series_shape(unsigned index) {
    static const int filled[] = {7, 5, 9, 13, 11};
    return filled[index % G_N_ELEMENTS(filled)];
}

void le1_chart_legend(Le1Figure *figure, const Le1Legend *entries, unsigned count) {
    enum { SYMBOL = 16, GAP = 14, WIDEST = 400 };
    int x = LE1_MARGIN;
    for (unsigned i = 0; i < count; i++) {
        int width = SYMBOL + MIN(le1_text_pixels(entries[i].label), WIDEST) + GAP;
        if (x + width > LE1_FIGURE_WIDTH) {
            x = LE1_MARGIN;
            figure->height += LE1_LINE_HEIGHT;
        }
        int y = figure->height + 8;
        le1_figure_say(figure,
                       "set label '' at screen X(%d), Y(%d) point pointtype %d pointsize dot "
                       "linecolor rgb '%s'",
                       x + 5, y, entries[i].shape, entries[i].colour);
        le1_figure_say(figure, "set label %s at screen X(%d), Y(%d)",
                       le1_figure_quote(figure, entries[i].label, WIDEST), x + SYMBOL, y);
        x += width;
    }
    figure->height += count ? LE1_LINE_HEIGHT + 8 : 0;
}

static const char *short_number(Le1Figure *figure, double value, int digits) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    unsigned prefix = 0;
    for (double from = 1e4; fabs(value) >= from && prefix + 1 < G_N_ELEMENTS(prefixes);
         from = 1e3) {
        value /= 1000;
        prefix++;
    }
    return le1_figure_text(figure, "%.*g%s", fabs(value) >= 999.5 ? MAX(digits, 5) : digits,
                           fabs(value) >= 999.5 && digits < 5 ? round(value) : value,
                           prefixes[prefix]);
}

const char *le1_chart_number(Le1Figure *figure, double value) {
    return short_number(figure, value, 3);
}

static void add_tic(Le1Figure *figure, GString *tics, double value) {
    g_string_append_printf(tics, "%s'%s' %.9g", tics->len ? ", " : "",
                           short_number(figure, value, 5), value);
}

static void add_even_tics(Le1Figure *figure, GString *tics, double least, double most) {
    double rough = (most - least) / 7, decade = pow(10, floor(log10(rough)));
    double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    for (long long i = llround(ceil(least / step)); i * step <= most; i++)
        add_tic(figure, tics, i * step);
}

static void add_decade_tics(Le1Figure *figure, GString *tics, double least, double most) {
    double decades = log10(most / least);
    for (int power = (int)floor(log10(least)); power <= log10(most); power += 1 + (int)decades / 9)
        for (const char *digit = decades < 3 ? "125" : "1"; *digit; digit++) {
            double value = (*digit - '0') * pow(10, power);
            if (value >= least && value <= most)
                add_tic(figure, tics, value);
        }
}

void le1_chart_axis(Le1Figure *figure, char axis, double least, double most, bool logarithmic) {
    g_autoptr(GString) tics = g_string_new(NULL);
    if (logarithmic) {
        double room = pow(most / least, 0.05);
        least /= room;
        most *= room;
        add_decade_tics(figure, tics, least, most);
    } else {
        double room = 0.05 * MAX(most - least, 0.01 * fabs(most));
        least -= least == 0 ? 0 : room;
        most += room > 0 ? room : 1;
        add_even_tics(figure, tics, least, most);
    }
    le1_figure_say(figure, "%s logscale %c; set %crange [%.9g:%.9g]", logarithmic ? "set" : "unset",
                   axis, axis, least, most);
    le1_figure_say(figure, "set %ctics (%s); set grid %ctics linestyle 100", axis, tics->str, axis);
}
