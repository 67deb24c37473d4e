/* Contexts on Windows. They share GLUT's window, or draw into a pbuffer, because the pixels of a
 * hidden window are undefined. */
#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <GL/gl.h>
#include <GL/wglext.h>

#include "base/memory.h"
#include "render/gl/context.h"

/* An extension's function. Some context must be current. */
#define WGL_FUNCTION(type, name) ((type)(void (*)(void))wglGetProcAddress(name))

typedef struct {
    Context base;
    HDC surface; /* the window's or the pbuffer's */
    HGLRC context;

    /* Off screen only. A driver gives out its extensions only to a context on a window. */
    HWND hidden_window;
    HGLRC hidden_context;
    int format; /* of the pbuffer; 0 if the driver has no pbuffers */
    HPBUFFERARB pbuffer;
    int width, height;
} WglContext;

static bool hidden_window_use(const WglContext *self)
{
    return wglMakeCurrent(GetDC(self->hidden_window), self->hidden_context);
}

static void pbuffer_destroy(const WglContext *self)
{
    if (self->pbuffer) {
        WGL_FUNCTION(PFNWGLRELEASEPBUFFERDCARBPROC, "wglReleasePbufferDCARB")
        (self->pbuffer, self->surface);
        WGL_FUNCTION(PFNWGLDESTROYPBUFFERARBPROC, "wglDestroyPbufferARB")(self->pbuffer);
    }
}

static bool pbuffer_resize(WglContext *self, int width, int height)
{
    if (!self->format || !hidden_window_use(self))
        return false;
    HPBUFFERARB pbuffer = WGL_FUNCTION(PFNWGLCREATEPBUFFERARBPROC, "wglCreatePbufferARB")(
        wglGetCurrentDC(), self->format, width, height, (const int[]){0});
    if (!pbuffer)
        return false;
    pbuffer_destroy(self);
    self->pbuffer = pbuffer;
    self->surface = WGL_FUNCTION(PFNWGLGETPBUFFERDCARBPROC, "wglGetPbufferDCARB")(pbuffer);
    self->width = width;
    self->height = height;
    return true;
}

static bool wgl_bind(Context *context, int width, int height, Error *error)
{
    WglContext *self = (WglContext *)context;
    const bool fits = !self->hidden_window || (width == self->width && height == self->height);
    if (fits && wglGetCurrentContext() == self->context)
        return true;
    return ((fits || pbuffer_resize(self, width, height)) &&
            wglMakeCurrent(self->surface, self->context)) ||
           FAIL(error, "WGL cannot draw %d x %d pixels; try --renderer cpu", width, height);
}

static void wgl_destroy(Context *context)
{
    WglContext *self = (WglContext *)context;
    if (self->hidden_context && hidden_window_use(self))
        pbuffer_destroy(self);
    if (self->context)
        wglDeleteContext(self->context); /* which also ends its being current */
    if (self->hidden_context)
        wglDeleteContext(self->hidden_context);
    if (self->hidden_window)
        DestroyWindow(self->hidden_window);
    free(self);
}

static bool hidden_window_open(WglContext *self)
{
    const WNDCLASSW kind = {
        .style = CS_OWNDC, .lpfnWndProc = DefWindowProcW, .lpszClassName = L"embm hidden"};
    RegisterClassW(&kind); /* fails from the second time on, which does no harm */
    self->hidden_window =
        CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
    if (!self->hidden_window)
        return false;
    const PIXELFORMATDESCRIPTOR wanted = {.nSize = sizeof wanted,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .cColorBits = 24};
    self->surface = GetDC(self->hidden_window);
    self->width = self->height = 1;
    SetPixelFormat(self->surface, ChoosePixelFormat(self->surface, &wanted), &wanted);
    self->hidden_context = wglCreateContext(self->surface);
    return self->hidden_context && hidden_window_use(self);
}

/* Microsoft's GL 1.1 has no pbuffers. The context then stays on the hidden window, where it can
 * still tell its version. */
static void pbuffer_open(WglContext *self)
{
    /* clang-format off */
    static const int wanted[] = {
        WGL_DRAW_TO_PBUFFER_ARB, TRUE, WGL_SUPPORT_OPENGL_ARB, TRUE,
        WGL_PIXEL_TYPE_ARB, WGL_TYPE_RGBA_ARB, WGL_RED_BITS_ARB, 8, WGL_GREEN_BITS_ARB, 8,
        WGL_BLUE_BITS_ARB, 8, WGL_DEPTH_BITS_ARB, 24, 0,
    };
    /* clang-format on */
    const PFNWGLCHOOSEPIXELFORMATARBPROC choose =
        WGL_FUNCTION(PFNWGLCHOOSEPIXELFORMATARBPROC, "wglChoosePixelFormatARB");
    UINT count = 0;
    if (choose && wglGetProcAddress("wglCreatePbufferARB") &&
        choose(self->surface, wanted, NULL, 1, &self->format, &count) && count > 0)
        pbuffer_resize(self, 1, 1);
}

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
    const PFNWGLCREATECONTEXTATTRIBSARBPROC create =
        WGL_FUNCTION(PFNWGLCREATECONTEXTATTRIBSARBPROC, "wglCreateContextAttribsARB");
    return create ? create(surface, NULL, attributes) : NULL;
}

static void wgl_forget(Context *context)
{
    free(context);
}

Context *context_of_window(Error *error)
{
    WglContext *self = memory_zeroed(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (Context){wgl_bind, wgl_forget};
    self->surface = wglGetCurrentDC();
    self->context = wglGetCurrentContext();
    return &self->base;
}

Context *context_native_create(Profile profile, bool beside_window, Error *error)
{
    WglContext *self = memory_zeroed(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (Context){wgl_bind, wgl_destroy};
    if (beside_window) {
        self->surface = wglGetCurrentDC();
        self->context = context_open(self->surface, profile);
    } else if (hidden_window_open(self)) {
        pbuffer_open(self);
        self->context = context_open(self->surface, profile);
    }
    if (self->context)
        return &self->base;
    error_set(error, "WGL gives no such context; install the graphics card's driver");
    wgl_destroy(&self->base);
    return NULL;
}
