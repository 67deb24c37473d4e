/* Contexts without a display: EGL_EXT_platform_device, drawing into pbuffers. */
#include <stdlib.h>
#include <string.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "base/memory.h"
#include "render/gl/context.h"

typedef struct {
    Context base;
    EGLenum api;
    EGLDisplay display;
    EGLConfig config;
    EGLContext context;
    EGLSurface surface;
    int width, height;
} EglContext;

static bool surface_resize(EglContext *self, int width, int height, Error *error)
{
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(self->display, self->config, size);
    if (surface == EGL_NO_SURFACE)
        return FAIL(error, "--size: the driver has no room for %d x %d pixels; try --renderer cpu",
                    width, height);
    if (self->surface != EGL_NO_SURFACE)
        eglDestroySurface(self->display, self->surface);
    self->surface = surface;
    self->width = width;
    self->height = height;
    return true;
}

static bool egl_bind(Context *context, int width, int height, Error *error)
{
    EglContext *self = (EglContext *)context;
    if (width == self->width && height == self->height && eglGetCurrentContext() == self->context)
        return true;
    if ((width != self->width || height != self->height) &&
        !surface_resize(self, width, height, error))
        return false;
    return (eglBindAPI(self->api) &&
            eglMakeCurrent(self->display, self->surface, self->surface, self->context)) ||
           FAIL(error, "EGL cannot use its context (error 0x%x)", (unsigned)eglGetError());
}

/* The display stays initialised, since other contexts share it. */
static void egl_destroy(Context *context)
{
    EglContext *self = (EglContext *)context;
    eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (self->surface != EGL_NO_SURFACE)
        eglDestroySurface(self->display, self->surface);
    eglDestroyContext(self->display, self->context);
    free(self);
}

static bool config_choose(EglContext *self)
{
    const EGLint kind = self->api == EGL_OPENGL_ES_API ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT;
    /* clang-format off */
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, kind,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, 24, EGL_NONE,
    };
    /* clang-format on */
    EGLConfig configs[256];
    EGLint count = 0, red_bits = 0;
    eglChooseConfig(self->display, wanted, configs, COUNT_OF(configs), &count);

    /* Deeper colours sort first (EGL 1.5, section 3.4.1.2). */
    for (int i = 0; i < count && red_bits != 8; i++) {
        self->config = configs[i];
        eglGetConfigAttrib(self->display, configs[i], EGL_RED_SIZE, &red_bits);
    }
    return red_bits == 8;
}

static bool context_open(EglContext *self, EGLDeviceEXT device, Profile profile)
{
    /* The names are those of EGL_KHR_create_context, which EGL 1.4 knows too. From GL 3.2 on, the
     * default profile is core. Asking for GL 1.0 gives the newest compatibility context. */
    const int version = profile.api == API_COMPATIBILITY ? 10 : profile.version;
    /* clang-format off */
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION_KHR, version / 10,
        EGL_CONTEXT_MINOR_VERSION_KHR, version % 10,
        EGL_CONTEXT_FLAGS_KHR,
            (profile.api == API_CORE ? EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR : 0) |
            (profile.debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0),
        EGL_NONE,
    };
    /* clang-format on */
    self->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(self->display, NULL, NULL) || !eglBindAPI(self->api) || !config_choose(self))
        return false;
    self->context = eglCreateContext(self->display, self->config, EGL_NO_CONTEXT, attributes);
    return self->context != EGL_NO_CONTEXT;
}

/* Mesa obeys LIBGL_ALWAYS_SOFTWARE only where it picks the device itself. */
static bool device_is_allowed(EGLDeviceEXT device)
{
    const char *software = getenv("LIBGL_ALWAYS_SOFTWARE");
    if (!software || strspn(software, "1tTyY") == 0)
        return true;
    const PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

Context *context_egl_create(Profile profile, Error *error)
{
    EglContext *self = memory_zeroed(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (Context){.bind = egl_bind, .destroy = egl_destroy};
    self->api = profile.api == API_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API;

    EGLDeviceEXT devices[16];
    EGLint count = 0;
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if (query_devices)
        query_devices(COUNT_OF(devices), devices, &count);
    for (int i = 0; i < count; i++)
        if (device_is_allowed(devices[i]) && context_open(self, devices[i], profile))
            return &self->base;

    error_set(error, "EGL has no working driver; install libegl-mesa0 and libgl1-mesa-dri");
    free(self);
    return NULL;
}
