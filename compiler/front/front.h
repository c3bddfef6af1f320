// The LLVM half of compilation: one kernel, for one shape, in the compiler's own representation.
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir/ir.h"

typedef enum {
    FRONT_BARRIERS_AS_WRITTEN,
    // For kernels with a barrier under a branch that cannot be proved uniform. The kernel becomes
    // a loop that resumes each work-item after its last barrier, runs it to the next, and checks
    // that all reached the same one. Every remaining barrier is then plainly uniform.
    FRONT_BARRIERS_AS_STATES,
} FrontBarriers;

// Every function of the unit has a reducible flow graph. The caller owns the unit.
IrUnit *front_translate(const Le1Program *program, const char *kernel, const Le1Shape *shape,
                        FrontBarriers barriers, bool has_mac, GString *passes, GError **error);

// The program with its built-ins linked. The program keeps it.
GBytes *front_linked_bitcode(const Le1Program *program, GError **error);

// Whether it comes from le1_program_checked().
bool front_is_checked(const Le1Program *program);

// A program like `model`, but whose kernels are compiled from `linked`, which it takes.
Le1Program *front_program_with_code(const Le1Program *model, GBytes *linked);
