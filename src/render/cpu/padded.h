/* A texture as the sampler wants it: all its images in one block, each inside a margin of one texel
 * that holds what a filter finds beyond the edge. That is the opposite edge, the edge again, the
 * border colour, or the next face of a cube. So the four texels of a bilinear look-up are always
 * two pairs of neighbours in memory, and no look-up has a special case. */
#ifndef EMBM_RENDER_CPU_PADDED_H
#define EMBM_RENDER_CPU_PADDED_H

#include "scene/frame.h"

typedef struct {
    uint32_t *texels; /* RGBA bytes; level after level, and in each level face after face */
    size_t count;
    int levels;
    bool cube;
    Wrap wrap;
    int32_t widths[TEXTURE_LEVEL_LIMIT], heights[TEXTURE_LEVEL_LIMIT]; /* without the margins */
    uint32_t starts[TEXTURE_LEVEL_LIMIT];
} Padded;

/* `texture` is ready to draw. A cube ignores `wrap`. The caller frees padded->texels. */
bool padded_create(const Texture *texture, Wrap wrap, Padded *padded, Error *error);

#endif
