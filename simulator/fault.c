#include "simulator/fault.h"

#include <inttypes.h>

static char *describe_access(const Le1Fault *fault, const char *problem) {
    return g_strdup_printf("a %u-byte %s at address 0x%x %s", fault->bytes,
                           fault->store ? "store" : "load", fault->address, problem);
}

static char *describe(const Le1Fault *fault, uint64_t max_cycles) {
    switch (fault->kind) {
    case LE1_FAULT_ILLEGAL:
        return g_strdup_printf("the word 0x%08x is illegal on this machine or in its bundle",
                               fault->address);
    case LE1_FAULT_JUMP:
        return g_strdup_printf("there is no code at address 0x%x", fault->address);
    case LE1_FAULT_ZERO_REGISTER:
        return g_strdup("a value other than zero is written to r0");
    case LE1_FAULT_OUTSIDE:
        return describe_access(fault, "is out of bounds");
    case LE1_FAULT_MISALIGNED:
        return describe_access(fault, "is misaligned");
    case LE1_FAULT_READ_ONLY:
        return describe_access(fault, "writes to read-only memory");
    case LE1_FAULT_BARRIER:
        return g_strdup("only some of the work-items reach a barrier");
    case LE1_FAULT_UNREACHABLE:
        return g_strdup("code with undefined behaviour is reached");
    case LE1_FAULT_OVERRUN:
        return g_strdup("an access fails its bounds check");
    case LE1_FAULT_TOO_LONG:
        return g_strdup_printf("the run takes more than %" PRIu64 " cycles", max_cycles);
    case LE1_FAULT_NONE:
        break;
    }
    g_assert_not_reached();
}

bool le1_report_fault(const Le1Limits *limits, Le1Fault fault, uint32_t context, uint32_t group,
                      GError **error) {
    fault.context = context;
    fault.group = group;
    if (limits->fault)
        *limits->fault = fault;
    g_autofree char *cause = describe(&fault, limits->max_cycles);
    return le1_fail(error, LE1_ERROR_FAULT, "%s", cause);
}
