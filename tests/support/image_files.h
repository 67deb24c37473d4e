/* What the tests of TIFF and EXR share. Names are those of files in the scratch folder. */
#ifndef EMBM_TESTS_IMAGE_FILES_H
#define EMBM_TESTS_IMAGE_FILES_H

#include "files/image/file.h"
#include "support.h"

/* Enough texels for threads, in rows that fill no whole byte, span, strip or tile. */
enum { WIDTH = 613, HEIGHT = 217 };

/* A small file that is laid out field by field. */
typedef struct {
    uint8_t bytes[1024];
    size_t size;
} FileDraft;

/* Little-endian. */
void put(FileDraft *draft, uint64_t number, int size);

/* Cuts the file at each of its first lengths, at seeded ones, and before its last byte. */
void assert_cuts_refused(const char *name, uint64_t seed);

/* Headers that promise too much, and a word of the error that each gets. */
typedef struct {
    int width, height;
    const char *words;
} Oversized;

extern const Oversized oversized[5];

void assert_refused_in_little_memory(const char *name, const char *words);

#endif
