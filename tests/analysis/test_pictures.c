// Plots through gnuplot, and the report in Chromium.
#include "tests/analysis/support.h"

#include "dse/store/published.h"

#include <libxml/parser.h>
#include <math.h>
#include <unistd.h>

#define DB "results/results.db"
#define FULL LE1_PRESET_FULL
#define AWKWARD "it's `echo x` \"1\" <b>&amp; é_^{$y}\\n@/:'' %s"

static char *contents(const char *path) {
    char *text;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void every_plot_is_drawn_with_its_script_and_data(void **state) {
    (void)state;
    add_results(DB, (Made){"bitonic", 32768, "a", .preset = FULL, "refill=0"});
    add_results(DB, (Made){"bitonic", 32768, "a", .preset = LE1_PRESET_BASIC, "refill=0"});
    g_autoptr(Le1Store) store = le1_store_open(DB, LE1_STORE_EXISTING, NULL);
    Le1Published row = {"first", "3-2", "1C-1W-1A-1M-1L-1B", 12345, NAN, NAN, NAN};
    assert_true(le1_store_add_published(store, &row, 1, NULL));
    expect(0, "le1-dse plot 2>/dev/null | wc -l; ls results/plots | wc -l", "8\n24\n");
    expect(0, "cat results/plots/published-bitonic.dat", "*\n12345 *");
    expect(0,
           "cd results/plots; mv speedup-bitonic.svg kept;"
           "LC_ALL=C.UTF-8 gnuplot speedup-bitonic.gp; cmp kept speedup-bitonic.svg",
           "");
    expect(0, "le1-dse plot pareto --format png --out é; head -c 4 é/*.png | tail -c 3", "*PNG*");
    expect(0, "le1-dse plot stalls --format pdf --out é; head -c 4 é/*.pdf", "*%PDF*");
}

// The figures beside each machine's name in a plot's data are those of the query.
static void check_points(const char *path, const char *sql) {
    g_autoptr(Le1Table) rows = query(DB, sql);
    g_autofree char *data = contents(path);
    assert_true(rows->count > 100);
    for (unsigned row = 0; row < rows->count; row++) {
        g_autofree char *point = g_strdup_printf(" %.9g %s\n", le1_table_number(rows, row, "value"),
                                                 le1_table_text(rows, row, "config"));
        if (!strstr(data, point))
            fail_msg("%s lacks%s", path, point);
    }
}

static void plots_show_the_stored_figures(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, "regs=32,64 ext=none,fpu", .launches = 1});
    run(0, "le1-dse plot speedup silicon stalls --out .");
    check_points("speedup-w.dat", "SELECT config, speedup AS value FROM totals");
    check_points("silicon-w.dat", "SELECT config, (SELECT cycles / 413.1 FROM totals WHERE config ="
                                  " '1C-2W-2A-1M-1L-1B') / time_us AS value FROM totals");
    g_autoptr(Le1Table) whole = query(DB, "SELECT 8 * min(cycles) AS cycles FROM totals"
                                          " WHERE contexts = 8 AND width = 4");
    g_autofree char *end = g_strdup_printf("%.0f\n", le1_table_number(whole, 0, "cycles"));
    expect(0, "tail -n 1 stalls-w.dat | cut -d ' ' -f 3", end);
}

static void names_stay_text_in_plots(void **state) {
    (void)state;
    add_results(DB, (Made){AWKWARD, 0, "a", .preset = FULL, "contexts=1 width=1"});
    xmlDoc *picture = xmlReadFile(run(0, "le1-dse plot cycles"), NULL, XML_PARSE_NONET);
    assert_non_null(picture);
    xmlChar *text = xmlNodeGetContent(xmlDocGetRootElement(picture));
    assert_non_null(strstr((char *)text, "Length of the run: " AWKWARD));
    xmlFree(text);
    xmlFreeDoc(picture);
}

