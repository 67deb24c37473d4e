/* Deflate with ISA-L, which is several times as fast as zlib at the same size. */
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "files/image/deflate.h"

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
    memset(stream, 0, sizeof *stream); /* ISA-L 2.30 reads a field that its init leaves unset */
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

static void *isal_unpacker_create(Error *error)
{
    struct inflate_state *state = memory_alloc(1, sizeof *state, error);
    if (state) {
        isal_inflate_init(state);
        state->crc_flag = ISAL_ZLIB;
    }
    return state;
}

static bool isal_unpack(void *unpacker, Bytes *packed, Bytes *plain)
{
    struct inflate_state *state = unpacker;
    state->next_in = packed->data;
    state->avail_in = (uint32_t)packed->size;
    state->next_out = plain->data;
    state->avail_out = (uint32_t)plain->size;
    const int status = isal_inflate(state);
    *packed = (Bytes){state->next_in, state->avail_in};
    *plain = (Bytes){state->next_out, state->avail_out};
    return status == ISAL_DECOMP_OK && (state->block_state != ISAL_BLOCK_FINISH || !plain->size);
}

static uint32_t isal_adler(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return isal_adler32(sum, bytes, size);
}

static uint32_t isal_crc(uint32_t sum, const uint8_t *bytes, size_t size)
{
    return crc32_gzip_refl(sum, bytes, size);
}

const Deflate deflate_isal = {
    .pack = isal_pack,
    .unpacker_create = isal_unpacker_create,
    .unpack = isal_unpack,
    .unpacker_free = free,
    .adler = isal_adler,
    .crc = isal_crc,
};
