/* Deflate with zlib, which comes with libpng. */
#include <stdlib.h>
#include <zlib.h>

#include "files/image/deflate.h"

enum { LEVEL = 2, MEMORY_LEVEL = 8, NO_WRAPPER = -MAX_WBITS };

static bool zlib_pack(Bytes plain, Bytes *packed, Error *error)
{
    z_stream stream = {
        .next_in = plain.data,
        .avail_in = (uInt)plain.size,
        .next_out = packed->data,
        .avail_out = (uInt)deflate_bound(plain.size),
    };
    int status =
        deflateInit2(&stream, LEVEL, Z_DEFLATED, NO_WRAPPER, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    if (status == Z_OK)
        status = deflate(&stream, Z_SYNC_FLUSH);
    packed->size = stream.total_out;
    deflateEnd(&stream);
    return status == Z_OK || FAIL(error, "cannot be compressed (%s)", zError(status));
}

static void *zlib_unpacker_create(Error *error)
{
    z_stream *stream = memory_zeroed(1, sizeof *stream, error);
    if (!stream || inflateInit(stream) == Z_OK)
        return stream;
    error_set(error, "out of memory");
    free(stream);
    return NULL;
}

static bool zlib_unpack(void *unpacker, Bytes *packed, Bytes *plain)
{
    z_stream *stream = unpacker;
    stream->next_in = packed->data;
    stream->avail_in = (uInt)packed->size;
    stream->next_out = plain->data;
    stream->avail_out = (uInt)plain->size;
    const int status = inflate(stream, Z_NO_FLUSH);
    *packed = (Bytes){stream->next_in, stream->avail_in};
    *plain = (Bytes){stream->next_out, stream->avail_out};
    return status == Z_OK || status == Z_BUF_ERROR || (status == Z_STREAM_END && !plain->size);
}

static void zlib_unpacker_free(void *unpacker)
{
    inflateEnd(unpacker);
    free(unpacker);
}

static uint32_t zlib_adler(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return (uint32_t)adler32_z(sum, bytes, size);
}

static uint32_t zlib_crc(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return (uint32_t)crc32_z(sum, bytes, size);
}

const Deflate deflate_zlib = {
    .pack = zlib_pack,
    .unpacker_create = zlib_unpacker_create,
    .unpack = zlib_unpack,
    .unpacker_free = zlib_unpacker_free,
    .adler = zlib_adler,
    .crc = zlib_crc,
};
