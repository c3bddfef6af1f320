// Makes a program's own functions into custom operations.
#pragma once

#include "compiler/program.h"
#include "machine/custom.h"

// Whether a kernel of the program calls a function of this name, or a kernel has it.
bool le1_program_has_function(const Le1Program *program, const char *function);

// The names of such a function and of all that it calls. The caller frees them.
GStrv le1_program_callees(const Le1Program *program, const char *function);

// The function, which must exist, as a data flow with its estimated latency. One that does not
// qualify is an LE1_ERROR_INPUT that gives the reason.
Le1Custom *le1_custom_define(const Le1Program *program, const char *function, GError **error);

// The program with the machine's custom operations in the place of their calls, and their
// definitions. If it has none of those functions, that is the program itself and NULL.
Le1Program *le1_program_customize(const Le1Program *program, const Le1Machine *machine,
                                  Le1Customs **customs, GError **error);
