/* The worker's one WebGL 2 context. It takes the place of render/gl/context.c. */
#include <GLES3/gl3.h>
#include <emscripten/html5_webgl.h>

#include "web/web.h"

/* WebGL's finish() does not wait, and the pace of moving frames depends on their true time.
 * Reading a pixel does wait. */
void glFinish(void)
{
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[4]){0});
}

static bool canvas_bind(Context *context, int width, int height, Error *error)
{
    (void)context, (void)error;
    js_canvas_prepare(width, height);
    return true;
}

static void canvas_keep(Context *context)
{
    (void)context;
}

Context *context_create_off_screen(Profile profile, Error *error)
{
    static Context canvas = {.bind = canvas_bind, .destroy = canvas_keep};
    EmscriptenWebGLContextAttributes wanted = {
        .depth = true, .majorVersion = 2, .enableExtensionsByDefault = true};
    (void)profile;
    js_canvas_prepare(1, 1);
    if (!emscripten_webgl_get_current_context())
        emscripten_webgl_make_context_current(emscripten_webgl_create_context("!canvas", &wanted));
    return emscripten_webgl_get_current_context() || FAIL(error, "there is no WebGL 2") ? &canvas
                                                                                        : NULL;
}
