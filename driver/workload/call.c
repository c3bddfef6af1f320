#include "driver/workload/call.h"

#include "driver/workload/hash.h"

static bool set_range(Le1Call *call, const Le1Range *given, GError **error) {
    if (given->dimensions < 1 || given->dimensions > 3)
        return le1_fail(error, LE1_ERROR_INPUT, "a launch has 1 to 3 dimensions");
    Le1Range *range = &call->range;
    *range = *given;
    le1_range_choose_local(range, call->kernel);
    call->shape.dimensions = range->dimensions;
    double items = 1, groups = 1;
    for (uint32_t i = 0; i < 3; i++) {
        if (i >= range->dimensions) {
            range->offset[i] = 0;
            range->global[i] = range->local[i] = 1;
        }
        uint32_t global = range->global[i], local = range->local[i];
        uint32_t required = call->kernel->required_size[i];
        if (global == 0 || local == 0)
            return le1_fail(error, LE1_ERROR_INPUT, "a global or local size is 0");
        if (global % local != 0)
            return le1_fail(error, LE1_ERROR_INPUT,
                            "the local size %u does not divide the global size %u", local, global);
        if (required != 0 && local != required)
            return le1_fail(error, LE1_ERROR_INPUT,
                            "the local size is %u where the kernel requires %u", local, required);
        call->shape.local[i] = local;
        call->shape.has_offset |= range->offset[i] != 0;
        call->request.group_counts[i] = global / local;
        call->request.offsets[i] = range->offset[i];
        items *= local;
        groups *= call->request.group_counts[i];
    }
    if (items > LE1_MAX_GROUP_ITEMS)
        return le1_fail(error, LE1_ERROR_LIMIT, "a group may have at most %d work-items",
                        LE1_MAX_GROUP_ITEMS);
    if (groups * items > LE1_MAX_LAUNCH_ITEMS)
        return le1_fail(error, LE1_ERROR_LIMIT, "a launch may have at most %u work-items",
                        LE1_MAX_LAUNCH_ITEMS);
    return true;
}

static bool overlaps(const Le1Window *a, const Le1Window *b) {
    return a->buffer == b->buffer && a->offset < b->offset + b->bytes &&
           b->offset < a->offset + a->bytes;
}

static Le1Window window_of(const Le1HostArgument *argument, uint32_t parameter) {
    return (Le1Window){argument->buffer, argument->offset, argument->bytes, parameter};
}

// Adds a window, and joins it with all that it overlaps, in the place of the first.
static void add_window(Le1Call *call, Le1Window added) {
    Le1Window *windows = call->windows;
    uint32_t home = call->window_count++;
    windows[home] = added;
    for (uint32_t other = 0; other < call->window_count; other++) {
        if (other == home || !overlaps(&windows[home], &windows[other]))
            continue;
        uint32_t second = MAX(home, other);
        home = MIN(home, other);
        Le1Window *kept = &windows[home], *gone = &windows[second];
        uint32_t end = MAX(kept->offset + kept->bytes, gone->offset + gone->bytes);
        kept->offset = MIN(kept->offset, gone->offset);
        kept->bytes = end - kept->offset;
        memmove(gone, gone + 1, (--call->window_count - second) * sizeof *gone);
        other = home;
    }
}

static bool is_pointer(const Le1Parameter *parameter, const Le1HostArgument *argument) {
    return (parameter->kind == LE1_PARAMETER_GLOBAL || parameter->kind == LE1_PARAMETER_CONSTANT) &&
           argument->buffer;
}

static bool find_windows(Le1Call *call, const Le1HostArgument *arguments, GError **error) {
    call->windows = g_new(Le1Window, call->kernel->parameter_count);
    for (uint32_t i = 0; i < call->kernel->parameter_count; i++) {
        const Le1Parameter *parameter = &call->kernel->parameters[i];
        const Le1HostArgument *argument = &arguments[i];
        if (!is_pointer(parameter, argument))
            continue;
        if (argument->bytes == 0 || argument->offset % LE1_BUFFER_ALIGNMENT != 0 ||
            (uint64_t)argument->offset + argument->bytes > argument->buffer->bytes)
            return le1_fail(error, LE1_ERROR_INPUT,
                            "argument '%s' is empty, misaligned or outside its buffer",
                            parameter->name);
        add_window(call, window_of(argument, i));
    }
    return true;
}

