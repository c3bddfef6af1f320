// Straight code gives the same results after the passes as before, and its known zeros hold.
#include "compiler/opt/passes.h"
#include "machine/semantics.h"
#include "tests/machine/support.h"

enum { PARAMETERS = 3, VALUES = 14, INPUTS = 16, EXPRESSIONS = 6000 };

static uint32_t edgy_number(GRand *random) {
    uint32_t bit = 1U << g_rand_int_range(random, 0, 32), any = g_rand_int(random);
    const uint32_t numbers[] = {0,   1,       -1U,     16,   24,  31,       0xff,      0xffff,
                                bit, bit - 1, bit + 1, -bit, any, any % 40, any % bit, 0x80000000};
    return numbers[g_rand_int_range(random, 0, G_N_ELEMENTS(numbers))];
}

static uint32_t apply(IrOp op, const uint32_t args[3]) {
    switch (op) {
    case IR_MUL:
        return args[0] * args[1];
    case IR_MULHU:
        return (uint64_t)args[0] * args[1] >> 32;
    case IR_DIVU:
        return args[0] / MAX(args[1], 1);
    default:
        return le1_evaluate(op, args[0], args[1], args[2] != 0);
    }
}

// Runs a function of one block, and gives what it returns.
static void interpret(const IrFunction *function, const uint32_t *inputs, uint32_t *results) {
    g_autofree uint32_t *words = g_new0(uint32_t, function->value_count);
    IR_EACH_VALUE (value, function->blocks.items[0]) {
        uint32_t args[3] = {0}, *into = value->op == IR_RETURN ? results : args;
        IR_EACH_ARG (i, value)
            into[i] =
                ir_is_constant(value->args[i]) ? value->args[i]->number : words[value->args[i]->id];
        if (value->op == IR_RETURN)
            return;
        words[value->id] =
            value->op == IR_PARAMETER ? inputs[value->number] : apply(value->op, args);
        assert_int_equal(words[value->id] & value->zeros, 0);
    }
}

static IrValue *add_parameter(IrCursor *at, uint32_t number, uint32_t zeros) {
    IrValue *parameter = ir_add(at, IR_PARAMETER, 0, NULL);
    parameter->number = number;
    parameter->zeros = zeros;
    return parameter;
}

// Rules match chains, shared operands and repeated constants, so those are made likely.
static IrValue *pick(GRand *random, IrValue *const *values, uint32_t count) {
    return values[g_rand_boolean(random) ? count - 1
                                         : (uint32_t)g_rand_int_range(random, 0, count)];
}

static IrValue *add_random_value(IrCursor *at, GRand *random, IrValue *const *values,
                                 uint32_t count, uint32_t favourite) {
    static const IrOp common[] = {LE1_ADD, LE1_SUB,  LE1_AND, LE1_OR,    LE1_XOR,
                                  LE1_SHL, LE1_SHL,  LE1_SHR, LE1_SHRU,  LE1_SLCT,
                                  IR_MUL,  IR_MULHU, IR_DIVU, LE1_CMPEQ, LE1_CMPNE};
    IrOp op = common[g_rand_int_range(random, 0, G_N_ELEMENTS(common))];
    if (g_rand_int_range(random, 0, 3) == 0)
        op = g_rand_boolean(random) ? g_rand_int_range(random, LE1_ADD, LE1_ZXTH + 1)
                                    : g_rand_int_range(random, LE1_CMPEQ, LE1_ANDL + 1);
    IrValue *a = pick(random, values, count), *b = pick(random, values, count);
    IrValue *constant =
        ir_constant(at->block->function, g_rand_boolean(random) ? favourite : edgy_number(random));
    int shape = g_rand_int_range(random, 0, 8);
    if (op == LE1_SLCT || op == LE1_SLCTF)
        return a->count == 2 && shape < 4
                   ? ir_select(at, a, a->args[shape & 1], a->args[!(shape & 1)])
                   : ir_select(at, a, shape == 4 ? constant : b,
                               shape == 5 ? constant : pick(random, values, count));
    if (op >= LE1_SXTB && op <= LE1_ZXTH)
        return ir_unary(at, op, a);
    if (op == IR_DIVU)
        return ir_with_number(at, op, a, MAX(constant->number, 1));
    return ir_binary(at, op, shape == 0 ? constant : a, shape > 3 ? constant : b);
}

