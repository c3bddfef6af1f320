// LE1 XML models.
#include "machine/axes.h"
#include "machine/launch.h"
#include "machine/model.h"
#include "machine/text.h"

#include <libxml/parser.h>
#include <libxml/xmlwriter.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlChar, xmlFree)

enum { MAX_MODEL_BYTES = 1 << 20, MAX_IRAM_BYTES = 64 << 20, KIB = 1024 };

typedef enum {
    OPEN,
    CLOSE,
    OWN_AXES, // those with no row, which other tools do not know: written only if not the default
    FIXED,    // written for Insizzle, and of no account here
    REQUIRED, // any other value describes a machine that is not modelled
    AXIS,
    SIZE,
} Role;

typedef struct {
    Role role;
    const char *name; // NULL for an axis's own element
    const char *text;
    size_t which; // an axis, or an offset in Le1Sizes
    uint32_t most_bytes;
} Element;

// The whole document, in order.
static const Element elements[] = {
    {OPEN, "galaxy"},
    {REQUIRED, "systems", "1"},
    {FIXED, "type", "homogeneous"},
    {OPEN, "system"},
    {AXIS, .which = LE1_AXIS_CONTEXTS},
    {FIXED, "SCALARSYS_PRESENT", "1"},
    {FIXED, "PERIPH_PRESENT", "0"},
    {REQUIRED, "DARCH", "DRAM_SHARED"},
    {FIXED, "DRAM_BLK_SIZE", "16"},
    {SIZE, "DRAM_SIZE", NULL, offsetof(Le1Sizes, dram_bytes), LE1_MAX_DRAM_BYTES},
    {SIZE, "STACK_SIZE", NULL, offsetof(Le1Sizes, stack_bytes), LE1_MAX_STACK_BYTES},
    {AXIS, .which = LE1_AXIS_BANKS},
    {OPEN, "context"},
    {AXIS, "ISSUE_WIDTH_MAX", .which = LE1_AXIS_WIDTH},
    {FIXED, "ISA_PRSPCTV", "VT32PP"},
    {FIXED, "IARCH", "IFE_SIMPLE_IRAM_PRIV"},
    {REQUIRED, "CLUST_TEMPL", "1"},
    {REQUIRED, "HYPERCONTEXTS", "1"},
    {AXIS, "IFETCH_WIDTH", .which = LE1_AXIS_WIDTH},
    {SIZE, "IRAM_SIZE", NULL, offsetof(Le1Sizes, iram_bytes), MAX_IRAM_BYTES},
    {OPEN, "clusterTemplate"},
    {FIXED, "name", "Cluster0"},
    {FIXED, "SCORE_PRESENT", "1"},
    {FIXED, "VCORE_PRESENT", "0"},
    {FIXED, "FPCORE_PRESENT", "0"},
    {FIXED, "CCORE_PRESENT", "0"},
    {FIXED, "INSTANTIATE", "1"},
    {AXIS, .which = LE1_AXIS_CLUSTERS},
    {AXIS, .which = LE1_AXIS_WIDTH},
    {AXIS, .which = LE1_AXIS_REGS},
    {FIXED, "S_FPR_FILE_SIZE", "0"},
    {FIXED, "S_VR_FILE_SIZE", "0"},
    {REQUIRED, "S_PR_FILE_SIZE", "8"},
    {AXIS, .which = LE1_AXIS_ALUS},
    {AXIS, .which = LE1_AXIS_MULS},
    {AXIS, .which = LE1_AXIS_LSUS},
    {REQUIRED, "BRUS", "1"},
    {OWN_AXES},
    {CLOSE},
    {OPEN, "hypercontext"},
    {FIXED, "name", "HyperContext0"},
    {FIXED, "cluster", "0_0"},
};

static const char *name_of(const Element *element) {
    return element->role == AXIS && !element->name ? le1_axes[element->which].element
                                                   : element->name;
}

static bool has_row(Le1Axis axis) {
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        if (elements[i].role == AXIS && elements[i].which == axis)
            return true;
    return false;
}

static void write_own_axes(xmlTextWriter *writer, const Le1Machine *machine) {
    const Le1Machine standard = le1_machine_scalar();
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        g_autofree char *text = le1_axis_text(machine, axis),
                        *usual = le1_axis_text(&standard, axis);
        if (le1_axes[axis].element && !has_row(axis) && strcmp(text, usual) != 0)
            xmlTextWriterWriteElement(writer, BAD_CAST le1_axes[axis].element, BAD_CAST text);
    }
}

