/* Gathers quads from any number of triangles, interpolates their vertices' attributes, and has them
 * shaded a batch at a time, so that small triangles fill the vectors as well as large ones. */
#ifndef EMBM_RENDER_CPU_BATCH_H
#define EMBM_RENDER_CPU_BATCH_H

#include "render/cpu/raster.h"
#include "render/cpu/shader.h"

#define batch_begin LANES_NAME(batch_begin)
#define batch_aim LANES_NAME(batch_aim)
#define batch_add_facet LANES_NAME(batch_add_facet)
#define batch_flush LANES_NAME(batch_flush)
#define background_shade LANES_NAME(background_shade)

/* A flag in the place of a helper pixel: one that is shaded only to give its quad derivatives. */
#define PLACE_HELPER INT32_MIN

typedef struct {
    Varyings varyings;
    _Alignas(Ints) int32_t places[BATCH_PIXELS + LANES];
    int count;
    Shader shader;
    ShaderHook hook;
    Plane ray_x, ray_y; /* a pixel's ray in eye space is (ray_x, ray_y, -1) times w */
    Ints *colors;
} Batch;

/* The shaded pixels go to `colors`. */
void batch_begin(Batch *batch, const Job *job, Ints *colors);

/* Makes an empty batch ready for one sample of the tile that covers `box`. */
void batch_aim(Batch *batch, Box box, Sample sample);

/* Takes the places of `count` pixels, in whole quads, and may read a vector past them. */
void batch_add_facet(Batch *batch, const Facet *facet, const int32_t *places, int count);

/* Shades what is waiting. */
void batch_flush(Batch *batch);

/* Gives the background to those pixels of a tile that are still all zeros. */
void background_shade(const Job *job, Box box, Ints colors[TILE_BLOCKS]);

#endif
