/* On macOS there is one context, which GLUT made for the window, and which is always current. */
#include <stddef.h>

#include "render/gl/context.h"

static bool window_bind(Context *context, int width, int height, Error *error)
{
    (void)context, (void)width, (void)height, (void)error;
    return true;
}

static void window_forget(Context *context)
{
    (void)context;
}

Context *context_of_window(Error *error)
{
    (void)error;
    static Context context = {.bind = window_bind, .destroy = window_forget};
    return &context;
}

Context *context_native_create(Profile profile, bool beside_window, Error *error)
{
    (void)profile, (void)beside_window;
    error_set(error, "on macOS, embm has GL only in its window");
    return NULL;
}