static void write_element(xmlTextWriter *writer, const Element *element, const Le1Machine *machine,
                          const Le1Sizes *sizes) {
    g_autofree char *text = NULL;
    switch (element->role) {
    case OPEN:
        xmlTextWriterStartElement(writer, BAD_CAST element->name);
        return;
    case CLOSE:
        xmlTextWriterEndElement(writer);
        return;
    case OWN_AXES:
        write_own_axes(writer, machine);
        return;
    case AXIS:
        text = le1_axis_text(machine, element->which);
        break;
    case SIZE:
        text = g_strdup_printf("0x%x", G_STRUCT_MEMBER(uint32_t, sizes, element->which) / KIB);
        break;
    default:
        text = g_strdup(element->text);
    }
    xmlTextWriterWriteElement(writer, BAD_CAST name_of(element), BAD_CAST text);
}

char *le1_model_xml(const Le1Machine *machine, const Le1Sizes *sizes) {
    xmlInitParser();
    xmlBuffer *buffer = xmlBufferCreate();
    xmlTextWriter *writer = xmlNewTextWriterMemory(buffer, 0);
    xmlTextWriterSetIndent(writer, 1);
    xmlTextWriterSetIndentString(writer, BAD_CAST "  ");
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        write_element(writer, &elements[i], machine, sizes);
    xmlTextWriterEndDocument(writer);
    xmlFreeTextWriter(writer);
    char *xml = g_strdup((const char *)xmlBufferContent(buffer));
    xmlBufferFree(buffer);
    return xml;
}

typedef struct {
    const char *file;
    Le1Machine machine;
    Le1Sizes sizes;
    bool has_axis[LE1_AXIS_COUNT];
} Reader;

static bool fail_differs(GError **error) {
    return le1_fail(error, LE1_ERROR_INPUT,
                    "it differs from a value above; all contexts must be alike, and fetch as many "
                    "words as they issue");
}

static bool read_axis(Reader *reader, Le1Axis axis, const char *text, GError **error) {
    Le1Machine before = reader->machine;
    if (!le1_axis_parse(&reader->machine, axis, text, error))
        return false;
    if (reader->has_axis[axis] && memcmp(&before, &reader->machine, sizeof before) != 0)
        return fail_differs(error);
    reader->has_axis[axis] = true;
    return true;
}

static bool read_size(Reader *reader, const Element *element, const char *text, GError **error) {
    bool hexadecimal = g_ascii_strncasecmp(text, "0x", 2) == 0;
    guint64 kib = 0;
    if (!g_ascii_string_to_unsigned(text + (hexadecimal ? 2 : 0), hexadecimal ? 16 : 10, 1,
                                    element->most_bytes / KIB, &kib, NULL))
        return le1_fail(error, LE1_ERROR_INPUT, "a size is in KiB, from 0x1 to 0x%x, not \"%s\"",
                        element->most_bytes / KIB, text);
    uint32_t *size = &G_STRUCT_MEMBER(uint32_t, &reader->sizes, element->which);
    if (*size && *size != kib * KIB)
        return fail_differs(error);
    *size = kib * KIB;
    return true;
}

static bool read_value(Reader *reader, const Element *element, const xmlNode *node,
                       GError **error) {
    g_autoptr(xmlChar) content = xmlNodeGetContent(node);
    const char *text = g_strstrip((char *)content);
    if (element->role == AXIS)
        return read_axis(reader, element->which, text, error);
    if (element->role == SIZE)
        return read_size(reader, element, text, error);
    return g_ascii_strcasecmp(text, element->text) == 0 ||
           le1_fail(error, LE1_ERROR_INPUT, "only %s is modelled, not \"%s\"", element->text, text);
}

static bool find_value_element(const char *name, Element *found) {
    for (size_t i = 0; i < G_N_ELEMENTS(elements) + LE1_AXIS_COUNT; i++) {
        *found = i < LE1_AXIS_COUNT ? (Element){AXIS, .which = i} : elements[i - LE1_AXIS_COUNT];
        if (found->role >= REQUIRED && name_of(found) && !g_ascii_strcasecmp(name_of(found), name))
            return true;
    }
    return false;
}

