/* GL contexts that draw off screen, or into a window that somebody else opened. */
#ifndef EMBM_RENDER_GL_CONTEXT_H
#define EMBM_RENDER_GL_CONTEXT_H

#include "base/error.h"
#include "render/api.h"

typedef struct Context Context;

/* The state of each kind of context (EGL, GLX, WGL) begins with this. */
struct Context {
    /* Makes it current. Off screen, it first gets a surface of this size with a depth buffer. */
    bool (*bind)(Context *context, int width, int height, Error *error);
    void (*destroy)(Context *context);
    bool lacks_surface; /* so it draws only into framebuffer objects, and binds only at 1 x 1 */
};

/* A function that gives a context: context_create_off_screen(), or the window's own function. */
typedef Context *ContextSource(Profile profile, Error *error);

/* Through EGL, which needs no display, and else through GLX or WGL. A compatibility context comes
 * at whatever version the driver has. If the driver lacks the core or ES profile, the error names
 * the driver's version. */
Context *context_create_off_screen(Profile profile, Error *error);

/* Wraps the window's own context, which must be current. Destroying the wrapper leaves the context
 * alive. */
Context *context_of_window(Error *error);

/* One more context for the window whose own context is current. */
Context *context_create_beside_window(Profile profile, Error *error);

/* The back ends of the functions above: EGL, and the system's own GLX or WGL. Their errors give
 * only a cause, without the driver's version. */
Context *context_egl_create(Profile profile, Error *error);
Context *context_native_create(Profile profile, bool beside_window, Error *error);

#endif
