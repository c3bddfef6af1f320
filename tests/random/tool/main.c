// compare_kernels FIRST COUNT   compares the kernels of those seeds with PoCL
// compare_kernels SEED          prints one, as tests/random/kept/ holds them
// compare_kernels FILE.cl       compares such a file
#include "tests/random/compare.h"
#include "tests/random/generator.h"

static int compare_file(const char *path) {
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error)) {
        g_printerr("%s\n", error->message);
        return 2;
    }
    g_autoptr(Comparer) comparer = comparer_new();
    return compare_kernels(comparer, text) != 0;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        g_printerr("usage: compare_kernels FIRST COUNT | SEED | FILE.cl\n");
        return 2;
    }
    if (argc == 2 && g_str_has_suffix(argv[1], ".cl"))
        return compare_file(argv[1]);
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
