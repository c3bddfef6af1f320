// The three shapes of chart. Each fills a figure, and makes it as tall as its labels need.
// Labels may hold any text; a `name` goes into the data file, and must be a machine's.
#pragma once

#include "dse/report/figure.h"

// Categories are sorted and told apart by `order`.
typedef struct {
    double order;
    const char *label;
} Le1Category;

// A point of a strip chart. Along the axis lie sections, in them groups, in those slots, and in
// each slot a strip of points for each series.
typedef struct {
    Le1Category section, group, slot, series;
    const char *name;
    double value;
} Le1Mark;

typedef struct {
    const char *slot_axis, *value_axis;
    bool less_is_better; // a line joins each series' best points
} Le1Strips;

// Sorts `marks`, which must not be empty.
void le1_chart_strips(Le1Figure *figure, GArray *marks, Le1Strips strips);

enum { LE1_MOST_BAR_PARTS = 7 };

typedef struct {
    const char *label;
    double parts[LE1_MOST_BAR_PARTS];
} Le1Bar;

typedef struct {
    const char *value_axis;
    const char *parts[LE1_MOST_BAR_PARTS + 1]; // their names; none for bars of one part
    bool stacked;                              // or side by side
} Le1Bars;

void le1_chart_bars(Le1Figure *figure, const GArray *bars, Le1Bars style);

typedef struct {
    double x, y;
    const char *name;
    bool on_front;
} Le1Dot;

// Adds a panel. As many of the front's dots as fit get their names beside it.
void le1_chart_front(Le1Figure *figure, const GArray *dots, const char *x_axis, const char *y_axis);

// For the charts themselves.

// The look of series `index` of `count`. Colour and shape both tell them apart.
const char *le1_series_colour(Le1Figure *figure, unsigned index, unsigned count);
int le1_series_shape(unsigned index);

// Adds rows of a legend.
typedef struct {
    const char *label, *colour;
    int shape;
} Le1Legend;
void le1_chart_legend(Le1Figure *figure, const Le1Legend *entries, unsigned count);

// Sets the range, the scale and the tics of axis 'x' or 'y', to show `least` to `most`.
void le1_chart_axis(Le1Figure *figure, char axis, double least, double most, bool logarithmic);

// Three or four digits, with k, M or G from ten thousand up.
const char *le1_chart_number(Le1Figure *figure, double value);
