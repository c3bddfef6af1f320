// SQLite with GErrors, and the guard on SQL that users wrote.
#pragma once

#include "machine/silicon/silicon.h"
#include "simulator/counters.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close_v2)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

// An empty database in memory, for evaluating conditions.
sqlite3 *le1_sql_scratch(void);

// These take sqlite3_mprintf's formats: %Q makes a text literal, and "%w" a name.
void le1_sql_append(GString *text, const char *format, ...);
bool le1_sql_run(sqlite3 *db, GError **error, const char *format, ...);
sqlite3_stmt *le1_sql_prepare(sqlite3 *db, GError **error, const char *format, ...);

// For any SQL that holds a user's words: one statement, which only reads. It cannot write, attach
// files or load extensions. A mistyped column or view is refused with the nearest name.
sqlite3_stmt *le1_sql_prepare_query(sqlite3 *db, GError **error, const char *format, ...);

// Steps to the next row. False at the end, and also on failure, which sets `failure`.
bool le1_sql_next(sqlite3_stmt *statement, GError **failure);

// Ends a loop over le1_sql_next: true if it did not fail, else moves `failure` to `error`.
bool le1_sql_finished(GError **failure, GError **error);

// Runs a statement that gives no rows, and leaves it ready for other values.
bool le1_sql_execute(sqlite3_stmt *statement, GError **error);

// The first value of the first row. Without one, `value` stays as it was.
bool le1_sql_integer(sqlite3 *db, sqlite3_int64 *value, GError **error, const char *format, ...);

// The first column of each row, or NULL on failure.
GStrv le1_sql_texts(sqlite3 *db, GError **error, const char *format, ...);

// Sets `error` to the connection's last failure, and returns false.
bool le1_sql_fail(sqlite3 *db, GError **error);

// Runs `work` as one transaction that may write, and undoes it if `work` fails.
#define LE1_SQL_TRANSACTION(db, work, error)                                                       \
    (le1_sql_run(db, error, "BEGIN IMMEDIATE") && le1_sql_end(db, work, error))
bool le1_sql_end(sqlite3 *db, bool worked, GError **error);

// Binds a machine's name and then each axis, from the parameter `first` on.
void le1_sql_bind_machine(sqlite3_stmt *statement, int first, const Le1Machine *machine);

// Binds fmax_mhz, fmax_low_mhz, fmax_high_mhz, power_mw, area_rel and silicon, from the parameter
// `first` on. Gives the next one.
int le1_sql_bind_chip(sqlite3_stmt *statement, int first, const Le1Silicon *chip);

// Reads every counter, in the table's order, from the column `first` on.
Le1Counters le1_sql_counters(sqlite3_stmt *row, int first);
