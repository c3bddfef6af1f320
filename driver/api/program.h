// A program has one build for each of its devices. Code at this stage knows only a machine's
// macros, so the devices that one call builds for mostly share the result.
#pragma once

#include "driver/api/context.h"

// Immutable and reference-counted.
typedef struct {
    cl_build_status status;
    char *options, *log;
    Le1Program *code; // or null
} Build;

struct _cl_program {
    Object object;
    cl_context context;
    char *source; // null if it was made from binaries or by linking
    cl_device_id *devices;
    cl_uint device_count;

    // Under the context's lock. Builds cannot change while there are kernels.
    Build **builds;
    bool building;
    int kernel_count;
};

// Takes the code.
Build *build_new(cl_build_status status, const char *options, const char *log, Le1Program *code);
void build_unref(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_unref)

// The build's code if it is ready to run, or null.
Le1Program *build_executable(const Build *build);

// A program with nothing built.
cl_program program_new(cl_context context, cl_uint device_count, const cl_device_id *devices);

// A reference to the build for `device`, or null if that is not one of the program's.
Build *program_build_for(cl_program program, cl_device_id device);
void program_set_build(cl_program program, cl_device_id device, Build *build);

// A reference to the first build that is ready to run, or null.
Build *program_first_executable(cl_program program);

// The devices that a call names, all of which must be among `allowed`; or, if it names none, those.
typedef struct {
    cl_uint count;
    const cl_device_id *each;
} Devices;

cl_int devices_choose(Devices *named, Devices allowed);
