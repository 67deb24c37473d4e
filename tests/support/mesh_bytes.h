/* Small mesh files of one triangle, built byte by byte. */
#ifndef EMBM_TESTS_MESH_BYTES_H
#define EMBM_TESTS_MESH_BYTES_H

#include "files/input.h"
#include "support.h"

/* The triangle in OBJ, and its positions for the binary formats. */
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
#define FACE "f 1/1 2/2 3/3\n"
extern const float triangle_corners[9];

typedef struct {
    uint8_t bytes[2048];
    size_t size;
} Buffer;

void buffer_add(Buffer *buffer, const void *bytes, size_t size);
Buffer buffer_of(const char *text);

/* Writes a file in the scratch folder, and returns the file's path. */
const char *saved(const char *name, Buffer buffer);

/* Three primitives draw the one accessor. `picture`, if any, is the embedded colour map. */
Buffer glb(const char *count, const Bytes *picture);

#endif
