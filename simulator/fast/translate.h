// Blocks as host code, made by LLVM.
#pragma once

#include "simulator/fast/block.h"

#include <llvm-c/Types.h>

// Adds a function of the type Le1BlockFunction that does what the block's steps do.
void le1_emit_block(LLVMModuleRef module, const char *name, const Le1Block *block);

// Owns the code that it makes.
typedef struct Le1Translator Le1Translator;

// NULL if this host cannot run generated code; the interpreter then does everything.
Le1Translator *le1_translator_new(void);
void le1_translator_free(Le1Translator *translator);

// Replaces the blocks' functions, or leaves them if the host refuses. Optimising takes about ten
// times as long.
void le1_translate(Le1Translator *translator, Le1Block *const *blocks, uint32_t count,
                   bool optimize);
