#include "mistakes/painter.h"

#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "texture/orient.h"

typedef struct {
    Renderer base, *cpu;
    Port sides[SIDE_COUNT];
    Uniforms uniforms[SIDE_COUNT];
} Painter;

static bool painter_draw_steps(Renderer *renderer, const Frame *scene, Steps steps, Error *error)
{
    Painter *painter = (Painter *)renderer;
    for (Side side = 0; side < SIDE_COUNT; side++)
        uniforms_set(&painter->uniforms[side], &painter->sides[side], scene);
    const Uniforms *object = &painter->uniforms[SIDE_OBJECT];
    Frame frame = object->frame;
    frame.plain_background = false; /* so that the port's shader sees that colour too */

    /* The renderer casts the object's rays. Take them back to the screen, and cast the others. */
    const mat3s eye_to_screen =
        glms_mat3_mul(glms_mat3_inv(object->screen_to_cube), frame.background_to_cube);
    frame.background_to_cube =
        glms_mat3_mul(painter->uniforms[SIDE_BACKGROUND].screen_to_cube, eye_to_screen);

    Renderer *cpu = painter->cpu;
    if (!cpu->draw_steps(cpu, &frame, steps, error))
        return false;
    const Orientation flips = {object->flip.x < 0, object->flip.y < 0, false};
    return steps.end < steps.count || image_orient(cpu->read(cpu, error), flips, error);
}

static bool painter_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    return painter_draw_steps(renderer, frame, (Steps){1, 0, 1}, error);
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

Renderer *port_renderer_create(const Port sides[SIDE_COUNT], Error *error)
{
    Painter *painter = memory_alloc(1, sizeof *painter, error);
    if (!painter || !(painter->cpu = cpu_renderer_create(0, error))) {
        free(painter);
        return NULL;
    }
    painter->base = (Renderer){.draw = painter_draw,
                               .draw_steps = painter_draw_steps,
                               .finish = painter->cpu->finish /* which has nothing to wait for */,
                               .read = painter_read,
                               .destroy = painter_destroy,
                               .description = "CPU, with mistakes"};
    memcpy(painter->sides, sides, sizeof painter->sides);
    ShaderHook hook = LANES_PICK(port_hook, lanes_widest());
    hook.context = painter->uniforms;
    cpu_renderer_hook(painter->cpu, hook);
    return &painter->base;
}

Renderer *mistaken_renderer_create(uint64_t mistakes, Error *error)
{
    Port sides[SIDE_COUNT] = {0};
    for (int row = 0; row < MISTAKE_COUNT; row++)
        sides[SIDE_OBJECT].forms[row] = mistakes >> row & 1;
    sides[SIDE_BACKGROUND] = port_adopting(&sides[SIDE_BACKGROUND], &sides[SIDE_OBJECT], 0);
    return port_renderer_create(sides, error);
}