static void fill_request(Le1Call *call, const Le1HostArgument *arguments) {
    const Le1KernelInfo *kernel = call->kernel;
    Le1LaunchRequest *request = &call->request;
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        request->argument_bytes = MAX(request->argument_bytes,
                                      kernel->parameters[i].offset + kernel->parameters[i].bytes);
    uint8_t *block = g_malloc0(request->argument_bytes + 1);
    Le1LaunchBuffer *buffers = g_new0(Le1LaunchBuffer, call->window_count);
    Le1LaunchPointer *pointers = g_new0(Le1LaunchPointer, kernel->parameter_count);
    Le1LaunchLocal *locals = g_new0(Le1LaunchLocal, kernel->parameter_count);
    request->arguments = block;
    request->buffers = buffers;
    request->buffer_count = call->window_count;
    request->pointers = pointers;
    request->locals = locals;
    for (uint32_t w = 0; w < call->window_count; w++) {
        buffers[w].bytes = call->windows[w].bytes;
        buffers[w].read_only = true;
    }
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const Le1Parameter *parameter = &kernel->parameters[i];
        const Le1HostArgument *argument = &arguments[i];
        if (parameter->kind == LE1_PARAMETER_VALUE) {
            memcpy(block + parameter->offset, argument->value, parameter->bytes);
        } else if (parameter->kind == LE1_PARAMETER_LOCAL) {
            locals[request->local_count].offset = parameter->offset;
            locals[request->local_count++].bytes = argument->bytes;
        } else if (argument->buffer) {
            Le1Window own = window_of(argument, i);
            uint32_t w = 0;
            while (!overlaps(&own, &call->windows[w]))
                w++;
            buffers[w].read_only &=
                argument->read_only || parameter->kind == LE1_PARAMETER_CONSTANT;
            pointers[request->pointer_count++] =
                (Le1LaunchPointer){parameter->offset, w, own.offset - call->windows[w].offset};
        }
    }
}

bool le1_call_init(Le1Call *call, const Le1KernelInfo *kernel, const Le1Range *range,
                   const Le1HostArgument *arguments, GError **error) {
    *call = (Le1Call){.kernel = kernel};
    if (!set_range(call, range, error) || !find_windows(call, arguments, error)) {
        g_prefix_error(error, "kernel %s: ", kernel->name);
        return false;
    }
    fill_request(call, arguments);
    return true;
}

void le1_call_clear(Le1Call *call) {
    g_free(call->windows);
    g_free((void *)call->request.arguments);
    g_free((void *)call->request.buffers);
    g_free((void *)call->request.pointers);
    g_free((void *)call->request.locals);
}

uint32_t le1_call_groups(const Le1Call *call) {
    const uint32_t *counts = call->request.group_counts;
    return counts[0] * counts[1] * counts[2];
}

uint64_t le1_call_hash(const Le1Call *call) {
    const Le1LaunchRequest *request = &call->request;
    uint64_t hash = le1_hash(0, call->kernel->name, strlen(call->kernel->name));
    hash = le1_hash(hash, &call->range, sizeof call->range);
    hash = le1_hash(hash, request->arguments, request->argument_bytes);
    hash = le1_hash(hash, request->pointers, request->pointer_count * sizeof *request->pointers);
    for (uint32_t i = 0; i < request->buffer_count; i++) {
        const uint64_t facts[] = {request->buffers[i].bytes, request->buffers[i].read_only};
        hash = le1_hash(hash, facts, sizeof facts);
    }
    for (uint32_t i = 0; i < request->local_count; i++)
        hash = le1_hash(hash, &request->locals[i].bytes, sizeof request->locals[i].bytes);
    return hash;
}

uint64_t le1_call_hash_contents(const Le1Call *call, uint8_t *const *contents) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < call->window_count; i++)
        hash = le1_hash(hash, contents[i], call->windows[i].bytes);
    return hash;
}
