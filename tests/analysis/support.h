// Databases of made-up results.
#pragma once

#include "dse/analysis/table.h"
#include "dse/store/versions.h"
#include "tests/sweep/shell.h"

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

// Runs a command that stops at its first failure, and checks its exit status and that its output,
// followed by the messages, matches a pattern with * and ?.
void expect(int status, const char *command, const char *pattern);

void assert_close(double a, double b);
