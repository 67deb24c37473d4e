/* What the tiles of one frame share. Each reads it all, and writes its own pixels. */
#ifndef EMBM_RENDER_CPU_JOB_H
#define EMBM_RENDER_CPU_JOB_H

#include "render/cpu/bins.h"
#include "render/cpu/cpu.h"
#include "render/cpu/seams.h"

/* Every pixel gets its first samples. Where they agree, their mean stands in for the others. */
enum { FIRST_SAMPLES = 4 };

typedef struct {
    int32_t x, y; /* from the pixel's centre, in subpixels */
    float lod_bias;
} Sample;

typedef struct {
    const Frame *frame;
    const Sample *samples;
    int sample_count;
    const Geometry *geometry;
    const Bins *bins;
    const Cube *environment;
    mat3s screen_to_cube; /* see frame_screen_to_cube() */
    Image *picture;
    ShaderHook hook;
} Job;

/* Draws one tile, with vectors of 4, 8 or 16 lanes. */
void tile_draw_4(const Job *job, int column, int row);
void tile_draw_8(const Job *job, int column, int row);
void tile_draw_16(const Job *job, int column, int row);

#endif
