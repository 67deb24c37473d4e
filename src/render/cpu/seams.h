/* Where a filter finds the texels just beyond each side of a cube's faces. */
#ifndef EMBM_RENDER_CPU_SEAMS_H
#define EMBM_RENDER_CPU_SEAMS_H

#include "texture/texture.h"

/* Beyond texel i of the side, counted to the right or downwards, lies first[i * step]. */
typedef struct {
    const uint32_t *first;
    ptrdiff_t step;
} Seam;

/* Pointers into a cube map. The index is face * TEXTURE_LEVEL_LIMIT + level. */
typedef struct {
    const Texture *texture;
    const uint8_t *images[CUBE_FACES * TEXTURE_LEVEL_LIMIT];
    Seam seams[CUBE_FACES * TEXTURE_LEVEL_LIMIT][4]; /* left, right, top and bottom */
} Cube;

void cube_survey(const Texture *texture, Cube *cube);

#endif
