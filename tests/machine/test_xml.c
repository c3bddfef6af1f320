#include "machine/model.h"
#include "machine/space.h"
#include "tests/machine/support.h"

#include <string.h>

#define SAMPLE LE1_SOURCE_DIR "/tests/machine/model.xml"
#define SAMPLE_NAME "8C-4W-3A-2M-1L-8B"

// The sample, which Insizzle reads, with each `old` replaced.
static GString *sample_with(const char *old, const char *new) {
    g_autofree char *xml = NULL;
    assert_true(g_file_get_contents(SAMPLE, &xml, NULL, NULL));
    GString *text = g_string_new(xml);
    assert_true(g_string_replace(text, old, new, 0) > 0);
    return text;
}

TEST(models_have_the_form_that_insizzle_reads) {
    Le1Machine machine = named(SAMPLE_NAME);
    g_autofree char *xml = le1_model_xml(&machine, &LE1_THESIS_SIZES);
    g_autoptr(GString) sample = sample_with("galaxy", "galaxy");
    assert_string_equal(xml, sample->str);
}

TEST(models_read_back_as_written) {
    g_autoptr(Le1Space) space =
        le1_space_new((const char *[]){"1-64", "1-16", "1-16", "1-16", "1-16", "1-64", "3", "16-64",
                                       "1,2", "none,fpu+op:f"},
                      NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        Le1Machine machine = le1_space_machine(space, g_rand_int(random) % le1_space_count(space));
        Le1Sizes sizes = {1024 * g_rand_int_range(random, 1, 1 << 21), 1024 * (round + 1), 2048};
        g_autofree char *xml = le1_model_xml(&machine, &sizes);
        Le1Machine read;
        Le1Sizes read_sizes;
        assert_true(le1_model_parse("m", xml, strlen(xml), &read, &read_sizes, NULL));
        assert_memory_equal(&read, &machine, sizeof machine);
        assert_memory_equal(&read_sizes, &sizes, sizeof sizes);
    }
}

TEST(models_read_as_people_save_them) {
    static const char *const edits[][2] = {
        {"\n", "\r\n"},
        {"<galaxy>", "\xef\xbb\xbf<galaxy>"},
        {"<galaxy>", "<?xml version=\"1.0\"?>\n\n<galaxy>"},
        {"<galaxy>", "\n  <?xml version=\"1.0\"?><galaxy>"},
        {"DRAM_BANKS", "dram_banks"},
        {">3<", ">\n  3 <!-- é --> <"},
        {"0x1000", "0X1000"},
        {"0x1000", "4096"},
    };
    g_autofree char *folder = make_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GString) xml = sample_with(edits[i][0], edits[i][1]);
        g_autofree char *path = write_file(folder, "model", xml->str, -1);
        Le1Machine machine;
        Le1Sizes sizes;
        assert_true(le1_model_read(path, &machine, &sizes, NULL));
        assert_memory_equal(&sizes, &LE1_THESIS_SIZES, sizeof sizes);
        assert_true(le1_model_resolve(path, &machine, NULL));
        assert_named(&machine, SAMPLE_NAME);
    }
    remove_folder(folder);
}

static void assert_refused(const char *old, const char *new, const char *complaint) {
    g_autoptr(GString) xml = sample_with(old, new);
    GError *error = NULL;
    assert_false(
        le1_model_parse("m.xml", xml->str, xml->len, &(Le1Machine){0}, &(Le1Sizes){0}, &error));
    assert_says(&error, complaint);
}

TEST(broken_models_say_where_and_why) {
    assert_refused("</IALUS>", "", "m.xml:38: Opening and ending tag mismatch");
    assert_refused(">3<", ">three<", "m.xml:34: <IALUS>: alus must be a whole number");
    assert_refused(">3<", ">5<", "m.xml: 5 alus do not fit a width of 4");
    assert_refused("IMULTS", "MULTS", "has no <IMULTS>");
    assert_refused("STACK_SIZE", "STACK", "has no <STACK_SIZE>");
    assert_refused("<IFETCH_WIDTH>4", "<IFETCH_WIDTH>8", "m.xml:19: <IFETCH_WIDTH>: it differs");
    assert_refused("<HYPERCONTEXTS>1", "<HYPERCONTEXTS>2", "only 1 is modelled");
    assert_refused("0x1000", "0x400000", "<DRAM_SIZE>: a size is in KiB");
    GError *error = NULL;
    assert_false(le1_model_parse("m.xml", "", 0, &(Le1Machine){0}, NULL, &error));
    assert_says(&error, "m.xml is empty");
}

TEST(entities_and_deep_nesting_are_refused) {
    g_autofree char *folder = make_folder();
    g_autofree char *path = write_file(folder, "entity", "1", -1);
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    g_autofree char *doctype =
        g_strdup_printf("<!DOCTYPE galaxy [<!ENTITY e SYSTEM \"%s\">]><galaxy>&e;", uri);
    assert_refused("<galaxy>", doctype, "m.xml:1: a model must have no DOCTYPE");
    remove_folder(folder);

    g_autoptr(GString) deep = g_string_new("<galaxy>");
    for (int level = 0; level < 100000; level++)
        g_string_append(deep, "<a>");
    assert_refused("<galaxy>", deep->str, "depth");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_have_the_form_that_insizzle_reads),
        cmocka_unit_test(models_read_back_as_written),
        cmocka_unit_test(models_read_as_people_save_them),
        cmocka_unit_test(broken_models_say_where_and_why),
        cmocka_unit_test(entities_and_deep_nesting_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
