/* What the tiles of one frame share. Each reads it all, and writes its own pixels. */
#ifndef EMBM_RENDER_CPU_JOB_H
#define EMBM_RENDER_CPU_JOB_H

#include "render/cpu/bins.h"
#include "render/cpu/cpu.h"

typedef struct {
    const Frame *frame;
    const Geometry *geometry;
    const Bins *bins;
    Image *picture;
    FragmentHook hook;
} Job;

/* Draws one tile, with vectors of 4, 8 or 16 lanes. */
void tile_draw_4(const Job *job, int column, int row);
void tile_draw_8(const Job *job, int column, int row);
void tile_draw_16(const Job *job, int column, int row);

#endif
