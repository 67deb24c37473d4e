/* The two passes of terraces.c, which work on tiles and are compiled for each vector width. */
#ifndef EMBM_TEXTURE_TERRACES_LANES_H
#define EMBM_TEXTURE_TERRACES_LANES_H

#include "texture/terraces.h"

/* A cell is a texel of the coarser of two levels, and covers 2 x 2 texels of the finer level. A
 * tile has TILE_WIDTH x TILE_HEIGHT cells, of which the outer TILE_MARGIN are only read by the
 * filters. */
enum { TILE_WIDTH = 128, TILE_HEIGHT = 32, TILE_MARGIN = 2 };

/* What the source's heights do within a cell. A cell takes the highest mark among its texels. */
typedef enum {
    MARK_PINNED, /* they form a plane that is known to be real, and must stay as they are */
    MARK_PLANE,  /* they form a plane, which may be one terrace of a slope */
    MARK_BENT,   /* they bend, but no more than rounding explains */
    MARK_EDGE,   /* they bend sharply, for the size of the cell */
} Mark;
_Static_assert(MARK_PINNED == 0 && MARK_PLANE == 1 && MARK_BENT == 2 && MARK_EDGE == 3,
               "marks are compared as numbers");

typedef struct {
    Image heights; /* the source, or a smaller copy in floats */
    Image smooth;
    Image marks; /* a Mark in each byte; the source has none */
} Level;

typedef struct {
    Level *fine, *coarse;
    int depth; /* of the fine level; the source is at 0 */
    float step;
    float tread;   /* the height of any one terrace */
    bool tiles[2]; /* whether the map repeats along x, and along y */
} LevelPair;

/* A rectangle of cells, or of texels. */
typedef struct {
    int x, y, width, height;
} Tile;

/* Rows of floats. The spare rows and columns are for filters that reach past the margin. */
enum { CELL_ROW = TILE_WIDTH + 16, TEXEL_ROW = 2 * CELL_ROW, CELL_ROWS = TILE_HEIGHT + 4 };

/* One thread's working memory. */
typedef struct {
    float heights[2 * CELL_ROWS][TEXEL_ROW], detail[2 * CELL_ROWS][TEXEL_ROW];
    float widened[CELL_ROWS][TEXEL_ROW];
    float coarse[CELL_ROWS][CELL_ROW], marks[CELL_ROWS][CELL_ROW];
    float energy[CELL_ROWS][CELL_ROW], trust[CELL_ROWS][CELL_ROW];
    float risers[CELL_ROWS][CELL_ROW], misses[CELL_ROWS][CELL_ROW], lift[CELL_ROWS][CELL_ROW];
} TileMemory;

/* Copies a window of an image into rows that are `stride` apart. Past its sides, the image repeats
 * if the map tiles, and else is continued by tile_extend(). */
void tile_read(const LevelPair *pair, const Image *image, Tile window, ptrdiff_t stride,
               float *rows);

/* Along each axis on which the map does not tile, overwrites the values that lie outside the image
 * with a straight line through the `fitted` nearest ones. */
void tile_extend(const LevelPair *pair, const Image *image, Tile window, ptrdiff_t stride,
                 int fitted, float *values);

typedef void TileWork(const LevelPair *pair, Tile tile, TileMemory *memory);

/* Fills coarse->heights and coarse->marks from the fine level. */
TileWork LANES_COPIES(tile_reduce);

/* Fills fine->smooth from coarse->smooth and fine->heights, and passes MARK_PINNED on to the fine
 * level. */
TileWork LANES_COPIES(tile_refine);

#endif
