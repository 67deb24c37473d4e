/* The bytes of a file, on disk or in memory. Readers take them piece by piece, so that a header is
 * judged before the rest is touched and the file never lies in memory beside its image. */
#ifndef EMBM_TEXTURE_FORMATS_SOURCE_H
#define EMBM_TEXTURE_FORMATS_SOURCE_H

#include <stdio.h>

#include "texture/file.h"

#define CUT_OFF "is cut off before the end of its picture"

typedef struct {
    FILE *stream; /* or, if this is NULL: */
    const uint8_t *data;
    uint64_t size, position;
    const char *extension;
    const ReadParams *params;
} Source;

uint64_t source_left(const Source *source);

/* Past the end is allowed. Nothing is left there. */
void source_seek(Source *source, uint64_t position);

/* Reads up to `size` bytes, and returns how many there were. */
size_t source_read(Source *source, void *bytes, size_t size);

/* Reads exactly `size` bytes. */
bool source_take(Source *source, void *bytes, size_t size, Error *error);

/* The next byte, or EOF. */
int source_byte(Source *source);

/* Judges a header: its size must be within the limits, and the rest of the file long enough for
 * it. `least_bits` is what one texel takes when the format compresses best. */
bool source_check_promise(const Source *source, int64_t width, int64_t height, double least_bits,
                          Error *error);

static inline uint32_t little_endian_16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t little_endian_32(const uint8_t *bytes)
{
    return little_endian_16(bytes) | little_endian_16(bytes + 2) << 16;
}

#endif
