// Databases of made-up results, and a way to run le1-dse on them.
#pragma once

#include "dse/analysis/table.h"
#include "dse/store/versions.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// One workload's results on a space of machines.
typedef struct {
    const char *bench;
    uint32_t size;      // 0 for a user's workload
    const char *digest; // which version; it also seeds the figures
    const char *tag;
    Le1Preset preset;
    const char *axes;    // such as "contexts=1,2 width=4"; the rest are the thesis's
    unsigned launches;   // of the kernels `first` and `second` in turn; default 4
    unsigned groups;     // default 64
    unsigned dram_kib;   // default 64
    unsigned fail_every; // if not 0, every such machine fails
    bool coarse;         // so few different cycle counts that many machines tie
} Made;

void add_results(const char *db, Made made);

// Rows of a query on the database's views.
Le1Table *query(const char *db, const char *sql);

// Each test runs in an empty folder of its own.
int enter_scratch(void **state);
int leave_scratch(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

typedef struct {
    char *out, *err;
} Run;

// Runs a command line of the shell, with le1-dse on the PATH, and checks its exit status.
Run shell(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);
void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

// Also checks that the output, followed by the messages, matches a pattern with * and ?.
void expect(int status, const char *command, const char *pattern);

void assert_close(double a, double b);
