// The journal: the one format in which a runner tells what a program does, and in which a workload
// is stored. It is a run of records, each a Le1RecordHeader and a payload, little-endian and with
// no padding between them. Each is appended in one write, so several processes may share a journal.
//
// Contents travel as blobs, once each, and are named by their hash from then on.
#pragma once

#include "driver/workload/runner.h"

enum { LE1_JOURNAL_FORMAT = 1 };

typedef enum {
    LE1_RECORD_START,         // uint32_t: the format. Each process starts with one
    LE1_RECORD_BLOB,          // bytes
    LE1_RECORD_BUFFER,        // Le1SpanRecord with a buffer's whole size; it starts as zeros
    LE1_RECORD_WRITE,         // Le1SpanRecord: the host put this blob here
    LE1_RECORD_READ,          // Le1SpanRecord: the host read bytes with this hash
    LE1_RECORD_LAUNCH,        // see Le1LaunchRecord
    LE1_RECORD_KERNEL,        // Le1KernelRecord: a launch will need this, so its images can be made
    LE1_RECORD_COMPUTE_UNITS, // nothing: the program asked how many there are
    LE1_RECORD_TROUBLE,       // text: an error that the program may or may not survive
    LE1_RECORD_FAULT,         // text: a kernel's fault, which ends the recording
    LE1_RECORD_VARIANT,       // uint32_t: the rest is another run, on this many contexts
} Le1RecordType;

typedef struct {
    uint32_t type, bytes;
} Le1RecordHeader;

typedef struct {
    uint64_t buffer;
    uint32_t offset, bytes;
    uint64_t hash;
} Le1SpanRecord;

typedef struct {
    uint64_t program; // the blob of its binary
    uint32_t kernel;  // indexes the program's
    Le1Shape shape;
} Le1KernelRecord;

// Then come a Le1ArgumentRecord for each parameter, each followed by its value if it is one; the
// hash of each window after the launch; and, to the end, the words of the Le1Counters.
typedef struct {
    uint64_t program;
    uint64_t input; // le1_call_hash_contents() before the launch
    uint32_t kernel;
    Le1Range range;
    uint32_t independence; // a Le1LaunchResult
    uint32_t iram_bytes, dram_bytes;
} Le1LaunchRecord;

typedef struct {
    uint64_t buffer; // 0 for none
    uint32_t offset, bytes;
    uint64_t read_only;
} Le1ArgumentRecord;

G_STATIC_ASSERT(sizeof(Le1LaunchRecord) == 72 && G_BYTE_ORDER == G_LITTLE_ENDIAN);
