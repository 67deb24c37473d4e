/* Judges a sky by whether its edges meet. A cube's faces are in GL's order, of any sizes. */
#ifndef EMBM_TEXTURE_SEAMS_H
#define EMBM_TEXTURE_SEAMS_H

#include "texture/orient.h"
#include "texture/texture.h"

/* Whether each edge is far more like its neighbour than like the neighbour's other edges. */
bool seams_cube_closes(const Patch faces[CUBE_FACES]);

/* Whether the picture is in colour, and is HDR or has top and bottom rows that each show about one
 * point. */
bool seams_panorama_closes(const Image *panorama);

/* Exchanges px and nx, and turns py and ny, where that makes the edges meet clearly better. */
void seams_mend(Patch faces[CUBE_FACES]);

#endif
