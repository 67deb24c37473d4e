/* Stands in for GLUT, so that examples/gl33.c runs as it is, without a display. The program gets a
 * window's size and one drag of the mouse, and its first frame goes to standard output as PPM:
 *
 *     ./gl33 WIDTH HEIGHT RIGHT DOWN >picture.ppm */
#include <stdio.h>
#include <stdlib.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/freeglut.h>

static int width, height, right, down;
static void (*on_display)(void), (*on_reshape)(int, int), (*on_motion)(int, int);

/* NOLINTNEXTLINE(readability-non-const-parameter): GLUT declares it so */
void glutInit(int *argc, char **argv)
{
    int *const numbers[] = {&width, &height, &right, &down};
    for (int i = 0; i < 4 && i + 1 < *argc; i++)
        *numbers[i] = (int)strtol(argv[i + 1], NULL, 10);

    const EGLint buffers[] = {EGL_SURFACE_TYPE,
                              EGL_PBUFFER_BIT,
                              EGL_RENDERABLE_TYPE,
                              EGL_OPENGL_BIT,
                              EGL_RED_SIZE,
                              8,
                              EGL_DEPTH_SIZE,
                              24,
                              EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config = NULL;
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, buffers, &config, 1, &(EGLint){0});
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, core))) {
        fputs("EGL gives no context for OpenGL 3.3 core\n", stderr);
        exit(EXIT_FAILURE);
    }
}

void glutMainLoop(void)
{
    on_reshape(width, height);
    on_motion(right, down);
    on_display();
    exit(EXIT_FAILURE); /* no frame was finished */
}

void glutSwapBuffers(void)
{
    unsigned char *row = malloc(3 * (size_t)width);
    printf("P6 %d %d 255\n", width, height);
    for (int y = height - 1; row && y >= 0; y--) {
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
        fwrite(row, 3, (size_t)width, stdout);
    }
    free(row);
    fflush(stdout);
    _Exit(EXIT_SUCCESS);
}

void glutDisplayFunc(void (*callback)(void))
{
    on_display = callback;
}

void glutReshapeFunc(void (*callback)(int, int))
{
    on_reshape = callback;
}

void glutMotionFunc(void (*callback)(int, int))
{
    on_motion = callback;
}

/* The program's other calls have nothing to do here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
void glutInitWindowSize(int w, int h) {}
void glutInitDisplayMode(unsigned mode) {}
void glutInitContextVersion(int major, int minor) {}
void glutInitContextFlags(int flags) {}
void glutInitContextProfile(int profile) {}
int glutCreateWindow(const char *title) { return 1; }
void glutDestroyWindow(int window) {}
void glutPostRedisplay(void) {}
void glutSpecialFunc(void (*callback)(int, int, int)) {}
void glutKeyboardFunc(void (*callback)(unsigned char, int, int)) {}
void glutMouseFunc(void (*callback)(int, int, int, int)) {}
/* clang-format on */
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
