/* Sorts the triangles that may show into the tiles that they may touch.
 *
 * The mesh is cut into slices, each with a bin for every tile, so threads need no locks. A tile
 * that reads its bins slice by slice gets its triangles in the mesh's order. */
#ifndef EMBM_RENDER_CPU_BINS_H
#define EMBM_RENDER_CPU_BINS_H

#include "render/cpu/geometry.h"

enum { TILE_WIDTH = 64, TILE_HEIGHT = 64 };

typedef struct {
    uint32_t triangle, part;
} Binned;

typedef struct {
    Binned *items;
    uint32_t count, capacity;
} Bin;

/* All zeros is empty. */
typedef struct {
    int columns, rows; /* of tiles, from the upper left */
    int slices;
    Bin *bins;
} Bins;

/* `reach` is how far a sample may lie from its pixel's centre along x or y, in subpixels. */
bool bins_fill(Bins *bins, const Frame *frame, const Geometry *geometry, int reach, Error *error);
void bins_free(Bins *bins);

static inline Bin *bins_at(const Bins *bins, int slice, int column, int row)
{
    return &bins->bins[(slice * bins->rows + row) * bins->columns + column];
}

#endif
