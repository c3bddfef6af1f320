// The host's half of printf: kernels leave records in a buffer, and this makes text of them.
#pragma once

#include "machine/image.h"

// `buffer` is the launch's LE1_PRINTF_BYTES, zero before it ran, as the program sees them.
void le1_printf_format(GString *text, const Le1Image *image, const uint8_t *buffer);

// How much of that buffer the launch filled.
uint32_t le1_printf_used_bytes(const uint8_t *buffer);

// NULL unless a whole string lies at that address among the program's constants.
const char *le1_constant_string(const Le1Image *image, uint32_t address);
