/* Allocation that reports failure. Everything here is released with free(). A count has 64 bits, so
 * that a count from a large file is refused, and not truncated, where size_t has 32 bits. */
#ifndef EMBM_BASE_MEMORY_H
#define EMBM_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

/* Uninitialised, aligned for vectors, and followed by 64 spare bytes for vector loads. */
void *memory_alloc(uint64_t count, size_t size, Error *error);

/* The same, filled with zeros. */
void *memory_zeroed(uint64_t count, size_t size, Error *error);

/* Like realloc, without the alignment or the spare bytes. On failure `block` is still valid. */
void *memory_resize(void *block, uint64_t count, size_t size, Error *error);

/* A number that was never returned before, and never 0. Renderers cache their copy of a texture
 * or mesh under its serial, so whoever changes one gives it a new serial. */
uint64_t serial_next(void);

#endif
