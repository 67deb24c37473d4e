/* Contexts on Windows. They share GLUT's window, or belong to a hidden window. The pixels of a
 * hidden window are undefined, so such a context draws only into framebuffer objects. */
#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <GL/gl.h>
#include <GL/wglext.h>

#include "base/memory.h"
#include "render/gl/context.h"

typedef struct {
    Context base;
    HDC surface;
    HGLRC context;
    bool borrowed;      /* the context is GLUT's */
    HWND hidden_window; /* off screen only */
} WglContext;

static bool wgl_bind(Context *context, int width, int height, Error *error)
{
    const WglContext *self = (WglContext *)context;
    return ((!self->hidden_window || width * height == 1) &&
            (wglGetCurrentContext() == self->context ||
             wglMakeCurrent(self->surface, self->context))) ||
           FAIL(error, "WGL cannot draw %d x %d pixels; try --renderer cpu", width, height);
}

static void wgl_destroy(Context *context)
{
    WglContext *self = (WglContext *)context;
    if (self->context && !self->borrowed)
        wglDeleteContext(self->context); /* which also ends its being current */
    if (self->hidden_window)
        DestroyWindow(self->hidden_window);
    free(self);
}

/* Returns a plain context on the window, which is then current; NULL on failure. */
static HGLRC hidden_window_open(WglContext *self)
{
    const WNDCLASSW kind = {
        .style = CS_OWNDC, .lpfnWndProc = DefWindowProcW, .lpszClassName = L"embm hidden"};
    RegisterClassW(&kind); /* fails from the second time on, which does no harm */
    self->hidden_window =
        CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
    if (!self->hidden_window)
        return NULL;
    const PIXELFORMATDESCRIPTOR wanted = {.nSize = sizeof wanted,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .cColorBits = 24};
    self->surface = GetDC(self->hidden_window);
    SetPixelFormat(self->surface, ChoosePixelFormat(self->surface, &wanted), &wanted);
    HGLRC plain = wglCreateContext(self->surface);
    wglMakeCurrent(self->surface, plain);
    return plain;
}

/* Some context must be current, since a driver gives out its extensions only then. */
static HGLRC context_open(HDC surface, Profile profile)
{
    if (profile.api == API_COMPATIBILITY)
        return wglCreateContext(surface);

    const bool core = profile.api == API_CORE;
    /* clang-format off */
    const int attributes[] = {
        WGL_CONTEXT_MAJOR_VERSION_ARB, profile.version / 10,
        WGL_CONTEXT_MINOR_VERSION_ARB, profile.version % 10,
        WGL_CONTEXT_PROFILE_MASK_ARB,
            core ? WGL_CONTEXT_CORE_PROFILE_BIT_ARB : WGL_CONTEXT_ES2_PROFILE_BIT_EXT,
        WGL_CONTEXT_FLAGS_ARB, (core ? WGL_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB : 0) |
                               (profile.debug ? WGL_CONTEXT_DEBUG_BIT_ARB : 0),
        0,
    };
    /* clang-format on */
    const PFNWGLCREATECONTEXTATTRIBSARBPROC create = (PFNWGLCREATECONTEXTATTRIBSARBPROC)(void (*)(
        void))wglGetProcAddress("wglCreateContextAttribsARB");
    return create ? create(surface, NULL, attributes) : NULL;
}

Context *context_of_window(Error *error)
{
    WglContext *self = memory_zeroed(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (Context){.bind = wgl_bind, .destroy = wgl_destroy};
    self->borrowed = true;
    self->surface = wglGetCurrentDC();
    self->context = wglGetCurrentContext();
    return &self->base;
}

Context *context_native_create(Profile profile, bool beside_window, Error *error)
{
    WglContext *self = memory_zeroed(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (Context){wgl_bind, wgl_destroy, .lacks_surface = !beside_window};
    self->surface = wglGetCurrentDC();
    HGLRC plain = beside_window ? NULL : hidden_window_open(self);
    if (beside_window || plain)
        self->context = context_open(self->surface, profile);
    if (plain)
        wglDeleteContext(plain);
    if (self->context)
        return &self->base;
    error_set(error, "WGL gives no such context; install the graphics card's driver");
    wgl_destroy(&self->base);
    return NULL;
}
