// Lays out local memory, private memory and slots, downwards from r1.
#include "compiler/group/group.h"
#include "compiler/ir/edit.h"
#include "machine/abi.h"

uint64_t group_place_objects(IrUnit *unit) {
    g_autofree uint32_t *depths = g_new0(uint32_t, unit->objects.count + 1);
    uint64_t depth = 0;
    LIST_EACH (IrFunction *, function, unit->functions) {
        IR_EACH_BLOCK (block, function)
            IR_EACH_VALUE (value, block) {
                if (value->op != IR_OBJECT)
                    continue;
                if (!depths[value->number]) {
                    const IrObject *object = &unit->objects.items[value->number];
                    // The start of an array decides which of its accesses can share a bundle.
                    uint64_t alignment = MAX(object->alignment, object->bytes >= 64 ? 64 : 4);
                    depth += MAX((uint64_t)object->bytes * MAX(object->copies, 1), 1);
                    depths[value->number] = depth = (depth + alignment - 1) & -alignment;
                }
                IrCursor at = ir_before(value);
                ir_replace(value,
                           ir_with_number(&at, LE1_ADD, function->frame, -depths[value->number]));
            }
        ir_tidy(function);
    }
    return (depth + LE1_STACK_ALIGNMENT - 1) & -(uint64_t)LE1_STACK_ALIGNMENT;
}
