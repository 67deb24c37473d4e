/* The one buffered reader: the bytes of a file, on disk or in memory. A format's reader takes the
 * bytes piece by piece, so that it can check a header before it reads the rest of the file. */
#ifndef EMBM_FILES_SOURCE_H
#define EMBM_FILES_SOURCE_H

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

#define CUT_OFF "is cut off before the end of its picture"

enum { SOURCE_BUFFER_SIZE = 64 << 10 };

typedef struct {
    const uint8_t *next, *end; /* the buffered bytes; for memory, all that are left */
    uint64_t end_position;     /* of `end` in the file */
    uint64_t size;

    const char *path; /* these three are NULL for memory */
    FILE *stream;
    uint8_t *buffer;
} Source;

Source source_of_memory(const uint8_t *data, size_t size);

/* The path "-" is standard input, of up to 512 MiB. Only this function's errors name the file. */
bool source_open(Source *source, const char *path, Error *error);
void source_close(Source *source);

uint64_t source_position(const Source *source);
uint64_t source_left(const Source *source);

/* A position past the end is allowed, and has no bytes left. */
void source_seek(Source *source, uint64_t position);

/* For source_byte() and source_peek(): buffers at least one byte, unless the file has ended. */
bool source_fill(Source *source);

/* Reads up to `size` bytes, and returns how many there were. */
size_t source_read(Source *source, void *bytes, size_t size);

/* Like source_read() at `position`, but does not move the source. Safe from several threads. */
size_t source_read_at(const Source *source, uint64_t position, void *bytes, size_t size);

/* Reads exactly `size` bytes. */
bool source_take(Source *source, void *bytes, size_t size, Error *error);

/* A copy of the whole file, of up to 512 MiB, for a library that wants it in one piece. The caller
 * frees it. */
uint8_t *source_copy(const Source *source, Error *error);

/* The next byte, or EOF. */
static inline int source_byte(Source *source)
{
    return source->next < source->end || source_fill(source) ? *source->next++ : EOF;
}

/* The next byte or EOF, which stays unread. */
static inline int source_peek(Source *source)
{
    return source->next < source->end || source_fill(source) ? *source->next : EOF;
}

static inline uint32_t little_endian_16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t little_endian_32(const uint8_t *bytes)
{
    return little_endian_16(bytes) | little_endian_16(bytes + 2) << 16;
}

#endif
