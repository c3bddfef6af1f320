#include "driver/api/platform.h"

#include "machine/silicon/silicon.h"
#include "machine/space.h"

#include <stdio.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MAX_PADDING = 1 << 20 };

static const cl_device_type ANY_PROCESSOR =
    CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;

void platform_report(const char *message) {
    fprintf(stderr, "LE1: %s\n", message);
}

// The machine that the environment names, or else the thesis's.
static GArray *offered_machines(const char *config, GError **error) {
    g_autoptr(GArray) machines = g_array_new(false, true, sizeof(Le1Machine));
    if (config) {
        g_array_set_size(machines, 1);
        if (le1_machine_parse(config, (Le1Machine *)machines->data, error))
            return g_steal_pointer(&machines);
        g_prefix_error(error, LE1_ENV_CONFIG ": ");
        return NULL;
    }
    g_autoptr(Le1Space) space = le1_space_thesis();
    for (uint64_t i = 0; i < le1_space_count(space); i++) {
        Le1Machine machine = le1_space_machine(space, i);
        g_array_append_val(machines, machine);
    }
    return g_steal_pointer(&machines);
}

static bool read_padding(cl_platform_id platform, GError **error) {
    const char *text = le1_setting(LE1_ENV_PADDING);
    if (!text ||
        g_ascii_string_to_unsigned(text, 10, 0, MAX_PADDING, &platform->buffer_padding, error))
        return true;
    g_prefix_error(error, LE1_ENV_PADDING ": ");
    return false;
}

static bool make_devices(cl_platform_id platform, GError **error) {
    const char *config = le1_setting(LE1_ENV_CONFIG);
    g_autoptr(GArray) machines = offered_machines(config, error);
    platform->runner = machines && read_padding(platform, error) ? le1_runner_new(error) : NULL;
    if (!platform->runner)
        return false;

    g_autoptr(Le1Technology) technology = le1_technology_default();
    platform->devices = g_new(struct _cl_device_id, machines->len);
    platform->device_count = machines->len;
    for (guint i = 0; i < machines->len; i++) {
        const Le1Machine *machine = &g_array_index(machines, Le1Machine, i);
        platform->devices[i] = (struct _cl_device_id){
            .object = {&dispatch_table, OBJECT_DEVICE},
            .machine = *machine,
            .type = config ? ANY_PROCESSOR : CL_DEVICE_TYPE_ACCELERATOR,
            .fmax_mhz = le1_silicon_estimate(technology, machine, (Le1Needs){0}).fmax_mhz,
        };
    }
    return true;
}

static struct _cl_platform_id the_platform = {.object = {&dispatch_table, OBJECT_PLATFORM}};

static void *make_platform(void *platform) {
    g_autoptr(GError) error = NULL;
    if (!make_devices(platform, &error))
        platform_report(error->message);
    return platform;
}

cl_platform_id platform_get(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, make_platform, &the_platform);
}

static bool is_our_platform(cl_platform_id platform) {
    return !platform || platform == &the_platform;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (platforms ? !capacity : !count)
        return CL_INVALID_VALUE;
    if (platforms)
        platforms[0] = &the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms,
                                       cl_uint *count) {
    return clGetPlatformIDs(capacity, platforms, count);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name) {
    return g_strcmp0(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)clIcdGetPlatformIDsKHR : NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return platform == &the_platform ? clGetExtensionFunctionAddress(name) : NULL;
}

cl_int reply_extensions(Reply reply, const char *names, bool with_versions) {
    if (!with_versions)
        return reply_text(reply, names);
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    guint count = g_strv_length(each);
    g_autofree cl_name_version *list = g_new0(cl_name_version, count);
    for (guint i = 0; i < count; i++) {
        list[i].version = CL_MAKE_VERSION(1, 0, 0);
        g_strlcpy(list[i].name, each[i], sizeof list[i].name);
    }
    return reply_bytes(reply, list, count * sizeof *list);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                  void *value, size_t *size) {
    if (!is_our_platform(platform))
        return CL_INVALID_PLATFORM;
    Reply reply = {capacity, value, size};
    switch (name) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return reply_text(reply, "LE1");
    case CL_PLATFORM_VENDOR:
        return reply_text(reply, PLATFORM_VENDOR);
    case CL_PLATFORM_PROFILE:
        return reply_text(reply, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return reply_text(reply, PLATFORM_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return REPLY(reply, cl_version, CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_EXTENSIONS:
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return reply_extensions(reply, "cl_khr_icd", name != CL_PLATFORM_EXTENSIONS);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return REPLY(reply, cl_ulong, 0);
    }
    return CL_INVALID_VALUE;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count) {
    if (!is_our_platform(platform))
        return CL_INVALID_PLATFORM;
    cl_device_type known = ANY_PROCESSOR | CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CUSTOM;
    if (!type || (type != CL_DEVICE_TYPE_ALL && (type & ~known)))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? !capacity : !count)
        return CL_INVALID_VALUE;
    platform = platform_get();
    cl_uint found = 0;
    for (cl_uint i = 0; i < platform->device_count; i++) {
        if (!(type & (platform->devices[i].type | (i == 0 ? CL_DEVICE_TYPE_DEFAULT : 0))))
            continue;
        if (devices && found < capacity)
            devices[found] = &platform->devices[i];
        found++;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    return platform == &the_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void) {
    return CL_SUCCESS;
}
