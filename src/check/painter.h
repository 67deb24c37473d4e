/* Draws one scene as a port with mistakes would. */
#ifndef EMBM_CHECK_PAINTER_H
#define EMBM_CHECK_PAINTER_H

#include "check/change.h"
#include "render/renderer.h"

typedef struct EditedTexture EditedTexture;

/* Set the first three members, and leave the others zero. Edited textures and meshes are kept, so
 * their serials stay the same and the renderer's caches work. */
typedef struct {
    Renderer *renderer;
    Frame frame;     /* the correct one; only its sampler may change between pictures */
    int texel_limit; /* if not 0, larger textures are drawn from their mipmaps alone */

    EditedTexture *textures;
    Mesh meshes[MESH_EDIT_COMBINATIONS];
    Image mask;
} Painter;

/* A new image with three channels of SAMPLE_U8. */
bool painter_draw(Painter *painter, Change change, int samples, Image *picture, Error *error);

/* One channel: 255 where the object covers a pixel's centre, else 0. The painter owns it. */
const Image *painter_mask(Painter *painter, Error *error);

/* Leaves the renderer alone. */
void painter_free(Painter *painter);

/* Draws any frame on the CPU, with the usual form of each of these mistakes. */
Renderer *mistaken_renderer_create(uint64_t mistakes, Error *error);

#endif
