// The device's runtime: two modules of optimised nvptx bitcode, compiled from OpenCL C.
//
// Both call the primitives of device.h, which the front end resolves. Attributes carry the
// back end's marks: `hot` is IrFunction.expands, `cold` is is_cold, and `memory(none)` is is_pure.
// A function that is not `noinline` must be inlined.
#pragma once

#include <glib.h>

// The OpenCL built-ins that libclc lacks or gets wrong, to be linked before libclc's and
// optimised with the program. It also defines what a call of printf becomes: see printf_record.h.
GBytes *le1_runtime_builtins(void);

// What the machine has no operation for: the functions that helpers.h declares. They use only
// integers and each other, and are final: another run of LLVM's passes can only lengthen them.
GBytes *le1_runtime_helpers(void);
