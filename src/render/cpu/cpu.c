/* A frame from start to end: project the vertices, bin the triangles, and draw the tiles.
 * docs/cpu-renderer.md describes every step. */
#include "render/cpu/cpu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"
#include "base/vectorize.h"
#include "render/cpu/job.h"
#include "scene/camera.h"
#include "scene/samples.h"
#include "scene/settings.h"

typedef struct {
    Renderer renderer;
    TileDraw *tile_draw;
    Geometry geometry;
    Bins bins;
    Sample samples[SAMPLE_LIMIT];
    Image picture;
    ShaderHook hook;
} CpuRenderer;

static bool picture_resize(Image *picture, int width, int height, Error *error)
{
    if (width > FRAME_SIDE_LIMIT || height > FRAME_SIDE_LIMIT)
        return FAIL(error,
                    "a picture of %dx%d is over the CPU renderer's limit of %d pixels a side",
                    width, height, FRAME_SIDE_LIMIT);
    return image_resize_rgba(picture, width, height, error);
}

static Sample sample_make(const Frame *frame, int index, int count)
{
    const vec2s offset = sample_offset(index, count);
    return (Sample){(int32_t)lrintf(offset.x * SUBPIXELS), (int32_t)lrintf(-offset.y * SUBPIXELS),
                    frame_of_sample(frame, index, count).sampler.lod_bias};
}

static double sample_distance(Sample a, Sample b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

/* The first FIRST_SAMPLES samples decide whether a pixel needs more, so they must be well spread.
 * This moves to the front the samples that lie nearest to those of a four-sample picture. Their
 * level bias is limited to -3, so that a texel is at least an eighth of a pixel wide, and no line
 * in a texture can pass between them. */
static void samples_place(Sample *samples, const Frame *frame, int count)
{
    for (int i = 0; i < count; i++)
        samples[i] = sample_make(frame, i, count);
    for (int i = 0; i < FIRST_SAMPLES && count > FIRST_SAMPLES; i++) {
        const Sample ideal = sample_make(frame, i, FIRST_SAMPLES);
        for (int k = i + 1; k < count; k++) {
            const Sample other = samples[k];
            if (sample_distance(other, ideal) < sample_distance(samples[i], ideal)) {
                samples[k] = samples[i];
                samples[i] = other;
            }
        }
        samples[i].lod_bias = fmaxf(samples[i].lod_bias, frame->sampler.lod_bias - 3);
    }
}

/* All samples share one projection of the vertices, and one set of bins. */
static bool picture_begin(CpuRenderer *cpu, const Frame *frame, int samples, Error *error)
{
    if (samples > SAMPLE_LIMIT)
        return FAIL(error, "%d samples are over the limit of %d", samples, SAMPLE_LIMIT);
    samples_place(cpu->samples, frame, samples);
    return picture_resize(&cpu->picture, frame->width, frame->height, error) &&
           geometry_project(&cpu->geometry, frame, error) &&
           bins_fill(&cpu->bins, frame, &cpu->geometry, samples > 1 ? SUBPIXELS / 2 : 0, error);
}

typedef struct {
    const CpuRenderer *cpu;
    const Job *job;
    Steps steps;
} Drawing;

/* A step draws all the samples of some tiles, which are spread over the picture so that the steps
 * take equally long. No tile depends on another, so any thread may draw any. */
static void tile_draw_if_due(void *context, int tile)
{
    const Drawing *drawing = context;
    const int columns = drawing->cpu->bins.columns, column = tile % columns, row = tile / columns;
    const int step = (column + 5 * row) % drawing->steps.count;
    if (step >= drawing->steps.first && step < drawing->steps.end)
        drawing->cpu->tile_draw(drawing->job, column, row);
}

static bool cpu_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error)
{
    CpuRenderer *cpu = (CpuRenderer *)renderer;
    if (steps.first == 0 && !picture_begin(cpu, frame, steps.count, error))
        return false;
    cpu->geometry.mesh = frame->mesh;
    Cube environment;
    if (frame->environment)
        cube_survey(frame->environment, &environment);
    const Job job = {
        .frame = frame,
        .samples = cpu->samples,
        .sample_count = steps.count,
        .geometry = &cpu->geometry,
        .bins = &cpu->bins,
        .environment = &environment,
        .screen_to_cube = frame_screen_to_cube(frame),
        .picture = &cpu->picture,
        .hook = cpu->hook,
    };
    parallel_each(cpu->bins.columns * cpu->bins.rows, tile_draw_if_due,
                  &(Drawing){cpu, &job, steps});
    return true;
}

static bool cpu_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    return cpu_draw_steps(renderer, frame, (Steps){1, 0, 1}, error);
}

/* Drawing is complete when it returns, so there is nothing to wait for. */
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
    lanes = lanes ? lanes : lanes_widest();
    const bool ok = ((lanes == 4 || lanes == 8 || lanes == 16) && lanes <= lanes_widest()) ||
                    FAIL(error, "this processor has no vectors of %d lanes", lanes);
    CpuRenderer *cpu = ok ? memory_alloc(1, sizeof *cpu, error) : NULL;
    if (!cpu)
        return NULL;

    *cpu = (CpuRenderer){
        .renderer = {.draw = cpu_draw,
                     .draw_steps = cpu_draw_steps,
                     .finish = cpu_finish,
                     .read = cpu_read,
                     .destroy = cpu_destroy},
        .tile_draw = LANES_PICK(tile_draw, lanes),
    };
    const int threads = thread_count();
    snprintf(cpu->renderer.description, sizeof cpu->renderer.description,
             "CPU, %d lanes, %d thread%s", lanes, threads, threads == 1 ? "" : "s");
    return &cpu->renderer;
}

void cpu_renderer_hook(Renderer *renderer, ShaderHook hook)
{
    ((CpuRenderer *)renderer)->hook = hook;
}
