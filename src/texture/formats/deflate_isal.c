/* Deflate with ISA-L, which is several times as fast as zlib at the same size. */
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "texture/formats/deflate.h"

typedef struct {
    uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
    struct isal_zstream stream;
} Packer;

static bool isal_pack(Bytes plain, Bytes *packed, Error *error)
{
    Packer *packer = memory_alloc(1, sizeof *packer, error);
    if (!packer)
        return false;
    struct isal_zstream *stream = &packer->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 2;
    stream->level_buf = packer->tables;
    stream->level_buf_size = sizeof packer->tables;
    stream->flush = FULL_FLUSH;
    stream->next_in = plain.data;
    stream->avail_in = (uint32_t)plain.size;
    stream->next_out = packed->data;
    stream->avail_out = (uint32_t)deflate_bound(plain.size);
    const int status = isal_deflate_stateless(stream);
    packed->size = stream->total_out;
    free(packer);
    return status == COMP_OK || FAIL(error, "cannot be compressed (ISA-L's error %d)", status);
}

static uint32_t isal_adler(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return isal_adler32(sum, bytes, size);
}

static uint32_t isal_crc(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return crc32_gzip_refl(sum, bytes, size);
}

const Deflate deflate_isal = {isal_pack, isal_adler, isal_crc};