static void run_passes(IrFunction *function) {
    opt_simplify(function);
    opt_expand_divisions(function);
    opt_simplify(function);
    opt_choose_operations(function);
    opt_simplify(function);
}

TEST(random_expressions_keep_their_values) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t n = 0; n < EXPRESSIONS; n++) {
        g_autoptr(IrUnit) unit = ir_unit_new();
        IrFunction *function = ir_function_new(unit, "f");
        IrCursor at = {function->blocks.items[0]};
        IrValue *values[VALUES];
        uint32_t favourite = edgy_number(random);
        for (uint32_t i = 0; i < VALUES; i++)
            values[i] = i < PARAMETERS ? add_parameter(&at, i, i ? edgy_number(random) : 0)
                                       : add_random_value(&at, random, values, i, favourite);
        ir_add(&at, IR_RETURN, VALUES, values);

        uint32_t inputs[INPUTS][PARAMETERS], expected[INPUTS][VALUES], actual[VALUES];
        for (uint32_t k = 0; k < INPUTS; k++) {
            for (uint32_t i = 0; i < PARAMETERS; i++)
                inputs[k][i] = edgy_number(random) & ~values[i]->zeros;
            interpret(function, inputs[k], expected[k]);
        }
        run_passes(function);
        for (uint32_t k = 0; k < INPUTS; k++) {
            interpret(function, inputs[k], actual);
            assert_memory_equal(actual, expected[k], sizeof actual);
        }
    }
}

// A reciprocal errs most just below the last multiple of the divisor.
static void check_division(uint32_t divisor, uint32_t largest) {
    g_autoptr(IrUnit) unit = ir_unit_new();
    IrFunction *function = ir_function_new(unit, "f");
    IrCursor at = {function->blocks.items[0]};
    ir_unary(&at, IR_RETURN,
             ir_with_number(&at, IR_DIVU, add_parameter(&at, 0, ~largest), divisor));
    run_passes(function);
    IR_EACH_VALUE (value, at.block)
        assert_int_not_equal(value->op, IR_DIVU);
    uint32_t last = largest - largest % divisor;
    const uint32_t dividends[] = {0, divisor - 1, divisor, last - 1, last, largest};
    for (size_t i = 0; i < G_N_ELEMENTS(dividends); i++) {
        uint32_t dividend = dividends[i] & largest, quotient = 0;
        interpret(function, &dividend, &quotient);
        assert_int_equal(quotient, dividend / divisor);
    }
}

TEST(division_by_a_constant_is_exact) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (uint32_t n = 1; n <= 1500; n++) {
        uint32_t divisor = n <= 700 ? n : edgy_number(random);
        check_division(MAX(divisor, 1), UINT32_MAX);
        check_division(MAX(divisor, 1), UINT32_MAX >> g_rand_int_range(random, 1, 32));
    }
}

// Results arrive in registers that the next call overwrites.
TEST(results_stay_beside_a_call_that_is_shared) {
    g_autoptr(IrUnit) unit = ir_unit_new();
    IrFunction *function = ir_function_new(unit, "f"), *callee = ir_function_new(unit, "g");
    callee->parameter_count = 1;
    callee->result_count = 2;
    callee->is_pure = true;
    IrCursor at = {function->blocks.items[0]};
    IrValue *a = add_parameter(&at, 0, 0), *b = add_parameter(&at, 1, 0), *results[3][2];
    ir_call(&at, callee, &a, results[0]);
    ir_call(&at, callee, &b, results[1]);
    ir_call(&at, callee, &a, results[2]);
    ir_add(&at, IR_RETURN, 3, (IrValue *[]){results[0][0], results[1][1], results[2][1]});
    opt_simplify(function);
    uint32_t calls = 0;
    const IrValue *latest = NULL;
    IR_EACH_VALUE (value, at.block) {
        calls += value->op == IR_CALL;
        if (value->op == IR_RESULT)
            assert_ptr_equal(value->args[0], latest);
        else
            latest = value;
    }
    assert_int_equal(calls, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_expressions_keep_their_values),
        cmocka_unit_test(division_by_a_constant_is_exact),
        cmocka_unit_test(results_stay_beside_a_call_that_is_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
