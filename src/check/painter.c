#include "check/painter.h"

#include <stdlib.h>

#include "base/memory.h"
#include "check/cells.h"
#include "scene/camera.h"

typedef struct {
    Renderer base, *cpu;
    Port port;
    Uniforms uniforms;
} Painter;

static bool painter_draw_task(Painter *painter, const Task *task, Steps steps, Error *error)
{
    uniforms_set(&painter->uniforms, &painter->port, task);
    Frame frame = painter->uniforms.frame;
    frame.plain_background = false; /* so that the port's shader sees that colour too */
    Renderer *cpu = painter->cpu;
    if (!cpu->draw_steps(cpu, &frame, steps, error))
        return false;
    if (steps.end == steps.count && (painter->uniforms.flaws[SIDE_OBJECT] & FLAW(FLIP_PICTURE)))
        image_flip(cpu->read(cpu, error));
    return true;
}

static bool painter_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error)
{
    Task task = {.frame = *frame};
    rotation_to_degrees(frame->model_view, task.angles.raw);
    return painter_draw_task((Painter *)renderer, &task, steps, error);
}

static bool painter_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    return painter_draw_steps(renderer, frame, (Steps){1, 0, 1}, error);
}

static void painter_finish(Renderer *renderer)
{
    (void)renderer;
}

static Image *painter_read(Renderer *renderer, Error *error)
{
    Renderer *cpu = ((Painter *)renderer)->cpu;
    return cpu->read(cpu, error);
}

static void painter_destroy(Renderer *renderer)
{
    Renderer *cpu = ((Painter *)renderer)->cpu;
    cpu->destroy(cpu);
    free(renderer);
}

static Painter *painter_create(const Port *port, Error *error)
{
    Painter *painter = memory_alloc(1, sizeof *painter, error);
    if (!painter || !(painter->cpu = cpu_renderer_create(0, error))) {
        free(painter);
        return NULL;
    }
    painter->base = (Renderer){.draw = painter_draw,
                               .draw_steps = painter_draw_steps,
                               .finish = painter_finish,
                               .read = painter_read,
                               .destroy = painter_destroy,
                               .description = "CPU, with mistakes"};
    painter->port = *port;
    ShaderHook hook = cell_kernels()->painting;
    hook.context = &painter->uniforms;
    cpu_renderer_hook(painter->cpu, hook);
    return painter;
}

bool port_paint(const Port *port, const Task *task, int samples, Image *picture, Error *error)
{
    Painter *painter = painter_create(port, error);
    if (!painter)
        return false;
    const bool ok =
        painter_draw_task(painter, task, (Steps){samples, 0, samples}, error) &&
        image_convert(painter_read(&painter->base, error), 3, SAMPLE_U8, picture, error);
    painter_destroy(&painter->base);
    return ok;
}

Renderer *mistaken_renderer_create(uint64_t mistakes, Error *error)
{
    const Port port = port_of_mistakes(mistakes);
    return (Renderer *)painter_create(&port, error);
}
