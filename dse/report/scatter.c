// Every machine as a dot, with the front's names in a column where they cannot collide.
#include "dse/report/charts.h"

#include <math.h>

enum { LEFT = 84, HEIGHT = 440, MOST_NAMES = 20, WIDEST_NAME = 360 };

#define FRONT_COLOUR "#d55e00"
#define OTHER_COLOUR "#9db8cc"

static int compare_heights(const void *left, const void *right) {
    const Le1Dot *a = left, *b = right;
    return (a->y < b->y) - (a->y > b->y);
}

static void set_axis(Le1Figure *figure, const GArray *dots, char axis, const char *label) {
    double least = INFINITY, most = -INFINITY;
    for (unsigned i = 0; i < dots->len; i++) {
        const Le1Dot *dot = &g_array_index(dots, Le1Dot, i);
        least = fmin(least, axis == 'x' ? dot->x : dot->y);
        most = fmax(most, axis == 'x' ? dot->x : dot->y);
    }
    le1_chart_axis(figure, axis, least, most, least > 0 && most / least > 8);
    le1_figure_say(figure, "set %clabel %s", axis, le1_figure_quote(figure, label, HEIGHT));
}

// Gives the right edge that the names leave for the plot.
static int add_names(Le1Figure *figure, GArray *front) {
    g_array_sort(front, compare_heights);
    int widest = 0;
    for (unsigned i = 0; i < front->len; i++)
        widest = CLAMP(le1_text_pixels(g_array_index(front, Le1Dot, i).name), widest, WIDEST_NAME);
    int x = LE1_FIGURE_WIDTH - LE1_MARGIN - widest;
    unsigned count = MIN(front->len, MOST_NAMES);
    for (unsigned i = 0; i < count; i++) {
        const Le1Dot *dot =
            &g_array_index(front, Le1Dot, count > 1 ? i * (front->len - 1) / (count - 1) : 0);
        int y = figure->height + (int)(HEIGHT * (i + 0.5) / count);
        le1_figure_say(figure, "set label %s at screen X(%d), Y(%d)",
                       le1_figure_quote(figure, dot->name, WIDEST_NAME), x, y);
        le1_figure_say(figure,
                       "set arrow from first %.9g, %.9g to screen X(%d), Y(%d) nohead "
                       "linecolor rgb '#90d55e00' linewidth 0.6 front",
                       dot->x, dot->y, x - 4, y);
    }
    return x - 30;
}

static const char *add_dots(Le1Figure *figure, const GArray *dots, bool on_front) {
    unsigned block = le1_figure_block(figure, on_front ? "x, y and machine: the front"
                                                       : "x, y and machine: every one");
    for (unsigned i = 0; i < dots->len; i++) {
        const Le1Dot *dot = &g_array_index(dots, Le1Dot, i);
        g_string_append_printf(figure->data, "%.9g %.9g %s\n", dot->x, dot->y, dot->name);
    }
    return le1_figure_text(
        figure, "data index %u with points pointtype %d pointsize %g * dot linecolor rgb '%s'",
        block, on_front ? 13 : 7,
        on_front           ? 1.1
        : dots->len > 1000 ? 0.3
                           : 0.6,
        on_front ? FRONT_COLOUR : OTHER_COLOUR);
}

void le1_chart_front(Le1Figure *figure, const GArray *dots, const char *x_axis,
                     const char *y_axis) {
    g_autoptr(GArray) front = g_array_new(false, false, sizeof(Le1Dot));
    for (unsigned i = 0; i < dots->len; i++)
        if (g_array_index(dots, Le1Dot, i).on_front)
            g_array_append_val(front, g_array_index(dots, Le1Dot, i));
    const Le1Legend legend[] = {
        {le1_figure_text(figure, "on the front: %u", front->len), FRONT_COLOUR, 13},
        {le1_figure_text(figure, "beaten by another: %u", dots->len - front->len), OTHER_COLOUR,
         7}};
    le1_chart_legend(figure, legend, G_N_ELEMENTS(legend));

    le1_figure_frame(figure, LEFT, add_names(figure, front), HEIGHT);
    figure->height += 64;
    set_axis(figure, dots, 'x', x_axis);
    set_axis(figure, dots, 'y', y_axis);
    const char *all = add_dots(figure, dots, false);
    le1_figure_say(figure, "plot %s, \\\n    %s\nunset label; unset arrow", all,
                   add_dots(figure, front, true));
}
