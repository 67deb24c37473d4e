/* Judges a sky by whether its edges meet. A cube's faces are in GL's order, of any sizes. */
#ifndef EMBM_TEXTURE_SEAMS_H
#define EMBM_TEXTURE_SEAMS_H

#include "texture/orient.h"
#include "texture/texture.h"

/* How much the edges differ where they meet, over how much they would with the faces turned. A sky
 * gives 0.05 to 0.6, and six unrelated pictures give about 1. */
float seams_mismatch(const Patch faces[CUBE_FACES]);

/* Whether neighbouring cells of the image match far better as they lie side by side than the faces
 * match on the cube. A photograph's cells do. */
bool seams_image_runs_on(const Image *image, const Patch faces[CUBE_FACES]);

/* Whether the patch has one colour, as the unused cells of a cross do. */
bool seams_patch_is_plain(const Patch *patch);

/* Whether the picture is in colour, and is HDR or has top and bottom rows that each show about one
 * point. */
bool seams_panorama_closes(const Image *panorama);

/* The changes that make a cube's edges meet far better. All zeros: they meet as they are, or the
 * sky is too plain to tell. */
typedef struct {
    bool exchange;  /* px and nx */
    int turns[2];   /* of py and of ny, in clockwise quarters */
    bool gaps_stay; /* some edges do not meet even then */
} SeamMending;

SeamMending seams_find_mending(const Texture *cube);

#endif
