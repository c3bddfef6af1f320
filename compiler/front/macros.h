// Which of the machine's macros a program's text names. Bitcode shows nothing of a test that
// failed, so the texts that name any are kept in it.
#pragma once

#include "compiler/front/module.h"
#include "compiler/program.h"

// `included` has a line for each header that Clang read from disk. Takes the bitcode, and returns
// it with those texts.
GBytes *macros_keep_texts(GBytes *bitcode, const Le1SourceCode *source, GBytes *included);

// The kept texts, joined. The caller frees them.
char *macros_texts(LLVMModuleRef module);
