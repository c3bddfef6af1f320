// The one error domain. Library code returns a GError; only the command line prints it.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define LE1_ERROR g_quark_from_static_string("le1")

typedef enum {
    LE1_ERROR_INPUT,  // the user's option, file or machine is wrong
    LE1_ERROR_LIMIT,  // the input is past a stated limit
    LE1_ERROR_BUILD,  // a kernel does not compile or link
    LE1_ERROR_FAULT,  // simulated code did something that the machine forbids
    LE1_ERROR_FAILED, // work could not be done: a wrong result, a full disk, a missing program
} Le1ErrorCode;

// Sets `error` and returns false, so that a check and its failure fit one statement.
bool le1_fail(GError **error, Le1ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
