/* Which triangle each pixel of a tile shows. Nothing is shaded until that is known.
 *
 * Pixels go in quads of 2 x 2, as on a GPU, because a texture's level of detail comes from the
 * differences within a quad. A vector holds a block: a row of quads. With 16 lanes they are
 *
 *      0  1    4  5    8  9   12 13
 *      2  3    6  7   10 11   14 15
 *
 * A pixel's place is y * TILE_WIDTH + x, counted from the tile's upper left. A pixel's owner is the
 * nearest facet that covers it. */
#ifndef EMBM_RENDER_CPU_RASTER_H
#define EMBM_RENDER_CPU_RASTER_H

#include "base/lanes.h"
#include "render/cpu/job.h"

#define raster_begin LANES_NAME(raster_begin)
#define raster_add LANES_NAME(raster_add)

enum {
    BLOCK_WIDTH = LANES / 2,
    BLOCKS_ACROSS = TILE_WIDTH / BLOCK_WIDTH,
    TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT,
    TILE_BLOCKS = TILE_PIXELS / LANES,
    FACET_LIMIT = 1024,
    TOUCHED_LIMIT = 16 * TILE_BLOCKS,
    OWNER_BACKGROUND = -1,
};

LANES_INLINE Ints block_x(void)
{
    return (ints_ramp() >> 2 << 1) + (ints_ramp() & 1);
}

LANES_INLINE Ints block_y(void)
{
    return ints_ramp() >> 1 & 1;
}

/* Where a tile's buffers keep the quad whose upper left pixel has this place, counted in pixels. */
static inline unsigned quad_slot(unsigned place)
{
    return place + place % TILE_WIDTH;
}

/* A quantity that is linear on the screen. */
typedef struct {
    float at_origin, per_x, per_y;
} Plane;

LANES_INLINE Floats plane_at(Plane plane, Floats x, Floats y)
{
    return plane.at_origin + plane.per_y * y + plane.per_x * x;
}

/* A triangle, or one triangle of the fan that clipping made of it, that was the nearest in some
 * pixel at the time when it was added. */
typedef struct {
    Binned source;
    Plane inverse_w;
    Plane weights_over_w[2]; /* see Corner */
    bool back;
    int touched_end; /* its entries in Raster.touched end here, and begin where the last facet's end
                      */
} Facet;

typedef struct {
    Floats inverse_w[TILE_BLOCKS]; /* the depth buffer: greater is nearer */
    Ints owners[TILE_BLOCKS];      /* first_owner plus an index of `facets` */
    Box box;                       /* the tile, as far as it is on the screen */
    Sample sample;
    int first_owner;
    int facet_count, touched_count;
    Facet facets[FACET_LIMIT];
    uint16_t touched[TOUCHED_LIMIT]; /* the places of the blocks in which each facet won a pixel */
} Raster;

/* Clears the depth buffer, and makes the background the owner of every pixel. */
void raster_begin(Raster *raster, const Frame *frame, Box box, Sample sample);

/* Adds triangles until the lists of facets are full, and returns how many it took. */
uint32_t raster_add(Raster *raster, const Job *job, const Binned *items, uint32_t count);

/* Empties the lists, once their facets are shaded. The depth buffer stays. */
static inline void raster_forget_facets(Raster *raster)
{
    raster->first_owner += raster->facet_count;
    raster->facet_count = raster->touched_count = 0;
}

#endif
