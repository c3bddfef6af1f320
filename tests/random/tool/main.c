// compare_kernels FIRST COUNT   compares the kernels of those seeds with PoCL
// compare_kernels SEED          prints one, as tests/random/kept/ holds them
#include "tests/random/compare.h"
#include "tests/random/generator.h"

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        g_printerr("usage: compare_kernels FIRST COUNT | SEED\n");
        return 2;
    }
    unsigned first = g_ascii_strtoull(argv[1], NULL, 10);
    if (argc == 2) {
        g_autoptr(GString) text = g_string_new(NULL);
        generate_kernel(text, first);
        g_print("%s", text->str);
        return 0;
    }
    g_autoptr(Comparer) comparer = comparer_new();
    unsigned failures = compare_seeds(comparer, first, g_ascii_strtoull(argv[2], NULL, 10));
    CustomRuns customs = comparer_custom_runs(comparer);
    g_debug("%u runs with custom operations; %u functions too large", customs.runs,
            customs.too_large);
    return failures != 0;
}