// libxml2 refuses more than 256 levels, which bounds the recursion.
static bool read_children(Reader *reader, xmlNode *parent, GError **error) {
    for (xmlNode *node = xmlFirstElementChild(parent); node; node = xmlNextElementSibling(node)) {
        Element element;
        if (!find_value_element((const char *)node->name, &element)) {
            if (!read_children(reader, node, error))
                return false;
        } else if (!read_value(reader, &element, node, error)) {
            g_prefix_error(error, "%s:%ld: <%s>: ", reader->file, xmlGetLineNo(node), node->name);
            return false;
        }
    }
    return true;
}

static bool check_complete(const Reader *reader, bool needs_sizes, GError **error) {
    for (const Element *element = elements; element < elements + G_N_ELEMENTS(elements);
         element++) {
        bool lacks_axis = element->role == AXIS && !element->name &&
                          element->which <= LE1_AXIS_BANKS && !reader->has_axis[element->which];
        bool lacks_size = element->role == SIZE && needs_sizes &&
                          !G_STRUCT_MEMBER(uint32_t, &reader->sizes, element->which);
        if (lacks_axis || lacks_size)
            return le1_fail(error, LE1_ERROR_INPUT, "the model has no <%s>", name_of(element));
    }
    return le1_machine_check(&reader->machine, error);
}

// Keeps the first complaint, since later ones only follow from it.
static void keep_first_error(void *context, xmlError *problem) {
    GError **first = ((xmlParserCtxt *)context)->_private;
    if (!*first && problem->level >= XML_ERR_ERROR) {
        g_autofree char *message = g_strchomp(g_strdup(problem->message));
        le1_fail(first, LE1_ERROR_INPUT, "%d: %s", problem->line, message);
    }
}

// Entities can only be declared in a DOCTYPE, so stopping at one keeps them all out.
static void refuse_doctype(void *context, G_GNUC_UNUSED const xmlChar *name,
                           G_GNUC_UNUSED const xmlChar *public_id,
                           G_GNUC_UNUSED const xmlChar *system_id) {
    keep_first_error(context, &(xmlError){.level = XML_ERR_FATAL,
                                          .message = "a model must have no DOCTYPE",
                                          .line = xmlSAX2GetLineNumber(context)});
    xmlStopParser(context);
}

static xmlDoc *parse_document(const char *name, const char *xml, size_t length, GError **error) {
    if (length == 0 || length > MAX_MODEL_BYTES) {
        le1_fail(error, length ? LE1_ERROR_LIMIT : LE1_ERROR_INPUT, "%s is %s", name,
                 length ? "too large for a model" : "empty");
        return NULL;
    }
    size_t blank = 0; // XML allows nothing before its declaration, but people leave blank lines
    while (blank < length && g_ascii_isspace(xml[blank]))
        blank++;
    if (length - blank < 2 || xml[blank + 1] != '?')
        blank = 0;
    xmlInitParser();
    g_autoptr(GError) problem = NULL;
    g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
    parser->_private = &problem;
    parser->sax->serror = (xmlStructuredErrorFunc)keep_first_error;
    parser->sax->internalSubset = refuse_doctype;
    g_autoptr(xmlDoc) document =
        xmlCtxtReadMemory(parser, xml + blank, (int)(length - blank), NULL, NULL, XML_PARSE_NONET);
    if (document && !problem)
        return g_steal_pointer(&document);
    le1_fail(error, LE1_ERROR_INPUT, "%s:%s", name, problem ? problem->message : " not XML");
    return NULL;
}

bool le1_model_parse(const char *name, const char *xml, size_t length, Le1Machine *machine,
                     Le1Sizes *sizes, GError **error) {
    g_autoptr(xmlDoc) document = parse_document(name, xml, length, error);
    Reader reader = {name, le1_machine_scalar()};
    if (!document || !read_children(&reader, xmlDocGetRootElement(document), error))
        return false;
    if (!check_complete(&reader, sizes, error)) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    *machine = reader.machine;
    if (sizes)
        *sizes = reader.sizes;
    return true;
}

bool le1_model_read(const char *path, Le1Machine *machine, Le1Sizes *sizes, GError **error) {
    g_autoptr(GBytes) file = le1_read_file(path, MAX_MODEL_BYTES, error);
    return file && le1_model_parse(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                                   machine, sizes, error);
}
