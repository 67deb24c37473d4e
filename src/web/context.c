/* A WebGL 2 context on a canvas of the worker's. It takes the place of render/gl/context.c. */
#include "web/web.h"

static bool canvas_bind(Context *context, int width, int height, Error *error)
{
    (void)context, (void)error;
    js_context_resize(width, height);
    return true;
}

static void canvas_destroy(Context *context)
{
    (void)context;
    js_context_destroy();
}

Context *context_create_off_screen(Profile profile, Error *error)
{
    static Context canvas = {.bind = canvas_bind, .destroy = canvas_destroy};
    (void)profile;
    return js_context_create() || FAIL(error, "this browser offers no WebGL 2") ? &canvas : NULL;
}
