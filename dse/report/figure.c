#include "dse/report/figure.h"

#include "machine/text.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

const char *const le1_image_formats[] = {"svg", "png", "pdf", NULL};

// A generous width for a letter of the 12-pixel font.
#define LETTER_PIXELS 7.4

static int letter_count(gunichar letter) {
    return 1 + g_unichar_iswide(letter);
}

int le1_text_pixels(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    int letters = 0;
    for (const char *c = valid; *c; c = g_utf8_next_char(c))
        letters += letter_count(g_utf8_get_char(c));
    return (int)(letters * LETTER_PIXELS + 1);
}

// In double quotes gnuplot runs `commands`, and in single ones it misreads runs of quotes. An octal
// escape is safe from both; one that starts with 0 takes four digits.
const char *le1_figure_quote(Le1Figure *figure, const char *text, int pixels) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) quoted = g_string_new("\"");
    int room = le1_text_pixels(valid) <= pixels ? G_MAXINT : (int)(pixels / LETTER_PIXELS) - 1;
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        room -= letter_count(letter);
        if (room < 0) {
            g_string_append(quoted, "…");
            break;
        }
        if (letter < 128 && strchr("\"'`\\@$#;{}", (int)letter))
            g_string_append_printf(quoted, "\\%04o", letter);
        else
            g_string_append_unichar(quoted, g_unichar_isprint(letter) ? letter : ' ');
    }
    return le1_figure_text(figure, "%s\"", quoted->str);
}

const char *le1_figure_text(Le1Figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(figure->texts, text);
}

void le1_figure_say(Le1Figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->script, format, arguments);
    va_end(arguments);
    g_string_append_c(figure->script, '\n');
}

Le1Figure *le1_figure_new(const char *title, const char *subtitle) {
    Le1Figure *figure = g_new(Le1Figure, 1);
    *figure = (Le1Figure){.title = g_strdup(title),
                          .script = g_string_new(NULL),
                          .data = g_string_new(NULL),
                          .height = 58,
                          .texts = g_string_chunk_new(1024)};
    int room = LE1_FIGURE_WIDTH - 2 * LE1_MARGIN;
    le1_figure_say(figure, "set label %s at screen X(%d), Y(20) font large",
                   le1_figure_quote(figure, title, room * 3 / 4), LE1_MARGIN);
    le1_figure_say(figure, "set label %s at screen X(%d), Y(42) textcolor rgb '#555555'",
                   le1_figure_quote(figure, subtitle, room), LE1_MARGIN);
    return figure;
}

void le1_figure_free(Le1Figure *figure) {
    if (!figure)
        return;
    g_free(figure->title);
    g_string_free(figure->script, true);
    g_string_free(figure->data, true);
    g_string_chunk_free(figure->texts);
    g_free(figure);
}

unsigned le1_figure_block(Le1Figure *figure, const char *columns) {
    g_string_append_printf(figure->data, "%s# %s\n", figure->blocks ? "\n\n" : "", columns);
    return figure->blocks++;
}

void le1_figure_frame(Le1Figure *figure, int left, int right, int height) {
    le1_figure_say(figure, "set margins screen X(%d), screen X(%d), screen Y(%d), screen Y(%d)",
                   left, right, figure->height + height, figure->height);
    figure->height += height;
}

// Each terminal has its own units; these make them all draw alike.
static void append_terminal(GString *script, Le1ImageFormat format, int height) {
    static const struct {
        const char *name, *size, *extra;
        double dot;
    } terminals[] = {
        [LE1_IMAGE_SVG] = {"svg", "W, H", "dynamic", 1},
        [LE1_IMAGE_PNG] = {"pngcairo", "2 * W, 2 * H", "fontscale 1.5 linewidth 2", 3},
        [LE1_IMAGE_PDF] = {"pdfcairo", "W / 144.0, H / 144.0", "fontscale 0.375", 0.75},
    };
    g_string_append_printf(script,
                           "W = %d; H = %d\n"
                           "set encoding utf8\n"
                           "set terminal %s size %s font 'DejaVu Sans,12' noenhanced "
                           "background 'white' %s\n"
                           "dot = %g; large = 'DejaVu Sans,16'\n",
                           LE1_FIGURE_WIDTH, height, terminals[format].name, terminals[format].size,
                           terminals[format].extra, terminals[format].dot);
}

