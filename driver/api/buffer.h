// Buffers live in the host's memory; each launch gets a copy of those that it names.
#pragma once

#include "driver/api/context.h"

typedef struct {
    size_t offset, bytes;
    cl_map_flags flags;
} Mapping;

struct _cl_mem {
    Object object;
    cl_context context;
    cl_mem parent; // of a sub-buffer
    cl_mem_flags flags;
    Properties properties;
    uint8_t *data;
    size_t origin, bytes; // within `whole`
    size_t padding;       // that kernels may also touch
    Le1HostBuffer *whole;
    void *allocation; // null if the program or the parent owns the data
    GArray *mappings;
    GSList *destructors;
};

// Safe for any bits, such as a number that a program passes where a kernel takes a pointer.
bool buffer_exists(cl_context context, cl_mem buffer);

// CL_SUCCESS if the queue and the buffer are valid and share a context.
cl_int buffer_check(cl_command_queue queue, cl_mem buffer);

// Whether the host may do this to the buffer: CL_MAP_READ, CL_MAP_WRITE or both.
bool buffer_allows(cl_mem buffer, cl_map_flags access);

bool buffer_holds(cl_mem buffer, size_t offset, size_t bytes);

// Tells a recording what a command has read or written.
void buffer_note_read(cl_mem buffer, size_t offset, size_t bytes);
void buffer_note_write(cl_mem buffer, size_t offset, size_t bytes);
