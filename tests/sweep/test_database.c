// The views, versions, and what keeps a database safe.
#include "tests/sweep/shell.h"

static void the_views_agree_with_each_other(void **state) {
    (void)state;
    run(0, "le1-dse sweep --bench nw --size 64 --contexts 2,4 --width 2 --refill 0,3");
    assert_string_equal(ask("select count(*), min(verified), min(checked_by) from totals"
                            " where contexts = 1 and speedup = 1"),
                        "2,1,self-check");
    assert_string_equal(
        ask("select count(*) > 0 and count(*) = (select count(*) from totals) from totals t"
            " where (cycles, nops, launches, groups, round(time_us, 6)) = (select sum(cycles),"
            "  sum(nops), count(*), max(groups), round(sum(time_us), 6) from launches l"
            "  where (l.config, l.refill) = (t.config, t.refill))"
            " and (cycles, round(energy_uj, 6), 2) = (select sum(cycles), round(sum(energy_uj), 6),"
            "  count(*) from results r where (r.config, r.refill) = (t.config, t.refill))"
            " and context_cycles = bundles + fetch_stalls + branch_stalls + memory_stalls"
            " and speedup = 1.0 * (select cycles from totals b"
            "  where b.contexts = 1 and b.refill = t.refill) / cycles"),
        "1");
    for (const char **view = (const char *[]){"results", "totals", "launches", "history", NULL};
         *view; view++)
        assert_string_equal(
            run(0, "sqlite3 -csv results/results.db 'select config, cycles from %s'", *view),
            run(0, "le1-dse query --format csv 'select config, cycles from %s' | tail -n +2",
                *view));
    run(0, "test -f results/models/4C-2W-2A-1M-1L-4B.xml");
}

static void an_edit_is_a_new_version_and_undoing_it_brings_back_the_old(void **state) {
    (void)state;
    const char *body = "#include \"k.h\"\nout[i] = F(in[i]);",
               *count = "select count(*) from results";
    write_kernel("k", body);
    write_file("k.h", "#define F(x) x + 1\n");
    run(0, "le1-dse sweep --kernel k.sim --tag before");
    const char *before = all_rows("results/results.db");
    assert_string_equal(ask(count), "240");

    write_file("k.h", "#define F(x) x * x + 2\n");
    run(0, "le1-dse sweep --kernel k.sim --tag after --config 2C-2W-2A-1M-1L-2B");
    assert_string_equal(ask(count), "2");
    assert_string_equal(ask("select tag, count(*) from history group by 1"), "after,2\nbefore,240");

    write_file("k.h", "#define F(x) x + 1\n");
    run(0, "le1-dse sweep --kernel k.sim --config 2C-2W-2A-1M-1L-2B");
    assert_contains(messages(), "Simulated 0 runs");
    assert_string_equal(all_rows("results/results.db"), before);

    run(0,
        "sed -i s/1:1:256/2:1:257/ k.sim && le1-dse sweep --kernel k.sim --contexts 1 --width 1");
    assert_string_equal(ask("select count(distinct version) from history"), "3");
}

static void the_environment_does_not_change_a_benchmark(void **state) {
    (void)state;
    const char *sweep = "le1-dse sweep --bench bitonic --size 512 --contexts 2 --width 1";
    run(0, "%s --db plain.db", sweep);
    run(0, "LE1_BUFFER_PADDING=4096 LE1_REFILL=9 LE1_OPT=align LC_ALL=tr_TR.utf8 %s", sweep);
    assert_string_equal(all_rows("results/results.db"), all_rows("plain.db"));
}

static void a_copy_of_the_file_alone_extends_a_sweep(void **state) {
    (void)state;
    write_kernel("k", "out[i] = in[i] / 3;");
    run(0, "le1-dse sweep --kernel k.sim --width 1 && cp results/results.db copy.db");
    run(0, "le1-dse sweep --kernel k.sim --width 2 && rm k.sim k.cl");
    run(0, "le1-dse sweep --db copy.db --bench k --width 2");
    assert_string_equal(all_rows("copy.db"), all_rows("results/results.db"));
}

