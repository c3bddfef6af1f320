#include "machine/image.h"

#include "machine/syllable.h"

void le1_image_free(Le1Image *image) {
    if (!image)
        return;
    g_free(image->kernel);
    g_free(image->words);
    g_clear_pointer(&image->constants, g_bytes_unref);
    g_free(image->place_of_word);
    g_free(image->places);
    g_clear_pointer(&image->strings, g_string_chunk_free);
    le1_customs_unref(image->customs);
    g_free(image);
}

enum { COMMENT_COLUMN = 48 };

// Appends where the word came from, as a comment on the line that began at `line_start`.
static void append_place(GString *text, size_t line_start, const Le1Image *image, uint32_t word) {
    if (!image->place_of_word || image->place_of_word[word] == 0)
        return;
    const Le1Place *place = &image->places[image->place_of_word[word]];
    int padding = MAX(COMMENT_COLUMN - (int)(text->len - line_start), 1);
    g_string_append_printf(text, "%*s#", padding, "");
    if (place->file && place->line)
        g_string_append_printf(text, " %s:%u", place->file, place->line);
    if (place->function)
        g_string_append_printf(text, " %s", place->function);
}

char *le1_image_listing(const Le1Image *image) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "# %s: %u bytes of code, %u of spills, %u of objects\n\n",
                           image->kernel, image->word_count * 4, image->frame_bytes,
                           image->object_bytes);
    for (Le1Op op = LE1_CUSTOM0; le1_is_custom(op); op++) {
        const Le1Custom *custom = le1_customs_find(image->customs, op);
        if (custom)
            g_string_append_printf(text, "# %s is %s, with a latency of %u\n\n",
                                   le1_operations[op].mnemonic, custom->function, custom->latency);
    }
    for (uint32_t word = 0; word < image->word_count;) {
        if (word * 4 == image->group_entry)
            g_string_append(text, "group:\n");
        else if (word == 0)
            g_string_append(text, "launcher:\n");
        size_t line_start = text->len;
        g_string_append_printf(text, "  0x%04x  ", word * 4);
        Le1Syllable syllable = {.last = true};
        unsigned length = le1_decode(image->words + word, image->word_count - word, &syllable);
        if (length)
            le1_print_syllable(text, &syllable, word * 4);
        else
            g_string_append_printf(text, ".word 0x%08x", image->words[word]);
        append_place(text, line_start, image, word);
        g_string_append(text, syllable.last ? "\n\n" : "\n");
        word += MAX(length, 1);
    }
    return g_string_free(text, false);
}
