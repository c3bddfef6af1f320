#include "tests/runtime/device.h"

enum { GROUP_ITEMS = 16 };

static const char prelude[] =
    "#define STORE_HALF(a, mode) ({ushort h; vstore_half##mode(a, 0, (half *)&h); h;})\n"
    "float load_half(ushort h) { return vload_half(0, (half *)&h); }\n"
    "kernel void test(global ulong *data) {\n"
    "    data += 3 * get_global_id(0);\n";

static const char *word_name(Type type) {
    return type_bytes(type) == 4 ? "uint" : "ulong";
}

uint64_t *evaluate(const Expression *expressions, size_t expression_count, const uint64_t *triples,
                   size_t count) {
    assert_int_equal(count % GROUP_ITEMS, 0);
    g_autoptr(GString) source = g_string_new(prelude);
    for (size_t e = 0; e < expression_count; e++) {
        const Expression *expression = &expressions[e];
        g_string_append(source, "    {\n");
        for (int i = 0; i < 3; i++) {
            Type type = expression->operands[i];
            g_string_append_printf(source, "%s %c = as_%s((%s)data[%d]);\n", type_name(type),
                                   'a' + i, type_name(type), word_name(type), i);
        }
        g_string_append_printf(source, "*data = as_%s((%s)(%s));\n    }\n    data += %zu;\n",
                               word_name(expression->result), type_name(expression->result),
                               expression->text, 3 * count);
    }
    g_string_append(source, "}\n");

    size_t total = expression_count * count;
    uint64_t *data = g_memdup2(triples, 3 * total * sizeof *triples);
    g_free(run_kernel(source->str, "1C-4W-4A-2M-1L-1B", count, GROUP_ITEMS, data, 3 * total));
    for (size_t i = 0; i < total; i++)
        data[i] = data[3 * i];
    return data;
}
