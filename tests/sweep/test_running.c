// Threads, shards, failures and interruptions.
#include "tests/sweep/shell.h"

#define SWEEP "le1-dse sweep --bench bitonic,bfs --size bitonic=512,bfs=256 --contexts 1,3,8"

static void every_way_of_sharing_out_the_work_stores_the_same(void **state) {
    (void)state;
    run(0, SWEEP " -j 1");
    const char *rows = all_rows("results/results.db");
    run(0, SWEEP " -j8 --db threads.db");
    assert_string_equal(all_rows("threads.db"), rows);

    run(0, "set -e; " SWEEP " --db both.db & first=$!; " SWEEP " --db both.db & second=$!;"
           " while kill -0 $first; do le1-dse list workloads --db both.db; sleep 0.05; done;"
           " wait $first; wait $second");
    assert_string_equal(all_rows("both.db"), rows);

    run(0, "set -e; for k in 1 2 3; do " SWEEP " --shard $k/3 --db $k.db; done");
    assert_string_equal(run(0, "for k in 1 2 3; do sqlite3 $k.db 'select count(*) from totals'; "
                               "done | jq -s 'select(min > 0) | add'"),
                        ask("select count(*) from totals"));
    run(0, "le1-dse merge --db merged.db 3.db 1.db 2.db");
    assert_string_equal(all_rows("merged.db"), rows);
    run(0, "le1-dse merge --db merged.db 1.db 2.db 3.db merged.db");
    assert_contains(messages(), "Added 0 runs");
    assert_string_equal(all_rows("merged.db"), rows);
}

static void merging_shows_the_version_swept_last(void **state) {
    (void)state;
    write_kernel("k", "out[i] = 1;");
    run(0, "le1-dse sweep --kernel k.sim --tag old --width 1 --db old.db");
    write_kernel("k", "out[i] = 2;");
    run(0, "le1-dse sweep --kernel k.sim --tag new --width 1 --contexts 1 && le1-dse merge old.db");
    run(0, "le1-dse merge --db old.db results/results.db");
    assert_string_equal(ask("select tag, runs, is_current from versions order by 1"),
                        "new,1,1\nold,10,0");
    assert_string_equal(all_rows("old.db"), all_rows("results/results.db"));
}

static void a_verified_run_replaces_an_unverified_one(void **state) {
    (void)state;
    const char *sweep = "le1-dse sweep --bench bitonic --size 512 --width 1";
    const char *spoil = "sqlite3 results/results.db 'update runs set verified = 0 where id > 6;"
                        " update sums set cycles = 1 where run_id > 6'";
    run(0, "%s && cp results/results.db good.db && %s && cp results/results.db bad.db", sweep,
        spoil);
    const char *rows = all_rows("good.db");
    run(0, "le1-dse merge good.db bad.db");
    assert_contains(messages(), "Added 4 runs");
    assert_string_equal(all_rows("results/results.db"), rows);
    run(0, "%s --db bad.db", sweep);
    assert_contains(messages(), "Simulated 4 runs");
    assert_string_equal(all_rows("bad.db"), rows);
}

static void a_failed_machine_is_stored_and_tried_again(void **state) {
    (void)state;
    write_kernel("k", "int x = in[i]; for (int j = 0; j < 50; j++) x = x * x + j; out[i] = x;");
    const char *sweep = "le1-dse sweep --kernel k.sim --config 8C-1W-1A-1M-1L-8B";
    run(0, "%s --db free.db", sweep);
    const char *limit = run(0, "sqlite3 free.db 'select 2 * min(cycles) from totals'");
    run(1, "%s --max-cycles %s", sweep, limit);
    assert_contains(messages(), "--max-cycles");
    assert_string_equal(ask("select config from totals"), "8C-1W-1A-1M-1L-8B");
    assert_string_equal(ask("select bench, config, cause like '%cycles%' from failures"),
                        "k,1C-1W-1A-1M-1L-1B,1");
    run(0, "%s", sweep);
    assert_contains(messages(), "Simulated 1 run and found 1");
    assert_string_equal(ask("select count(*) from failures"), "0");
    assert_string_equal(all_rows("results/results.db"), all_rows("free.db"));
}

static void a_failed_workload_does_not_stop_the_others(void **state) {
    (void)state;
    const char *sweep = "le1-dse sweep --bench bitonic --size 512 --width 1 --kernel k.sim";
    write_kernel("k", "out[i + 1] = 1;");
    run(1, "%s", sweep);
    assert_contains(messages(), "out-of-bounds");
    assert_string_equal(ask("select bench, count(*) from totals group by 1"), "bitonic,10");
    assert_string_equal(ask("select bench from failures"), "k");
    write_kernel("k", "out[i] = 1;");
    run(0, "%s", sweep);
    assert_string_equal(ask("select count(*) from failures"), "0");
}

