/* The bytes of a file, on disk or in memory. Readers take them piece by piece, so that a header is
 * judged before the rest is touched and the file never lies in memory beside its image. */
#ifndef EMBM_FILES_SOURCE_H
#define EMBM_FILES_SOURCE_H

#include <stdio.h>

#include "files/image/file.h"

#define CUT_OFF "is cut off before the end of its picture"

/* Deflate's longest match, 258 bytes, takes two bits at the least. */
enum { DEFLATE_BEST_RATIO = 1032 };

enum { SOURCE_BUFFER_SIZE = 64 << 10 };

typedef struct {
    const uint8_t *next, *end; /* the bytes in hand: for memory, all that are left */
    uint64_t end_position;     /* of `end` in the file */
    uint64_t size;

    const char *path; /* these three are NULL for memory */
    FILE *stream;
    uint8_t *buffer;

    const char *extension;
    const ReadParams *params;
} Source;

Source source_of_memory(const uint8_t *data, size_t size);

/* Only this function's errors name the file. */
bool source_open(Source *source, const char *path, Error *error);
void source_close(Source *source);

uint64_t source_position(const Source *source);
uint64_t source_left(const Source *source);

/* Past the end is allowed. Nothing is left there. */
void source_seek(Source *source, uint64_t position);

/* Brings at least one byte to hand, unless the file has ended. */
bool source_fill(Source *source);

/* Reads up to `size` bytes, and returns how many there were. */
size_t source_read(Source *source, void *bytes, size_t size);

/* The same from any position, which it leaves as it is. Several threads may call it at once. */
size_t source_read_at(const Source *source, uint64_t position, void *bytes, size_t size);

/* Reads exactly `size` bytes. */
bool source_take(Source *source, void *bytes, size_t size, Error *error);

/* The next byte, or EOF. */
static inline int source_byte(Source *source)
{
    return source->next < source->end || source_fill(source) ? *source->next++ : EOF;
}

/* The same, without moving on. */
static inline int source_peek(Source *source)
{
    return source->next < source->end || source_fill(source) ? *source->next : EOF;
}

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
