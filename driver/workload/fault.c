#include "driver/workload/fault.h"

#include "compiler/printf.h"

static void append_group(GString *text, const Le1Call *call, uint32_t group) {
    bool several = call->range.dimensions > 1;
    g_string_append(text, several ? ", group (" : ", group ");
    for (uint32_t i = 0; i < call->range.dimensions; i++) {
        g_string_append_printf(text, "%s%u", i ? ", " : "", group % call->request.group_counts[i]);
        group /= call->request.group_counts[i];
    }
    g_string_append(text, several ? ")" : "");
}

static void append_place(GString *text, const Le1Image *image, uint32_t pc) {
    if (pc / 4 >= image->word_count)
        return;
    const Le1Place *place = &image->places[image->place_of_word[pc / 4]];
    if (place->line != 0)
        g_string_append_printf(text, ", %s:%u", place->file, place->line);
}

// The window that lies nearest to `address`, and the address's offset from its start.
static const Le1Window *nearest_window(const Le1Job *job, uint32_t address, int64_t *offset) {
    const Le1Window *nearest = NULL;
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < job->call->window_count; i++) {
        const Le1Window *window = &job->call->windows[i];
        int64_t from = (int64_t)address - job->layout->buffer_addresses[i];
        if (from > LE1_MAX_DRAM_BYTES) // below address 0
            from -= INT64_C(1) << 32;
        int64_t distance = from < 0 ? -from : MAX(0, from - window->bytes);
        if (distance < least) {
            least = distance;
            nearest = window;
            *offset = from;
        }
    }
    return nearest;
}

static void append_target(GString *text, const Le1Job *job, const Le1Fault *fault,
                          uint32_t contexts) {
    const Le1Layout *layout = job->layout;
    // The program sees a little-endian device: see machine/launch.h.
    uint32_t address = fault->address ^ (4 - fault->bytes);
    int64_t offset = 0;
    const Le1Window *window = nearest_window(job, address, &offset);
    if (address < LE1_LAUNCH_BLOCK) {
        g_string_append(text, " through a null pointer");
    } else if (address >= layout->data_bytes && address < le1_layout_dram_bytes(layout, contexts)) {
        g_string_append(text, fault->kind == LE1_FAULT_OUTSIDE
                                  ? " outside every buffer and the group's local and private "
                                    "memory (a bad index, or a stack overflow)"
                                  : " in local or private memory");
    } else if (window &&
               (fault->kind == LE1_FAULT_OUTSIDE || (offset >= 0 && offset < window->bytes))) {
        g_string_append_printf(text, " at byte %" G_GINT64_FORMAT " of '%s', which has %u bytes",
                               offset, job->call->kernel->parameters[window->parameter].name,
                               window->bytes);
    } else {
        g_string_append_printf(text, " at address 0x%x, in no buffer", address);
    }
}

// From the record that a checked kernel leaves: see machine/abi.h.
static void append_overrun(GString *text, const Le1Image *image, const uint32_t *dram,
                           uint32_t context) {
    const uint32_t *record =
        dram + LE1_OVERRUNS_ADDRESS / 4 + context % LE1_OVERRUN_RECORDS * LE1_OVERRUN_WORDS;
    const char *name = le1_constant_string(image, record[LE1_OVERRUN_NAME]);
    uint32_t access = record[LE1_OVERRUN_ACCESS], size = record[LE1_OVERRUN_SIZE];
    if (!name) { // it left none
        g_string_append(text, "an out-of-bounds access");
        return;
    }
    g_string_append_printf(text, "an out-of-bounds %u-byte %s", access / 2,
                           access % 2 ? "store" : "load");
    if (size == 0)
        g_string_append_printf(text, " through a null pointer, %s", name);
    else
        g_string_append_printf(text, " at byte %d of %s, which has %u bytes",
                               (int32_t)record[LE1_OVERRUN_OFFSET], name, size);
}

char *le1_fault_explain(const Le1Job *job, const Le1Fault *fault, uint32_t contexts,
                        const uint32_t *dram, const char *plain) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "kernel %s", job->call->kernel->name);
    if (fault->group != LE1_NO_GROUP)
        append_group(text, job->call, fault->group);
    append_place(text, job->compiled->image, fault->pc);
    g_string_append(text, ": ");
    const char *access = fault->store ? "store" : "load";
    switch (fault->kind) {
    case LE1_FAULT_OUTSIDE:
    case LE1_FAULT_MISALIGNED:
    case LE1_FAULT_READ_ONLY:
        g_string_append_printf(text, "%s %u-byte %s",
                               fault->kind == LE1_FAULT_OUTSIDE      ? "an out-of-bounds"
                               : fault->kind == LE1_FAULT_MISALIGNED ? "a misaligned"
                                                                     : "a forbidden",
                               fault->bytes, access);
        append_target(text, job, fault, contexts);
        if (fault->kind == LE1_FAULT_READ_ONLY)
            g_string_append(text, "; that memory is read-only");
        break;
    case LE1_FAULT_OVERRUN:
        append_overrun(text, job->compiled->image, dram, fault->context);
        break;
    case LE1_FAULT_BARRIER:
        g_string_append(text, "only some of the group's work-items reach a barrier");
        break;
    case LE1_FAULT_UNREACHABLE:
        g_string_append(text, "the kernel reaches code whose behaviour OpenCL C leaves undefined");
        break;
    case LE1_FAULT_TOO_LONG:
        g_string_append(text, "the launch runs past the limit on cycles; if that is no endless "
                              "loop, raise --max-cycles (or " LE1_ENV_MAX_CYCLES ")");
        break;
    default:
        g_string_append(text, plain);
    }
    return g_string_free(text, FALSE);
}
