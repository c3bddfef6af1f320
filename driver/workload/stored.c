// A workload's stored form: one zstd frame, with a checksum, of a word of flags and the journal.
#include "driver/workload/recording.h"

#include <zstd.h>

enum { FLAG_SELF_CHECKING = 1, COMPRESSION_LEVEL = 1 };
#define MOST_STORED_BYTES (UINT64_C(16) << 30)

static void compress(ZSTD_CCtx *stream, ZSTD_outBuffer *out, const void *data, size_t bytes,
                     ZSTD_EndDirective directive) {
    ZSTD_inBuffer in = {data, bytes, 0};
    size_t left;
    do {
        left = ZSTD_compressStream2(stream, out, &in, directive);
        g_assert(!ZSTD_isError(left)); // the output has room for the worst case
    } while (in.pos < in.size || (directive == ZSTD_e_end && left != 0));
}

GBytes *le1_workload_to_bytes(const Le1Workload *workload) {
    const uint32_t flags = workload->self_checking ? FLAG_SELF_CHECKING : 0;
    const GPtrArray *records = workload->records;
    size_t total = sizeof flags;
    for (guint i = 0; i < records->len; i++)
        total += g_bytes_get_size(records->pdata[i]);
    ZSTD_CCtx *stream = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(stream, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(stream, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setPledgedSrcSize(stream, total);
    ZSTD_outBuffer out = {g_malloc(ZSTD_compressBound(total)), ZSTD_compressBound(total), 0};
    compress(stream, &out, &flags, sizeof flags, ZSTD_e_continue);
    for (guint i = 0; i < records->len; i++)
        compress(stream, &out, g_bytes_get_data(records->pdata[i], NULL),
                 g_bytes_get_size(records->pdata[i]),
                 i + 1 < records->len ? ZSTD_e_continue : ZSTD_e_end);
    ZSTD_freeCCtx(stream);
    return g_bytes_new_take(g_realloc(out.dst, out.pos), out.pos);
}

static GBytes *decompress(GBytes *bytes, GError **error) {
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    uint64_t total = ZSTD_getFrameContentSize(data, size); // its errors are huge too
    g_autofree void *plain = total <= MOST_STORED_BYTES ? g_try_malloc(total) : NULL;
    if (!plain || total < sizeof(uint32_t) || ZSTD_decompress(plain, total, data, size) != total) {
        le1_fail(error, LE1_ERROR_INPUT, "the recording is damaged: it does not decompress");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&plain), total);
}

Le1Workload *le1_workload_from_bytes(GBytes *bytes, GError **error) {
    g_autoptr(GBytes) plain = decompress(bytes, error);
    if (!plain)
        return NULL;
    size_t size;
    const uint8_t *data = g_bytes_get_data(plain, &size);
    g_autoptr(Le1Workload) workload = le1_workload_new();
    uint32_t flags;
    memcpy(&flags, data, sizeof flags);
    workload->self_checking = flags & FLAG_SELF_CHECKING;
    for (size_t at = sizeof flags, length; at < size; at += length) {
        Le1RecordHeader header = {0};
        memcpy(&header, data + at, MIN(sizeof header, size - at));
        length = MIN(sizeof header + header.bytes, size - at);
        g_autoptr(GBytes) record = g_bytes_new_from_bytes(plain, at, length);
        if (!le1_workload_add_record(workload, record, error))
            return NULL;
    }
    return le1_workload_finish(workload, error) ? g_steal_pointer(&workload) : NULL;
}