static void a_damaged_recording_is_made_again(void **state) {
    (void)state;
    const char *sweep = "le1-dse sweep --bench bitonic --size 512 --width 1 --contexts";
    run(0, "%s 1 && sqlite3 results/results.db 'update recordings set data = zeroblob(99999)'",
        sweep);
    run(0, "%s 2", sweep);
    assert_string_equal(ask("select count(*) from totals where verified"), "3");
    assert_string_equal(ask("select count(*) from recordings where data <> zeroblob(99999)"), "1");
}

static void a_damaged_recording_of_a_users_gives_way_to_a_sound_one(void **state) {
    (void)state;
    const char *damage =
        "sqlite3 results/results.db 'update recordings set data = zeroblob(99999)'";
    const char *extend = "le1-dse sweep --bench k --width 1 --contexts";
    write_kernel("k", "out[i] = in[i];");
    run(0, "le1-dse sweep --kernel k.sim --width 1 --contexts 1 && cp results/results.db good.db");
    run(2, "%s && %s 2", damage, extend);
    assert_contains(messages(), "sweep the kernel itself again");
    run(0, "le1-dse sweep --kernel k.sim --width 1 --contexts 1 && %s 2", extend);
    run(0, "%s && le1-dse merge --db good.db results/results.db && %s 4 --db good.db", damage,
        extend);
    run(0, "le1-dse merge good.db && %s 8", extend);
}

static void other_files_are_refused_untouched(void **state) {
    (void)state;
    run(0, "sqlite3 foreign.db 'create table notes(text)' && seq 2000 > text.db &&"
           " le1-dse sweep --db newer.db --bench bitonic --size 512 --contexts 1 --width 1 &&"
           " sqlite3 newer.db 'pragma user_version = 99'");
    const char *before = run(0, "ls -A; cksum *.db");
    static const char *const cases[][2] = {{"foreign.db", "not an le1-dse database"},
                                           {"text.db", "not a database"},
                                           {"newer.db", "newer le1"}};
    static const char *const commands[] = {"sweep --bench bitonic --db", "query 'select 1' --db",
                                           "merge"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(commands); j++) {
            run(2, "le1-dse %s %s", commands[j], cases[i][0]);
            assert_contains(messages(), cases[i][1]);
        }
    }
    assert_string_equal(run(0, "ls -A; cksum *.db"), before);
}

static void a_foreign_file_keeps_the_log_that_its_program_left(void **state) {
    (void)state;
    run(0, "sqlite3 foreign.db '.dbconfig no_ckpt_on_close on' 'pragma journal_mode = wal'"
           " 'create table notes(text)'");
    const char *look = "cksum foreign.db foreign.db-wal", *before = run(0, "%s", look);
    run(2, "le1-dse best --db foreign.db");
    assert_string_equal(run(0, "%s", look), before);
}

static void prices_of_another_silicon_model_are_not_shown(void **state) {
    (void)state;
    run(0, "le1-dse sweep --bench bitonic --size 512 --contexts 1,2 --width 1");
    const char *rows = all_rows("results/results.db");
    const char *before =
        run(0, "sqlite3 results/results.db \"update settings set silicon_model = 'old';"
               " update prices set power_mw = 1\" && cksum results/results.db");
    assert_string_equal(all_rows("results/results.db"), rows);
    assert_string_equal(run(0, "cksum results/results.db"), before);
}

static void every_command_finds_a_workload_by_the_same_words(void **state) {
    (void)state;
    const char *machine = "--config 1C-1W-1A-1M-1L-1B";
    write_kernel("k", "out[i] = in[i];");
    run(0, "le1-dse sweep --kernel k.sim --name 'Mine@home/1:2' --tag ' fix/12:30 ' %s", machine);
    write_kernel("k", "out[i] = in[i] / 3;");
    run(0, "le1-dse sweep --kernel k.sim --name 'Mine@home/1:2' %s", machine);
    run(0, "le1-dse sweep --bench 'mine@HOME/1:2 : 3' %s", machine);
    run(0, "le1-dse profile --bench mine@HOME/1:2/Work %s", machine);
    run(0, "le1-dse export --bench mine@HOME/1:2");
    run(0, "le1-dse compare mine@HOME/1:2@Fix/12:30/WORK:2 mine@HOME/1:2/work");
    assert_contains(messages(), "From Mine@home/1:2@fix/12:30/work to Mine@home/1:2/work:");
    run(2, "le1-dse sweep --bench mine@HOME/1:2@fix/12:30");
    assert_contains(messages(), "one version");
}

