/* A frame from start to end: project the vertices, bin the triangles, and draw
 * the tiles. docs/cpu-renderer.md tells the whole story. */
#include "render/cpu/cpu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"
#include "base/vectorize.h"
#include "render/cpu/job.h"
#include "scene/samples.h"
#include "scene/settings.h"

typedef struct {
    int lanes;
    void (*tile_draw)(const Job *job, int column, int row);
} Kernels;

typedef struct {
    Renderer renderer;
    Kernels kernels;
    Geometry geometry;
    Bins bins;
    Sample samples[SAMPLE_LIMIT];
    Image picture;
    FragmentHook hook;
} CpuRenderer;

static bool kernels_choose(int lanes, Kernels *kernels, Error *error)
{
    lanes = lanes ? lanes : lanes_widest();
    *kernels = (Kernels){lanes, LANES_PICK(tile_draw, lanes)};
    return ((lanes == 4 || lanes == 8 || lanes == 16) && lanes <= lanes_widest()) ||
           FAIL(error, "this processor has no vectors of %d lanes", lanes);
}

static bool picture_resize(Image *picture, int width, int height, Error *error)
{
    if (width > FRAME_SIDE_LIMIT || height > FRAME_SIDE_LIMIT)
        return FAIL(error,
                    "a picture of %dx%d is over the CPU renderer's limit of %d pixels a side",
                    width, height, FRAME_SIDE_LIMIT);
    if (picture->data && picture->width == width && picture->height == height)
        return true;
    image_free(picture);
    return image_alloc(picture, width, height, 4, SAMPLE_U8, error);
}

/* Turns the jitter that GL renderers put into the projection into offsets on the screen, and
 * returns the largest. The first samples lie a quarter of a pixel apart and decide whether a pixel
 * needs more. They read texels of an eighth of a pixel at least, so that no line can pass between
 * them. */
static int samples_place(Sample *samples, const Frame *frame, int count)
{
    int reach = 0;
    for (int i = 0; i < count; i++) {
        const Frame moved = frame_of_sample(frame, i, count);
        const double right = (moved.projection.m20 - frame->projection.m20) * frame->width / 2.0;
        const double up = (moved.projection.m21 - frame->projection.m21) * frame->height / 2.0;
        samples[i] = (Sample){(int32_t)lrint(right * SUBPIXELS), (int32_t)lrint(-up * SUBPIXELS),
                              moved.sampler.lod_bias};
        if (i < FIRST_SAMPLES && count > FIRST_SAMPLES)
            samples[i].lod_bias = fmaxf(samples[i].lod_bias, frame->sampler.lod_bias - 3);
        reach = int_max(reach, int_max(abs(samples[i].x), abs(samples[i].y)));
    }
    return reach;
}

/* All samples share one projection of the vertices, and one set of bins. */
static bool picture_begin(CpuRenderer *cpu, const Frame *frame, int samples, Error *error)
{
    if (samples > SAMPLE_LIMIT)
        return FAIL(error, "%d samples are over the limit of %d", samples, SAMPLE_LIMIT);
    return picture_resize(&cpu->picture, frame->width, frame->height, error) &&
           geometry_project(&cpu->geometry, frame, error) &&
           bins_fill(&cpu->bins, frame, &cpu->geometry, samples_place(cpu->samples, frame, samples),
                     error);
}

/* A step draws all the samples of some tiles, which are spread over the picture so that the steps
 * take equally long. No tile depends on another, so any thread may draw any. */
static bool cpu_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error)
{
    CpuRenderer *cpu = (CpuRenderer *)renderer;
    if (steps.first == 0 && !picture_begin(cpu, frame, steps.count, error))
        return false;
    cpu->geometry.mesh = frame->mesh;
    const Job job = {
        .frame = frame,
        .samples = cpu->samples,
        .sample_count = steps.count,
        .geometry = &cpu->geometry,
        .bins = &cpu->bins,
        .picture = &cpu->picture,
        .hook = cpu->hook,
    };
    const int columns = cpu->bins.columns, tiles = columns * cpu->bins.rows;
#pragma omp parallel for schedule(dynamic) if (tiles > 1)
    for (int i = 0; i < tiles; i++) {
        const int column = i % columns, row = i / columns, step = (column + 5 * row) % steps.count;
        if (step >= steps.first && step < steps.end)
            cpu->kernels.tile_draw(&job, column, row);
    }
    return true;
}

static bool cpu_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    return cpu_draw_steps(renderer, frame, (Steps){1, 0, 1}, error);
}

/* Drawing has left nothing to wait for. */
static void cpu_finish(Renderer *renderer)
{
    (void)renderer;
}

static Image *cpu_read(Renderer *renderer, Error *error)
{
    CpuRenderer *cpu = (CpuRenderer *)renderer;
    if (cpu->picture.data)
        return &cpu->picture;
    error_set(error, "no frame has been drawn");
    return NULL;
}

static void cpu_destroy(Renderer *renderer)
{
    CpuRenderer *cpu = (CpuRenderer *)renderer;
    geometry_free(&cpu->geometry);
    bins_free(&cpu->bins);
    image_free(&cpu->picture);
    free(cpu);
}

Renderer *cpu_renderer_create(int lanes, Error *error)
{
    Kernels kernels;
    if (!kernels_choose(lanes, &kernels, error))
        return NULL;
    CpuRenderer *cpu = memory_alloc(1, sizeof *cpu, error);
    if (!cpu)
        return NULL;

    *cpu = (CpuRenderer){
        .renderer = {.draw = cpu_draw,
                     .draw_steps = cpu_draw_steps,
                     .finish = cpu_finish,
                     .read = cpu_read,
                     .destroy = cpu_destroy},
        .kernels = kernels,
    };
    const int threads = thread_count();
    snprintf(cpu->renderer.description, sizeof cpu->renderer.description,
             "CPU, %d lanes, %d thread%s", kernels.lanes, threads, threads == 1 ? "" : "s");
    return &cpu->renderer;
}

void cpu_renderer_hook(Renderer *renderer, FragmentHook hook)
{
    ((CpuRenderer *)renderer)->hook = hook;
}
