// A few things by name: horizontal bars, each with its number.
#include "dse/report/charts.h"

#include <math.h>

enum { WIDEST_LABEL = 420, NUMBER_ROOM = 64 };

typedef struct {
    double from, to, middle, thickness;
} Box;

static unsigned part_count(const Le1Bars *style) {
    return MAX(1, g_strv_length((GStrv)style->parts));
}

static Box box_of(const GArray *bars, const Le1Bars *style, unsigned index, unsigned part) {
    const Le1Bar *bar = &g_array_index(bars, Le1Bar, index);
    if (!style->stacked) {
        double thickness = 0.8 / part_count(style);
        return (Box){0, bar->parts[part], index - 0.4 + (part + 0.5) * thickness, thickness};
    }
    double from = 0;
    for (unsigned i = 0; i < part; i++)
        from += bar->parts[i];
    return (Box){from, from + bar->parts[part], index, 0.75};
}

// Writes one part of every bar, and gives its term of the plot command.
static const char *add_part(Le1Figure *figure, const GArray *bars, const Le1Bars *style,
                            unsigned part) {
    unsigned block = le1_figure_block(figure, "value, from, to, top and bottom of each bar");
    for (unsigned i = 0; i < bars->len; i++) {
        Box box = box_of(bars, style, i, part);
        g_string_append_printf(figure->data, "%.15g %.15g %.15g %.3f %.3f\n",
                               g_array_index(bars, Le1Bar, i).parts[part], box.from, box.to,
                               box.middle - box.thickness / 2, box.middle + box.thickness / 2);
        if (!style->stacked || part + 1 == part_count(style))
            le1_figure_say(figure, "set label '%s' at %.9g, %.3f offset screen X(5), 0",
                           le1_chart_number(figure, box.to), fmax(box.to, 0), box.middle);
    }
    return le1_figure_text(
        figure,
        "data index %u using 2:4:2:3:4:5 with boxxyerror fill solid noborder fillcolor rgb '%s'",
        block, le1_series_colour(figure, part, part_count(style)));
}

void le1_chart_bars(Le1Figure *figure, const GArray *bars, Le1Bars style) {
    unsigned parts = part_count(&style), named = g_strv_length((GStrv)style.parts);
    Le1Legend legend[LE1_MOST_BAR_PARTS];
    for (unsigned i = 0; i < named; i++)
        legend[i] = (Le1Legend){style.parts[i], le1_series_colour(figure, i, parts), 5};
    le1_chart_legend(figure, legend, named);

    g_autoptr(GString) tics = g_string_new(NULL);
    double least = 0, most = 0;
    int left = 0;
    for (unsigned i = 0; i < bars->len; i++) {
        const char *label = g_array_index(bars, Le1Bar, i).label;
        left = CLAMP(le1_text_pixels(label), left, WIDEST_LABEL);
        g_string_append_printf(tics, "%s%s %u", i ? ", " : "",
                               le1_figure_quote(figure, label, WIDEST_LABEL), i);
        for (unsigned part = 0; part < parts; part++) {
            least = fmin(least, box_of(bars, &style, i, part).to);
            most = fmax(most, box_of(bars, &style, i, part).to);
        }
    }
    left += LE1_MARGIN + 16;
    int right = LE1_FIGURE_WIDTH - NUMBER_ROOM;
    int pitch = style.stacked || parts == 1 ? 26 : LE1_LINE_HEIGHT * (int)parts;
    le1_figure_frame(figure, left, right, pitch * (int)bars->len + 4);
    le1_chart_axis(figure, 'x', least, most, false);
    le1_figure_say(figure, "set yrange [%u.5:-0.5]; set ytics (%s) scale 0", bars->len - 1,
                   tics->str);
    le1_figure_say(figure, "set xlabel %s",
                   le1_figure_quote(figure, style.value_axis, right - left));
    figure->height += 60;

    const char *terms[LE1_MOST_BAR_PARTS + 1] = {0};
    for (unsigned part = 0; part < parts; part++)
        terms[part] = add_part(figure, bars, &style, part);
    g_autofree char *plot = g_strjoinv(", \\\n    ", (GStrv)terms);
    le1_figure_say(figure, "plot %s", plot);
}
