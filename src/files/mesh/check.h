/* Judges a mesh file before Assimp sees it. Assimp allocates whatever a header asks for, and reads
 * some cut-off files as if they were whole. These checks stream the file in constant memory, bar
 * glTF's JSON. */
#ifndef EMBM_FILES_MESH_CHECK_H
#define EMBM_FILES_MESH_CHECK_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

#define MESH_CUT_OFF "is cut off, or its header promises more than the file holds"

/* The part of a file that is its content: no byte order mark before it, and no padding after. */
typedef struct {
    uint64_t start, size;
    uint64_t doubled; /* unless 0, the position of a byte that Assimp must be given twice */
    bool unended;     /* Assimp must be given a line break after it, or it misreads the last line */
    bool lower_case;  /* Assimp must be given it in lower case */
} Extent;

/* The error begins with the path. */
bool mesh_check_file(const char *path, Extent *extent, Error *error);

/* These refuse, by name, a count over the limit. */
bool mesh_check_count(uint64_t triangles, Error *error);
bool mesh_check_vertices(uint64_t vertices, Error *error);

/* The rest serves the checks of single formats. */

enum { SCANNER_SIZE = 1 << 16 };

typedef struct {
    FILE *stream;
    Extent extent;
    char line_break;
    uint64_t buffer_start; /* in the extent */
    size_t next, filled;   /* in the buffer */
    char buffer[SCANNER_SIZE + 1];
} Scanner;

/* Positions count from the extent's start. */
void scanner_seek(Scanner *scanner, uint64_t position);
uint64_t scanner_left(const Scanner *scanner);

/* The next `size` bytes, up to SCANNER_SIZE, or NULL if there are fewer. Like a line, they last
 * until the next call. */
const uint8_t *scanner_take(Scanner *scanner, size_t size);

typedef struct {
    const char *text; /* after any indentation; a line longer than the buffer comes in parts */
    size_t length;
    bool ended; /* by a line break, not by the end of the file */
} Line;

/* The next line that is not blank; false if there is none. */
bool scanner_line(Scanner *scanner, Line *line);

size_t line_count_words(const Line *line);

bool mesh_check_ply(Scanner *scanner, Error *error);
bool mesh_check_gltf(Scanner *scanner, Error *error);
bool mesh_check_half_life(Scanner *scanner, Error *error);
bool mesh_check_opengex(Scanner *scanner, Error *error);
bool mesh_check_x(Scanner *scanner, Error *error);

#endif