static void queries_only_read(void **state) {
    (void)state;
    run(0, "le1-dse sweep --bench bitonic --size 512 --contexts 1 --width 1");
    const char *look = "find . | sort; cksum results/results.db", *before = run(0, "%s", look);
    static const char *const refused[] = {"delete from runs",
                                          "with t as (select 1) update runs set opt = 0",
                                          "drop view results",
                                          "select 1; delete from runs",
                                          "attach 'other.db' as other",
                                          "vacuum into 'other.db'",
                                          "pragma user_version = 5",
                                          "create temp table t(a)",
                                          "select load_extension('./none')",
                                          "",
                                          "update sqlite_master set sql = ''"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        run(2, "le1-dse query \"%s\"", refused[i]);
    run(2, "le1-dse query 'select cycels from results'");
    assert_contains(messages(), "did you mean cycles");
    assert_string_equal(ask("select sum(value) from json_each('[1, 2]'); -- fine"), "3");
    assert_string_equal(ask("select name from pragma_table_info('results') limit 1"), "bench");
    assert_string_equal(run(0, "%s", look), before);
}

static void names_stay_text(void **state) {
    (void)state;
    const char *name = "=1+\"é'%s;--\\";
    g_autofree char *quoted = g_shell_quote(name);
    write_kernel("k", "out[i] = in[i];");
    run(0, "le1-dse sweep --kernel k.sim --contexts 1 --width 1 --name %s --tag %s", quoted,
        quoted);
    assert_string_equal(run(0, "le1-dse list workloads --format json | jq -r '.[0].bench'"), name);
    run(0, "le1-dse sweep --bench %s --contexts 2 --width 1 && le1-dse export --bench %s", quoted,
        quoted);
    assert_contains(run(0, "cat results/csv/totals.csv"), "\n\"'=1+\"\"é'%s;--\\\",");
    assert_string_equal(ask("select -1, 0.5, null, '-x'"), "-1,0.5,,'-x");
}

static void a_technology_lasts_for_one_command_or_for_good(void **state) {
    (void)state;
    const char *sweep = "le1-dse sweep --bench bitonic --size 512 --width 1 --contexts";
    const char *names = "select distinct tech from totals";
    write_file("t.ini", "name = mine\n");
    run(0, "%s 1,2 --tech t.ini", sweep);
    assert_string_not_equal(ask(names), "mine");
    assert_string_equal(run(0, "le1-dse query --tech t.ini --format csv '%s'", names),
                        "tech\nmine");
    run(0, "le1-dse reprice --tech t.ini && %s 4 && %s 8 --db other.db && le1-dse merge other.db",
        sweep, sweep);
    assert_string_equal(ask(names), "mine");
    assert_string_equal(ask("select count(distinct contexts) from totals"), "4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_views_agree_with_each_other),
        FOLDER_TEST(an_edit_is_a_new_version_and_undoing_it_brings_back_the_old),
        FOLDER_TEST(the_environment_does_not_change_a_benchmark),
        FOLDER_TEST(a_copy_of_the_file_alone_extends_a_sweep),
        FOLDER_TEST(a_damaged_recording_is_made_again),
        FOLDER_TEST(a_damaged_recording_of_a_users_gives_way_to_a_sound_one),
        FOLDER_TEST(other_files_are_refused_untouched),
        FOLDER_TEST(a_foreign_file_keeps_the_log_that_its_program_left),
        FOLDER_TEST(prices_of_another_silicon_model_are_not_shown),
        FOLDER_TEST(every_command_finds_a_workload_by_the_same_words),
        FOLDER_TEST(queries_only_read),
        FOLDER_TEST(names_stay_text),
        FOLDER_TEST(a_technology_lasts_for_one_command_or_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
