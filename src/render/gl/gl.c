#include "render/gl/gl.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "render/gl/draw.h"

static bool gl_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    return device_begin_frame(&gl->device, frame->width, frame->height, false, error) &&
           device_end_frame(&gl->device, gl_sample_draw(gl, frame, frame, error), error);
}

static void gl_finish(Renderer *renderer)
{
    if (device_bind(&((GlRenderer *)renderer)->device, &(Error){0}))
        glFinish();
}

static Image *gl_read(Renderer *renderer, Error *error)
{
    return device_read(&((GlRenderer *)renderer)->device, error);
}

static void gl_destroy(Renderer *renderer)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    gl_finish(renderer);
    target_free(&gl->sum);
    image_free(&gl->totals);
    programs_free(&gl->programs);
    glDeleteBuffers(BUFFER_COUNT, gl->buffers);
    glDeleteBuffers(BLOCK_COUNT, gl->blocks);
    device_close(&gl->device);
    free(gl);
}

Renderer *gl_renderer_create(Context *context, Profile profile, Error *error)
{
    GlRenderer *gl = memory_zeroed(1, sizeof *gl, error);
    if (!gl)
        context->destroy(context);
    if (!gl || !device_open(&gl->device, context, profile, error)) {
        free(gl);
        return NULL;
    }
    gl->base = (Renderer){.draw = gl_draw,
                          .draw_steps = gl_sum_draw_steps,
                          .show = gl_sum_show,
                          .finish = gl_finish,
                          .read = gl_read,
                          .destroy = gl_destroy};
    snprintf(gl->base.description, sizeof gl->base.description, "%s", gl->device.driver.name);
    gl->programs.api = profile.api;
    glGenBuffers(BUFFER_COUNT, gl->buffers);
    glGenBuffers(BLOCK_COUNT, gl->blocks);
    glDepthFunc(GL_LEQUAL); /* the background lies on the far plane */
    return &gl->base;
}

bool gl_renderer_replace_shaders(Renderer *renderer, const ShaderText shaders[SHADER_COUNT],
                                 Error *error)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    return device_bind(&gl->device, error) && programs_replace(&gl->programs, shaders, error);
}
