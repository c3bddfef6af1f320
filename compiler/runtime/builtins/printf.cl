// The device's half of printf: it appends a record, and the host formats it after the launch.
#include "compiler/runtime/builtins/lock.h"
#include "compiler/runtime/printf_record.h"

static CALLED int append(uint group, uint format, const uint *words, uint count) {
    volatile __global uint *buffer = (__global uint *)(size_t)launch_word(LE1_LAUNCH_PRINTF);
    lock();
    uint start = buffer[LE1_PRINTF_USED], end = start + LE1_RECORD_HEADER + count;
    bool fits = end <= LE1_PRINTF_BYTES / 4 - LE1_PRINTF_HEADER;
    if (fits)
        buffer[LE1_PRINTF_USED] = end;
    else
        buffer[LE1_PRINTF_LOST]++;
    unlock();
    if (!fits)
        return -1;

    volatile __global uint *record = buffer + LE1_PRINTF_HEADER + start;
    record[LE1_RECORD_GROUP] = group;
    record[LE1_RECORD_FORMAT] = format;
    record[LE1_RECORD_COUNT] = count;
    for (uint i = 0; i < count; i++)
        record[LE1_RECORD_HEADER + i] = words[i];
    return 0;
}

int __le1_printf(__constant char *format, const uint *words, uint count) {
    return append(__le1_group(), (size_t)format, words, count);
}
