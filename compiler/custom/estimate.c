// The logic that a data flow needs, in the silicon model's primitives, and its longest path. Bits
// that are known to be zero need no gates. Delays are the default technology's, so that a machine's
// cycles follow from its name alone.
#include "compiler/custom/steps.h"
#include "compiler/ir/effects.h"
#include "compiler/opt/algebra.h"

#include <math.h>

typedef struct {
    Le1Primitive primitive;
    double amount; // 0 for mere wires
} Part;

static double share_of_word(uint32_t bits) {
    return __builtin_popcount(bits) / 32.0;
}

// A table has an entry for each value of the index, which is the address less its constants.
static Part table_part(const IrValue *load, size_t table_bytes) {
    const IrValue *index = load->args[0];
    uint32_t number;
    while (algebra_match(index, LE1_ADD, &number) || algebra_match(index, LE1_XOR, &number))
        index = index->args[0];
    bool is_scaled = index->op >= LE1_SH1ADD && index->op <= LE1_SH4ADD;
    if (is_scaled && ir_is_constant(index->args[1]))
        index = index->args[0];
    double bytes = ldexp(le1_access_bytes(load->op), __builtin_popcount(algebra_maximum(index)));
    return (Part){LE1_PRIMITIVE_TABLE,
                  ir_is_constant(index) ? 0 : fmin(bytes, (double)table_bytes) / 256};
}

// By their partial products, against the 528 of a whole word's.
static Part product_part(IrOp op) {
    double amount = op <= LE1_MPYHHU ? 0.5 : op == LE1_MPYHS ? 0.25 : 0.75;
    return (Part){LE1_PRIMITIVE_MULTIPLY, amount};
}

static Part part_of(const IrValue *value, size_t table_bytes) {
    if (ir_is_load(value))
        return table_part(value, table_bytes);
    if (value->op >= LE1_OP_COUNT || value->count < 2)
        return (Part){0};
    if (le1_operations[value->op].unit == LE1_UNIT_MUL)
        return product_part(value->op);
    uint32_t a = algebra_maximum(value->args[0]), b = algebra_maximum(value->args[1]);
    double width = share_of_word(algebra_maximum(value));
    bool by_constant = ir_is_constant(value->args[1]);
    switch (value->op) {
    case LE1_AND:
    case LE1_OR:
    case LE1_XOR:
        return (Part){LE1_PRIMITIVE_LOGIC, by_constant ? 0 : share_of_word(a & b)};
    case LE1_ANDC:
    case LE1_ORC:
        return (Part){LE1_PRIMITIVE_LOGIC, width};
    case LE1_SHL:
    case LE1_SHR:
    case LE1_SHRU:
        return (Part){LE1_PRIMITIVE_SHIFT, by_constant ? 0 : width};
    case LE1_SLCT:
        return (Part){LE1_PRIMITIVE_SELECT, width};
    case LE1_ADD:
        return (Part){LE1_PRIMITIVE_ADD, a & b ? width : 0};
    default:
        if (!ir_has_form(value, LE1_FORM_COMPARE))
            return (Part){LE1_PRIMITIVE_ADD, width}; // a minimum or maximum costs about the same
        // Tests of single bits are gates.
        return __builtin_popcount(a | b) == 1 ? (Part){LE1_PRIMITIVE_LOGIC, share_of_word(1)}
                                              : (Part){LE1_PRIMITIVE_COMPARE, share_of_word(a | b)};
    }
}

// The values that anything but a table's address depends on; a table absorbs its own offsets.
static bool *find_data(const IrFunction *flat) {
    bool *is_data = g_new0(bool, flat->value_count);
    for (const IrValue *value = flat->blocks.items[0]->last; value; value = value->previous) {
        bool is_offset = (value->op == LE1_ADD || value->op == LE1_XOR ||
                          (value->op >= LE1_SH1ADD && value->op <= LE1_SH4ADD)) &&
                         ir_is_constant(value->args[1]);
        is_data[value->id] |= !is_offset;
        IR_EACH_ARG (i, value)
            is_data[value->args[i]->id] |= is_data[value->id] && !ir_is_load(value);
    }
    return is_data;
}

void custom_estimate(Le1Custom *custom, const IrFunction *flat) {
    g_autoptr(Le1Technology) technology = le1_technology_default();
    g_autofree double *ready_ns = g_new0(double, flat->value_count);
    g_autofree bool *is_data = find_data(flat);
    const IrBlock *block = flat->blocks.items[0];
    IR_EACH_VALUE (value, block) {
        IR_EACH_ARG (i, value)
            ready_ns[value->id] = fmax(ready_ns[value->id], ready_ns[value->args[i]->id]);
        Part part = part_of(value, g_bytes_get_size(custom->tables));
        if (part.amount == 0 || !is_data[value->id])
            continue;
        custom->parts.amounts[part.primitive] += part.amount;
        ready_ns[value->id] += le1_primitive_logic(technology, part.primitive).delay_ns;
    }
    custom->latency = le1_path_latency(technology, ready_ns[block->last->id]);
}
