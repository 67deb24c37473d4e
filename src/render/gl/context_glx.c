/* Contexts on an X display. GLUT gives a window one context, cannot ask for ES, and ends the
 * program if the driver lacks a version. The contexts here draw into GLUT's window or into a
 * pbuffer, and return an error instead. */
#include <stdlib.h>

#include <GL/glx.h>

#include "base/memory.h"
#include "render/gl/context.h"

typedef struct {
    Context base;
    Display *display;
    GLXFBConfig config;
    GLXContext context;
    GLXDrawable drawable;
    bool borrowed;   /* the context is GLUT's */
    bool off_screen; /* the display is ours, and the drawable is a pbuffer of this size: */
    int width, height;
} GlxContext;

/* GLX reports a refusal as an X error, which by default ends the program. */
static int x_error_ignore(Display *display, XErrorEvent *event)
{
    (void)display;
    (void)event;
    return 0;
}

static bool glx_bind(Context *context, int width, int height, Error *error)
{
    GlxContext *self = (GlxContext *)context;
    const GLXDrawable old = self->drawable;
    if (self->off_screen && (width != self->width || height != self->height)) {
        const int size[] = {GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, None};
        self->drawable = glXCreatePbuffer(self->display, self->config, size);
        self->width = width;
        self->height = height;
    }
    const bool ok =
        !self->display || /* a window on Wayland, whose context is always current */
        glXMakeContextCurrent(self->display, self->drawable, self->drawable, self->context);
    if (old && old != self->drawable)
        glXDestroyPbuffer(self->display, old);
    return ok || FAIL(error, "GLX cannot draw %d x %d pixels; try --renderer cpu", width, height);
}

static void glx_destroy(Context *context)
{
    GlxContext *self = (GlxContext *)context;
    if (self->context && !self->borrowed) {
        if (glXGetCurrentContext() == self->context)
            glXMakeContextCurrent(self->display, None, None, NULL);
        glXDestroyContext(self->display, self->context);
    }
    if (self->off_screen && self->display) {
        if (self->drawable)
            glXDestroyPbuffer(self->display, self->drawable);
        XCloseDisplay(self->display);
    }
    free(self);
}

static bool config_choose(GlxContext *self)
{
    /* clang-format off */
    int wanted[] = {
        GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT,
        GLX_RED_SIZE, 8, GLX_GREEN_SIZE, 8, GLX_BLUE_SIZE, 8, GLX_DEPTH_SIZE, 24, None,
    };
    /* clang-format on */
    int screen = DefaultScreen(self->display), count = 0, red_bits = 0;
    if (!self->off_screen) {
        wanted[0] = GLX_FBCONFIG_ID;
        wanted[2] = None;
        glXQueryContext(self->display, glXGetCurrentContext(), GLX_FBCONFIG_ID, &wanted[1]);
        glXQueryContext(self->display, glXGetCurrentContext(), GLX_SCREEN, &screen);
    }
    GLXFBConfig *configs = glXChooseFBConfig(self->display, screen, wanted, &count);
    for (int i = 0; i < count && red_bits != 8; i++) {
        self->config = configs[i];
        glXGetFBConfigAttrib(self->display, configs[i], GLX_RED_SIZE, &red_bits);
    }
    XFree(configs);
    return count > 0;
}

static GLXContext context_open(const GlxContext *self, Profile profile)
{
    if (profile.api == API_COMPATIBILITY)
        return glXCreateNewContext(self->display, self->config, GLX_RGBA_TYPE, NULL, True);

    const bool core = profile.api == API_CORE;
    /* clang-format off */
    const int attributes[] = {
        GLX_CONTEXT_MAJOR_VERSION_ARB, profile.version / 10,
        GLX_CONTEXT_MINOR_VERSION_ARB, profile.version % 10,
        GLX_CONTEXT_PROFILE_MASK_ARB,
            core ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB : GLX_CONTEXT_ES2_PROFILE_BIT_EXT,
        GLX_CONTEXT_FLAGS_ARB, (core ? GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB : 0) |
                               (profile.debug ? GLX_CONTEXT_DEBUG_BIT_ARB : 0),
        None,
    };
    /* clang-format on */
    const PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)glXGetProcAddressARB(
            (const GLubyte *)"glXCreateContextAttribsARB");
    return create ? create(self->display, self->config, NULL, True, attributes) : NULL;
}

/* On the current window, or else on a display of its own. It has no GLXContext yet. */
static GlxContext *glx_alloc(bool on_window, Error *error)
{
    GlxContext *self = memory_alloc(1, sizeof *self, error);
    if (self)
        *self = (GlxContext){.base = {.bind = glx_bind, .destroy = glx_destroy},
                             .display = on_window ? glXGetCurrentDisplay() : XOpenDisplay(NULL),
                             .drawable = on_window ? glXGetCurrentDrawable() : None,
                             .off_screen = !on_window};
    return self;
}

Context *context_of_window(Error *error)
{
    GlxContext *self = glx_alloc(true, error);
    if (!self)
        return NULL;
    self->context = glXGetCurrentContext();
    self->borrowed = true;
    return &self->base;
}

Context *context_native_create(Profile profile, bool beside_window, Error *error)
{
    GlxContext *self = glx_alloc(beside_window, error);
    if (!self)
        return NULL;
    if (self->display && config_choose(self)) {
        const XErrorHandler handler = XSetErrorHandler(x_error_ignore);
        self->context = context_open(self, profile);
        XSync(self->display, False);
        XSetErrorHandler(handler);
    }
    if (self->context)
        return &self->base;
    error_set(error, self->display ? "GLX gives no such context"
                                   : "no X display, and no EGL in this build; install "
                                     "libegl-dev and rebuild");
    glx_destroy(&self->base);
    return NULL;
}