// `source` says where the data comes from and where the picture goes.
static GString *whole_script(const Le1Figure *figure, Le1ImageFormat format, const char *source) {
    GString *script = g_string_new(NULL);
    append_terminal(script, format, figure->height);
    g_string_append_printf(script,
                           "%s"
                           "X(pixels) = 1.0 * pixels / W; Y(pixels) = 1 - 1.0 * pixels / H\n"
                           "unset key\n"
                           "set border 3 linecolor rgb '#555555'\n"
                           "set tics nomirror out scale 0.5 textcolor rgb 'black'\n"
                           "set style line 100 linecolor rgb '#dddddd' linewidth 0.7\n"
                           "set multiplot\n"
                           "%s"
                           "unset multiplot\n",
                           source, figure->script->str);
    return script;
}

// A file in memory, unlike a pipe, cannot kill us with SIGPIPE if its reader gives up.
static int input_file(const GString *text, GError **error) {
    int file = memfd_create("le1-plot", MFD_CLOEXEC);
    if (file >= 0 && dprintf(file, "%s", text->str) >= 0 && lseek(file, 0, SEEK_SET) == 0)
        return file;
    le1_fail(error, LE1_ERROR_FAILED, "cannot give gnuplot its script: %s", g_strerror(errno));
    if (file >= 0)
        close(file);
    return -1;
}

// Runs a script, and gives what it printed.
static GBytes *run_gnuplot(const GString *script, GError **error) {
    g_autofree char *program = g_find_program_in_path("gnuplot");
    if (!program) {
        le1_fail(error, LE1_ERROR_FAILED,
                 "plots need gnuplot, which is not on the PATH; "
                 "on Debian or Ubuntu, run: sudo apt-get install gnuplot-nox");
        return NULL;
    }
    int input = input_file(script, error);
    if (input < 0)
        return NULL;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_take_stdin_fd(launcher, input);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C.UTF-8", true);
    g_autoptr(GSubprocess) child =
        g_subprocess_launcher_spawn(launcher, error, program, "--default-settings", NULL);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) complaints = NULL;
    if (!child || !g_subprocess_communicate(child, NULL, NULL, &output, &complaints, error))
        return NULL;
    if (!g_subprocess_get_successful(child)) {
        le1_fail(error, LE1_ERROR_FAILED, "gnuplot failed: %.*s", (int)g_bytes_get_size(complaints),
                 (const char *)g_bytes_get_data(complaints, NULL));
        return NULL;
    }
    return g_steal_pointer(&output);
}

GBytes *le1_figure_draw(const Le1Figure *figure, Le1ImageFormat format, GError **error) {
    g_autofree char *source =
        g_strdup_printf("$data << END\n%sEND\ndata = '$data'\n", figure->data->str);
    g_autoptr(GString) script = whole_script(figure, format, source);
    return run_gnuplot(script, error);
}

// Names that had to change get a checksum, so that two workloads never share a file.
static char *safe_name(const char *name) {
    enum { LONGEST = 100 };
    char *safe =
        g_strcanon(g_strndup(name, LONGEST), G_CSET_a_2_z G_CSET_A_2_Z "0123456789-_+", '_');
    if (g_str_equal(safe, name))
        return safe;
    g_autofree char *changed = safe;
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf("%s-%.6s", changed, checksum);
}

static bool save(const char *stem, const char *suffix, const char *data, size_t bytes,
                 GError **error) {
    g_autofree char *path = g_strconcat(stem, ".", suffix, NULL);
    return g_file_set_contents_full(path, data, (gssize)bytes, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    error);
}

// We write the picture ourselves, since gnuplot does not notice a full disk.
char *le1_figure_save(const Le1Figure *figure, const char *folder, const char *name,
                      Le1ImageFormat format, GError **error) {
    const char *suffix = le1_image_formats[format];
    g_autofree char *safe = safe_name(name);
    g_autofree char *stem = g_build_filename(folder, safe, NULL);
    g_autofree char *source =
        g_strdup_printf("set output '%s.%s'\ndata = '%s.dat'\n", safe, suffix, safe);
    g_autoptr(GString) script = whole_script(figure, format, source);
    if (!le1_make_folder(folder, error) || !save(stem, "gp", script->str, script->len, error) ||
        !save(stem, "dat", figure->data->str, figure->data->len, error))
        return NULL;
    g_autoptr(GBytes) picture = le1_figure_draw(figure, format, error);
    if (!picture ||
        !save(stem, suffix, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture), error))
        return NULL;
    return g_strconcat(stem, ".", suffix, NULL);
}
