// What a device says about itself.
#include "driver/api/platform.h"

#include "machine/launch.h"

#include <math.h>

enum {
    FLOAT_SUPPORT =
        CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA | CL_FP_SOFT_FLOAT,
    // Kernels can ask for these only in conversions; the specification demands them of doubles.
    DIRECTED_ROUNDING = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF,
    MAX_POINTERS = LE1_ARGUMENTS_BYTES / 4,
};

// The numbers that are the same for every machine. Those of absent features are zero.
#define UINT(name, value) {CL_DEVICE_##name, sizeof(cl_uint), value}
#define ULONG(name, value) {CL_DEVICE_##name, sizeof(cl_ulong), value}
#define SIZE(name, value) {CL_DEVICE_##name, sizeof(size_t), value}
#define EMPTY(name) {CL_DEVICE_##name, 0, 0}
#define VECTOR_WIDTH(type, value)                                                                  \
    UINT(PREFERRED_VECTOR_WIDTH_##type, value), UINT(NATIVE_VECTOR_WIDTH_##type, value)
static const struct {
    cl_device_info name;
    uint32_t bytes;
    uint64_t value; // the host is little-endian, so a narrower value is its first bytes
} FIXED_NUMBERS[] = {
    UINT(VENDOR_ID, 0),
    UINT(NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0)),
    UINT(AVAILABLE, CL_TRUE),
    UINT(COMPILER_AVAILABLE, CL_TRUE),
    UINT(LINKER_AVAILABLE, CL_TRUE),
    UINT(REFERENCE_COUNT, 1),
    ULONG(EXECUTION_CAPABILITIES, CL_EXEC_KERNEL),
    ULONG(QUEUE_ON_HOST_PROPERTIES, HOST_QUEUE_FLAGS),
    SIZE(PROFILING_TIMER_RESOLUTION, 1),
    UINT(PREFERRED_INTEROP_USER_SYNC, CL_TRUE),

    UINT(MAX_WORK_ITEM_DIMENSIONS, 3),
    SIZE(MAX_WORK_GROUP_SIZE, LE1_MAX_GROUP_ITEMS),
    SIZE(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 1),
    SIZE(MAX_PARAMETER_SIZE, LE1_ARGUMENTS_BYTES),
    SIZE(PRINTF_BUFFER_SIZE, LE1_PRINTF_BYTES),

    UINT(ADDRESS_BITS, 32),
    UINT(ENDIAN_LITTLE, CL_TRUE),
    VECTOR_WIDTH(CHAR, 1),
    VECTOR_WIDTH(SHORT, 1),
    VECTOR_WIDTH(INT, 1),
    VECTOR_WIDTH(LONG, 1),
    VECTOR_WIDTH(FLOAT, 1),
    VECTOR_WIDTH(DOUBLE, 1),
    VECTOR_WIDTH(HALF, 0),
    ULONG(SINGLE_FP_CONFIG, FLOAT_SUPPORT | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    ULONG(DOUBLE_FP_CONFIG, FLOAT_SUPPORT | DIRECTED_ROUNDING),
    ULONG(HALF_FP_CONFIG, 0),
    ULONG(ATOMIC_MEMORY_CAPABILITIES,
          CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
    ULONG(ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_RELAXED |
                                         CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                         CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
    UINT(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),

    ULONG(GLOBAL_MEM_SIZE, LE1_MAX_DATA_BYTES),
    ULONG(MAX_MEM_ALLOC_SIZE, DEVICE_MAX_BUFFER_BYTES),
    ULONG(MAX_CONSTANT_BUFFER_SIZE, DEVICE_MAX_BUFFER_BYTES),
    UINT(MAX_CONSTANT_ARGS, MAX_POINTERS),
    UINT(LOCAL_MEM_TYPE, CL_GLOBAL),
    ULONG(LOCAL_MEM_SIZE, DEVICE_LOCAL_BYTES),
    UINT(MEM_BASE_ADDR_ALIGN, LE1_BUFFER_ALIGNMENT * 8),
    UINT(MIN_DATA_TYPE_ALIGN_SIZE, sizeof(cl_long16)),
    UINT(GLOBAL_MEM_CACHE_TYPE, CL_NONE),
    UINT(GLOBAL_MEM_CACHELINE_SIZE, 0),
    ULONG(GLOBAL_MEM_CACHE_SIZE, 0),
    UINT(ERROR_CORRECTION_SUPPORT, CL_FALSE),
    UINT(HOST_UNIFIED_MEMORY, CL_FALSE),

    UINT(IMAGE_SUPPORT, CL_FALSE),
    UINT(MAX_READ_IMAGE_ARGS, 0),
    UINT(MAX_WRITE_IMAGE_ARGS, 0),
    UINT(MAX_READ_WRITE_IMAGE_ARGS, 0),
    UINT(MAX_SAMPLERS, 0),
    SIZE(IMAGE2D_MAX_WIDTH, 0),
    SIZE(IMAGE2D_MAX_HEIGHT, 0),
    SIZE(IMAGE3D_MAX_WIDTH, 0),
    SIZE(IMAGE3D_MAX_HEIGHT, 0),
    SIZE(IMAGE3D_MAX_DEPTH, 0),
    SIZE(IMAGE_MAX_BUFFER_SIZE, 0),
    SIZE(IMAGE_MAX_ARRAY_SIZE, 0),
    UINT(IMAGE_PITCH_ALIGNMENT, 0),
    UINT(IMAGE_BASE_ADDRESS_ALIGNMENT, 0),
    UINT(PIPE_SUPPORT, CL_FALSE),
    UINT(MAX_PIPE_ARGS, 0),
    UINT(PIPE_MAX_ACTIVE_RESERVATIONS, 0),
    UINT(PIPE_MAX_PACKET_SIZE, 0),
    ULONG(SVM_CAPABILITIES, 0),
    SIZE(MAX_GLOBAL_VARIABLE_SIZE, 0),
    SIZE(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 0),
    ULONG(DEVICE_ENQUEUE_CAPABILITIES, 0),
    ULONG(QUEUE_ON_DEVICE_PROPERTIES, 0),
    UINT(QUEUE_ON_DEVICE_PREFERRED_SIZE, 0),
    UINT(QUEUE_ON_DEVICE_MAX_SIZE, 0),
    UINT(MAX_ON_DEVICE_QUEUES, 0),
    UINT(MAX_ON_DEVICE_EVENTS, 0),
    UINT(MAX_NUM_SUB_GROUPS, 0),
    UINT(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_FALSE),
    UINT(NON_UNIFORM_WORK_GROUP_SUPPORT, CL_FALSE),
    UINT(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_FALSE),
    UINT(GENERIC_ADDRESS_SPACE_SUPPORT, CL_FALSE),
    SIZE(PARENT_DEVICE, 0),
    UINT(PARTITION_MAX_SUB_DEVICES, 0),
    SIZE(PARTITION_PROPERTIES, 0),
    ULONG(PARTITION_AFFINITY_DOMAIN, 0),
    EMPTY(PARTITION_TYPE),
    EMPTY(ILS_WITH_VERSION),
    EMPTY(BUILT_IN_KERNELS_WITH_VERSION),
};

static const struct {
    cl_device_info name;
    const char *text;
} FIXED_TEXTS[] = {
    {CL_DEVICE_VENDOR, PLATFORM_VENDOR},
    {CL_DEVICE_VERSION, PLATFORM_VERSION},
    {CL_DRIVER_VERSION, LE1_VERSION},
    {CL_DEVICE_PROFILE, "FULL_PROFILE"},
    {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 LE1"},
    {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"}, // Khronos's form for none
    {CL_DEVICE_BUILT_IN_KERNELS, ""},
    {CL_DEVICE_IL_VERSION, ""},
};

// A recording serves every machine, so what it is told must not tell them apart.
static const char RECORDING_NAME[] = "LE1";
enum { RECORDING_MHZ = 400 };

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                       size_t *size) {
    if (!object_is(device, OBJECT_DEVICE))
        return CL_INVALID_DEVICE;
    Reply reply = {capacity, value, size};
    Le1Runner *runner = platform_get()->runner;
    bool recording = le1_runner_is_recording(runner);
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return REPLY(reply, cl_platform_id, platform_get());
    case CL_DEVICE_TYPE:
        return REPLY(reply, cl_device_type, device->type);
    case CL_DEVICE_NAME: {
        g_autofree char *machine_name = le1_machine_name(&device->machine);
        return reply_text(reply, recording ? RECORDING_NAME : machine_name);
    }
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return REPLY(reply, cl_uint, recording ? RECORDING_MHZ : lround(device->fmax_mhz));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        if (value)
            le1_runner_note_compute_units(runner);
        return REPLY(reply, cl_uint, device->machine.contexts);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return REPLY(reply, size_t, LE1_MAX_GROUP_ITEMS, LE1_MAX_GROUP_ITEMS, LE1_MAX_GROUP_ITEMS);
    case CL_DEVICE_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return reply_extensions(reply, "cl_khr_icd " LE1_LANGUAGE_EXTENSIONS,
                                name != CL_DEVICE_EXTENSIONS);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return REPLY(reply, cl_name_version, {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                     {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                     {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"});
    case CL_DEVICE_OPENCL_C_FEATURES:
        return REPLY(reply, cl_name_version, {CL_MAKE_VERSION(3, 0, 0), "__opencl_c_int64"},
                     {CL_MAKE_VERSION(3, 0, 0), "__opencl_c_fp64"});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FIXED_NUMBERS); i++)
        if (FIXED_NUMBERS[i].name == name)
            return reply_bytes(reply, &FIXED_NUMBERS[i].value, FIXED_NUMBERS[i].bytes);
    for (size_t i = 0; i < G_N_ELEMENTS(FIXED_TEXTS); i++)
        if (FIXED_TEXTS[i].name == name)
            return reply_text(reply, FIXED_TEXTS[i].text);
    return CL_INVALID_VALUE;
}

cl_int clRetainDevice(cl_device_id device) {
    return object_is(device, OBJECT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
    return clRetainDevice(device);
}
