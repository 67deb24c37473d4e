/* Deflate with zlib, which comes with libpng. */
#include <zlib.h>

#include "texture/formats/deflate.h"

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

static uint32_t zlib_adler(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return (uint32_t)adler32_z(sum, bytes, size);
}

static uint32_t zlib_crc(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return (uint32_t)crc32_z(sum, bytes, size);
}

const Deflate deflate_zlib = {zlib_pack, zlib_adler, zlib_crc};
