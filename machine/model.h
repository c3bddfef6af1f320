// Machines as other tools read them: LE1 XML models, and TableGen for an LLVM back end.
#pragma once

#include "machine/machine.h"

// Multiples of 1024. The stack is each context's.
typedef struct {
    uint32_t dram_bytes, stack_bytes, iram_bytes;
} Le1Sizes;

#define LE1_THESIS_SIZES ((Le1Sizes){0x1000 * 1024, 0x100 * 1024, 0x100 * 1024})

// The model in the form that Insizzle reads. XML has no place for the refill. The caller frees it.
char *le1_model_xml(const Le1Machine *machine, const Le1Sizes *sizes);

// The machine gets the default refill. `sizes` may be NULL.
bool le1_model_parse(const char *name, const char *xml, size_t length, Le1Machine *machine,
                     Le1Sizes *sizes, GError **error);
bool le1_model_read(const char *path, Le1Machine *machine, Le1Sizes *sizes, GError **error);

// What `--config` takes: a machine's name, or the path of an XML model.
bool le1_model_resolve(const char *name_or_path, Le1Machine *machine, GError **error);

// The name of a machine's core, without contexts and banks: "4W-3A-2M-1L". The caller frees it.
char *le1_model_core_name(const Le1Machine *machine);

// The core's registers, instructions and scheduling model. The caller frees it.
char *le1_model_tablegen(const Le1Machine *machine);

// Leaves MACHINE.xml for each machine and CORE.td for each core in `folder`, which it creates.
bool le1_models_write(const char *folder, const Le1Machine *machines, size_t count, GError **error);
