// One picture: a gnuplot script and its data, laid out in pixels from the top left corner.
#pragma once

#include "machine/error.h"

typedef enum { LE1_IMAGE_SVG, LE1_IMAGE_PNG, LE1_IMAGE_PDF } Le1ImageFormat;
extern const char *const le1_image_formats[]; // their names, then NULL

enum {
    LE1_FIGURE_WIDTH = 1100,
    LE1_LINE_HEIGHT = 18,
    LE1_MARGIN = 16,
};

typedef struct {
    char *title;
    GString *script; // reads its numbers from the variable `data`
    GString *data;
    unsigned blocks; // of data, so far
    int height;      // so far: whoever draws starts here, and moves it down
    GStringChunk *texts;
} Le1Figure;

// Starts with the two headings.
Le1Figure *le1_figure_new(const char *title, const char *subtitle);
void le1_figure_free(Le1Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Figure, le1_figure_free)

// Adds a line to the script. Text must go through le1_figure_quote.
void le1_figure_say(Le1Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A text that lives as long as the figure.
const char *le1_figure_text(Le1Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Any text as a gnuplot string, shortened if it would be wider than `pixels`.
const char *le1_figure_quote(Le1Figure *figure, const char *text, int pixels);

// At least the width that a text takes.
int le1_text_pixels(const char *text);

// Starts a block of data under a comment, and gives its `index`.
unsigned le1_figure_block(Le1Figure *figure, const char *columns);

// Puts the next plot between these edges and `height` below what is drawn so far.
void le1_figure_frame(Le1Figure *figure, int left, int right, int height);

// Writes NAME.gp, NAME.dat and the picture into `folder`, with NAME made safe as a file's name.
// Gives the picture's path.
char *le1_figure_save(const Le1Figure *figure, const char *folder, const char *name,
                      Le1ImageFormat format, GError **error);

// The picture alone.
GBytes *le1_figure_draw(const Le1Figure *figure, Le1ImageFormat format, GError **error);
