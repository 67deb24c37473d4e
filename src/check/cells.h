/* Pictures compared by the mean colours of small squares.
 *
 * Correct programs disagree about single pixels: they choose other mipmap levels, multisample, or
 * save a JPEG. Those errors mostly cancel within a cell, while a mistake's do not. Distances are in
 * steps of 1/255. */
#ifndef EMBM_CHECK_CELLS_H
#define EMBM_CHECK_CELLS_H

#include <cglm/types-struct.h>

#include "texture/image.h"

/* All zeros is empty. */
typedef struct {
    vec3s *means;
    int count;
} Cells;

/* From one or three channels of SAMPLE_U8. Replaces what `cells` held. */
bool cells_of_image(const Image *image, Cells *cells, Error *error);
void cells_free(Cells *cells);

/* The mean distance between the cells of two pictures of one size. */
float cells_distance(const Cells *a, const Cells *b);

/* The same for the cells that lie wholly on the object, and wholly off it; 0 if there are none. */
typedef struct {
    float object, background;
} Residue;

Residue cells_residue(const Cells *a, const Cells *b, const Cells *mask);

/* Whether only rounding sets two pictures apart. */
bool cells_alike(const Cells *a, const Cells *b, const Cells *mask);

/* Whether `picture` is much nearer to `better` than to `worse`, in the cells where those differ. */
bool cells_favour(const Cells *picture, const Cells *better, const Cells *worse);

#endif