static void ctrl_c_keeps_what_is_finished_and_leaves_no_child(void **state) {
    (void)state;
    run(130, "set -m; le1-dse sweep -j2 --bench bitonic --size 512 --width 1 --name slow"
             " -- sh -c 'sleep 600 & echo $! > child; wait' &"
             " for i in $(seq 600); do test -s child &&"
             "  le1-dse query 'select count(*) from totals' | grep -q 10 && break; sleep 0.1; done;"
             " kill -INT $!; wait $!");
    assert_contains(messages(), "Interrupted");
    run(0, "for i in $(seq 100); do grep -qs '^State:.[DRS]' /proc/$(cat child)/status || exit 0;"
           " sleep 0.1; done; exit 1");
    assert_string_equal(run(0, "ls results"), "results.db");
    assert_string_equal(ask("select count(*), (select count(*) from failures) from totals"),
                        "10,0");
}

// The condition takes hours, and does not start until the first file is open.
static void ctrl_c_leaves_no_part_of_an_export(void **state) {
    (void)state;
    run(0, "le1-dse sweep --bench bitonic --size 512 --width 1 --contexts 1");
    run(130, "set -m; le1-dse export --out csv --where '(with recursive n(i) as (select 1 union all"
             " select i + 1 from n where i < 1e11) select max(i) from n)' &"
             " for i in $(seq 600); do ls csv/*.part && break; sleep 0.05; done;"
             " kill -INT $!; wait $!");
    assert_string_equal(run(0, "ls csv"), "");
}

static void a_full_disk_loses_nothing(void **state) {
    (void)state;
    const char *sweep = "le1-dse sweep --bench bitonic --size 512";
    run(0, "%s --db whole.db && %s --width 1", sweep, sweep);
    run(1, "ulimit -f 520; %s", sweep); // TSan itself writes a file of 512 KiB
    assert_contains(messages(), "results.db");
    assert_string_equal(run(0, "sqlite3 results/results.db 'pragma integrity_check'"), "ok");
    assert_string_equal(ask("select count(*) between 10 and 239 from totals"), "1");
    run(0, "%s", sweep);
    assert_string_equal(all_rows("results/results.db"), all_rows("whole.db"));
}

// A stand-in for sbatch runs the jobs at once, but loses the second task while the file `lose` is
// there. scripts/check-cluster uses a real Slurm.
static void slurm_is_given_only_what_is_missing(void **state) {
    (void)state;
    write_file("sbatch",
               "#!/bin/bash\necho \"${@:1:$#-2}\" >> calls\n"
               "[[ $* =~ --array=1-([0-9]+) ]] && tasks=${BASH_REMATCH[1]}\n"
               "for task in $(seq ${tasks:-1}); do\n"
               "    [[ $task == 2 && -e lose ]] || SLURM_ARRAY_TASK_ID=$task sh -c \"${!#}\" >&2\n"
               "done\necho 7\n");
    write_kernel("k", "out[i] = in[i] * in[255 - i];");
    const char *sweep = "PATH=$PWD:$PATH " SWEEP " --kernel k.sim --refill 0";
    run(0, "chmod +x sbatch; touch lose; %s --db whole.db; %s --slurm 3 --sbatch '-p quick'", sweep,
        sweep);
    assert_contains(run(0, "cat calls"), "-p quick --parsable --dependency=afterany:7");
    g_autofree char *missing =
        g_strdup_printf("Submitted %s runs",
                        run(0, "echo $(($(sqlite3 whole.db 'select count(*) from totals') - %s))",
                            ask("select count(*) from totals")));
    run(0, "rm lose; %s --slurm 2", sweep);
    assert_contains(messages(), missing);
    assert_string_equal(all_rows("results/results.db"), all_rows("whole.db"));
    run(0, "rm calls; %s --slurm 2 && test ! -e calls", sweep);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_way_of_sharing_out_the_work_stores_the_same),
        FOLDER_TEST(merging_shows_the_version_swept_last),
        FOLDER_TEST(a_verified_run_replaces_an_unverified_one),
        FOLDER_TEST(a_failed_machine_is_stored_and_tried_again),
        FOLDER_TEST(a_failed_workload_does_not_stop_the_others),
        FOLDER_TEST(ctrl_c_keeps_what_is_finished_and_leaves_no_child),
        FOLDER_TEST(ctrl_c_leaves_no_part_of_an_export),
        FOLDER_TEST(a_full_disk_loses_nothing),
        FOLDER_TEST(slurm_is_given_only_what_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
