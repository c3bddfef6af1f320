#include "dse/report/html.h"

#include <math.h>

// clang-format off
static const char style[] =
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: white;"
    "  max-width: 1100px; margin: 2em auto; padding: 0 1em }\n"
    "h2 { margin-top: 1.5em }\n"
    "summary { cursor: pointer; margin-top: 1em }\n"
    "summary h2 { display: inline; overflow-wrap: anywhere }\n"
    "img { max-width: 100%; height: auto }\n"
    ".rows { max-height: 32em; overflow: auto; border: 1px solid #ccc }\n"
    "table { border-collapse: collapse; width: 100%; font-size: 13px;"
    "  font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 3px 8px; text-align: right; white-space: nowrap }\n"
    ".t { text-align: left }\n"
    "th { position: sticky; top: 0; background: #e6edf2; cursor: pointer }\n"
    "th[aria-sort=ascending]::after { content: ' ▲' }\n"
    "th[aria-sort=descending]::after { content: ' ▼' }\n"
    "tbody tr:hover { background: #fdf1dc }\n";

static const char script[] =
    "const order = new Intl.Collator('en', {numeric: true}).compare;\n"
    "for (const table of document.querySelectorAll('table')) {\n"
    "  const headings = [...table.tHead.rows[0].cells], body = table.tBodies[0];\n"
    "  for (const [column, heading] of headings.entries()) {\n"
    "    heading.classList.toggle('t', !!body.rows[0]?.cells[column].classList.contains('t'));\n"
    "    heading.tabIndex = 0;\n"
    "    heading.onkeydown = event => event.key == 'Enter' && heading.click();\n"
    "    heading.onclick = () => {\n"
    "      const sign = heading.getAttribute('aria-sort') == 'ascending' ? -1 : 1;\n"
    "      headings.forEach(other => other.removeAttribute('aria-sort'));\n"
    "      heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "      const keyed = [...body.rows].map(row => [row.cells[column].textContent, row]);\n"
    "      keyed.sort(([a], [b]) => sign * (isNaN(a - b) ? order(a, b) : a - b));\n"
    "      body.textContent = '';\n"
    "      keyed.forEach(([, row]) => body.append(row));\n"
    "    };\n"
    "  }\n"
    "}\n"
    "// A filter is parts of names, and comparisons of columns with numbers; all must hold.\n"
    "for (const input of document.querySelectorAll('input')) {\n"
    "  const line = input.closest('p'), table = line.nextElementSibling.firstElementChild;\n"
    "  const names = [...table.tHead.rows[0].cells].map(cell => cell.textContent.trim());\n"
    "  const test = word => {\n"
    "    const [, name, how, limit] = word.match(/^(\\w+)([<>]=?|=)(.+)$/) ?? [];\n"
    "    const column = names.indexOf(name), start = /^\\d/.test(word) ? '-' : '';\n"
    "    if (column < 0)\n"
    "      return row => [...row.querySelectorAll('.t')].some(\n"
    "        cell => (start + cell.textContent.toLowerCase()).includes(start + word));\n"
    "    return row => how.includes('<=>'[1 + Math.sign(row.cells[column].textContent - limit)]);\n"
    "  };\n"
    "  input.oninput = () => {\n"
    "    const words = input.value.toLowerCase().replace(/\\s*([<>=]+)\\s*/g, '$1').match(/\\S+/g);\n"
    "    const tests = (words ?? []).map(test), rows = [...table.tBodies[0].rows];\n"
    "    rows.forEach(row => row.hidden = !tests.every(holds => holds(row)));\n"
    "    line.querySelector('output').value =\n"
    "      `${rows.filter(row => !row.hidden).length} of ${rows.length} machines.`;\n"
    "  };\n"
    "}\n";
// clang-format on

void le1_html(GString *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, markup);
}

GString *le1_html_begin(const char *title) {
    GString *page = g_string_new("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                                 "<meta name=\"viewport\" content=\"width=device-width\">\n");
    g_string_append_printf(page, "<style>\n%s</style>\n", style);
    le1_html(page, "<title>%s</title>\n<h1>%s</h1>\n", title, title);
    return page;
}

void le1_html_end(GString *page) {
    g_string_append_printf(page, "<script>\n%s</script>\n</html>\n", script);
}

void le1_html_table_begin(GString *page, const char *lead, const char *const *columns) {
    g_string_append(page, "<div class=\"rows\"><table><thead><tr>");
    if (lead)
        le1_html(page, "<th>%s", lead);
    for (; *columns; columns++)
        le1_html(page, "<th>%s", *columns);
    g_string_append(page, "<tbody>\n");
}

void le1_html_row(GString *page, const char *lead, const Le1Table *table, unsigned row,
                  const char *const *columns) {
    g_string_append(page, "<tr>");
    if (lead)
        le1_html(page, "<td class=\"t\">%s", lead);
    for (; *columns; columns++) {
        const Le1Cell *cell = le1_table_cell(table, row, *columns);
        double number = le1_cell_number(*cell);
        if (cell->type == LE1_CELL_TEXT)
            le1_html(page, "<td class=\"t\">%s", cell->text);
        else if (isnan(number))
            g_string_append(page, "<td>");
        else
            g_string_append_printf(page, fabs(number) >= 1e4 ? "<td>%.0f" : "<td>%.5g", number);
    }
    g_string_append_c(page, '\n');
}

void le1_html_table_end(GString *page) {
    g_string_append(page, "</table></div>\n");
}
