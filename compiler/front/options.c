#include "compiler/front/options.h"

#include <string.h>

typedef struct {
    const char *name;
    bool for_clang; // the others allow or ask for something that changes nothing here
    bool for_linking;
    const char *spelling; // Clang's, where it differs
} Flag;

static const Flag flags[] = {
    {"-w", true, false},
    {"-Werror", true, false},
    {"-g", false, false},
    {"-cl-std=CL1.0", true, false},
    {"-cl-std=CL1.1", true, false},
    {"-cl-std=CL1.2", true, false},
    {"-cl-std=CL3.0", true, false},
    {"-cl-single-precision-constant", true, false},
    {"-cl-fp32-correctly-rounded-divide-sqrt", false, false},
    {"-cl-opt-disable", false, false},
    {"-cl-strict-aliasing", false, false},
    {"-cl-uniform-work-group-size", false, false},
    {"-cl-kernel-arg-info", false, false},
    {"-cl-mad-enable", false, false},
    {"-cl-denorms-are-zero", true, true, "-fdenormal-fp-math-f32=preserve-sign,ieee"},
    {"-cl-no-subgroup-ifp", false, true},
    {"-cl-no-signed-zeros", true, true},
    {"-cl-unsafe-math-optimizations", true, true},
    {"-cl-finite-math-only", true, true},
    {"-cl-fast-relaxed-math", true, true},
};

static const Flag *find_flag(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (g_str_equal(name, flags[i].name))
            return &flags[i];
    return NULL;
}

static char **split(const char *options, GError **error) {
    g_autofree char *text = g_strstrip(g_strdelimit(g_strdup(options ? options : ""), "\r", ' '));
    if (!*text)
        return g_new0(char *, 1);
    char **words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, &cause))
        le1_fail(error, LE1_ERROR_INPUT, "cannot read the build options: %s", cause->message);
    return words;
}

// A header goes by the name that the source gives it, wherever its folder lies.
static void hide_folder(GPtrArray *arguments, const char *folder) {
    if (strchr(folder, '='))
        return;
    const char *slash = g_str_has_suffix(folder, "/") ? "" : "/";
    g_ptr_array_add(arguments, g_strdup_printf("-fdebug-prefix-map=%s%s=", folder, slash));
    g_ptr_array_add(arguments, g_strdup_printf("-fmacro-prefix-map=%s%s=", folder, slash));
}

bool options_for_compiling(const char *options, GPtrArray *arguments, GError **error) {
    g_auto(GStrv) words = split(options, error);
    if (!words)
        return false;
    for (char **at = words; *at; at++) {
        const char *word = *at;
        const Flag *flag = find_flag(word);
        if (flag) {
            if (flag->for_clang)
                g_ptr_array_add(arguments, g_strdup(flag->spelling ? flag->spelling : word));
        } else if (word[0] == '-' && word[1] && strchr("DUI", word[1])) {
            const char *value = word[2] ? word + 2 : *++at;
            if (!value || !*value)
                return le1_fail(error, LE1_ERROR_INPUT, "the build option %s needs a value", word);
            g_ptr_array_add(arguments, g_strdup_printf("-%c%s", word[1], value));
            if (word[1] == 'I')
                hide_folder(arguments, value);
        } else if (g_str_has_prefix(word, "-cl-std=")) {
            return le1_fail(error, LE1_ERROR_INPUT,
                            "%s is not supported: use CL1.0, CL1.1, CL1.2 or CL3.0", word);
        } else {
            return le1_fail(error, LE1_ERROR_INPUT, "unknown build option '%s'", word);
        }
    }
    return true;
}

bool options_for_linking(const char *options, bool *makes_library, GError **error) {
    g_auto(GStrv) words = split(options, error);
    if (!words)
        return false;
    *makes_library = g_strv_contains((const char **)words, "-create-library");
    for (char **word = words; *word; word++) {
        const Flag *flag = find_flag(*word);
        if (g_str_equal(*word, "-enable-link-options")) {
            if (!*makes_library)
                return le1_fail(error, LE1_ERROR_INPUT, "%s needs -create-library", *word);
        } else if (!g_str_equal(*word, "-create-library") && !(flag && flag->for_linking)) {
            return le1_fail(error, LE1_ERROR_INPUT, "unknown link option '%s'", *word);
        }
    }
    return true;
}
