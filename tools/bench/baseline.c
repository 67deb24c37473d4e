/* The yardstick: examples/gl21.c without its window. It is a bare GL program with the shaders and
 * the state that embm has for the default scene, and it shares no code with embm.
 *
 *     baseline WIDTH HEIGHT DISTANCE FRAMES
 *
 * Run it in the project's root. It prints the median time of a finished frame. */
#define _DEFAULT_SOURCE
#define main example_main
int main(int argc, char **argv);
#include "../../examples/gl21.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <stdbool.h>
#include <time.h>

enum { WARM_UP = 3, FRAME_LIMIT = 10000 };

static bool context_open(int width, int height)
{
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    EGLConfig config = NULL;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE});
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, config, EGL_NO_CONTEXT, NULL));
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int time_order(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    const int width = argc == 5 ? atoi(argv[1]) : 0, height = argc == 5 ? atoi(argv[2]) : 0;
    const int frames = argc == 5 ? atoi(argv[4]) : 0;
    if (frames < 1 || frames > FRAME_LIMIT || !context_open(width, height))
        fail("baseline", "bad arguments, or no EGL driver");
    glewInit();
    set_up();
    reshape(width, height);
    distance = strtof(argv[3], NULL);

    static double times[FRAME_LIMIT];
    for (int i = -WARM_UP; i < frames; i++) {
        const int frame = i > 0 ? i : 0;
        const double start = milliseconds();
        yaw = (float)frame * 0.01f * 180 / PI;
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw_ball();
        draw_room();
        glFinish();
        times[frame] = milliseconds() - start;
    }
    qsort(times, (size_t)frames, sizeof *times, time_order);
    printf("{\"median_ms\": %.4f}\n", times[frames / 2]);
    return glGetError() != GL_NO_ERROR;
}
