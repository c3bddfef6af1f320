// What kernels leave in the printf buffer. Only macros, since both halves of printf include this.
//
// The front end turns a call of printf into one of
//
//     int __le1_printf(__constant char *format, const __private uint *words, uint word_count);
//
// For each argument after the format, `words` has its size in bytes and then its bytes as they lie
// in memory, padded to whole words. The buffer is a header and then a record for each call.
#pragma once

// The header, in words.
#define LE1_PRINTF_USED 0 // by records, in words
#define LE1_PRINTF_LOST 1 // calls that did not fit
#define LE1_PRINTF_HEADER 2

// A record, in words.
#define LE1_RECORD_GROUP 0  // the linear index
#define LE1_RECORD_FORMAT 1 // an address among the program's constants
#define LE1_RECORD_COUNT 2  // of the words that follow
#define LE1_RECORD_HEADER 3
