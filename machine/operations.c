#include "machine/operations.h"

const Le1Operation le1_operations[LE1_OP_COUNT] = {
#define X(name, mnemonic, form, code, unit, semantics)                                             \
    {mnemonic, LE1_FORM_##form, code, LE1_UNIT_##unit},
    LE1_OPERATIONS(X)
#undef X
};
