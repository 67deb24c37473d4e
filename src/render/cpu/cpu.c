/* A frame from start to end: project the vertices, bin the triangles, and draw
 * the tiles. docs/cpu-renderer.md tells the whole story. */
#include "render/cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"
#include "base/vectorize.h"
#include "render/cpu/job.h"

typedef struct {
    int lanes;
    void (*tile_draw)(const Job *job, int column, int row);
} Kernels;

typedef struct {
    Renderer renderer;
    Kernels kernels;
    Geometry geometry;
    Bins bins;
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

/* No tile depends on another, so neither does the picture on which thread draws which. */
static void tiles_draw(const Kernels *kernels, const Job *job)
{
    const int columns = job->bins->columns, count = columns * job->bins->rows;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int i = 0; i < count; i++)
        kernels->tile_draw(job, i % columns, i / columns);
}

static bool cpu_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    CpuRenderer *cpu = (CpuRenderer *)renderer;
    Job job = {
        .frame = frame,
        .geometry = &cpu->geometry,
        .bins = &cpu->bins,
        .picture = &cpu->picture,
        .hook = cpu->hook,
    };
    const bool ok = picture_resize(&cpu->picture, frame->width, frame->height, error) &&
                    geometry_project(&cpu->geometry, frame, error) &&
                    bins_fill(&cpu->bins, frame, &cpu->geometry, error);
    if (ok)
        tiles_draw(&cpu->kernels, &job);
    return ok;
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
