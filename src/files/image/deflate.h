/* Deflate (RFC 1951) and the two checksums of PNG, from the fastest library in this build. */
#ifndef EMBM_FILES_IMAGE_DEFLATE_H
#define EMBM_FILES_IMAGE_DEFLATE_H

#include "base/memory.h"

typedef struct {
    /* Compresses into deflate_bound(plain.size) bytes at packed->data, and sets packed->size. The
     * blocks refer to nothing before them, are not final and end on a whole byte, so that pieces
     * made apart from each other join into one stream. */
    bool (*pack)(Bytes plain, Bytes *packed, Error *error);

    /* Reading a zlib stream (RFC 1950). unpack() moves both ranges on until one of them is empty.
     * It fails if the stream is damaged, or ends while `plain` still has room. */
    void *(*unpacker_create)(Error *error);
    bool (*unpack)(void *unpacker, Bytes *packed, Bytes *plain);
    void (*unpacker_free)(void *unpacker);

    /* These continue a sum, which starts as 1 for Adler-32 and as 0 for the CRC. */
    uint32_t (*adler)(uint32_t sum, const uint8_t *bytes, size_t size);
    uint32_t (*crc)(uint32_t sum, const uint8_t *bytes, size_t size);
} Deflate;

extern const Deflate deflate_isal, deflate_zlib;

#ifdef HAVE_ISAL
#define DEFLATE deflate_isal
#else
#define DEFLATE deflate_zlib
#endif

/* What does not shrink is stored as it is, in blocks with headers of five bytes. */
static inline size_t deflate_bound(size_t size)
{
    return size + size / 256 + 64;
}

#endif
