// A page with tables that sort and filter.
#pragma once

#include "dse/analysis/table.h"

GString *le1_html_begin(const char *title);
void le1_html_end(GString *page);

// Appends markup. Every argument stays text, whatever it holds.
void le1_html(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

// `lead`, if not NULL, heads or fills a column before the NULL-terminated `columns`.
void le1_html_table_begin(GString *page, const char *lead, const char *const *columns);
void le1_html_row(GString *page, const char *lead, const Le1Table *table, unsigned row,
                  const char *const *columns);
void le1_html_table_end(GString *page);
