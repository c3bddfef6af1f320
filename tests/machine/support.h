// What the tests of machine/ share.
#pragma once

#include "machine/machine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

// The machine with this name, which must be a valid one.
Le1Machine named(const char *name);

void assert_named(const Le1Machine *machine, const char *name);

// Asserts that `*error` is set and that its message holds `text`, then clears it.
void assert_says(GError **error, const char *text);

// A new folder with a space and an accent in its name, and its removal with the files in it.
char *make_folder(void);
void remove_folder(const char *folder);

// Returns the new file's path, which the caller frees. A length of -1 means a string.
char *write_file(const char *folder, const char *name, const char *bytes, gssize length);
