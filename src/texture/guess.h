/* What a file does not say about itself, judged from a sample of its texels. docs/files.md lists
 * every guess. */
#ifndef EMBM_TEXTURE_GUESS_H
#define EMBM_TEXTURE_GUESS_H

#include "texture/normals.h"

typedef enum { CONTENT_HEIGHTS, CONTENT_NORMALS, CONTENT_DUDV, CONTENT_COLOR } MapContent;

typedef struct {
    MapContent content; /* without strong evidence, heights if the map is grey, and else colour */
    int green;          /* the NormalY that the slopes clearly follow, or -1 */

    /* These hold if the map is read as vectors, whatever its content. */
    bool is_signed;  /* from -1 to 1, by its format or by its values */
    bool lacks_blue; /* so z must be rebuilt */
    bool has_gamma;  /* red and green went through a gamma curve */
} MapGuess;

/* The one function that tells maps apart. It looks at the first image. */
MapGuess map_guess(const Texture *texture);

/* Whether 16-bit grey is plainly noise as it is, and smooth with its bytes swapped. */
bool bytes_look_swapped(const Image *image);

#endif
