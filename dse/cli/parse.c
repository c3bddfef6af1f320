// From the words of a command line to options.
#include "dse/cli/parse.h"

#include "machine/axes.h"
#include "machine/text.h"

static const Le1Option shared_options[] = {
#define OPTION(...) {__VA_ARGS__},
#include "dse/cli/options.def"
#undef OPTION
};

static void add_shared(GArray *known, const char *name) {
    if (g_str_equal(name, "axes")) {
        for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
            Le1Option option = {le1_axes[axis].name, "LIST", le1_axes[axis].help, LE1_OPTION_LIST};
            g_array_append_val(known, option);
        }
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(shared_options); i++) {
        if (g_str_equal(name, shared_options[i].name)) {
            g_array_append_val(known, shared_options[i]);
            return;
        }
    }
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        if (g_str_equal(name, le1_axes[axis].name)) {
            Le1Option option = {le1_axes[axis].name, "N", le1_axes[axis].help};
            g_array_append_val(known, option);
            return;
        }
    }
    g_error("no shared option is called %s", name);
}

static int find_index(const GArray *known, const char *name) {
    for (unsigned i = 0; i < known->len; i++)
        if (g_str_equal(g_array_index(known, Le1Option, i).name, name))
            return i;
    return -1;
}

GArray *le1_options_known(const Le1Command *command) {
    GArray *known = g_array_new(false, false, sizeof(Le1Option));
    g_auto(GStrv) names = g_strsplit(command->shared ? command->shared : "", " ", 0);
    for (char **name = names; *name; name++)
        if (**name && find_index(known, *name) < 0)
            add_shared(known, *name);
    // A command's own option replaces a shared one of its name.
    for (const Le1Option *own = command->own; own && own->name; own++) {
        int shared = find_index(known, own->name);
        if (shared < 0)
            g_array_append_val(known, *own);
        else
            g_array_index(known, Le1Option, shared) = *own;
    }
    return known;
}

const Le1Option *le1_options_find(const Le1Options *options, const char *what, const char *dashes,
                                  const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, true);
    for (unsigned i = 0; i < options->known->len; i++) {
        const Le1Option *option = &g_array_index(options->known, Le1Option, i);
        g_ptr_array_add(names, g_strconcat(dashes, option->name, NULL));
        if (g_str_equal(names->pdata[i], name))
            return option;
    }
    le1_fail_unknown(error, what, name, (const char *const *)names->pdata);
    return NULL;
}

static void free_value(void *data) {
    Le1OptionValue *value = data;
    g_free(value->text);
    g_free(value->origin);
    g_free(value);
}

void le1_options_set(Le1Options *options, const Le1Option *option, const char *text,
                     const char *origin) {
    Le1OptionValue *value = g_new(Le1OptionValue, 1);
    *value = (Le1OptionValue){g_strdup(text), g_strdup(origin)};
    g_hash_table_insert(options->values, (char *)option->name, value);
}

// GOption calls this with each option that it meets.
static gboolean take_option(const char *typed, const char *text, void *data, GError **error) {
    Le1Options *options = data;
    const Le1Option *option = (const Le1Option *)options->known->data;
    while (typed[1] == '-' ? !g_str_equal(option->name, typed + 2) : option->letter != typed[1])
        option++;
    const char *earlier = le1_option(options, option->name);
    if (text && text[strspn(text, " \t,")] == '\0')
        return le1_fail(error, LE1_ERROR_INPUT, "%s has an empty value", typed);
    if (earlier && text && option->kind != LE1_OPTION_LIST)
        return le1_fail(error, LE1_ERROR_INPUT, "%s is given twice", typed);
    g_autofree char *all = earlier ? g_strjoin(",", earlier, text, NULL) : g_strdup(text);
    le1_options_set(options, option, all ? all : "", typed);
    return true;
}

// Takes the options out of `words`, and leaves the operands.
static bool take_options(Le1Options *options, char ***words, GError **error) {
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, options->known->len + 1);
    for (unsigned i = 0; i < options->known->len; i++) {
        const Le1Option *option = &g_array_index(options->known, Le1Option, i);
        // A file name is the one kind of value that GOption does not convert by the locale.
        entries[i] = (GOptionEntry){option->name, option->letter,
                                    option->value ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
                                    G_OPTION_ARG_CALLBACK, take_option};
    }
    GOptionGroup *group = g_option_group_new("", "", "", options, NULL);
    g_option_group_add_entries(group, entries);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_ignore_unknown_options(context, true);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, words, &failure))
        return le1_fail(error, LE1_ERROR_INPUT, "%s", failure->message);
    for (char **word = *words + 1; *word; word++) {
        if ((*word)[0] == '-' && (*word)[1]) {
            g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
            return le1_options_find(options, "option", "--", name, error) &&
                   le1_fail(error, LE1_ERROR_INPUT, "%s takes no value", name);
        }
    }
    return true;
}

static bool check_operands(const Le1Command *command, const Le1Options *options, GError **error) {
    unsigned count = le1_operand_count(options);
    unsigned most = command->takes_sweep_file ? 1 : command->most_operands;
    if (count < command->least_operands)
        return le1_fail(error, LE1_ERROR_INPUT, "%s needs %s; see le1-dse %s --help", command->name,
                        command->operands, command->name);
    if (count > most)
        return le1_fail(error, LE1_ERROR_INPUT, "unexpected \"%s\"; see le1-dse %s --help",
                        options->operands[most], command->name);
    if (options->program && !options->program[0])
        return le1_fail(error, LE1_ERROR_INPUT, "no program follows --");
    return true;
}

Le1Options *le1_options_parse(const Le1Command *command, char **words, GError **error) {
    g_autoptr(Le1Options) options = g_new0(Le1Options, 1);
    options->known = le1_options_known(command);
    options->values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_value);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, command->name);
    for (; *words && !g_str_equal(*words, "--"); words++) {
        // GOption does not know `-j8`.
        bool joined =
            (*words)[0] == '-' && g_ascii_isalpha((*words)[1]) && g_ascii_isdigit((*words)[2]);
        if (joined)
            g_strv_builder_add_many(builder, (char[]){'-', (*words)[1], 0}, *words + 2, NULL);
        else
            g_strv_builder_add(builder, *words);
    }
    g_auto(GStrv) before_dashes = g_strv_builder_end(builder);
    if (!take_options(options, &before_dashes, error))
        return NULL;

    g_strv_builder_addv(builder, (const char **)before_dashes + 1);
    if (*words && command->takes_program)
        options->program = g_strdupv(words + 1);
    else if (*words)
        g_strv_builder_addv(builder, (const char **)words + 1);
    options->operands = g_strv_builder_end(builder);
    if (!check_operands(command, options, error))
        return NULL;
    if (command->takes_sweep_file && options->operands[0] &&
        !le1_options_read_file(options, options->operands[0], error))
        return NULL;
    return g_steal_pointer(&options);
}

void le1_options_free(Le1Options *options) {
    g_array_unref(options->known);
    g_hash_table_unref(options->values);
    g_strfreev(options->operands);
    g_strfreev(options->program);
    g_free(options);
}
