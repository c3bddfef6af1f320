// Runs le1-dse as a user does: through a shell, in an empty folder of the test's own.
#pragma once

#include <glib.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

#include <cmocka.h>

int enter_folder(void **state);
int leave_folder(void **state);
#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

// Fails the test unless the command exits with `status`. Gives its standard output, without the
// last line end. The text lasts until the test ends.
const char *run(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The standard error of the last command.
const char *messages(void);

// The answer to a query of the default database, as CSV without its header.
const char *ask(const char *sql);

// Every row of a database's views of results.
const char *all_rows(const char *database);

void write_file(const char *path, const char *text);

// Writes NAME.sim, a launch of 256 work-items whose kernel has `out`, `in` and `i`.
void write_kernel(const char *name, const char *body);

void assert_contains(const char *text, const char *part);
