// The frame: finds the command, gives help, catches signals, and turns errors into messages and
// exit statuses.
#include "dse/cli/parse.h"

#include "machine/text.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

enum { EXIT_WORK_FAILED = 1, EXIT_BAD_INPUT = 2 };

static const Le1Command *const commands[] = {
#define COMMAND(name) &le1_command_##name,
#include "dse/cli/commands.def"
#undef COMMAND
    NULL};

void le1_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout); // keeps the order where both go to one place
    fprintf(stderr, "%s\n", line);
}

// A handler, unlike SIG_IGN, is not passed on to users' programs.
static void catch_signal(int number, void (*handler)(int), int flags) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_handler != SIG_IGN) // as it is under nohup
        sigaction(number,
                  &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | flags}, NULL);
}

void le1_catch_interruptions(void (*handler)(int number)) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        catch_signal(numbers[i], handler, SA_RESETHAND);
}

// A write past `ulimit -f` then fails, as it does on a full disk.
static void let_write_fail(G_GNUC_UNUSED int number) {}

static void print_overview(FILE *out) {
    fputs("Usage: le1-dse COMMAND [OPTION...]\n\n"
          "Finds the LE1 VLIW multiprocessor that suits your OpenCL programs.\n\nCommands:\n",
          out);
    for (const Le1Command *const *command = commands; *command; command++)
        fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\nOptions:\n"
          "  -h, --help    Show this, or after a command its options and examples\n"
          "  --version     Show the version\n\n"
          "Examples:\n"
          "  le1-dse sweep --bench bitonic\n"
          "  le1-dse best --bench bitonic --minimize time_us --where \"power_mw < 100\"\n",
          out);
}

static void print_help(const Le1Command *command) {
    printf("Usage: le1-dse %s [OPTION...]", command->name);
    if (command->operands || command->takes_sweep_file)
        printf(" %s", command->operands ? command->operands : "[FILE.ini]");
    printf("%s\n\n%s.\n\nOptions:\n", command->takes_program ? " [-- PROGRAM [ARGUMENT...]]" : "",
           command->summary);
    g_autoptr(GArray) known = le1_options_known(command);
    for (unsigned i = 0; i < known->len; i++) {
        const Le1Option *option = &g_array_index(known, Le1Option, i);
        g_autoptr(GString) form = g_string_new(NULL);
        if (option->letter)
            g_string_printf(form, "-%c, ", option->letter);
        g_string_append_printf(form, "--%s %s", option->name, option->value ? option->value : "");
        printf("  %-22s  %c%s\n", form->str, g_ascii_toupper(option->help[0]), option->help + 1);
    }
    printf("\nExamples:\n");
    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", 0);
    for (char **example = examples; *example; example++)
        if (**example)
            printf("  le1-dse %s\n", *example);
}

static const Le1Command *find_command(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(commands)] = {0};
    for (unsigned i = 0; commands[i]; i++) {
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
        names[i] = commands[i]->name;
    }
    le1_fail_unknown(error, "command", name, names);
    return NULL;
}

static bool is_help(const char *word) {
    return g_str_equal(word, "--help") || g_str_equal(word, "-h");
}

static bool run(char **words, GError **error) {
    if (g_str_equal(words[0], "--version")) {
        puts("le1-dse " LE1_VERSION);
        return true;
    }
    bool wants_help = is_help(words[0]) || g_str_equal(words[0], "help");
    if (wants_help && !*++words) {
        print_overview(stdout);
        return true;
    }
    const Le1Command *command = find_command(*words++, error);
    if (!command)
        return false;
    for (char **word = words; *word && !g_str_equal(*word, "--"); word++)
        wants_help |= is_help(*word);
    if (wants_help) {
        print_help(command);
        return true;
    }
    g_autoptr(Le1Options) options = le1_options_parse(command, words, error);
    if (options && command->complete)
        command->complete(options);
    return options && command->run(options, error);
}

static bool finish_output(GError **error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           le1_fail(error, LE1_ERROR_FAILED, "cannot write the output: %s", g_strerror(errno));
}

// The locale is never set, so no output depends on it.
int main(int count, char **words) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    catch_signal(SIGXFSZ, let_write_fail, 0);
    g_autoptr(GError) error = NULL;
    if (run(words + 1, &error) && finish_output(&error))
        return EXIT_SUCCESS;
    le1_say("le1-dse: %s", error->message);
    bool bad_input = g_error_matches(error, LE1_ERROR, LE1_ERROR_INPUT) ||
                     g_error_matches(error, LE1_ERROR, LE1_ERROR_LIMIT);
    return bad_input ? EXIT_BAD_INPUT : EXIT_WORK_FAILED;
}
