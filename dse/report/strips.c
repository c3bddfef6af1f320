// Many machines at once. Groups flow into as many rows as they need, all on one scale.
#include "dse/report/charts.h"

#include <math.h>

enum {
    LEFT = 84,
    RIGHT = LE1_FIGURE_WIDTH - LE1_MARGIN,
    ROOM = RIGHT - LEFT,
    WIDEST_HEADING = 240,
};

// A run of marks, and where it lies in its row.
typedef struct {
    const Le1Mark *first, *end;
    unsigned row, slots;
    double left, width;
} Group;

typedef struct {
    Le1Figure *figure;
    Le1Strips style;
    GArray *series; // of Le1Category
    GArray *groups;
    double row_width, dot;
    bool has_sections;
} Chart;

static int compare_categories(const void *left, const void *right) {
    const Le1Category *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

static int compare_groups(const Le1Mark *a, const Le1Mark *b) {
    int order = compare_categories(&a->section, &b->section);
    return order ? order : compare_categories(&a->group, &b->group);
}

static int compare_slots(const Le1Mark *a, const Le1Mark *b) {
    int order = compare_groups(a, b);
    return order ? order : compare_categories(&a->slot, &b->slot);
}

static int compare_marks(const void *left, const void *right) {
    const Le1Mark *a = left, *b = right;
    int order = compare_slots(a, b);
    return order ? order : compare_categories(&a->series, &b->series);
}

static const Le1Mark *end_of_slot(const Le1Mark *mark, const Le1Mark *end) {
    const Le1Mark *first = mark;
    while (mark < end && compare_slots(first, mark) == 0)
        mark++;
    return mark;
}

static GArray *series_of(GArray *marks) {
    GArray *series = g_array_new(false, false, sizeof(Le1Category));
    for (unsigned i = 0; i < marks->len; i++) {
        Le1Category *category = &g_array_index(marks, Le1Mark, i).series;
        if (!g_array_binary_search(series, category, compare_categories, NULL)) {
            g_array_append_val(series, *category);
            g_array_sort(series, compare_categories);
        }
    }
    return series;
}

static double heading_pixels(const Le1Mark *mark) {
    int widest = MAX(le1_text_pixels(mark->group.label), le1_text_pixels(mark->section.label));
    return MIN(widest, WIDEST_HEADING) + 10;
}

static void lay_out(Chart *chart, GArray *marks) {
    const Le1Mark *mark = (Le1Mark *)marks->data, *end = mark + marks->len;
    double slot_width = CLAMP(7 * chart->series->len, 30, 60), left = 0;
    for (unsigned row = 0; mark < end;) {
        Group group = {.first = mark};
        for (; mark < end && compare_groups(group.first, mark) == 0; mark = end_of_slot(mark, end))
            group.slots++;
        group.end = mark;
        group.width = CLAMP(group.slots * slot_width, heading_pixels(group.first), ROOM);
        if (left + group.width > ROOM) {
            left = 0;
            row++;
        }
        group.row = row;
        group.left = left;
        left += group.width;
        chart->row_width = MAX(chart->row_width, left);
        chart->has_sections |= *group.first->section.label;
        g_array_append_val(chart->groups, group);
    }
}

// Writes the points of one series in one group to `points`, and its best in each slot to `line`.
static void trace_series(const Chart *chart, const Group *group, unsigned series, GString *points,
                         GString *line) {
    double order = g_array_index(chart->series, Le1Category, series).order;
    double slot_width = group->width / group->slots, strip = 0.86 * slot_width / chart->series->len;
    double middle = group->left + 0.07 * slot_width + (series + 0.5) * strip;
    for (const Le1Mark *mark = group->first, *end; mark < group->end; mark = end) {
        end = end_of_slot(mark, group->end);
        while (mark < end && mark->series.order != order)
            mark++;
        unsigned count = 0, best = 0;
        while (mark + count < end && mark[count].series.order == order)
            count++;
        for (unsigned i = 0; i < count; i++)
            if (chart->style.less_is_better ? mark[i].value < mark[best].value
                                            : mark[i].value > mark[best].value)
                best = i;
        for (unsigned i = 0; i < count; i++) {
            double x = middle + 0.7 * strip * ((i + 0.5) / count - 0.5);
            g_string_append_printf(points, "%.2f %.9g %s\n", x, mark[i].value, mark[i].name);
            if (i == best)
                g_string_append_printf(line, "%.2f %.9g %s\n", x, mark[i].value, mark[i].name);
        }
        middle += slot_width;
    }
    if (g_str_has_suffix(line->str, "\n") && !g_str_has_suffix(line->str, "\n\n"))
        g_string_append_c(line, '\n');
}

static void add_series(const Chart *chart, const Group *first, const Group *end, unsigned series,
                       GString *plot) {
    Le1Figure *figure = chart->figure;
    g_autoptr(GString) points = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    for (const Group *group = first; group < end; group++)
        trace_series(chart, group, series, points, line);
    if (!points->len)
        return;
    const char *colour = le1_series_colour(figure, series, chart->series->len);
    unsigned block = le1_figure_block(figure, "position, value and machine: the best of each slot");
    g_string_append_len(figure->data, line->str, (gssize)line->len - 1);
    le1_figure_block(figure, "position, value and machine");
    g_string_append(figure->data, points->str);
    g_string_append_printf(plot,
                           "%s data index %u with lines linecolor rgb '%s', "
                           "data index %u with points pointtype %d pointsize %g * dot "
                           "linecolor rgb '%s'",
                           plot->len ? ", \\\n    " : "plot", block, colour, block + 1,
                           le1_series_shape(series), chart->dot, colour);
}

static void add_heading(Le1Figure *figure, const Group *group, const char *text, int above) {
    le1_figure_say(figure, "set label %s at first %.2f, screen Y(%d) center",
                   le1_figure_quote(figure, text, WIDEST_HEADING), group->left + group->width / 2,
                   figure->height - above);
}

static void draw_row(const Chart *chart, const Group *first, const Group *end, int height) {
    Le1Figure *figure = chart->figure;
    g_autoptr(GString) tics = g_string_new(NULL);
    figure->height += LE1_LINE_HEIGHT * (1 + chart->has_sections) + 4;
    for (const Group *group = first; group < end; group++) {
        add_heading(figure, group, group->first->group.label, 11);
        if (chart->has_sections)
            add_heading(figure, group, group->first->section.label, 11 + LE1_LINE_HEIGHT);
        double right = group->left + group->width, step = group->width / group->slots;
        le1_figure_say(
            figure, "set arrow from %.2f, graph 0 to %.2f, graph 1 nohead linecolor rgb '#aaaaaa'",
            right, right);
        for (unsigned slot = 1; slot < group->slots; slot += 2)
            le1_figure_say(figure,
                           "set object rectangle from %.2f, graph 0 to %.2f, graph 1 behind "
                           "fillcolor rgb '#f2f2f2' fillstyle solid noborder",
                           group->left + slot * step, group->left + (slot + 1) * step);
        const Le1Mark *mark = group->first;
        for (unsigned slot = 0; slot < group->slots; slot++, mark = end_of_slot(mark, group->end))
            g_string_append_printf(tics, "%s%s %.2f", tics->len ? ", " : "",
                                   le1_figure_quote(figure, mark->slot.label, (int)step),
                                   group->left + (slot + 0.5) * step);
    }
    le1_figure_frame(figure, LEFT, RIGHT, height);
    le1_figure_say(figure, "set xtics (%s)", tics->str);
    le1_figure_say(figure, "set label %s at screen X(%d), Y(%d) center",
                   le1_figure_quote(figure, chart->style.slot_axis, ROOM), (LEFT + RIGHT) / 2,
                   figure->height + 42);
    figure->height += 60;

    g_autoptr(GString) plot = g_string_new(NULL);
    for (unsigned series = 0; series < chart->series->len; series++)
        add_series(chart, first, end, series, plot);
    le1_figure_say(figure, "%s\nunset label; unset arrow; unset object", plot->str);
}

static void set_value_axis(const Chart *chart, const GArray *marks, int height) {
    double least = INFINITY, most = 0;
    for (unsigned i = 0; i < marks->len; i++) {
        least = MIN(least, g_array_index(marks, Le1Mark, i).value);
        most = MAX(most, g_array_index(marks, Le1Mark, i).value);
    }
    bool logarithmic = least > 0 && most / least > (chart->style.less_is_better ? 8 : 40);
    Le1Figure *figure = chart->figure;
    le1_chart_axis(figure, 'y', logarithmic ? least : 0, most, logarithmic);
    le1_figure_say(figure, "set ylabel %s; set xrange [0:%.2f]",
                   le1_figure_quote(figure, chart->style.value_axis, height + 40),
                   chart->row_width + 0.01);
}

void le1_chart_strips(Le1Figure *figure, GArray *marks, Le1Strips strips) {
    g_array_sort(marks, compare_marks);
    g_autoptr(GArray) series = series_of(marks);
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(Group));
    Chart chart = {figure, strips, series, groups, .dot = marks->len > 1000 ? 0.4 : 0.7};
    lay_out(&chart, marks);

    g_autofree Le1Legend *legend = g_new(Le1Legend, series->len);
    for (unsigned i = 0; i < series->len; i++)
        legend[i] = (Le1Legend){g_array_index(series, Le1Category, i).label,
                                le1_series_colour(figure, i, series->len), le1_series_shape(i)};
    le1_chart_legend(figure, legend, series->len);

    const Group *group = (Group *)groups->data, *end = group + groups->len;
    int height = end[-1].row == 0 ? 440 : 240;
    set_value_axis(&chart, marks, height);
    while (group < end) {
        const Group *first = group;
        while (group < end && group->row == first->row)
            group++;
        draw_row(&chart, first, group, height);
    }
}