static void a_plot_that_cannot_be_made_fails_and_keeps_the_last(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL});
    expect(0, "le1-dse plot cycles --format png --out . && cp cycles-w.png kept", "*");
    expect(1, "prlimit --fsize=60000 le1-dse plot cycles --format png --out .", "*too large*");
    expect(0, "cmp kept cycles-w.png", "");
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, "contexts=1-40"}); // more than a pipe holds
    expect(1,
           "printf '#!/bin/sh\\nexec <&-; echo no fonts >&2; exit 1' > gnuplot; chmod +x gnuplot;"
           " PATH=$PWD:$PATH le1-dse report",
           "*gnuplot failed: no fonts*");
}

// Works the page as a reader would, and puts what it then shows in the title.
static const char reader[] =
    "<script>onload = () => {"
    "const input = document.querySelector('input');"
    "const table = input.closest('p').nextElementSibling.firstElementChild;"
    "input.value = '4w  power_mw <= 100'; input.dispatchEvent(new Event('input'));"
    "table.tHead.rows[0].cells[1].click(); table.tHead.rows[0].cells[1].click();"
    "const shown = [...table.tBodies[0].rows].filter(row => !row.hidden);"
    "document.body.textContent = ['seen', shown.length, shown[0].cells[0].textContent,"
    "  [...document.images].filter(image => image.naturalWidth).length,"
    "  performance.getEntriesByType('resource').length, document.querySelectorAll('b').length,"
    "  document.querySelector('h2').textContent].join(' '); }</script>";

static void the_report_sorts_and_filters_in_chromium(void **state) {
    (void)state;
    add_results(DB, (Made){AWKWARD, 0, "a", .preset = FULL});
    run(0, "le1-dse report --out out/page.html");
    g_autofree char *page = contents("out/page.html");
    g_autofree char *worked = g_strconcat(page, reader, NULL);
    assert_true(g_file_set_contents("worked.html", worked, -1, NULL));
    // In the C locale Chromium cannot find a file in a folder whose name has accents.
    const char *browser = run(
        0,
        "LC_ALL=C.UTF-8 HOME=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run"
        " --disable-sync --disable-background-networking --disable-component-update"
        " --user-data-dir=profile %s --dump-dom worked.html",
        geteuid() == 0 ? "--no-sandbox" : "");
    g_autoptr(Le1Table) rows = query(DB, "SELECT config FROM totals WHERE width = 4 AND"
                                         " power_mw <= 100 ORDER BY time_us DESC");
    g_autofree char *seen =
        g_strdup_printf("seen %u %s 4 0 0 it's `echo x` \"1\" &lt;b&gt;&amp;amp;", rows->count,
                        le1_table_text(rows, 0, "config"));
    if (!strstr(browser, seen))
        fail_msg("expected %s in %s", seen, strstr(browser, "<body"));
}

static void a_report_covers_workloads_that_cannot_be_mixed(void **state) {
    (void)state;
    add_results(DB, (Made){"one", 0, "a", .preset = FULL, "contexts=1 width=1"});
    add_results(DB, (Made){"two", 0, "b", .preset = LE1_PRESET_BASIC, "contexts=2 width=1"});
    expect(0, "cat $(le1-dse report)", "*cannot be taken together*<h2>one</h2>*<h2>two</h2>*");
    expect(0, "cat $(le1-dse report --contexts 2)", "*no machine is left for one*<h2>two</h2>*");
    expect(1, "le1-dse report --contexts 3", "*no machine is left*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_plot_is_drawn_with_its_script_and_data),
        FOLDER_TEST(plots_show_the_stored_figures),
        FOLDER_TEST(names_stay_text_in_plots),
        FOLDER_TEST(a_plot_that_cannot_be_made_fails_and_keeps_the_last),
        FOLDER_TEST(the_report_sorts_and_filters_in_chromium),
        FOLDER_TEST(a_report_covers_workloads_that_cannot_be_mixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
