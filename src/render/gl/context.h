/* GL contexts that draw off screen, or into a window that somebody else opened. */
#ifndef EMBM_RENDER_GL_CONTEXT_H
#define EMBM_RENDER_GL_CONTEXT_H

#include "base/error.h"
#include "render/api.h"

typedef struct Context Context;

/* Each kind's own state begins with this. */
struct Context {
    /* Makes it current. Off screen, it first gets a surface of this size with a depth buffer. */
    bool (*bind)(Context *context, int width, int height, Error *error);
    void (*destroy)(Context *context);
};

/* Where GL contexts come from: context_create_off_screen(), or the window. */
typedef Context *ContextSource(Profile profile, Error *error);

/* Through EGL, which needs no display, and else through GLX or WGL. A compatibility context comes
 * at whatever version the driver has. If another profile is lacking, the error says what there is.
 */
Context *context_create_off_screen(Profile profile, Error *error);

/* The context that is current now, which stays its window's: destroying this leaves it alive. */
Context *context_of_window(Error *error);

/* One more context for the window whose own context is current. */
Context *context_create_beside_window(Profile profile, Error *error);

/* What is behind those two: EGL, and the system's own GLX or WGL. They fail with only a cause. */
Context *context_egl_create(Profile profile, Error *error);
Context *context_native_create(Profile profile, bool beside_window, Error *error);

#endif
