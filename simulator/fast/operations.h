// What operations compute, as LLVM IR: the counterpart of machine/semantics.h.
#pragma once

#include "machine/custom.h"
#include "simulator/fast/primitives.h"

// Sources that the operation does not read may be NULL.
LLVMValueRef le1_emit_operation(const Le1Ir *e, Le1Op op, LLVMValueRef A, LLVMValueRef B,
                                LLVMValueRef P);
LLVMValueRef le1_emit_carry(const Le1Ir *e, Le1Op op, LLVMValueRef A, LLVMValueRef B,
                            LLVMValueRef P);

// Applies `custom`, the definition of `op`, which must outlive the code.
LLVMValueRef le1_emit_custom(const Le1Ir *e, Le1Op op, const Le1Custom *custom, LLVMValueRef a,
                             LLVMValueRef b, LLVMValueRef c);
