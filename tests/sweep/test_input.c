// The command line, sweep files and bad input.
#include "tests/sweep/shell.h"

static void bad_input_names_its_cause_and_changes_nothing(void **state) {
    (void)state;
    static const struct {
        const char *words, *cause;
    } cases[] = {
        {"swep", "sweep"},
        {"sweep", "name a workload"},
        {"sweep --bench bitonik", "bitonic"},
        {"sweep --bench bitonic --contxts 2", "--contexts"},
        {"sweep --bench bitonic --width", "--width"},
        {"sweep --bench bitonic --width ''", "empty"},
        {"sweep --bench bitonic --width 17", "--width"},
        {"sweep --bench bitonic --width 2 --alus 3", "alus 3"},
        {"sweep --bench bitonic --banks 3", "banks"},
        {"sweep --bench bitonic --config 1C-1W-2A-1M-1L-1B", "--config"},
        {"sweep --bench bitonic --config 1C-1W-1A-1M-1L-1B --width 2", "--width"},
        {"sweep --bench bitonic --opt fulll", "full"},
        {"sweep --bench bitonic --size 1000", "1024"},
        {"sweep -j1 --bench fir,nw,bitonic --size fir=128,bitonic=1000", "512 and 1024"},
        {"sweep --bench bitonic --size nw=64", "no built-in benchmark"},
        {"sweep --bench bitonic --size -4", "--size"},
        {"sweep --bench bitonic -j0", "whole number"},
        {"sweep --bench bitonic --db a.db --db b.db", "twice"},
        {"sweep --bench bitonic --where 'powr_mw < 3'", "power_mw"},
        {"sweep --bench bitonic --where 'power_mw < 3'", "none of the 240"},
        {"sweep --bench bitonic --where '1); drop table machine; --'", "--where"},
        {"sweep --bench bitonic --shard 3/2", "K/N"},
        {"sweep --bench bitonic --sbatch=-c2", "--slurm"},
        {"sweep --bench bitonic --contexts 1-64 --width 1-16 --muls 1-16 --lsus 1-16", "limit"},
        {"sweep --name bitonic -- true", "--name"},
        {"sweep -- ./missing", "missing"},
        {"sweep --kernel missing.sim", "missing.sim"},
        {"sweep missing.ini", "missing.ini"},
        {"search --bench fir --minimize time", "time_us"},
        {"search --bench fir --refill 0,3", "one refill"},
        {"search --bench fir --budget 1", "--budget"},
        {"search --bench fir:0", "weight"},
        {"query 'select 1'", "no database"},
        {"query", "SQL"},
        {"list config", "configs"},
        {"list benchmarks --format xml", "json"},
        {"list benchmarks --where 0", "--where"},
        {"list workloads --width 2", "--width"},
        {"merge missing.db", "missing.db"},
        {"import missing.csv", "missing.csv"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_string_equal(run(2, "le1-dse %s", cases[i].words), "");
        assert_contains(messages(), cases[i].cause);
        assert_string_equal(run(0, "ls -A"), "");
    }
}

static void every_command_has_help_with_examples(void **state) {
    (void)state;
    assert_contains(run(0, "le1-dse --version"), "le1-dse ");
    g_auto(GStrv) names = g_strsplit(
        run(0, "le1-dse --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'"), "\n", 0);
    assert_true(g_strv_contains((const char *const *)names, "sweep"));
    for (char **name = names; *name; name++) {
        g_autofree char *example = g_strconcat("Examples:\n  le1-dse ", *name, NULL);
        assert_contains(run(0, "le1-dse %s --help", *name), example);
    }
}

static void axes_and_conditions_pick_machines(void **state) {
    (void)state;
    const char *count = "--format json | jq length";
    assert_string_equal(run(0, "le1-dse list configs %s", count), "240");
    assert_string_equal(run(0, "le1-dse list configs --refill 0 --refill=3 %s", count), "480");
    assert_string_equal(
        run(0, "le1-dse list configs --where 'contexts = 1 and width = 1' %s", count), "1");
    assert_string_equal(
        run(0, "le1-dse list configs --config 3c-2w-1a-1m-1l-8b,3C-2W-1A-1M-1L-8B %s", count), "1");
    run(0, "le1-dse models --out 'my models'");
    assert_string_equal(run(0, "cd 'my models'; echo $(ls *.xml | wc -l) $(ls *.td | wc -l)"),
                        "240 21");
}

static void only_models_that_differ_are_written_again(void **state) {
    (void)state;
    const char *models = "le1-dse models --out . --contexts 1 --width 1";
    run(0, "%s && cp *.xml kept && echo >> *.xml && touch -d 2001-01-01 *", models);
    assert_string_equal(run(0, "%s && cmp kept *.xml && find * -newer kept", models),
                        "1C-1W-1A-1M-1L-1B.xml");
}

static void a_sweep_file_equals_its_options_however_it_was_saved(void **state) {
    (void)state;
    run(0, "le1-dse sweep --bench bitonic --size 512 --contexts 1,2 --width 2 --where 'alus = 2'");
    run(0, "mkdir study");
    write_file("study/s.ini",
               "\xef\xbb\xbf# A study\r\n\r\n [Sweep] \r\nBench = BITONIC \r\nsize=512\r\n"
               "; the command line wins\r\ncontexts = 8\r\n  WIDTH\t= 2,\u00a02,\r\n"
               "where = \"alus = 2\"\r\ndb = out/r.db");
    run(0, "le1-dse sweep study/s.ini --contexts 1-2");
    assert_string_equal(all_rows("study/out/r.db"), all_rows("results/results.db"));

    static const struct {
        const char *text, *cause;
    } mistakes[] = {
        {"[sweep]\nbench = bitonic\n\nwidht = 2\n", "s.ini:4"},
        {"[sweep]\nbench = bitonic\nwidht = 2\n", "width"},
        {"[sweep]\nbench = bitonic\nwidth = two\n", "s.ini:3: width"},
        {"[sweep]\nbench = bitonic\nbench = nw\n", "s.ini:3"},
        {"[swep]\nbench = bitonic\n", "[sweep]"},
        {"", "[sweep]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        write_file("s.ini", mistakes[i].text);
        run(2, "le1-dse sweep s.ini");
        assert_contains(messages(), mistakes[i].cause);
    }
}

static void published_figures_are_read_in_both_layouts(void **state) {
    (void)state;
    write_file("all.csv", "bench,kernel,compiler,config,cycles,fetch_stalls,nops,bank_conflicts\n"
                          "bitonic,bitonicSort,old,1c-1w-1a-1m-1l-1b,\"1,500\",7E+00,8,\n");
    write_file(
        "bitonicSort_new_unroll.csv",
        "\xef\xbb\xbfMy results;;\r\n\r\nContexts; Issue Width; ALUs; MULs; LSUs; Banks; Cycles;"
        "IF Stalls; NOPs; Memory Ops\r\n1;1;1;1;1;1;900;1;2;3\r\n1;1;1;1;1;1;800,5;4;5;6\r\n"
        "1.0;1;1;1;1;1;1 000;7;8;9\r\n;;;;\r\n");
    run(0, "le1-dse import all.csv bitonicSort_new_unroll.csv && le1-dse import all.csv");
    assert_contains(messages(), "Dropped 2 rows");
    const char *rows = "bitonicSort,new_unroll,1C-1W-1A-1M-1L-1B,800.5,4,5,6\n"
                       "bitonicSort,old,1C-1W-1A-1M-1L-1B,1500,7,8,";
    assert_string_equal(ask("select * from published order by compiler"), rows);

    write_file("bad.csv", "kernel;compiler;config;cycles\nk;c;1C-1W-1A-1M-1L-1B;5\n"
                          "k;c;2C-1W-1A-1M-1L-1B;1.500\n");
    run(2, "le1-dse import bad.csv");
    assert_contains(messages(), "bad.csv:3: \"1.500\"");
    assert_string_equal(ask("select * from published order by compiler"), rows);

    run(0, "le1-dse export --out csv && le1-dse import --db again.db csv/published.csv");
    assert_string_equal(
        run(0, "le1-dse query --db again.db --format csv 'select * from published'"),
        run(0, "cat csv/published.csv"));

    // Only the thesis's size at refill 0 compares.
    const char *sweep = "le1-dse sweep --bench bitonic --config 1C-1W-1A-1M-1L-1B";
    run(0, "%s --refill 0,3 --size 512,32768", sweep);
    assert_string_equal(ask("select size, refill, abs(ratio * 1500 - cycles_per_launch) < 1e-6"
                            " from versus_published where compiler = 'old'"),
                        "32768,0,1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(bad_input_names_its_cause_and_changes_nothing),
        FOLDER_TEST(every_command_has_help_with_examples),
        FOLDER_TEST(axes_and_conditions_pick_machines),
        FOLDER_TEST(only_models_that_differ_are_written_again),
        FOLDER_TEST(a_sweep_file_equals_its_options_however_it_was_saved),
        FOLDER_TEST(published_figures_are_read_in_both_layouts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
