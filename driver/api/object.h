// What every OpenCL object shares: its identity, its lifetime and the way it answers queries.
//
// The entry points have their OpenCL names, so that the Khronos headers check their types. They
// are hidden; programs reach them through the loader and the dispatch table.
#pragma once

#include "machine/error.h"

#include <CL/cl_icd.h>

typedef enum {
    OBJECT_RELEASED,
    OBJECT_PLATFORM,
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_BUFFER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
} ObjectKind;

// The first member of every object.
typedef struct {
    const cl_icd_dispatch *dispatch; // the loader expects it here
    ObjectKind kind;
    int references;
    GDestroyNotify clear; // frees what the object owns
} Object;

extern const cl_icd_dispatch dispatch_table;

// A zeroed object with one reference.
void *object_new(size_t bytes, ObjectKind kind, GDestroyNotify clear);

// False for null, and for another driver's handle.
bool object_is(const void *handle, ObjectKind kind);

void *object_retain(void *handle);
void object_release(void *handle);
cl_uint object_references(const void *handle);

// A watched handle may still be given to object_is after its last release.
void *object_watch(void *handle);
void object_unwatch(void *handle);

// Defines clRetainNAME and clReleaseNAME.
#define DEFINE_RETAIN_AND_RELEASE(name, type, kind, invalid)                                       \
    cl_int clRetain##name(type handle) {                                                           \
        if (!object_is(handle, kind))                                                              \
            return invalid;                                                                        \
        object_retain(handle);                                                                     \
        return CL_SUCCESS;                                                                         \
    }                                                                                              \
    cl_int clRelease##name(type handle) {                                                          \
        if (!object_is(handle, kind))                                                              \
            return invalid;                                                                        \
        object_release(handle);                                                                    \
        return CL_SUCCESS;                                                                         \
    }

// For entry points that return a pointer and an optional status.
void *succeed(void *result, cl_int *status);
void *refuse(cl_int code, cl_int *status);

// Where the answer to a clGet*Info call goes.
typedef struct {
    size_t capacity;
    void *value;
    size_t *size;
} Reply;

cl_int reply_bytes(Reply reply, const void *bytes, size_t size);
cl_int reply_text(Reply reply, const char *text); // null is empty
#define REPLY(reply, type, ...)                                                                    \
    reply_bytes(reply, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

// A list of properties as the program gave it, with its final zero; empty if it gave none.
typedef struct {
    void *values;
    size_t bytes;
} Properties;

Properties properties_copy(const void *values, size_t count, size_t value_bytes);
