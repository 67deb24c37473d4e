/* One-line edits of examples/gl33.c and its shaders, made mechanically. It shares nothing with
 * src/check but the names of the stages. */
#ifndef EMBM_TESTS_EDITS_H
#define EMBM_TESTS_EDITS_H

#include <stddef.h>
#include <stdint.h>

enum { SOURCE_C, SOURCE_VERTEX, SOURCE_FRAGMENT, SOURCE_COUNT };

extern const char *const source_paths[SOURCE_COUNT];

typedef struct {
    int source, line;     /* the line counts from 1 */
    size_t first, length; /* of what is replaced, in the source */
    const char *replacement;
    const char *stages; /* those that the line feeds, with a space around each; "" for a liberty */
    const char *story;  /* the file, and the line as edited */
    uint32_t hash;      /* of the story, so it outlasts changes to other lines */
} Edit;

/* Every edit of the three texts, in their order. The array lasts until the program ends. */
const Edit *edits_list(char *const texts[SOURCE_COUNT], int *count);

#endif
