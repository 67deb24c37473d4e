#include "render/gl/gl.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "render/gl/sum.h"

typedef struct {
    Renderer base;
    Drawer drawer;
    Sum sum;
} GlRenderer;

static Drawer *drawer_of(Renderer *renderer)
{
    return &((GlRenderer *)renderer)->drawer;
}

static bool gl_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    Drawer *drawer = drawer_of(renderer);
    return device_begin_frame(&drawer->device, frame->width, frame->height, false, error) &&
           device_end_frame(&drawer->device, drawer_draw(drawer, frame, frame, error), error);
}

static bool gl_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    return sum_draw_steps(&gl->sum, &gl->drawer, frame, steps, error);
}

static bool gl_show(Renderer *renderer, Error *error)
{
    return sum_show(drawer_of(renderer), error);
}

static void gl_finish(Renderer *renderer)
{
    if (device_bind(&drawer_of(renderer)->device, &(Error){0}))
        glFinish();
}

static Image *gl_read(Renderer *renderer, Error *error)
{
    return device_read(&drawer_of(renderer)->device, error);
}

static void gl_destroy(Renderer *renderer)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    gl_finish(renderer);
    sum_free(&gl->sum);
    drawer_destroy(&gl->drawer);
    device_close(&gl->drawer.device);
    free(gl);
}

Renderer *gl_renderer_create(Context *context, Profile profile, Error *error)
{
    GlRenderer *gl = memory_zeroed(1, sizeof *gl, error);
    if (!gl)
        context->destroy(context);
    if (!gl || !device_open(&gl->drawer.device, context, profile, error)) {
        free(gl);
        return NULL;
    }
    gl->base = (Renderer){.draw = gl_draw,
                          .draw_steps = gl_draw_steps,
                          .show = gl_show,
                          .finish = gl_finish,
                          .read = gl_read,
                          .destroy = gl_destroy};
    snprintf(gl->base.description, sizeof gl->base.description, "%s",
             gl->drawer.device.driver.name);
    drawer_create(&gl->drawer);
    return &gl->base;
}

bool gl_renderer_replace_shaders(Renderer *renderer, const ShaderText shaders[SHADER_COUNT],
                                 Error *error)
{
    Drawer *drawer = drawer_of(renderer);
    return device_bind(&drawer->device, error) &&
           programs_replace(&drawer->programs, shaders, error);
}
