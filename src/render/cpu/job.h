/* What the tiles of one frame share. Each tile may read all of it, and writes only its own
 * pixels. */
#ifndef EMBM_RENDER_CPU_JOB_H
#define EMBM_RENDER_CPU_JOB_H

#include "base/vectorize.h"
#include "render/cpu/bins.h"
#include "render/cpu/cpu.h"
#include "render/cpu/seams.h"

/* Every pixel gets this many samples. If they agree, the pixel is settled: their mean stands in for
 * each later sample. */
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

typedef void TileDraw(const Job *job, int column, int row);
TileDraw LANES_COPIES(tile_draw);

#endif
