#include "render/gl/gl.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "render/gl/draw.h"

static void switch_set(GLenum name, bool on)
{
    if (on)
        glEnable(name);
    else
        glDisable(name);
}

static bool gl_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    if (!device_begin_frame(&gl->device, frame->width, frame->height, frame->sampler.wrap, error))
        return false;

    const vec3s color = frame->background_color;
    glClearColor(color.x, color.y, color.z, 1);
    const bool depth = frame_needs_depth(frame);
    glClear(GL_COLOR_BUFFER_BIT | (depth ? GL_DEPTH_BUFFER_BIT : 0));
    switch_set(GL_DEPTH_TEST, depth);
    switch_set(GL_CULL_FACE, frame->cull);

    const bool ok = gl->drawer->draw(gl, frame, error);
    glUseProgram(0); /* the window goes on to draw its overlay */
    return ok && device_end_frame(&gl->device, error);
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
    programs_free(&gl->programs);
    gl->drawer->destroy(gl);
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
    gl->base =
        (Renderer){.draw = gl_draw, .finish = gl_finish, .read = gl_read, .destroy = gl_destroy};
    snprintf(gl->base.description, sizeof gl->base.description, "%s", gl->device.driver.name);
    gl->programs = (Programs){.api = profile.api, .with_constants = gl->device.driver.llvmpipe};
    gl->drawer = profile.api == API_COMPATIBILITY ? &legacy_drawer : &core_drawer;
    gl->drawer->create(gl);
    return &gl->base;
}

bool gl_renderer_replace_shaders(Renderer *renderer, const ShaderText shaders[SHADER_COUNT],
                                 Error *error)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    return device_bind(&gl->device, error) && programs_replace(&gl->programs, shaders, error);
}
